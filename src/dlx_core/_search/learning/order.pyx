cimport cython


@cython.final
cdef class Order(Memory):
    def __init__(self, int n_variables):
        self.n_variables, self.increment = n_variables, 1
        self.activity = <double*>self.zeros(n_variables, sizeof(double))
        self.sign = <uint8_t*>self.zeros(n_variables, 1)
        self.heap, self.place = self.ints(n_variables, 0), self.ints(n_variables, -1)

    cdef void bump(self, int variable) noexcept nogil:
        if variable < self.n_variables:
            self.activity[variable] += self.increment
            if self.place[variable] >= 0:
                rise(self, variable, self.place[variable])

    cdef void decay(self, double factor) noexcept nogil:
        cdef int v
        self.increment /= factor
        if self.increment > 1e100:
            self.increment *= 1e-100
            for v in range(self.n_variables):
                self.activity[v] = self.activity[v] * 1e-100 if self.activity[v] > 1e-100 else 0

    cdef void pop(self) noexcept nogil:
        cdef int* heap = self.heap
        cdef double* activity = self.activity
        cdef int at = 0, child = 1, size = self.size - 1, last = heap[size]
        self.place[heap[0]], self.size = -1, size
        if not size:
            return
        while child < size:
            child += child + 1 < size and activity[heap[child + 1]] > activity[heap[child]]
            if activity[heap[child]] <= activity[last]:
                break
            heap[at], self.place[heap[child]] = heap[child], at
            at, child = child, 2 * child + 1
        heap[at], self.place[last] = last, at

    cdef void shuffle(self, uint64_t seed) noexcept nogil:
        """Random activities and signs, from SplitMix64."""
        cdef uint64_t bits
        cdef int v
        self.increment, self.size = 1, 0
        for v in range(1, self.n_variables):
            seed += 0x9E3779B97F4A7C15ULL
            bits = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9ULL
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
            bits ^= bits >> 31
            self.activity[v], self.sign[v], self.place[v] = <int>(bits >> 34) * 1e-12, bits & 1, -1
            reinsert(self, v)
