cimport cython

from dlx_core._memory cimport push, reserve
from dlx_core._model cimport Model
from dlx_core._engines.hub cimport column_of, watched
from dlx_core._engines.learn.clauses cimport Clause, Watch, WatchList, clause_at, literals_of, watch
from dlx_core._engines.learn.formula cimport ALWAYS, NEVER, Cell, Effects, Filter, Group, Table, n_groups, n_tables
from dlx_core._engines.learn.order cimport reinsert
from dlx_core.constraints.hook cimport Demand
from dlx_core.polling cimport tick

cdef enum:
    MOST_CAUSES = 128 + 64  # a table's cells and bans
    NOW = 0x7FFFFFFF  # a position after all others


@cython.final
cdef class Assignment(Memory):
    def __init__(self, Model model, rules, bint with_tables, bint audited):
        self.formula, self.audited = Formula(model, with_tables), audited
        cdef int n = self.formula.first_ban + (model.n_options if n_tables(self.formula) else 0)
        self.clauses, self.order = Clauses(2 * n), Order(self.formula.first_ban)
        self.hub = Hub(model, rules) if rules else None
        self.value = <int8_t*>self.zeros(2 * n, 1)
        self.variables = <Variable*>self.zeros(n, sizeof(Variable))
        self.trail = self.ints(n, 0)
        self.levels = <Level*>self.zeros(self.formula.first_ban + 2, sizeof(Level))
        self.rows = <uint64_t*>self.zeros(n_tables(self.formula), sizeof(uint64_t))
        self.loads = self.ints(n_groups(self.formula), 0)
        self.own(&self.old_rows)
        self.own(&self.demands)
        self.own(&self.conflict)
        self.own(&self.scratch)
        self.own(&self.audit)
        self.work = self.formula.work

    cdef int start(self) except -1 nogil:
        cdef int k, item
        cdef Py_ssize_t at = 0, unpolled = 0
        cdef int* clause
        assign(self, ALWAYS, DECIDED, 0)
        while at < self.formula.clauses.size:
            clause = self.formula.clauses.data + at
            tick(&unpolled, clause[0])
            if clause[0] > 1:
                self.clauses.store(clause + 1, clause[0], 0)
            elif not clause[0] or self.value[clause[1]] < 0:
                return 0
            elif not self.value[clause[1]]:
                assign(self, clause[1], DECIDED, 0)
            at += 1 + clause[0]
        self.clauses.first_learned = <int>self.clauses.arena.size
        self.clauses.watch_all()
        for k in range(n_groups(self.formula)):
            self.counting |= (<Group*>self.formula.groups.data)[k].most > 1
        for k in range(n_tables(self.formula)):
            tick(&unpolled, 8)
            item = (<Table*>self.formula.tables.data)[k].item
            self.rows[k] = ~<uint64_t>0 >> (64 - self.formula.model.first[item + 1] + self.formula.model.first[item])
            scan_table(self, k)
        return (self.hub is None or self.hub.start() or rejected(self)) and self.propagate()

    cdef int propagate(self) except -1 nogil:
        cdef int verdict
        cdef bint swept = False
        if self.hub is None:
            return propagate_formula(self)
        while True:
            verdict = propagate_formula(self) and tell_hub(self) and take_demands(self)
            if verdict and self.propagated == self.size and not swept:
                swept = True
                verdict = (self.hub.fixpoint() or rejected(self)) and take_demands(self)
            if not verdict or self.propagated == self.size:
                break
        self.work += self.hub.desk.work
        self.hub.desk.work = 0
        if not self.level:
            self.hub.desk.root = self.hub.desk.clock
        return verdict

    cdef int judge(self) except -1 nogil:
        return self.hub is None or self.hub.complete() or rejected(self)

    cdef void open_level(self) noexcept nogil:
        cdef int mark = 0 if self.hub is None else self.hub.mark()
        self.levels[self.level] = Level(self.size, <int>self.old_rows.size, <int>self.demands.size, mark)
        self.level += 1

    cdef void backtrack(self, int level) noexcept nogil:
        if level >= self.level:
            return
        cdef Level opened = self.levels[level]
        cdef Effects* effects
        cdef Filter* old
        cdef int j, k, literal, first_ban = self.formula.first_ban
        for k in range(opened.trail, self.propagated if self.counting else 0):
            if self.trail[k] >> 1 < first_ban:
                effects = self.formula.effects + self.trail[k]
                for j in range(effects[0].groups, effects[1].groups):
                    self.loads[self.formula.grouped[j]] -= 1
        for k in range(self.size - 1, opened.trail - 1, -1):
            literal = self.trail[k]
            self.value[literal] = self.value[literal ^ 1] = 0
            if literal >> 1 < first_ban:
                self.order.sign[literal >> 1] = literal & 1
                reinsert(self.order, literal >> 1)
        while self.old_rows.size > opened.old_rows:
            self.old_rows.size -= sizeof(Filter) // sizeof(int)
            old = <Filter*>(self.old_rows.data + self.old_rows.size)
            self.rows[old.table] = old.keeps
        self.work += 10 * (self.size - opened.trail)
        self.level, self.demands.size = level, opened.demands
        self.size = self.propagated = self.told = opened.trail
        if self.hub is not None:
            self.hub.undo(opened.hub)

    cdef int explain(self, int literal, Ints* out) except -1 nogil:
        cdef Variable* variable = &self.variables[literal >> 1]
        cdef Clause* clause
        cdef int k
        if variable.why == BY_HOOK:
            clause_from_hook(self, literal)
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

    cdef int learn(self, Ints* clause, int glue) except -2 nogil:
        cdef Py_ssize_t k, latest = 1
        cdef int* literals = clause.data
        if self.audited:
            push(&self.audit, <int>clause.size)
            for k in range(clause.size):
                push(&self.audit, literals[k])
        if clause.size == 1:
            return -1
        for k in range(2, clause.size):
            if self.variables[literals[k] >> 1].level > self.variables[literals[latest] >> 1].level:
                latest = k
        literals[1], literals[latest] = literals[latest], literals[1]
        return self.clauses.learn(literals, <int>clause.size, glue)


