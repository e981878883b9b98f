import sys
from array import array

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from dlx_core._memory cimport append, borrow, push, release, reserve
from dlx_core.polling cimport tick

cdef enum:
    MOST_ENTRIES = 1 << 29  # with a few flag bits, entries and columns are numbered in an int


@cython.final
cdef class Model(Memory):
    cdef int _number_facts(self, int* colours) except -1 nogil:
        """Replaces the item of each coloured entry by the column of its fact. `colours` is by entry, or NULL."""
        cdef int e, x, n_facts = 0, n_coloured = 0, top_colour = 0
        cdef uint64_t n_slots = 2, slot
        if colours:
            for e in range(self.n_entries):
                if colours[e] != PLAIN:
                    n_coloured += 1
                    top_colour = max(top_colour, colours[e])
        cdef int64_t n_colours = <int64_t>top_colour + 1
        cdef int most_facts = <int>min(<int64_t>n_coloured, n_colours * (self.n_items - self.n_primary))
        if not most_facts:
            return self._group_facts(0, NULL, NULL, NULL)
        while n_slots < 2 * <uint64_t>most_facts:
            n_slots *= 2

        # A hash table numbers the facts in order of appearance. For now, an entry of fact k has the column ~k.
        cdef Ints scratch = Ints(NULL, 0, 0)
        reserve(&scratch, <Py_ssize_t>n_slots + 2 * most_facts)
        cdef int* table = scratch.data
        cdef int* item_of = table + n_slots
        cdef int* colour_of = item_of + most_facts
        cdef int* column_of = table  # once the table is no longer needed
        cdef Py_ssize_t unpolled = 0
        for slot in range(n_slots):
            table[slot] = -1
        try:
            for e in range(self.n_entries):
                if colours[e] == PLAIN:
                    continue
                tick(&unpolled, 1)
                x = self.column[e]
                slot = (x * <uint64_t>n_colours + colours[e]) * 0x9E3779B97F4A7C15ULL >> 32 & (n_slots - 1)
                while table[slot] >= 0 and (item_of[table[slot]] != x or colour_of[table[slot]] != colours[e]):
                    slot = (slot + 1) & (n_slots - 1)
                if table[slot] < 0:
                    table[slot], item_of[n_facts], colour_of[n_facts] = n_facts, x, colours[e]
                    n_facts += 1
                self.column[e] = ~table[slot]
            self._group_facts(n_facts, item_of, colour_of, column_of)
            for e in range(self.n_entries):
                if self.column[e] < 0:
                    self.column[e] = column_of[~self.column[e]]
        finally:
            release(&scratch)
        return 0

    cdef int _group_facts(self, int n_facts, const int* item_of, const int* colour_of, int* column_of) except -1 nogil:
        """Makes the columns, with the facts of each item side by side, and writes the column of each fact."""
        cdef int k, x, c
        self.n_columns = self.n_items + n_facts
        self.facts = self.ints(self.n_items + 2, 0)
        self.owner = self.ints(self.n_columns, 0)
        self.colour = self.ints(self.n_columns, PLAIN)
        for k in range(n_facts):
            self.facts[item_of[k] + 2] += 1
        self.facts[0] = self.facts[1] = self.n_items
        for x in range(self.n_items):
            self.owner[x] = x
            self.facts[x + 2] += self.facts[x + 1]
        for k in range(n_facts):
            x = item_of[k]
            c = self.facts[x + 1]
            self.facts[x + 1] += 1
            column_of[k], self.owner[c], self.colour[c] = c, x, colour_of[k]
        return 0

    cdef int _index(self) except -1 nogil:
        """Finds the usable options, and lists those of each column."""
        cdef int o, e, c
        cdef int* start = self.start
        cdef int* column = self.column
        cdef int* first = self.ints(self.n_columns + 2, 0)
        cdef int* users = self.ints(self.n_entries, 0)
        cdef bint usable
        cdef Py_ssize_t unpolled = 0
        self.usable = <uint8_t*>self.zeros(self.n_options, 1)
        for o in range(self.n_options):
            tick(&unpolled, start[o + 1] - start[o])
            usable = False
            for e in range(start[o], start[o + 1]):
                if column[e] < self.n_primary:
                    usable = True
                    break
            self.usable[o] = usable
            if usable:
                for e in range(start[o], start[o + 1]):
                    first[column[e] + 2] += 1
        for c in range(self.n_columns):
            first[c + 2] += first[c + 1]
        for o in range(self.n_options):
            tick(&unpolled, start[o + 1] - start[o])
            if self.usable[o]:
                for e in range(start[o], start[o + 1]):
                    users[first[column[e] + 1]] = o
                    first[column[e] + 1] += 1
        self.first, self.users = first, users
        return 0

    cdef int fact(self, int item, int colour) noexcept nogil:
        cdef int c
        for c in range(self.facts[item], self.facts[item + 1]):
            if self.colour[c] == colour:
                return c
        return -1

    def entries(self, Py_ssize_t option):
        """The (item, colour) numbers of an option."""
        check_option(self, option)
        return [
            (self.owner[self.column[e]], self.colour[self.column[e]])
            for e in range(self.start[option], self.start[option + 1])
        ]

    def options_of(self, int column):
        """The usable options in a column, in ascending order."""
        if not 0 <= column < self.n_columns:
            raise IndexError(f"there is no column {column}")
        return [self.users[k] for k in range(self.first[column], self.first[column + 1])]

    def colours_of(self, int item):
        """The colours that options give an item."""
        if not 0 <= item < self.n_items:
            raise IndexError(f"there is no item {item}")
        return [self.colour[column] for column in range(self.facts[item], self.facts[item + 1])]

    def bounds(self):
        """{item: (lower, upper)} for the primary items that are not needed exactly once."""
        cdef int x
        if not self.bounded:
            return {}
        return {
            x: (self.lower[x], self.upper[x])
            for x in range(self.n_primary)
            if self.lower[x] != 1 or self.upper[x] != 1
        }

    def costs(self):
        if not self.cost:
            return None
        return tuple([self.cost[o] for o in range(self.n_options)])

    def dropped(self):
        return [o for o in range(self.n_options) if not self.usable[o]]

    def uncovered(self):
        """The primary items that need an option and have none."""
        return [x for x in range(self.n_primary) if self.lower[x] and self.first[x] == self.first[x + 1]]

    def columns(self, items, colours):
        """The column of each fact, or -1. Both arguments are int32 arrays; an item of -1 stands for none."""
        cdef Py_ssize_t k, n, m
        cdef int* item = borrow(items, &n)
        cdef int* colour = borrow(colours, &m)
        result = array("i", [-1]) * min(n, m)
        cdef int* column = borrow(result, &n)
        for k in range(n):
            if 0 <= item[k] < self.n_items:
                column[k] = self.fact(item[k], colour[k])
        return result

    def colouring(self, solution):
        """The colour that these options give each item, or PLAIN."""
        cdef Py_ssize_t n
        cdef int o, e
        result = array("i", [PLAIN]) * self.n_items
        cdef int* colour = borrow(result, &n)
        for o in solution:
            check_option(self, o)
            for e in range(self.start[o], self.start[o + 1]):
                colour[self.owner[self.column[e]]] = self.colour[self.column[e]]
        return result

    def given(self, solution):
        """The columns that these options use."""
        cdef int o, e
        cdef set columns = set()
        for o in solution:
            check_option(self, o)
            for e in range(self.start[o], self.start[o + 1]):
                columns.add(self.column[e])
        return columns

    def __reduce__(self):
        """The same little-endian bytes on every machine, so that they can be hashed too."""
        ints = [
            as_bytes("i", self.start, (self.n_options + 1) * sizeof(int)),
            as_bytes("i", self.column, self.n_entries * sizeof(int)),
            as_bytes("i", self.owner, self.n_columns * sizeof(int)),
            as_bytes("i", self.colour, self.n_columns * sizeof(int)),
            as_bytes("i", self.facts, (self.n_items + 1) * sizeof(int)),
            as_bytes("i", self.lower, self.n_primary * sizeof(int)),
            as_bytes("i", self.upper, self.n_primary * sizeof(int)),
        ]
        costs = as_bytes("q", self.cost, self.n_options * sizeof(int64_t)) if self.cost else None
        return restore, (*ints, costs)


