"""The inner loops that collect options from Python objects and from arrays."""

from collections.abc import Mapping

from dlx_core._memory cimport Ints, append, borrow, push, reserve
from dlx_core._model cimport PLAIN, Draft

from dlx_core._entries import Coloured

cdef enum:
    SKIP = -2  # in place of a colour: leave this entry out

cdef struct Declaration:
    int last_row  # the last row that named the item, or 0
    bint primary

cdef struct Declarations:
    Declaration* data
    Py_ssize_t size, capacity


cdef class ObjectDraft(Draft):
    """Numbers items and colours in the order in which they first appear."""

    cdef readonly dict numbers, palette
    cdef int n_secondary  # the items numbered first are the secondary ones
    cdef bint closed  # no further items may appear
    cdef Ints last_use  # by item: the last option that named it

    def __init__(self, dict numbers, int n_secondary, bint closed):
        self.numbers, self.palette, self.n_secondary, self.closed = numbers, {}, n_secondary, closed
        self.own(&self.last_use)

    def extend(self, options):
        for option in options:
            if type(option) is not list and type(option) is not tuple and isinstance(option, Mapping):
                for item, colour in option.items():
                    self.add(item, colour, colour is not None)
            else:
                if isinstance(option, (set, frozenset)):  # its order depends on the hash seed; numbering must not
                    option = sorted(option, key=repr)
                for entry in option:
                    if type(entry) is Coloured:
                        self.add(entry.item, entry.colour, True)
                    else:
                        self.add(entry, None, False)
            self.close()

    cdef int add(self, item, colour, bint coloured) except -1:
        cdef int option = <int>self.ends.size - 1
        number = self.numbers.get(item)
        if number is None:
            if self.closed:
                raise ValueError(f"option {option} names {item!r}, which is in neither primary= nor secondary=")
            number = self.numbers[item] = len(self.numbers)
        cdef int x = number
        while self.last_use.size <= x:
            push(&self.last_use, -1)
        if self.last_use.data[x] == option:
            advice = "; for rows of 0 and 1, use Problem.from_matrix" if self.numbers.keys() <= {0, 1} else ""
            raise ValueError(f"option {option} names {item!r} twice{advice}")
        self.last_use.data[x] = option
        push(&self.items, x)
        if coloured:
            if x >= self.n_secondary:
                raise ValueError(f"option {option} colours {item!r}, which is primary; list it in secondary=")
            self.paint(self.palette.setdefault(colour, len(self.palette)))
        return 0


cdef inline bint colours_a_missing_item(const int* item, const int* colour, Py_ssize_t width) noexcept:
    """Whether a pattern gives a colour above 0 to a place that has no item, so that it does not fit there."""
    cdef Py_ssize_t m
    for m in range(width):
        if item[m] == -1 and colour[m] > 0:
            return True
    return False


cdef class ArrayDraft(Draft):
    """Takes int32 arrays. Items are numbered in the order in which they were declared."""

    cdef Declarations declared  # by item
    cdef int row  # counts the rows, including any that were refused or truncated

    def __cinit__(self):
        self.own(&self.declared)

    def declare(self, Py_ssize_t n, bint primary):
        reserve(&self.declared, n)
        for _ in range(n):
            append(&self.declared, Declaration(0, primary))

    def truncate(self, Py_ssize_t n_options):
        """Forgets all options but the first so many."""
        self.ends.size = n_options + 1
        self.items.size = self.colours.size = self.ends.data[n_options]
        self.costs.size = min(self.costs.size, n_options)

    def add(self, items, colours, Py_ssize_t n, Py_ssize_t width):
        """Adds n options; items and colours are [n, width]."""
        cdef Py_ssize_t k, size
        cdef int* item = borrow(items, &size)
        cdef int* colour = borrow(colours, &size)
        for k in range(n):
            self.add_row(item + k * width, colour + k * width, width)

    def stamp(self, places, patterns, indices, Py_ssize_t n, Py_ssize_t p, Py_ssize_t width):
        """Adds an option where indices[n, p] is not -1 and the pattern fits, and writes its number there."""
        cdef Py_ssize_t k, m, size
        cdef int* item = borrow(places, &size)
        cdef int* colour = borrow(patterns, &size)
        cdef int* index = borrow(indices, &size)
        cdef bint complete
        for _ in range(n):
            complete = True
            for m in range(width):
                if item[m] == -1:
                    complete = False
            for k in range(p):
                if not complete and colours_a_missing_item(item, colour + k * width, width):
                    index[k] = -1
                if index[k] != -1:
                    index[k] = <int>self.ends.size - 1
                    self.add_row(item, colour + k * width, width)
            item += width
            index += p

    cdef inline int add_row(self, const int* item, const int* colour, Py_ssize_t width) except -1:
        cdef Py_ssize_t m, size = self.items.size
        cdef int x
        reserve(&self.items, width)
        reserve(&self.colours, width)
        cdef int* items = self.items.data
        cdef int* colours = self.colours.data
        cdef Declaration* declared = self.declared.data
        self.row += 1
        cdef int row = self.row
        for m in range(width):
            x = item[m]
            if x == -1 or colour[m] == SKIP:
                continue
            if not 0 <= x < self.declared.size:
                raise ValueError(f"option {len(self)} names {x}, which is no item of this builder")
            if declared[x].last_row == row:
                raise ValueError(f"option {len(self)} names item {x} twice")
            if colour[m] != PLAIN and (declared[x].primary or colour[m] < 0):
                raise ValueError(f"option {len(self)} gives item {x} the colour {colour[m]}, which it cannot have")
            declared[x].last_row = row
            items[size], colours[size] = x, colour[m]
            size += 1
        self.items.size = self.colours.size = size
        return self.close()
