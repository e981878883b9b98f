"""Which variable to branch on: the one most active in recent conflicts, with the value that it had last."""

from libc.stdint cimport uint8_t, uint64_t

from dlx_core._memory cimport Memory


cdef class Order(Memory):
    cdef int n_variables  # those from here on are never branched on
    cdef double* activity
    cdef double increment  # grows with each conflict, so that older ones fade
    cdef uint8_t* sign  # by variable: the low bit of the literal to try
    cdef int* heap  # holds every unassigned variable, and perhaps others; the most active is first
    cdef int* place  # by variable: its index in the heap, or -1
    cdef int size

    cdef void bump(self, int variable) noexcept nogil
    cdef void decay(self, double factor) noexcept nogil
    cdef void pop(self) noexcept nogil
    cdef void shuffle(self, uint64_t seed) noexcept nogil


cdef inline void rise(Order order, int variable, int at) noexcept nogil:
    cdef double activity = order.activity[variable]
    cdef int parent
    while at:
        parent = order.heap[(at - 1) >> 1]
        if order.activity[parent] >= activity:
            break
        order.heap[at], order.place[parent] = parent, at
        at = (at - 1) >> 1
    order.heap[at], order.place[variable] = variable, at


cdef inline void reinsert(Order order, int variable) noexcept nogil:
    if variable < order.n_variables and order.place[variable] < 0:
        order.size += 1
        rise(order, variable, order.size - 1)
