cimport cython

from dlx_core._memory cimport extend, push
from dlx_core._model cimport Model
from dlx_core._engines.learn.formula cimport Effects
from dlx_core._engines.learn.vsids cimport reinsert


@cython.final
cdef class Assignment(Memory):
    def __init__(self, Model model, rules, bint with_tables, bint audited):
        self.formula, self.audited = Formula(model, with_tables), audited
        cdef int n = self.formula.first_ban
        if self.formula.tables.size:  # only rows of tables are ever banned
            n += model.n_options
        self.clauses, self.vsids = Clauses(2 * n), Vsids(self.formula.first_ban)
        self.propagators = PropagatorSet(model, rules) if rules else None
        self.value = <int8_t*>self.zeros(2 * n, 1)
        self.variables = <Variable*>self.zeros(n, sizeof(Variable))
        self.trail = self.ints(n, 0)
        self.levels = <Level*>self.zeros(self.formula.first_ban + 2, sizeof(Level))
        self.rows = <uint64_t*>self.zeros(self.formula.tables.size, sizeof(uint64_t))
        self.n_true = self.ints(self.formula.groups.size, 0)
        self.own(&self.row_trail)
        self.own(&self.demands)
        self.own(&self.conflict)
        self.own(&self.scratch)
        self.own(&self.audit)
        self.work = self.formula.work

    cdef void open_level(self) noexcept nogil:
        cdef int mark = 0 if self.propagators is None else self.propagators.mark()
        self.levels[self.level] = Level(self.size, <int>self.row_trail.size, <int>self.demands.size, mark)
        self.level += 1

    cdef void backtrack(self, int level) noexcept nogil:
        if level >= self.level:
            return
        cdef Level opened = self.levels[level]
        cdef Effects* effects
        cdef SavedRows* saved
        cdef int j, k, literal, first_ban = self.formula.first_ban
        if self.has_counted_groups:
            for k in range(opened.trail, self.propagated):
                if self.trail[k] >> 1 < first_ban:
                    effects = self.formula.effects + self.trail[k]
                    for j in range(effects[0].groups, effects[1].groups):
                        self.n_true[self.formula.grouped[j]] -= 1
        for k in range(self.size - 1, opened.trail - 1, -1):
            literal = self.trail[k]
            self.value[literal] = self.value[literal ^ 1] = 0
            if literal >> 1 < first_ban:
                self.vsids.phase[literal >> 1] = literal & 1
                reinsert(self.vsids, literal >> 1)
        while self.row_trail.size > opened.row_trail:
            self.row_trail.size -= 1
            saved = &self.row_trail.data[self.row_trail.size]
            self.rows[saved.table] = saved.rows
        self.work += 10 * (self.size - opened.trail)
        self.level, self.demands.size = level, opened.demands
        self.size = self.propagated = self.told = opened.trail
        if self.propagators is not None:
            self.propagators.undo(opened.propagators)

    cdef int learn(self, Ints* clause, int glue) except -2 nogil:
        cdef Py_ssize_t k, latest = 1
        cdef int* literals = clause.data
        if self.audited:
            push(&self.audit, <int>clause.size)
            extend(&self.audit, literals, clause.size)
        if clause.size == 1:
            return -1
        for k in range(2, clause.size):  # the second watch must be the literal that backtracking frees first
            if self.variables[literals[k] >> 1].level > self.variables[literals[latest] >> 1].level:
                latest = k
        literals[1], literals[latest] = literals[latest], literals[1]
        return self.clauses.learn(literals, <int>clause.size, glue)
