cimport cython

from dlx_core._memory cimport push
from dlx_core._engines.learn.assignment cimport BY_CLAUSE, BY_PROPAGATOR, BY_LITERAL, DECIDED, Variable
from dlx_core._engines.learn.clauses cimport Clause, clause_at
from dlx_core._engines.learn.propagation cimport explain

cdef enum:  # marks
    SEEN = 1  # resolved on, or in the clause
    FOLLOWS = 2  # from the literals of the clause
    INDEPENDENT = 3  # or not known to follow

cdef enum:
    MOST_DEPTH = 30  # of the search for redundant literals
    LONG_LIVED_GLUE = 6  # a clause with no more glue survives two reductions after it is used, and others one


@cython.final
cdef class Analysis(Memory):
    def __init__(self, Assignment assignment):
        self.assignment = assignment
        self.marks = <uint8_t*>self.zeros(assignment.clauses.n_literals // 2, 1)
        self.stamps = <int64_t*>self.zeros(assignment.formula.first_ban + 3, sizeof(int64_t))
        self.own(&self.clause)
        self.own(&self.marked)
        self.own(&self.causes)

    cdef int run(self) except -1 nogil:
        cdef Py_ssize_t k
        self._resolve()
        self._minimise()
        self._measure()
        for k in range(self.marked.size):
            self.marks[self.marked.data[k]] = 0
        return 0

    cdef int _resolve(self) except -1 nogil:
        """Makes the clause of the first unique implication point."""
        cdef Variable* variables = self.assignment.variables
        cdef Ints* causes = &self.assignment.conflict
        cdef Clause* reason
        cdef Py_ssize_t k
        cdef int literal, position = self.assignment.size
        cdef int pending = 0  # marked literals of the current level that have not been resolved on
        self.clause.size = self.marked.size = 0
        self.stamp += 1
        push(&self.clause, 0)
        while True:
            for k in range(causes.size):
                pending += self._add(causes.data[k])
            self.assignment.work += 30 + 10 * causes.size
            position -= 1
            while not self.marks[self.assignment.trail[position] >> 1]:
                position -= 1
            literal = self.assignment.trail[position]
            pending -= 1
            if not pending:
                break
            causes = &self.causes
            causes.size = 0
            explain(self.assignment, literal, causes)
            if variables[literal >> 1].why == BY_CLAUSE:
                reason = clause_at(self.assignment.clauses, variables[literal >> 1].source)
                reason.used = 2 if reason.glue <= LONG_LIVED_GLUE else 1
        self.clause.data[0] = literal ^ 1
        return 0

    cdef int _minimise(self) except -1 nogil:
        """Drops the literals that the others imply."""
        cdef Py_ssize_t k, size = 1
        self.causes.size = 0
        for k in range(1, self.clause.size):
            if not self._follows(self.clause.data[k] ^ 1, 0):
                self.clause.data[size] = self.clause.data[k]
                size += 1
        self.clause.size = size
        return 0

    cdef void _measure(self) noexcept nogil:
        """Finds the clause's glue, and the level to jump back to."""
        cdef Py_ssize_t k
        cdef int level
        self.glue, self.level = 1, 0
        self.stamp += 1
        for k in range(1, self.clause.size):
            level = self.assignment.variables[self.clause.data[k] >> 1].level
            if self.stamps[level] != self.stamp:
                self.stamps[level] = self.stamp
                self.glue += 1
            self.level = max(self.level, level)

    cdef inline int _add(self, int literal) except -1 nogil:
        """Takes a true literal into the conflict. Returns 1 if it is new and of the current level."""
        cdef Variable* variable = &self.assignment.variables[literal >> 1]
        cdef int first_option = self.assignment.formula.first_option
        if (
            literal >> 1 >= first_option and variable.why == BY_LITERAL and variable.source >> 1 < first_option
            and variable.level == self.assignment.variables[variable.source >> 1].level
        ):  # one colour rules out many options, so blame the colour
            literal = variable.source
            variable = &self.assignment.variables[literal >> 1]
        if self.marks[literal >> 1] or not variable.level:
            return 0
        self.marks[literal >> 1] = SEEN
        push(&self.marked, literal >> 1)
        self.assignment.vsids.bump(literal >> 1)
        if variable.level == self.assignment.level:
            return 1
        self.stamps[variable.level] = self.stamp
        return push(&self.clause, literal ^ 1)

    cdef int _follows(self, int literal, int depth) except -1 nogil:
        """Whether the clause's other literals imply this true one."""
        cdef int v = literal >> 1, follows = True
        cdef Variable* variable = &self.assignment.variables[v]
        cdef Py_ssize_t k, begin = self.causes.size
        if depth and (self.marks[v] or not variable.level):
            return self.marks[v] != INDEPENDENT
        if variable.why == DECIDED or variable.why == BY_PROPAGATOR or depth > MOST_DEPTH:
            return False
        if self.stamps[variable.level] != self.stamp:
            return False
        explain(self.assignment, literal, &self.causes)
        self.assignment.work += 20 + 3 * (self.causes.size - begin)
        for k in range(begin, self.causes.size):
            follows = self._follows(self.causes.data[k], depth + 1)
            if not follows:
                break
        self.causes.size = begin
        if depth:
            self.marks[v] = FOLLOWS if follows else INDEPENDENT
            push(&self.marked, v)
        return follows
