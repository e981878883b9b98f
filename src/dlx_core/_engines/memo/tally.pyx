cimport cython
from libc.string cimport memcpy, memset

from dlx_core._memory cimport pop, push, reserve
from dlx_core._engines.memo.cache cimport extra_of
from dlx_core._engines.memo.naturals cimport add_multiple, to_int, trimmed

cdef enum:
    OPENED = -1  # in place of an entry's cell; any later visits came before it was stored


@cython.final
cdef class Tally(Memory):
    def __init__(self, int n_options, Py_ssize_t size):
        self.n_options, self.size = n_options, size + 1
        self.sums, self.product = self.ints(n_options * self.size, 0), self.ints(self.size, 0)
        self.own(&self.weights)
        self.own(&self.waiting)
        self.own(&self.vacant)
        new_number(self, &self.weights)[0] = 1

    def counts(self):
        if self.vacant.size * self.size != self.waiting.size:
            raise RuntimeError("a constraint answered differently when it was told the same facts again")
        return [to_int(trimmed(self.sums + k * self.size, self.size)) for k in range(self.n_options)]

    cdef int postpone(self, Entry* entry) except -1 nogil:
        cdef int* record = extra_of(entry)
        if not record[0] and not record[1]:
            return 0
        record[1] -= not record[0]
        record[0] = (record[0] - 1) & 0x3FFFFFFF
        if not record[2] and self.vacant.size:
            record[2] = pop(&self.vacant)
        elif not record[2]:
            new_number(self, &self.waiting)
            record[2] = <int>(self.waiting.size // self.size)
        add_multiple(self.waiting.data + (record[2] - 1) * self.size, weight(self), 1)
        self.work += 60 + 4 * self.size
        return 1

    cdef int open(self, Entry* entry) except -1 nogil:
        cdef int* top = new_number(self, &self.weights)
        cdef int* paths
        memcpy(top, top - self.size, self.size * sizeof(int))
        if entry and extra_of(entry)[2] > 0:
            paths = self.waiting.data + (extra_of(entry)[2] - 1) * self.size
            add_multiple(top, trimmed(paths, self.size), 1)
            memset(paths, 0, self.size * sizeof(int))
            push(&self.vacant, extra_of(entry)[2])
            extra_of(entry)[2] = OPENED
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


cdef inline int* new_number(Tally tally, Ints* numbers) except NULL nogil:
    reserve(numbers, tally.size)
    memset(numbers.data + numbers.size, 0, tally.size * sizeof(int))
    numbers.size += tally.size
    return numbers.data + numbers.size - tally.size


cdef inline Natural weight(Tally tally) noexcept nogil:
    return trimmed(tally.weights.data + tally.weights.size - tally.size, tally.size)