cdef inline int check_option(Model model, Py_ssize_t option) except -1:
    if not 0 <= option < model.n_options:
        raise IndexError(f"there is no option {option}: the problem has {model.n_options}")
    return 0


cdef int* copied(Memory owner, const int* values, Py_ssize_t n) except NULL:
    cdef int* copy = owner.ints(n, 0)
    if n:
        memcpy(copy, values, n * sizeof(int))
    return copy


cdef bytes as_bytes(str kind, const void* data, Py_ssize_t size):
    return little_endian(kind, PyBytes_FromStringAndSize(<const char*>data, size))


cdef bytes little_endian(str kind, bytes data):
    if sys.byteorder == "little":
        return data
    values = array(kind, data)
    values.byteswap()
    return values.tobytes()


cdef int* restored(Memory owner, bytes data) except NULL:
    data = little_endian("i", data)
    return copied(owner, <const int*><const char*>data, len(data) // sizeof(int))


def restore(start, column, owner, colour, facts, lower, upper, costs):
    cdef Model model = Model.__new__(Model)
    cdef int x
    model.n_options, model.n_entries = len(start) // sizeof(int) - 1, len(column) // sizeof(int)
    model.n_primary, model.n_items = len(lower) // sizeof(int), len(facts) // sizeof(int) - 1
    model.n_columns = len(owner) // sizeof(int)
    model.start, model.column = restored(model, start), restored(model, column)
    model.owner, model.colour, model.facts = restored(model, owner), restored(model, colour), restored(model, facts)
    model.lower, model.upper = restored(model, lower), restored(model, upper)
    for x in range(model.n_primary):
        if model.lower[x] != 1 or model.upper[x] != 1:
            model.bounded = True
    if costs is not None:
        costs = little_endian("q", costs)
        model.cost = <int64_t*>model.zeros(model.n_options, sizeof(int64_t))
        memcpy(model.cost, <const char*>costs, len(costs))
    model._index()
    return model


cdef class Draft(Memory):
    def __cinit__(self):
        self.own(&self.ends)
        self.own(&self.items)
        self.own(&self.colours)
        self.own(&self.costs)
        push(&self.ends, 0)

    def __len__(self):
        return self.ends.size - 1

    cdef int paint(self, int colour) except -1 nogil:
        while self.colours.size < self.items.size - 1:
            push(&self.colours, PLAIN)
        return push(&self.colours, colour)

    cdef int close(self) except -1 nogil:
        tick(&self.unpolled, 1 + self.items.size - self.ends.data[self.ends.size - 1])
        if self.items.size > MOST_ENTRIES or self.ends.size > MOST_ENTRIES:
            with gil:
                raise MemoryError(f"a problem may have at most {MOST_ENTRIES} entries")
        return push(&self.ends, <int>self.items.size)

    cdef int charge(self, Py_ssize_t option, int64_t cost) except -1 nogil:
        while self.costs.size <= option:
            append(&self.costs, 0)
        self.costs.data[option] = cost
        self.has_costs = True
        return 0

    def set_costs(self, Py_ssize_t first, costs):
        """Gives the options from `first` on these costs, which the caller has checked."""
        self.has_costs = True
        for cost in costs:
            self.charge(first, cost)
            first += 1

    def finish(self, int n_primary, int n_items, dict bounds, numbers=None):
        """Makes the model, and uses the draft up. Item x becomes numbers[x], if that int32 array is given."""
        cdef Model model = Model.__new__(Model)
        cdef Py_ssize_t e, n
        cdef int x
        cdef int* number
        if numbers is not None:
            number = borrow(numbers, &n)
            for e in range(self.items.size):
                self.items.data[e] = number[self.items.data[e]]
        model.n_primary, model.n_items = n_primary, n_items
        model.n_options, model.n_entries = <int>self.ends.size - 1, <int>self.items.size
        model.lower, model.upper = model.ints(n_primary, 1), model.ints(n_primary, 1)
        for x, (lower, upper) in bounds.items():
            model.lower[x], model.upper[x] = lower, upper
            if lower != 1 or upper != 1:
                model.bounded = True
        if self.has_costs:
            model.cost = <int64_t*>model.zeros(model.n_options, sizeof(int64_t))
            if self.costs.size:
                memcpy(model.cost, self.costs.data, self.costs.size * sizeof(int64_t))
        while 0 < self.colours.size < self.items.size:
            push(&self.colours, PLAIN)
        model.own(&model._start)
        model.own(&model._column)
        model._start, model._column = self.ends, self.items
        self.ends = self.items = Ints(NULL, 0, 0)
        model.start, model.column = model._start.data, model._column.data
        with nogil:
            model._number_facts(self.colours.data if self.colours.size else NULL)
            release(&self.colours)
            release(&self.costs)
            model._index()
        return model