cdef inline int clash(Assignment self, int a, int b) except -1 nogil:
    self.conflict.size = 0
    push(&self.conflict, a)
    return push(&self.conflict, b)


cdef int propagate_formula(Assignment self) except -1 nogil:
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
        if literal >> 1 >= first_ban:
            row = ~self.formula.literal[(literal >> 1) - first_ban]
            if not literal & 1 and not narrow(self, row >> 6, ~(<uint64_t>1 << (row & 63))):
                return 0
        else:
            effects = self.formula.effects + literal
            for k in range(effects[0].groups, effects[1].groups if self.counting else 0):
                self.loads[self.formula.grouped[k]] += 1
            for k in range(effects[0].implied, effects[1].implied):
                if not value[implied[k]]:
                    assign(self, implied[k], BY_LITERAL, literal)
                elif value[implied[k]] < 0:
                    return clash(self, literal, implied[k] ^ 1)
            for k in range(effects[0].groups, effects[1].groups):
                if not propagate_group(self, self.formula.grouped[k], literal):
                    return 0
            for k in range(effects[0].filters, effects[1].filters):
                if not narrow(self, filters[k].table, filters[k].keeps):
                    return 0
        if self.clauses.lists[literal ^ 1].size and not propagate_clauses(self, literal ^ 1):
            return 0
    return 1


cdef inline int propagate_group(Assignment self, int g, int literal) except -1 nogil:
    cdef Group group = (<Group*>self.formula.groups.data)[g]
    cdef int* members = self.formula.members.data
    cdef int8_t* value = self.value
    cdef int k
    if group.most == 1:
        for k in range(group.first, group.end):
            if not value[members[k]]:
                assign(self, members[k] ^ 1, BY_LITERAL, literal)
            elif value[members[k]] > 0 and members[k] != literal:
                return clash(self, literal, members[k])
    elif self.loads[g] == group.most:
        for k in range(group.first, group.end):
            if not value[members[k]]:
                assign(self, members[k] ^ 1, BY_GROUP, g)
    elif self.loads[g] > group.most:
        self.conflict.size = 0
        return explain_group(self, g, 1, self.propagated, &self.conflict)
    else:
        return 1
    self.work += 2 * (group.end - group.first)
    return 1


