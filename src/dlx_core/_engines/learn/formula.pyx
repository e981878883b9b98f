cimport cython

from dlx_core._memory cimport push, release, reserve
from dlx_core.polling cimport tick

cdef enum:
    MOST_ROWS = 64
    MOST_CELLS = 128


@cython.final
cdef class Formula(Memory):
    def __init__(self, Model model, bint with_tables):
        self.model = model
        self.own(&self.groups)
        self.own(&self.members)
        self.own(&self.tables)
        self.own(&self.cells)
        self.own(&self.clauses)
        self.own(&self._pairs)
        self.own(&self._scope)
        with nogil:
            build(self, with_tables)


cdef int build(Formula self, bint with_tables) except -1 nogil:
    cdef int x, o, e, k
    cdef int n_options = self.model.n_options
    cdef bint coloured = self.model.n_columns > self.model.n_items
    cdef uint64_t* masks = <uint64_t*>self.zeros(self.model.n_columns if coloured else 0, sizeof(uint64_t))
    self._stamp = self.ints(self.model.n_columns if coloured else 0, 0)
    self._total = <uint8_t*>self.zeros(self.model.n_items, 1)
    for x in range(self.model.n_primary if coloured else 0):
        find_always_coloured(self, x)
        for k in range(self._scope.size):
            self._total[self._scope.data[k]] = True
    number_facts(self)

    self.literal, self.option = self.ints(n_options, NEVER), self.ints(n_options, 0)
    for x in range(self.model.n_primary if coloured and with_tables else 0):
        try_table(self, x, masks)
    self.first_ban = self.first_option
    for o in range(n_options):
        if self.model.usable[o] and self.literal[o] >= 0:
            self.literal[o], self.option[self.first_ban - self.first_option] = 2 * self.first_ban, o
            self.first_ban += 1
            for e in range(self.model.start[o], self.model.start[o + 1]):
                if self.model.column[e] >= self.model.n_items:
                    imply(self, self.literal[o], self.fact[self.model.column[e]])
                elif self._total[self.model.column[e]]:
                    imply(self, self.literal[o], NEVER)
    for x in range(self.model.n_primary):
        if self.model.first[x] == self.model.first[x + 1] or self.literal[self.model.users[self.model.first[x]]] >= 0:
            constrain_primary(self, x)
            if coloured:
                add_supports(self, x)
    for x in range(self.model.n_primary, self.model.n_items):
        constrain_secondary(self, x)
    index_effects(self)
    release(&self._pairs)
    self.work = 20 * <int64_t>self.model.n_entries
    return 0


cdef int find_always_coloured(Formula self, int item) except -1 nogil:
    """Lists in _scope the secondary items that a needed primary item colours whichever option it gets."""
    cdef int* start = self.model.start
    cdef int* column = self.model.column
    cdef int* owner = self.model.owner
    cdef int* users = self.model.users + self.model.first[item]
    cdef int k, e, x, n = self.model.first[item + 1] - self.model.first[item], n_items = self.model.n_items
    self._scope.size = 0
    if not n or not self.model.lower[item]:
        return 0
    for e in range(start[users[0]], start[users[0] + 1]):
        if column[e] >= n_items:
            self._stamp[owner[column[e]]] = 1
            push(&self._scope, owner[column[e]])
    for k in range(1, n if self._scope.size else 0):
        tick(&self._unpolled, start[users[k] + 1] - start[users[k]])
        for e in range(start[users[k]], start[users[k] + 1]):
            x = owner[column[e]]
            self._stamp[x] += column[e] >= n_items and self._stamp[x] == k
    e = 0
    for k in range(self._scope.size):
        x = self._scope.data[e] = self._scope.data[k]
        e += self._stamp[x] == n
        self._stamp[x] = 0
    self._scope.size = e
    return 0


cdef int number_facts(Formula self) except -1 nogil:
    """An item that always has one of two colours needs one variable only."""
    cdef int x, c, first, n, variable = 1
    self.fact = self.ints(self.model.n_columns, NEVER)
    self.column = self.ints(2 * (self.model.n_columns - self.model.n_items + 1), -1)
    for x in range(self.model.n_primary, self.model.n_items):
        first, n = self.model.facts[x], self.model.facts[x + 1] - self.model.facts[x]
        if self._total[x] and n == 2:
            c = first + (self.model.colour[first + 1] > self.model.colour[first])
            self.fact[c], self.fact[2 * first + 1 - c] = 2 * variable, 2 * variable + 1
            variable += 1
        else:
            for c in range(first, first + n):
                self.fact[c] = 2 * variable
                variable += 1
        for c in range(first, first + n):
            self.column[self.fact[c]] = c
    self.first_option = variable
    return 0


