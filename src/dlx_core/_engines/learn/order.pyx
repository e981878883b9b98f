cimport cython

cdef double TOURING_DECAY = 0.85, SETTLED_DECAY = 0.95
cdef double STALE_SHARE = 0.4  # of one bump


cdef inline uint64_t split_mix(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = (state[0] ^ state[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


@cython.final
cdef class Order(Memory):
    def __init__(self, int n_variables):
        cdef int v
        self.n_variables, self.increment, self.touring = n_variables, 1, True
        self.activity = <double*>self.zeros(n_variables, sizeof(double))
        self.sign = <uint8_t*>self.zeros(n_variables, 1)
        self.heap, self.place = self.ints(n_variables, 0), self.ints(n_variables, -1)
        self.tour = self.ints(n_variables, 0)
        for v in range(n_variables):
            self.tour[v], self.sign[v] = v, 1

    cdef int next(self, const int8_t* value) noexcept nogil:
        cdef int k, at = self.cursor
        while self.size:
            if not value[2 * self.heap[0]] and self.activity[self.heap[0]] > self.stale:
                return self.heap[0]
            pop(self)
        for k in range(self.n_variables):
            if not value[2 * self.tour[at]]:
                self.cursor = at
                self.work += 2 * k
                return self.tour[at]
            at = at + 1 if at + 1 < self.n_variables else 0
        self.work += 2 * self.n_variables
        return -1

    cdef void bump(self, int variable) noexcept nogil:
        if variable < self.n_variables:
            self.activity[variable] += self.increment
            if self.place[variable] >= 0:
                rise(self, variable, self.place[variable])

    cdef void decay(self) noexcept nogil:
        cdef int v
        self.increment /= TOURING_DECAY if self.touring else SETTLED_DECAY
        if self.increment > 1e100:
            self.increment *= 1e-100
            for v in range(self.n_variables):
                self.activity[v] = self.activity[v] * 1e-100 if self.activity[v] > 1e-100 else 0
        self.stale = self.increment * STALE_SHARE if self.touring else 0

    cdef void set_touring(self, bint touring) noexcept nogil:
        cdef int v
        self.touring = touring
        if not touring:
            self.stale = 0
            for v in range(self.n_variables):
                reinsert(self, v)

    cdef void shuffle(self, uint64_t seed) noexcept nogil:
        """Forgets all activity, and draws the tour and the signs at random."""
        cdef uint64_t bits
        cdef int v, other
        self.increment, self.stale, self.size, self.cursor = 1, 0, 0, 0
        for v in range(self.n_variables):
            bits = split_mix(&seed)
            other = (bits >> 1) % (v + 1)
            self.tour[v] = self.tour[other]
            self.tour[other] = v
            self.activity[v], self.sign[v], self.place[v] = 0, bits & 1, -1


cdef inline void pop(Order self) noexcept nogil:
    cdef int* heap = self.heap
    cdef double* activity = self.activity
    cdef int at = 0, child = 1, size = self.size - 1, last = heap[size]
    self.place[heap[0]], self.size = -1, size
    self.work += 50
    if not size:
        return
    while child < size:
        child += child + 1 < size and activity[heap[child + 1]] > activity[heap[child]]
        if activity[heap[child]] <= activity[last]:
            break
        heap[at], self.place[heap[child]] = heap[child], at
        at, child = child, 2 * child + 1
    heap[at], self.place[last] = last, at