cdef int explain_group(Assignment self, int g, int excess, int before, Ints* out) except -1 nogil:
    cdef Group group = (<Group*>self.formula.groups.data)[g]
    cdef int k, member, wanted = group.most + excess
    for k in range(group.first, group.end):
        member = self.formula.members.data[k]
        if wanted and self.value[member] > 0 and self.variables[member >> 1].position < before:
            push(out, member)
            wanted -= 1
    self.work += 2 * (group.end - group.first)
    return 0


cdef inline int narrow(Assignment self, int table, uint64_t keeps) except -1 nogil:
    cdef uint64_t rows = self.rows[table]
    if not rows & ~keeps:
        return 1
    if not rows & keeps:
        self.conflict.size = 0
        return explain_table(self, table, NEVER, NOW, &self.conflict)
    reserve(&self.old_rows, sizeof(Filter) // sizeof(int))
    (<Filter*>(self.old_rows.data + self.old_rows.size))[0] = Filter(rows, table)
    self.old_rows.size += sizeof(Filter) // sizeof(int)
    self.rows[table] = rows & keeps
    scan_table(self, table)
    return 1


cdef inline void scan_table(Assignment self, int t) noexcept nogil:
    """Settles the cells that the rows left agree on. One that is already set otherwise will empty the table."""
    cdef Table table = (<Table*>self.formula.tables.data)[t]
    cdef Cell* cells = <Cell*>self.formula.cells.data
    cdef uint64_t rows = self.rows[t]
    cdef int k
    cdef bint true, false
    for k in range(table.first, table.end):
        true, false = rows & cells[k].keeps[0] != 0, rows & cells[k].keeps[1] != 0
        if (true != false) & (self.value[2 * cells[k].variable] == 0):
            assign(self, 2 * cells[k].variable + false, BY_TABLE, t)
    self.work += 10 + 3 * (table.end - table.first)


cdef int explain_table(Assignment self, int t, int literal, int before, Ints* out) except -1 nogil:
    """A minimal set of earlier literals that leaves no row in which `literal` is false. The latest go first."""
    cdef Table table = (<Table*>self.formula.tables.data)[t]
    cdef Cell* cells = <Cell*>self.formula.cells.data
    cdef int[MOST_CAUSES] causes
    cdef uint64_t[MOST_CAUSES] keeps
    cdef uint64_t[MOST_CAUSES + 1] earlier  # the rows that the causes before this one allow
    cdef int j, k, cause, n = 0, first = self.formula.model.first[table.item], n_cells = table.end - table.first
    cdef int n_rows = self.formula.model.first[table.item + 1] - first
    cdef uint64_t keep, rows = ~<uint64_t>0 >> (64 - n_rows)
    for k in range(n_cells + (n_rows if self.banning else 0)):
        if k < n_cells:
            cause = 2 * cells[table.first + k].variable
            cause += self.value[cause] < 0
            keep = cells[table.first + k].keeps[cause & 1]
            if cause == literal:
                rows &= cells[table.first + k].keeps[~cause & 1]
        else:
            cause = 2 * (self.formula.first_ban + self.formula.model.users[first + k - n_cells])
            keep = ~(<uint64_t>1 << (k - n_cells))
        if self.value[cause] > 0 and self.variables[cause >> 1].position < before:
            j, n = n, n + 1
            while j and self.variables[causes[j - 1] >> 1].position > self.variables[cause >> 1].position:
                causes[j], keeps[j] = causes[j - 1], keeps[j - 1]
                j -= 1
            causes[j], keeps[j] = cause, keep
    earlier[0] = rows
    for k in range(n):
        earlier[k + 1] = earlier[k] & keeps[k]
    for k in range(n - 1, -1, -1):
        if rows & earlier[k]:
            rows &= keeps[k]
            push(out, causes[k])
    self.work += 20 + 8 * n_cells
    return 0


cdef int propagate_clauses(Assignment self, int false) except -1 nogil:
    cdef int8_t* value = self.value
    cdef WatchList* watched_by = &self.clauses.lists[false]
    cdef Watch* watches = <Watch*>self.clauses.pool.data + watched_by.first
    cdef Watch entry
    cdef Clause* clause
    cdef int* literals
    cdef int k, other, size, at = 0, kept = 0, n = watched_by.size, verdict = 1
    self.work += 6 * n
    while at < n:
        entry = watches[at]
        watches[kept] = entry
        at += 1
        kept += 1
        if value[entry.blocker] > 0 or not verdict:
            continue
        clause = clause_at(self.clauses, entry.clause)
        literals, size = literals_of(clause), clause.size
        other = literals[0] ^ literals[1] ^ false
        watches[kept - 1].blocker = other
        if value[other] > 0:
            continue
        self.work += 20
        k = clause.cursor
        while k < size and value[literals[k]] < 0:
            k += 1
        if k == size:
            k = 2
            while k < clause.cursor and value[literals[k]] < 0:
                k += 1
            if k == clause.cursor:
                k = size
        literals[0], literals[1] = other, false
        if k < size:
            clause.cursor = k
            if value[literals[k]] > 0:
                watches[kept - 1].blocker = literals[k]
                continue
            literals[1], literals[k] = literals[k], false
            kept -= 1
            watch(self.clauses, literals[1], other, entry.clause)
            watches = <Watch*>self.clauses.pool.data + watched_by.first
        elif not value[other]:
            assign(self, other, BY_CLAUSE, entry.clause)
        else:
            verdict = self.conflict.size = 0
            clause.used = 1
            for k in range(size):
                push(&self.conflict, literals[k] ^ 1)
    watched_by.size = kept
    return verdict


cdef int tell_hub(Assignment self) except -1 nogil:
    cdef int literal, column, side
    while self.told < self.size:
        literal = self.trail[self.told]
        self.told += 1
        if literal < 2 * self.formula.first_option:
            for side in range(2):
                column = self.formula.column[literal ^ side]
                if column >= 0 and watched(self.hub, column) and not self.hub.tell(column, not side):
                    return rejected(self)
    return 1


cdef int take_demands(Assignment self) except -1 nogil:
    cdef Demand* demand = self.hub.take()
    cdef int literal, column
    while demand:
        column = column_of(self.hub, demand)
        literal = (self.formula.fact[column] if column >= 0 else NEVER) ^ (not demand.value)
        if self.value[literal] < 0:
            self.conflict.size = 0
            push(&self.conflict, literal ^ 1)
            return ask_hub(self, demand, &self.conflict)
        if not self.value[literal]:
            assign(self, literal, BY_HOOK, <int>self.demands.size)
            reserve(&self.demands, sizeof(Demand) // sizeof(int))
            (<Demand*>(self.demands.data + self.demands.size))[0] = demand[0]
            self.demands.size += sizeof(Demand) // sizeof(int)
        demand = self.hub.take()
    return 1


cdef int rejected(Assignment self) except -1 nogil:
    self.conflict.size = 0
    return ask_hub(self, NULL, &self.conflict)


cdef int ask_hub(Assignment self, const Demand* demand, Ints* out) except -1 nogil:
    """Appends the literals of the hub's reason, but for those of level 0, each once."""
    cdef Py_ssize_t k, begin = out.size
    cdef int literal
    self.hub.explain(demand)
    reserve(out, self.hub.reason.size)
    for k in range(self.hub.reason.size):
        literal = self.formula.fact[self.hub.reason.data[k] >> 1] ^ (~self.hub.reason.data[k] & 1)
        if self.variables[literal >> 1].level and self.value[literal] == 1:
            self.value[literal] = 2
            push(out, literal)
    for k in range(begin, out.size):
        self.value[out.data[k]] = 1
    return 0


cdef int clause_from_hook(Assignment self, int literal) except -1 nogil:
    """Keeps a constraint's reason as a learned clause: it is costly to find, and may propagate sooner next time."""
    cdef Variable* variable = &self.variables[literal >> 1]
    cdef Py_ssize_t k
    self.scratch.size = 0
    push(&self.scratch, literal)
    ask_hub(self, <Demand*>(self.demands.data + variable.source), &self.scratch)
    for k in range(1, self.scratch.size):
        self.scratch.data[k] ^= 1
    variable.source = self.learn(&self.scratch, <int>self.scratch.size + 2)
    variable.why = BY_CLAUSE
    if variable.source < 0:
        variable.why, variable.source = BY_LITERAL, ALWAYS
    return 0