cdef int try_table(Formula self, int item, uint64_t* masks) except -1 nogil:
    """Makes the item a table if it can be one. `masks` is zero, by column, before and after."""
    cdef int* start = self.model.start
    cdef int* column = self.model.column
    cdef int* owner = self.model.owner
    cdef int* facts = self.model.facts
    cdef int* users = self.model.users + self.model.first[item]
    cdef int k, e, c, x, n_cells = 0, n = self.model.first[item + 1] - self.model.first[item]
    cdef uint64_t rows, all_rows
    cdef Cell* cell
    if not 0 < n <= MOST_ROWS or self.model.lower[item] != 1 or self.model.upper[item] != 1:
        return 0
    cdef bint suitable = True
    all_rows = ~<uint64_t>0 >> (64 - n)
    tick(&self._unpolled, n)
    self._scope.size = 0
    for k in range(n):
        for e in range(start[users[k]], start[users[k] + 1]):
            c, x = column[e], owner[column[e]]
            if c != x and self._total[x]:
                if not masks[x]:
                    push(&self._scope, x)
                    n_cells += facts[x + 1] - facts[x]
                masks[x] |= <uint64_t>1 << k
                masks[c] |= <uint64_t>1 << k
            elif c != item:
                suitable = False
        if not suitable:
            break
    suitable &= n_cells <= MOST_CELLS
    for k in range(n if suitable else 0):
        rows = all_rows
        for e in range(start[users[k]], start[users[k] + 1]):
            rows &= masks[column[e]] | ~masks[owner[column[e]]]
        suitable &= rows == <uint64_t>1 << k
    if suitable:
        for k in range(n):
            self.literal[users[k]] = ~(64 * n_tables(self) + k)
        reserve(&self.cells, n_cells * sizeof(Cell) // sizeof(int))
        push(&self.tables, item)
        push(&self.tables, <int>(self.cells.size * sizeof(int) // sizeof(Cell)))
        for k in range(self._scope.size):
            x = self._scope.data[k]
            for c in range(facts[x], facts[x + 1]):
                if not self.fact[c] & 1:
                    cell = <Cell*>(self.cells.data + self.cells.size)
                    cell.variable = self.fact[c] >> 1
                    cell.keeps[0], cell.keeps[1] = all_rows & (masks[c] | ~masks[x]), all_rows & ~masks[c]
                    self.cells.size += sizeof(Cell) // sizeof(int)
        push(&self.tables, <int>(self.cells.size * sizeof(int) // sizeof(Cell)))
    for k in range(self._scope.size):
        x = self._scope.data[k]
        masks[x] = 0
        for c in range(facts[x], facts[x + 1]):
            masks[c] = 0
    return 0


cdef inline int imply(Formula self, int premise, int conclusion) except -1 nogil:
    tick(&self._unpolled, 1)
    push(&self._pairs, premise)
    push(&self._pairs, conclusion)
    push(&self._pairs, conclusion ^ 1)
    return push(&self._pairs, premise ^ 1)


cdef inline int begin_clause(Formula self) except -1 nogil:
    self._clause_begins = <int>self.clauses.size
    return push(&self.clauses, 0)


cdef int end_clause(Formula self) except -1 nogil:
    cdef int* clause = self.clauses.data + self._clause_begins
    clause[0] = <int>self.clauses.size - self._clause_begins - 1
    if clause[0] == 2:
        self.clauses.size = self._clause_begins
        imply(self, clause[1] ^ 1, clause[2])
    return 0


cdef inline int push_options(Formula self, Ints* literals, int column, int sign) except -1 nogil:
    cdef int k
    tick(&self._unpolled, 1 + self.model.first[column + 1] - self.model.first[column])
    for k in range(self.model.first[column], self.model.first[column + 1]):
        push(literals, self.literal[self.model.users[k]] ^ sign)
    return 0


cdef int end_group(Formula self, int first, int most) except -1 nogil:
    """At most that many of the members from `first` on are true."""
    cdef int k
    if most <= 0:
        for k in range(first, self.members.size):
            imply(self, self.members.data[k], NEVER)
    if not 0 < most < self.members.size - first:
        self.members.size = first
        return 0
    push(&self.groups, first)
    push(&self.groups, <int>self.members.size)
    return push(&self.groups, most)


cdef int constrain_primary(Formula self, int item) except -1 nogil:
    cdef int first = <int>self.members.size, lower = self.model.lower[item]
    cdef int n = self.model.first[item + 1] - self.model.first[item]
    push_options(self, &self.members, item, 0)
    end_group(self, first, self.model.upper[item])
    if lower == 1 or lower > n:
        begin_clause(self)
        if lower <= n:
            push_options(self, &self.clauses, item, 0)
        end_clause(self)
    elif lower:
        first = <int>self.members.size
        push_options(self, &self.members, item, 1)
        end_group(self, first, n - lower)
    return 0


cdef int add_supports(Formula self, int item) except -1 nogil:
    """Where the item always colours x, each colour of x needs one of the item's options that give it."""
    cdef int* stamp = self._stamp
    cdef int* users = self.model.users
    cdef int j, k, e, c, x, n
    cdef int first = self.model.first[item], end = self.model.first[item + 1]
    find_always_coloured(self, item)
    if not self._scope.size:
        return 0
    for j in range(self._scope.size):
        stamp[self._scope.data[j]] = 1
    for k in range(first, end):  # count each fact's options, ...
        for e in range(self.model.start[users[k]], self.model.start[users[k] + 1]):
            c = self.model.column[e]
            if c >= self.model.n_items and stamp[self.model.owner[c]]:
                stamp[c] += 1
    cdef Py_ssize_t begin = self.clauses.size
    for j in range(self._scope.size):  # ... make room for its clause, ...
        x = self._scope.data[j]
        for c in range(self.model.facts[x], self.model.facts[x + 1]):
            n = stamp[c]
            push(&self.clauses, n + 1)
            push(&self.clauses, self.fact[c] ^ 1)
            reserve(&self.clauses, n)
            stamp[c] = <int>self.clauses.size
            self.clauses.size += n
    for k in range(first, end):  # ... and fill it
        for e in range(self.model.start[users[k]], self.model.start[users[k] + 1]):
            c = self.model.column[e]
            if c >= self.model.n_items and stamp[self.model.owner[c]]:
                self.clauses.data[stamp[c]] = self.literal[users[k]]
                stamp[c] += 1
    for j in range(self._scope.size):
        x = self._scope.data[j]
        stamp[x] = 0
        for c in range(self.model.facts[x], self.model.facts[x + 1]):
            stamp[c] = 0
    cdef Py_ssize_t at = begin, stop = self.clauses.size
    self.clauses.size = begin
    while at < stop:  # those of two literals become implications
        n = self.clauses.data[at]
        begin_clause(self)
        for k in range(n):
            push(&self.clauses, self.clauses.data[at + 1 + k])
        end_clause(self)
        at += n + 1
    return 0


cdef int constrain_secondary(Formula self, int item) except -1 nogil:
    cdef int c, first = <int>self.members.size, begin = self.model.facts[item], end = self.model.facts[item + 1]
    if self._total[item] and end - begin == 2:
        return 0
    if self._total[item]:
        begin_clause(self)
        for c in range(begin, end):
            push(&self.clauses, self.fact[c])
        end_clause(self)
    else:
        push_options(self, &self.members, item, 0)
        for c in range(begin, end):
            begin_clause(self)
            push(&self.clauses, self.fact[c] ^ 1)
            push_options(self, &self.clauses, c, 0)
            end_clause(self)
    for c in range(begin, end):
        push(&self.members, self.fact[c])
    return end_group(self, first, 1)


cdef int index_effects(Formula self) except -1 nogil:
    """Sorts the implications, groups and cells by the literal that sets them off."""
    cdef Effects* effects = <Effects*>self.zeros(2 * self.first_ban + 2, sizeof(Effects))
    cdef Group* groups = <Group*>self.groups.data
    cdef Table* tables = <Table*>self.tables.data
    cdef Cell* cells = <Cell*>self.cells.data
    cdef Py_ssize_t k
    cdef int j, literal, n_cells = <int>(self.cells.size * sizeof(int) // sizeof(Cell))
    for k in range(0, self._pairs.size, 2):
        tick(&self._unpolled, 1)
        effects[self._pairs.data[k] + 2].implied += 1
    for k in range(self.members.size):
        effects[self.members.data[k] + 2].groups += 1
    for k in range(2 * n_cells):
        effects[2 * cells[k >> 1].variable + (k & 1) + 2].filters += 1
    for k in range(2 * self.first_ban):
        effects[k + 2].implied += effects[k + 1].implied
        effects[k + 2].groups += effects[k + 1].groups
        effects[k + 2].filters += effects[k + 1].filters
    self.implied, self.grouped = self.ints(self._pairs.size // 2, 0), self.ints(self.members.size, 0)
    self.filters = <Filter*>self.zeros(2 * n_cells, sizeof(Filter))
    for k in range(0, self._pairs.size, 2):
        tick(&self._unpolled, 1)
        literal = self._pairs.data[k]
        self.implied[effects[literal + 1].implied] = self._pairs.data[k + 1]
        effects[literal + 1].implied += 1
    for j in range(n_groups(self)):
        tick(&self._unpolled, groups[j].end - groups[j].first)
        for k in range(groups[j].first, groups[j].end):
            literal = self.members.data[k]
            self.grouped[effects[literal + 1].groups] = j
            effects[literal + 1].groups += 1
    for j in range(n_tables(self)):
        tick(&self._unpolled, tables[j].end - tables[j].first)
        for k in range(2 * tables[j].first, 2 * tables[j].end):
            literal = 2 * cells[k >> 1].variable + (k & 1)
            self.filters[effects[literal + 1].filters] = Filter(cells[k >> 1].keeps[k & 1], j)
            effects[literal + 1].filters += 1
    self.effects = effects
    return 0
