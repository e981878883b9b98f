cimport cython

from dlx_core._engines.splitmix cimport random_bits

cdef double FOCUSED_DECAY = 0.85, STABLE_DECAY = 0.95
cdef double STALE_SHARE = 0.4  # of one bump


@cython.final
cdef class Vsids(Memory):
    def __init__(self, int n_variables):
        cdef int v
        self.n_variables, self.increment, self.focused = n_variables, 1, True
        self.activity = <double*>self.zeros(n_variables, sizeof(double))
        self.phase = <uint8_t*>self.zeros(n_variables, 1)
        self.heap, self.heap_index = self.ints(n_variables, 0), self.ints(n_variables, -1)
        self.queue = self.ints(n_variables, 0)
        for v in range(n_variables):
            self.queue[v], self.phase[v] = v, 1

    cdef int next(self, const int8_t* value) noexcept nogil:
        cdef int k, at = self.cursor
        while self.size:
            if not value[2 * self.heap[0]] and self.activity[self.heap[0]] > self.stale:
                return self.heap[0]
            pop_heap(self)
        for k in range(self.n_variables):
            if not value[2 * self.queue[at]]:
                self.cursor = at
                self.work += 2 * k
                return self.queue[at]
            at = at + 1 if at + 1 < self.n_variables else 0
        self.work += 2 * self.n_variables
        return -1

    cdef void bump(self, int variable) noexcept nogil:
        if variable < self.n_variables:
            self.activity[variable] += self.increment
            if self.heap_index[variable] >= 0:
                sift_up(self, variable, self.heap_index[variable])

    cdef void decay(self) noexcept nogil:
        cdef int v
        self.increment /= FOCUSED_DECAY if self.focused else STABLE_DECAY
        if self.increment > 1e100:
            self.increment *= 1e-100
            for v in range(self.n_variables):
                self.activity[v] = self.activity[v] * 1e-100 if self.activity[v] > 1e-100 else 0
        self.stale = self.increment * STALE_SHARE if self.focused else 0

    cdef void set_focused(self, bint focused) noexcept nogil:
        cdef int v
        self.focused = focused
        if not focused:
            self.stale = 0
            for v in range(self.n_variables):
                reinsert(self, v)

    cdef void shuffle(self, uint64_t seed) noexcept nogil:
        """Forgets all activity, and draws the queue and the phases at random."""
        cdef uint64_t bits
        cdef int v, other
        self.increment, self.stale, self.size, self.cursor = 1, 0, 0, 0
        for v in range(self.n_variables):
            bits = random_bits(&seed)
            other = (bits >> 1) % (v + 1)
            self.queue[v] = self.queue[other]
            self.queue[other] = v
            self.activity[v], self.phase[v], self.heap_index[v] = 0, bits & 1, -1


cdef inline void pop_heap(Vsids self) noexcept nogil:
    cdef int* heap = self.heap
    cdef double* activity = self.activity
    cdef int at = 0, child = 1, size = self.size - 1, last = heap[size]
    self.heap_index[heap[0]], self.size = -1, size
    self.work += 50
    if not size:
        return
    while child < size:
        child += child + 1 < size and activity[heap[child + 1]] > activity[heap[child]]  # the more active of the two
        if activity[heap[child]] <= activity[last]:
            break
        heap[at], self.heap_index[heap[child]] = heap[child], at
        at, child = child, 2 * child + 1
    heap[at], self.heap_index[last] = last, at
