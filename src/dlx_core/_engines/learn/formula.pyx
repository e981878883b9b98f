cimport cython

from dlx_core._memory cimport append, push, release, reserve
from dlx_core.polling cimport tick

cdef enum:
    MOST_ROWS = 64
    MOST_CELLS = 128

cdef enum:  # the low bit of a literal
    POSITIVE = 0
    NEGATIVE = 1


@cython.final
cdef class Formula(Memory):
    def __init__(self, Model model, bint with_tables):
        self.model = model
        self.own(&self.groups)
        self.own(&self.members)
        self.own(&self.tables)
        self.own(&self.cells)
        self.own(&self.clauses)
        self.own(&self._implications)
        self.own(&self._scope)
        with nogil:
            build(self, with_tables)


cdef int build(Formula self, bint with_tables) except -1 nogil:
    cdef int x, k
    cdef bint coloured = self.model.n_columns > self.model.n_items
    cdef uint64_t* masks
    self._always_coloured = <uint8_t*>self.zeros(self.model.n_items, 1)
    if coloured:
        self._stamp = self.ints(self.model.n_columns, 0)
        for x in range(self.model.n_primary):
            find_always_coloured(self, x)
            for k in range(self._scope.size):
                self._always_coloured[self._scope.data[k]] = True
    number_facts(self)
    self.literal, self.option = self.ints(self.model.n_options, NEVER), self.ints(self.model.n_options, 0)
    if coloured and with_tables:
        masks = <uint64_t*>self.zeros(self.model.n_columns, sizeof(uint64_t))
        for x in range(self.model.n_primary):
            try_table(self, x, masks)
    number_options(self)
    for x in range(self.model.n_primary):
        if not is_table(self, x):
            constrain_primary(self, x)
            if coloured:
                add_supports(self, x)
    for x in range(self.model.n_primary, self.model.n_items):
        constrain_secondary(self, x)
    index_effects(self)
    release(&self._implications)
    self.work = 20 * <int64_t>self.model.n_entries
    return 0


cdef inline bint is_table(Formula self, int item) noexcept nogil:
    cdef int first = self.model.first[item]
    return first < self.model.first[item + 1] and self.literal[self.model.users[first]] < 0


cdef int number_options(Formula self) except -1 nogil:
    """Gives a variable to each option that is not a row of a table, and makes it imply its facts."""
    cdef int o, e
    self.first_ban = self.first_option
    for o in range(self.model.n_options):
        if self.model.usable[o] and self.literal[o] >= 0:
            self.literal[o], self.option[self.first_ban - self.first_option] = 2 * self.first_ban, o
            self.first_ban += 1
            for e in range(self.model.start[o], self.model.start[o + 1]):
                if self.model.column[e] >= self.model.n_items:
                    imply(self, self.literal[o], self.fact[self.model.column[e]])
                elif self._always_coloured[self.model.column[e]]:  # an uncoloured use conflicts with every colour
                    imply(self, self.literal[o], NEVER)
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
    if not self._scope.size:
        return 0
    for k in range(1, n):  # the stamp of an item is k for as long as the first k options all colour it
        tick(&self._unpolled, start[users[k] + 1] - start[users[k]])
        for e in range(start[users[k]], start[users[k] + 1]):
            x = owner[column[e]]
            if column[e] >= n_items and self._stamp[x] == k:
                self._stamp[x] += 1
    cdef int n_always = 0
    for k in range(self._scope.size):
        x = self._scope.data[k]
        if self._stamp[x] == n:
            self._scope.data[n_always] = x
            n_always += 1
        self._stamp[x] = 0
    self._scope.size = n_always
    return 0


cdef int number_facts(Formula self) except -1 nogil:
    """Gives each fact a literal. An item that always has one of two colours needs only one variable for both."""
    cdef int x, c, first, n, variable = 1
    self.fact = self.ints(self.model.n_columns, NEVER)
    self.column = self.ints(2 * (self.model.n_columns - self.model.n_items + 1), -1)
    for x in range(self.model.n_primary, self.model.n_items):
        first, n = self.model.facts[x], self.model.facts[x + 1] - self.model.facts[x]
        if self._always_coloured[x] and n == 2:
            if self.model.colour[first] > self.model.colour[first + 1]:  # the higher colour is the positive literal
                self.fact[first], self.fact[first + 1] = 2 * variable, 2 * variable + 1
            else:
                self.fact[first], self.fact[first + 1] = 2 * variable + 1, 2 * variable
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
    """Makes the item a table if it can be one. `masks` is scratch by column, and is zero before and after."""
    cdef int k, c, x, n = self.model.first[item + 1] - self.model.first[item]
    cdef int* users = self.model.users + self.model.first[item]
    if not 0 < n <= MOST_ROWS or self.model.lower[item] != 1 or self.model.upper[item] != 1:
        return 0
    tick(&self._unpolled, n)
    if fill_masks(self, item, users, n, masks) and rows_exclude_each_other(self, users, n, masks):
        add_table(self, item, users, n, masks)
    for k in range(self._scope.size):
        x = self._scope.data[k]
        masks[x] = 0
        for c in range(self.model.facts[x], self.model.facts[x + 1]):
            masks[c] = 0
    return 0


