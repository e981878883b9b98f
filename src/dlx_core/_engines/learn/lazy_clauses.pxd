"""Ties the constraints' propagators to the trail, by lazy clause generation.

A demand becomes a literal at once, but its reason is asked for only when conflict analysis needs it.
"""

from dlx_core._memory cimport Ints, append, push, reserve
from dlx_core._engines.learn.assignment cimport BY_CLAUSE, BY_LITERAL, BY_PROPAGATOR, Assignment, Variable, assign
from dlx_core._engines.learn.formula cimport ALWAYS, NEVER
from dlx_core._engines.propagators cimport column_of, watched
from dlx_core.constraints.hook cimport Demand

cdef enum:
    LISTED = 2  # in place of the value 1 of a true literal, while append_reason() has it in its list


cdef inline int tell_propagators(Assignment self) except -1 nogil:
    """Tells the facts that have been assigned since the last call. Returns 0 at a conflict."""
    cdef int literal
    while self.told < self.size:
        literal = self.trail[self.told]
        self.told += 1
        if literal < 2 * self.formula.first_option:
            if not tell_fact(self, literal, True) or not tell_fact(self, literal ^ 1, False):
                return rejected(self)
    return 1


cdef inline int tell_fact(Assignment self, int literal, bint value) except -1 nogil:
    cdef int column = self.formula.column[literal]
    return column < 0 or not watched(self.propagators, column) or self.propagators.tell(column, value)


cdef inline int take_demands(Assignment self) except -1 nogil:
    """Assigns what the propagators have deduced. Returns 0 at a conflict."""
    cdef Demand* demand = self.propagators.take()
    cdef int literal, column
    while demand:
        column = column_of(self.propagators, demand)
        literal = self.formula.fact[column] if column >= 0 else NEVER
        if not demand.value:
            literal ^= 1
        if self.value[literal] < 0:
            self.conflict.size = 0
            push(&self.conflict, literal ^ 1)
            append_reason(self, demand, &self.conflict)
            return 0
        if not self.value[literal]:
            assign(self, literal, BY_PROPAGATOR, <int>self.demands.size)
            append(&self.demands, demand[0])
        demand = self.propagators.take()
    return 1


cdef inline int rejected(Assignment self) except -1 nogil:
    """Makes the reason for a propagator's rejection the conflict, and returns 0."""
    self.conflict.size = 0
    append_reason(self, NULL, &self.conflict)
    return 0


cdef inline int append_reason(Assignment self, const Demand* demand, Ints* out) except -1 nogil:
    """Appends the literals that led to a demand or, if that is NULL, a rejection: each once, and none of level 0."""
    cdef Py_ssize_t k, begin = out.size
    cdef int blamed, literal
    self.propagators.explain(demand)
    reserve(out, self.propagators.reason.size)
    for k in range(self.propagators.reason.size):
        blamed = self.propagators.reason.data[k]
        literal = self.formula.fact[blamed >> 1]
        if not blamed & 1:  # the fact is false
            literal ^= 1
        if self.variables[literal >> 1].level and self.value[literal] == 1:
            self.value[literal] = LISTED
            push(out, literal)
    for k in range(begin, out.size):
        self.value[out.data[k]] = 1
    return 0


cdef inline int learn_reason(Assignment self, int literal) except -1 nogil:
    """Stores a demand's reason as a learned clause. It is costly to find, and may propagate sooner next time."""
    cdef Variable* variable = &self.variables[literal >> 1]
    cdef Py_ssize_t k
    self.scratch.size = 0
    push(&self.scratch, literal)
    append_reason(self, &self.demands.data[variable.source], &self.scratch)
    for k in range(1, self.scratch.size):
        self.scratch.data[k] ^= 1
    variable.source = self.learn(&self.scratch, <int>self.scratch.size + 2)
    variable.why = BY_CLAUSE
    if variable.source < 0:
        variable.why, variable.source = BY_LITERAL, ALWAYS
    return 0
