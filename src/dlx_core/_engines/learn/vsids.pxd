"""Which variable to branch on: the one most active in recent conflicts (VSIDS), with the value that it had last.

The search alternates between two modes. In the *stable* mode, activity decays slowly. In the *focused* mode it is
forgotten within a few conflicts, and the variables without any are taken from a circular queue. A problem made of many
loosely tied regions is then worked through once, instead of being redone after every backjump.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from dlx_core._memory cimport Memory


cdef class Vsids(Memory):
    cdef int n_variables  # those from here on are never branched on
    cdef bint focused
    cdef double* activity
    cdef double increment  # grows with each conflict, so that older ones fade
    cdef double stale  # an activity up to this counts as none
    cdef uint8_t* phase  # by variable: its saved phase, as the low bit of the literal to try
    cdef int* heap  # holds every unassigned variable that is not stale, and perhaps others; the most active is first
    cdef int* heap_index  # by variable: its index in the heap, or -1
    cdef int size
    cdef int* queue  # the variables, in the order in which stale ones are taken
    cdef int cursor  # into it
    cdef int64_t work

    cdef int next(self, const int8_t* value) noexcept nogil  # an unassigned variable, or -1; `value` is by literal
    cdef void bump(self, int variable) noexcept nogil  # call it for each variable of a conflict
    cdef void decay(self) noexcept nogil  # call it after each conflict
    cdef void set_focused(self, bint focused) noexcept nogil
    cdef void shuffle(self, uint64_t seed) noexcept nogil


cdef inline void sift_up(Vsids self, int variable, int at) noexcept nogil:
    """Puts a variable in the heap, at this index or as far above it as its activity warrants."""
    cdef double activity = self.activity[variable]
    cdef int parent
    while at:
        parent = self.heap[(at - 1) >> 1]
        if self.activity[parent] >= activity:
            break
        self.heap[at], self.heap_index[parent] = parent, at
        at = (at - 1) >> 1
    self.heap[at], self.heap_index[variable] = variable, at


cdef inline void reinsert(Vsids self, int variable) noexcept nogil:
    """Call it when a variable loses its value."""
    if self.activity[variable] > self.stale and self.heap_index[variable] < 0:
        self.size += 1
        sift_up(self, variable, self.size - 1)
