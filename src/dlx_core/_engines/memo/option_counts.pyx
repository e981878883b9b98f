cimport cython
from libc.string cimport memcpy, memset

from dlx_core._memory cimport pop, push, reserve
from dlx_core._engines.naturals cimport add_multiple, to_int, trimmed

cdef enum:
    OPENED = -1  # in place of an entry's cell; any later visits came before it was stored


@cython.final
cdef class OptionCounts(Memory):
    def __init__(self, int n_options, Py_ssize_t size):
        self.n_options, self.size = n_options, size + 1
        self.sums, self.product = self.ints(n_options * self.size, 0), self.ints(self.size, 0)
        self.own(&self.weights)
        self.own(&self.waiting)
        self.own(&self.vacant)
        new_number(self, &self.weights)[0] = 1

    def to_list(self):
        if self.vacant.size * self.size != self.waiting.size:
            raise RuntimeError("a constraint answered differently when it was told the same facts again")
        return [to_int(trimmed(self.sums + k * self.size, self.size)) for k in range(self.n_options)]

    cdef int postpone(self, Entry* entry) except -1 nogil:
        cdef Visits* visits = visits_of(entry)
        if visits.low == 0:
            if visits.high == 0:
                return 0
            visits.high -= 1
        visits.low -= 1
        if not visits.cell:
            if self.vacant.size:
                visits.cell = pop(&self.vacant)
            else:
                new_number(self, &self.waiting)
                visits.cell = <int>(self.waiting.size // self.size)
        add_multiple(self.waiting.data + (visits.cell - 1) * self.size, weight(self), 1)
        self.work += 60 + 4 * self.size
        return 1

    cdef int open(self, Entry* entry) except -1 nogil:
        cdef int* top = new_number(self, &self.weights)
        cdef int* paths
        memcpy(top, top - self.size, self.size * sizeof(int))
        if entry and visits_of(entry).cell > 0:
            paths = self.waiting.data + (visits_of(entry).cell - 1) * self.size
            add_multiple(top, trimmed(paths, self.size), 1)
            memset(paths, 0, self.size * sizeof(int))
            push(&self.vacant, visits_of(entry).cell)
            visits_of(entry).cell = OPENED
        self.work += 40 + 4 * self.size
        return 0

    cdef void close(self) noexcept nogil:
        self.weights.size -= self.size

    cdef void credit(self, Natural count, const int* options, Py_ssize_t n) noexcept nogil:
        cdef Natural paths = weight(self)
        cdef Py_ssize_t k
        memset(self.product, 0, self.size * sizeof(int))
        for k in range(count.size):
            add_multiple(self.product + k, paths, count.limbs[k])
        cdef Natural product = trimmed(self.product, self.size)
        for k in range(n):
            add_multiple(self.sums + options[k] * self.size, product, 1)
        self.work += 40 + 2 * count.size * paths.size + (n + 1) * (10 + 2 * self.size)


cdef inline int* new_number(OptionCounts counts, Ints* numbers) except NULL nogil:
    """Appends the number 0 to a vector of numbers, and returns its limbs."""
    reserve(numbers, counts.size)
    memset(numbers.data + numbers.size, 0, counts.size * sizeof(int))
    numbers.size += counts.size
    return numbers.data + numbers.size - counts.size


cdef inline Natural weight(OptionCounts counts) noexcept nogil:
    """The number of paths to the open subproblem."""
    return trimmed(counts.weights.data + counts.weights.size - counts.size, counts.size)