cdef int fill_masks(Formula self, int item, const int* users, int n, uint64_t* masks) except -1 nogil:
    """Lists in _scope the secondary items of the n rows, and notes which rows use each of them and each fact.

    Returns 0 if there are too many facts, or if a row has any other entry than the table's item and facts of items
    that are always coloured.
    """
    cdef int* start = self.model.start
    cdef int* column = self.model.column
    cdef int* owner = self.model.owner
    cdef int k, e, c, x, n_cells = 0
    self._scope.size = 0
    for k in range(n):
        for e in range(start[users[k]], start[users[k] + 1]):
            c, x = column[e], owner[column[e]]
            if c != x and self._always_coloured[x]:
                if not masks[x]:
                    push(&self._scope, x)
                    n_cells += self.model.facts[x + 1] - self.model.facts[x]
                masks[x] |= <uint64_t>1 << k
                masks[c] |= <uint64_t>1 << k
            elif c != item:
                return 0
    return n_cells <= MOST_CELLS


cdef bint rows_exclude_each_other(Formula self, const int* users, int n, const uint64_t* masks) noexcept nogil:
    """Whether every two rows give some item different colours."""
    cdef int* start = self.model.start
    cdef int* column = self.model.column
    cdef int* owner = self.model.owner
    cdef int k, e
    cdef uint64_t compatible
    for k in range(n):
        compatible = first_rows(n)
        for e in range(start[users[k]], start[users[k] + 1]):
            compatible &= masks[column[e]] | ~masks[owner[column[e]]]
        if compatible != <uint64_t>1 << k:
            return False
    return True


cdef int add_table(Formula self, int item, const int* users, int n, const uint64_t* masks) except -1 nogil:
    cdef int k, c, x, first_cell = <int>self.cells.size
    cdef Cell cell
    for k in range(n):
        self.literal[users[k]] = ~(64 * <int>self.tables.size + k)
    for k in range(self._scope.size):
        x = self._scope.data[k]
        for c in range(self.model.facts[x], self.model.facts[x + 1]):
            if self.fact[c] & 1 == POSITIVE:  # a negative fact shares its variable, and so its cell, with another
                cell.variable = self.fact[c] >> 1
                cell.allows[POSITIVE] = first_rows(n) & (masks[c] | ~masks[x])
                cell.allows[NEGATIVE] = first_rows(n) & ~masks[c]
                append(&self.cells, cell)
    return append(&self.tables, Table(item, first_cell, <int>self.cells.size))


cdef inline int imply(Formula self, int premise, int conclusion) except -1 nogil:
    """Adds an implication and its contrapositive."""
    tick(&self._unpolled, 1)
    append(&self._implications, Implication(premise, conclusion))
    return append(&self._implications, Implication(conclusion ^ 1, premise ^ 1))


cdef inline int begin_clause(Formula self) except -1 nogil:
    self._clause_begins = <int>self.clauses.size
    return push(&self.clauses, 0)


cdef int end_clause(Formula self) except -1 nogil:
    """Ends the clause of the literals pushed since begin_clause(). One of two literals becomes an implication."""
    cdef int* clause = self.clauses.data + self._clause_begins
    clause[0] = <int>self.clauses.size - self._clause_begins - 1
    if clause[0] == 2:
        self.clauses.size = self._clause_begins
        imply(self, clause[1] ^ 1, clause[2])
    return 0


cdef inline int push_options(Formula self, Ints* literals, int column, int sign) except -1 nogil:
    """Appends the literals of a column's options, or their negations."""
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
    return append(&self.groups, Group(first, <int>self.members.size, most))


