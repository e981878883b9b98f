"""Gaussian elimination modulo a power of a prime, to find the weightings under which every option weighs 0.

The weightings that suit the options seen so far are the sums of multiples of some *generators*. An item brings a new
generator, which weighs only that item. For each option, one generator is the *pivot*. Multiples of it are subtracted
from the others, until they give the option the weight 0. Then the pivot is multiplied until it does so too, which
usually leaves nothing of it.

The options are taken breadth first and the pivot is the youngest that will do. On a board, there are then few
generators at any time, and the pivot weighs few items.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from dlx_core._memory cimport Ints, Memory, out_of_memory, pop, push
from dlx_core._model cimport Model

cdef enum:
    WORK_OF_A_STEP = 100_000  # between yields
    MOST_BYTES = 1 << 27  # of the matrix
    UNUSED = -1  # in place of the first row of a generator


@cython.final
cdef class Elimination(Memory):
    cdef Model model
    cdef int prime, modulus  # the modulus is at most 128, so that a product of two weights fits 16 bits
    cdef uint16_t reciprocal  # 2**16 // modulus
    cdef int64_t work  # since the last yield

    cdef Ints items  # by row; these are the items with a fixed number of uses that have been met
    cdef int* row_of  # by item, or -1
    cdef int n_fixed  # the rows that there will be
    cdef uint8_t* weights  # a row for each item, and a column for each generator
    cdef int width  # of a row
    cdef Ints first_row  # by generator: it weighs no item of an earlier row
    cdef Ints vacant  # the columns that have no generator
    cdef uint8_t* sums  # by generator: the weight of the current option, and then the multiple of the pivot to add

    cdef uint8_t* seen  # by option

    def __init__(self, Model model, int prime, int modulus):
        cdef int item
        self.model, self.prime, self.modulus, self.reciprocal = model, prime, modulus, 65536 // modulus
        self.own(&self.items)
        self.own(&self.first_row)
        self.own(&self.vacant)
        self.row_of = self.ints(model.n_items, -1)
        self.seen = <uint8_t*>self.zeros(model.n_options, 1)
        for item in range(model.n_primary):
            if self.is_fixed(item):
                self.n_fixed += 1
        self.sums = <uint8_t*>self.zeros(2 * self.n_fixed + 32, 1)

    def __dealloc__(self):
        free(self.weights)

    def run(self):
        """Yields its work. Returns the weights, by item, of each generator under which the items do not weigh 0."""
        cdef Model model = self.model
        cdef int start, item, k, row = 0
        for start in range(model.n_primary):
            if self.is_fixed(start) and not self.meet(start):
                return []
            while row < self.items.size:
                item = self.items.data[row]
                row += 1
                for k in range(model.first[item], model.first[item + 1]):
                    if not self.take_in(model.users[k]):
                        return []
                    if self.work > WORK_OF_A_STEP:
                        yield self.work
                        self.work = 0
        yield self.work + <int64_t>self.n_fixed * self.first_row.size
        return self.refuting_generators()

    cdef inline bint is_fixed(self, int column) noexcept:
        return column < self.model.n_primary and self.model.lower[column] == self.model.upper[column]

    cdef inline uint8_t* row(self, int row) noexcept:
        return self.weights + <Py_ssize_t>row * self.width

    cdef int meet(self, int item) except -1:
        """Gives an item a row and a generator, if it has none. Returns 0 if the matrix would be too large."""
        cdef int generator
        if self.row_of[item] >= 0:
            return 1
        if not self.vacant.size:
            if self.first_row.size == self.width and not self.widen():
                return 0
            push(&self.vacant, <int>self.first_row.size)
            push(&self.first_row, UNUSED)
        generator = pop(&self.vacant)
        self.first_row.data[generator] = self.row_of[item] = <int>self.items.size
        self.row(self.row_of[item])[generator] = 1
        push(&self.items, item)
        return 1

    cdef int widen(self) except -1:
        cdef int row, width = max(2 * self.width, 32)
        if <int64_t>width * self.n_fixed > MOST_BYTES:
            return 0
        cdef uint8_t* wider = <uint8_t*>calloc(self.n_fixed, width)
        if not wider:
            out_of_memory()
        for row in range(self.items.size):
            memcpy(wider + <Py_ssize_t>row * width, self.row(row), self.width)
        free(self.weights)
        self.weights, self.width = wider, width
        self.work += self.items.size * width // 2
        return 1

    cdef int take_in(self, int option) except -1:
        """Changes the generators so that they give this option the weight 0. Returns 0 if there is no room for that."""
        cdef Model model = self.model
        cdef int entry, pivot
        self.work += 2
        if self.seen[option]:
            return 1
        self.seen[option] = True
        for entry in range(model.start[option], model.start[option + 1]):
            if self.is_fixed(model.column[entry]) and not self.meet(model.column[entry]):
                return 0
        memset(self.sums, 0, self.first_row.size)
        for entry in range(model.start[option], model.start[option + 1]):
            if self.is_fixed(model.column[entry]):
                self.add_multiple(self.sums, self.row(self.row_of[model.column[entry]]), 1)
        pivot = self.choose_pivot()
        if pivot >= 0:
            self.eliminate(pivot)
        return 1

    cdef inline void add_multiple(self, uint8_t* row, const uint8_t* other, uint16_t factor) noexcept:
        """The remainder is by Barrett's method, which unlike a division can be compiled to vector instructions."""
        cdef Py_ssize_t k, n = self.first_row.size
        cdef uint16_t value, modulus = self.modulus, reciprocal = self.reciprocal
        for k in range(n):
            value = row[k] + factor * other[k]
            value -= <uint16_t>(<uint32_t>value * reciprocal >> 16) * modulus
            row[k] = <uint8_t>(value - modulus if value >= modulus else value)
        self.work += 15 + n // 4

    cdef inline int power_in(self, int weight) noexcept:
        """The highest power of the prime that divides a weight which is not 0."""
        cdef int power = 1
        while weight % (power * self.prime) == 0:
            power *= self.prime
        return power

    cdef int choose_pivot(self) noexcept:
        """The youngest generator whose sum divides all the others, or -1 if all are 0."""
        cdef int generator, power, pivot = -1, least = self.modulus
        for generator in range(self.first_row.size):
            if self.sums[generator]:
                power = self.power_in(self.sums[generator])
                if power < least or (power == least and self.first_row.data[generator] > self.first_row.data[pivot]):
                    pivot, least = generator, power
                self.work += 5
        self.work += self.first_row.size // 2
        return pivot

    cdef int eliminate(self, int pivot) except -1:
        cdef int generator, row, first = self.first_row.data[pivot]
        cdef int power = self.power_in(self.sums[pivot]), minus_inverse = 1
        while (minus_inverse * (self.sums[pivot] // power) + 1) % self.modulus:
            minus_inverse += 1
        for generator in range(self.first_row.size):
            if self.sums[generator]:
                self.sums[generator] = self.sums[generator] // power * minus_inverse % self.modulus
                self.first_row.data[generator] = min(self.first_row.data[generator], first)
        self.sums[pivot] = self.modulus // power - 1  # adding this multiple of itself multiplies it by modulus / power
        for row in range(first, self.items.size):
            if self.row(row)[pivot]:
                self.add_multiple(self.row(row), self.sums, self.row(row)[pivot])
        self.work += 3 * (self.items.size - first) + 2 * minus_inverse + self.first_row.size
        if power == 1:
            self.first_row.data[pivot] = UNUSED
            push(&self.vacant, pivot)
        return 0

    cdef list refuting_generators(self):
        cdef int generator, row, item
        cdef list found = []
        memset(self.sums, 0, self.first_row.size)
        for row in range(self.items.size):
            self.add_multiple(self.sums, self.row(row), self.model.lower[self.items.data[row]] % self.modulus)
        for generator in range(self.first_row.size):
            if self.sums[generator] and len(found) < 16:  # that many are enough to choose a simple one from
                weights = [0] * self.model.n_items
                for row in range(self.items.size):
                    item = self.items.data[row]
                    weights[item] = self.row(row)[generator]
                found.append(weights)
        return found
