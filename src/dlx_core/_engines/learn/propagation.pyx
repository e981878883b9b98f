from libc.stdint cimport int8_t, uint64_t

from dlx_core._memory cimport push, reserve
from dlx_core._engines.learn.assignment cimport (
    BY_CLAUSE, BY_GROUP, BY_LITERAL, BY_PROPAGATOR, BY_TABLE, DECIDED, Variable, assign, clash,
)
from dlx_core._engines.learn.clauses cimport Clause, clause_at, literals_of
from dlx_core._engines.learn.formula cimport ALWAYS, Effects, Filter, first_rows
from dlx_core._engines.learn.groups cimport explain_group, propagate_group
from dlx_core._engines.learn.lazy_clauses cimport learn_reason, rejected, take_demands, tell_propagators
from dlx_core._engines.learn.tables cimport explain_table, narrow_table, scan_table
from dlx_core._engines.learn.watches cimport propagate_clauses
from dlx_core.polling cimport tick


cdef int set_up_root(Assignment self) except -1 nogil:
    cdef int k, item
    cdef Py_ssize_t unpolled = 0
    assign(self, ALWAYS, DECIDED, 0)
    if not load_clauses(self):
        return 0
    for k in range(self.formula.groups.size):
        if self.formula.groups.data[k].most > 1:
            self.has_counted_groups = True
    for k in range(self.formula.tables.size):
        tick(&unpolled, 8)
        item = self.formula.tables.data[k].item
        self.rows[k] = first_rows(self.formula.model.first[item + 1] - self.formula.model.first[item])
        scan_table(self, k)
    if self.propagators is not None and not self.propagators.start():
        return rejected(self)
    return propagate(self)


cdef int load_clauses(Assignment self) except -1 nogil:
    """Stores the formula's clauses and assigns its units. Returns 0 if one is empty, or two units contradict."""
    cdef Py_ssize_t at = 0, unpolled = 0
    cdef int size
    cdef int* literals
    while at < self.formula.clauses.size:
        size, literals = self.formula.clauses.data[at], self.formula.clauses.data + at + 1
        tick(&unpolled, size)
        if size > 1:
            self.clauses.store(literals, size, 0)
        elif size == 0 or self.value[literals[0]] < 0:
            return 0
        elif not self.value[literals[0]]:
            assign(self, literals[0], DECIDED, 0)
        at += 1 + size
    self.clauses.first_learned = <int>self.clauses.arena.size
    self.clauses.watch_all()
    return 1


cdef int propagate(Assignment self) except -1 nogil:
    if self.propagators is None:
        return propagate_formula(self)
    cdef int verdict = reach_fixpoint(self)
    if verdict:  # the costly checks run only once
        verdict = take_demands(self) if self.propagators.fixpoint() else rejected(self)
    if verdict and self.propagated < self.size:
        verdict = reach_fixpoint(self)
    self.work += self.propagators.desk.work
    self.propagators.desk.work = 0
    if not self.level:
        self.propagators.desk.root = self.propagators.desk.clock
    return verdict


cdef int reach_fixpoint(Assignment self) except -1 nogil:
    """Lets the formula and the propagators take turns, until neither deduces more. Returns 0 at a conflict."""
    while propagate_formula(self) and tell_propagators(self) and take_demands(self):
        if self.propagated == self.size:
            return 1
    return 0


cdef int propagate_formula(Assignment self) except -1 nogil:
    """Draws the consequences of each literal on the trail in turn. Returns 0 at a conflict."""
    cdef int8_t* value = self.value
    cdef Effects* effects
    cdef Filter* filters = self.formula.filters
    cdef int* implied = self.formula.implied
    cdef int k, literal, row, first_ban = self.formula.first_ban
    while self.propagated < self.size:
        literal = self.trail[self.propagated]
        self.propagated += 1
        self.propagations += 1
        self.work += 25
        if literal >> 1 >= first_ban:  # a ban, which removes one row of a table
            row = ~self.formula.literal[(literal >> 1) - first_ban]
            if not literal & 1 and not narrow_table(self, row >> 6, ~(<uint64_t>1 << (row & 63))):
                return 0
        else:
            effects = self.formula.effects + literal
            if self.has_counted_groups:  # all counts rise before any conflict, since backtracking lowers them all
                for k in range(effects[0].groups, effects[1].groups):
                    self.n_true[self.formula.grouped[k]] += 1
            for k in range(effects[0].implied, effects[1].implied):
                if not value[implied[k]]:
                    assign(self, implied[k], BY_LITERAL, literal)
                elif value[implied[k]] < 0:
                    return clash(self, literal, implied[k] ^ 1)
            for k in range(effects[0].groups, effects[1].groups):
                if not propagate_group(self, self.formula.grouped[k], literal):
                    return 0
            for k in range(effects[0].filters, effects[1].filters):
                if not narrow_table(self, filters[k].table, filters[k].allows):
                    return 0
        if self.clauses.lists[literal ^ 1].size and not propagate_clauses(self, literal ^ 1):
            return 0
    return 1


cdef int check_solution(Assignment self) except -1 nogil:
    if self.propagators is not None and not self.propagators.complete():
        return rejected(self)
    return 1


cdef int explain(Assignment self, int literal, Ints* out) except -1 nogil:
    cdef Variable* variable = &self.variables[literal >> 1]
    cdef Clause* clause
    cdef int k
    if variable.why == BY_PROPAGATOR:
        learn_reason(self, literal)  # this changes `why`
    if variable.why == BY_LITERAL:
        push(out, variable.source)
    elif variable.why == BY_CLAUSE:
        clause = clause_at(self.clauses, variable.source)
        reserve(out, clause.size)
        for k in range(1, clause.size):
            out.data[out.size + k - 1] = literals_of(clause)[k] ^ 1
        out.size += clause.size - 1
    elif variable.why == BY_GROUP:
        explain_group(self, variable.source, 0, variable.position, out)
    elif variable.why == BY_TABLE:
        explain_table(self, variable.source, literal, variable.position, out)
    return 0
