"""Candidate orders of the primary items, which should keep the frontier narrow.

Two items are *near* if they share an option. A *sweep* starts at one primary item and grows a region through this
graph, like Sloan's and Cuthill and McKee's orderings of sparse matrices. Each item is first unmet, then a candidate in
a heap once something near it is placed, and at last placed itself.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model

cdef enum Style:  # which candidate is placed next
    BREADTH  # the item that was met first
    OLDEST  # the item that widens the frontier least and, of those, was met first
    NEWEST  # likewise, but that was affected last
    GUIDED  # likewise, but that came last in the previous order


cdef class Sweep(Memory):
    cdef Model model
    cdef int* first  # primary item x is near near[first[x] .. first[x + 1] - 1], which has x too
    cdef Ints near
    cdef int* first_back  # the inverse, for all items
    cdef int* back
    cdef int* seen  # by item: 1 + the last primary item found near it
    cdef int hub_degree  # items near as many as this, such as the pieces of a packing, tell nothing about position
    cdef int64_t work  # for the caller to collect

    # The sweep in progress.
    cdef Style style
    cdef int limit  # the degree from which items are left to the end
    cdef uint32_t salt  # a random state, which varies the order in which neighbours are met
    cdef int64_t clock
    cdef int* waiting  # by item: the primary items near it that are not placed
    cdef uint8_t* touched  # by item: one of them is placed
    cdef int* growth  # by primary item: of the frontier, if it came next
    cdef int64_t* age  # by primary item: breaks ties, the least first
    cdef int* heap
    cdef int* place  # by primary item: in the heap, or UNMET, or PLACED
    cdef int n_heap
