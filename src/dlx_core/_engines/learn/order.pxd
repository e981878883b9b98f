"""Which variable to branch on: the one most active in recent conflicts, with the value that it had last.

While *touring*, activity is forgotten within a few conflicts and the other variables are taken in turn, going round.
A problem made of many loosely tied regions is then worked through once, instead of being redone after every jump back.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from dlx_core._memory cimport Memory


cdef class Order(Memory):
    cdef int n_variables  # those from here on are never branched on
    cdef bint touring
    cdef double* activity
    cdef double increment  # grows with each conflict, so that older ones fade
    cdef double stale  # an activity up to this counts as none
    cdef uint8_t* sign  # by variable: the low bit of the literal to try
    cdef int* heap  # holds every unassigned variable that is not stale, and perhaps others; the most active is first
    cdef int* place  # by variable: its index in the heap, or -1
    cdef int size
    cdef int* tour  # the variables, in the order in which stale ones are taken
    cdef int cursor  # into it
    cdef int64_t work

    cdef int next(self, const int8_t* value) noexcept nogil  # an unassigned variable, or -1; `value` is by literal
    cdef void bump(self, int variable) noexcept nogil
    cdef void decay(self) noexcept nogil
    cdef void set_touring(self, bint touring) noexcept nogil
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
    if order.activity[variable] > order.stale and order.place[variable] < 0:
        order.size += 1
        rise(order, variable, order.size - 1)