cdef int constrain_primary(Formula self, int item) except -1 nogil:
    """Says that the number of the item's chosen options is within its bounds."""
    cdef int first = <int>self.members.size, lower = self.model.lower[item]
    cdef int n = self.model.first[item + 1] - self.model.first[item]
    push_options(self, &self.members, item, POSITIVE)
    end_group(self, first, self.model.upper[item])
    if lower == 1 or lower > n:
        begin_clause(self)
        if lower <= n:  # otherwise the clause is empty, and the formula has no solution
            push_options(self, &self.clauses, item, POSITIVE)
        end_clause(self)
    elif lower:  # at least `lower` are true if at most n - lower are false
        first = <int>self.members.size
        push_options(self, &self.members, item, NEGATIVE)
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
    for k in range(first, end):  # Count the options of each fact.
        for e in range(self.model.start[users[k]], self.model.start[users[k] + 1]):
            c = self.model.column[e]
            if c >= self.model.n_items and stamp[self.model.owner[c]]:
                stamp[c] += 1
    cdef Py_ssize_t begin = self.clauses.size
    for j in range(self._scope.size):  # Make room for its clause, and let its stamp say where that is.
        x = self._scope.data[j]
        for c in range(self.model.facts[x], self.model.facts[x + 1]):
            n = stamp[c]
            push(&self.clauses, n + 1)
            push(&self.clauses, self.fact[c] ^ 1)
            reserve(&self.clauses, n)
            stamp[c] = <int>self.clauses.size
            self.clauses.size += n
    for k in range(first, end):  # Fill the clauses.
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
    return extract_implications(self, begin)


cdef int extract_implications(Formula self, Py_ssize_t begin) except -1 nogil:
    """Writes the clauses from this offset on again, in place, so that those of two literals become implications."""
    cdef int k, n
    cdef Py_ssize_t at = begin, stop = self.clauses.size
    self.clauses.size = begin
    while at < stop:
        n = self.clauses.data[at]
        begin_clause(self)
        for k in range(n):
            push(&self.clauses, self.clauses.data[at + 1 + k])
        end_clause(self)
        at += n + 1
    return 0


cdef int constrain_secondary(Formula self, int item) except -1 nogil:
    """Says that the item is used in at most one way, and has a colour only if an option gives it."""
    cdef int c, first = <int>self.members.size, begin = self.model.facts[item], end = self.model.facts[item + 1]
    if self._always_coloured[item] and end - begin == 2:
        return 0
    if self._always_coloured[item]:
        begin_clause(self)
        for c in range(begin, end):
            push(&self.clauses, self.fact[c])
        end_clause(self)
    else:
        push_options(self, &self.members, item, POSITIVE)
        for c in range(begin, end):
            begin_clause(self)
            push(&self.clauses, self.fact[c] ^ 1)
            push_options(self, &self.clauses, c, POSITIVE)
            end_clause(self)
    for c in range(begin, end):
        push(&self.members, self.fact[c])
    return end_group(self, first, 1)


cdef int index_effects(Formula self) except -1 nogil:
    """Sorts the implications, groups and cells by the literal that sets them off."""
    cdef Effects* effects = <Effects*>self.zeros(2 * self.first_ban + 2, sizeof(Effects))
    cdef Group* groups = self.groups.data
    cdef Table* tables = self.tables.data
    cdef Cell* cells = self.cells.data
    cdef Implication* implications = self._implications.data
    cdef Py_ssize_t k
    cdef int j, literal, sign
    for k in range(self._implications.size):
        tick(&self._unpolled, 1)
        effects[implications[k].premise + 2].implied += 1
    for k in range(self.members.size):
        effects[self.members.data[k] + 2].groups += 1
    for k in range(self.cells.size):
        for sign in range(2):
            effects[2 * cells[k].variable + sign + 2].filters += 1
    for k in range(2 * self.first_ban):
        effects[k + 2].implied += effects[k + 1].implied
        effects[k + 2].groups += effects[k + 1].groups
        effects[k + 2].filters += effects[k + 1].filters
    self.implied, self.grouped = self.ints(self._implications.size, 0), self.ints(self.members.size, 0)
    self.filters = <Filter*>self.zeros(2 * self.cells.size, sizeof(Filter))
    for k in range(self._implications.size):
        tick(&self._unpolled, 1)
        literal = implications[k].premise
        self.implied[effects[literal + 1].implied] = implications[k].conclusion
        effects[literal + 1].implied += 1
    for j in range(self.groups.size):
        tick(&self._unpolled, groups[j].end - groups[j].first)
        for k in range(groups[j].first, groups[j].end):
            literal = self.members.data[k]
            self.grouped[effects[literal + 1].groups] = j
            effects[literal + 1].groups += 1
    for j in range(self.tables.size):
        tick(&self._unpolled, tables[j].end - tables[j].first)
        for k in range(tables[j].first, tables[j].end):
            for sign in range(2):
                literal = 2 * cells[k].variable + sign
                self.filters[effects[literal + 1].filters] = Filter(cells[k].allows[sign], j)
                effects[literal + 1].filters += 1
    self.effects = effects
    return 0
