"""How many solutions use each option.

The subproblems form a decision diagram, whose paths from the root to the end are the solutions. The solutions through
an arc are the paths from the root to the arc times the paths from the arc to the end, and an option's count is the sum
of that over its arcs.

The diagram is never built. A first search *records* how often it comes back to each entry of the cache. A second one
*weighs*: it tries the choices in reverse, so it comes to each entry as often, and last by the path that made it. By
then it has summed all paths to the entry, and it goes in with that sum as its *weight*. This holds whichever
subproblems were stored, so it works with a cache that is too small for the whole diagram.
"""

from libc.stdint cimport int64_t, uint32_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.memo.cache cimport Entry, extra_of
from dlx_core._engines.naturals cimport Natural

cdef struct Visits:  # the extra ints of an entry of the cache
    uint32_t low, high  # how often the search comes back to it; in halves, since entries are aligned only for ints
    int cell  # 1 + the index of its number in `waiting`, or 0 if it has none


cdef class OptionCounts(Memory):
    cdef Py_ssize_t size  # limbs of the total, and of each number here
    cdef int n_options
    cdef int* sums  # by option
    cdef int* product
    cdef Ints weights  # a stack: 1, then that of each open subproblem
    cdef Ints waiting  # the paths so far to the entries that are not yet opened
    cdef Ints vacant  # cells of `waiting`
    cdef int64_t work  # for the caller to collect

    # Adds the current weight to the paths to an entry, and returns 1. At the last visit it does nothing, and returns 0.
    cdef int postpone(self, Entry* entry) except -1 nogil
    cdef int open(self, Entry* entry) except -1 nogil  # NULL for a subproblem that is not stored
    cdef void close(self) noexcept nogil
    # Notes that `count` solutions of the open subproblem use each of these options.
    cdef void credit(self, Natural count, const int* options, Py_ssize_t n) noexcept nogil


cdef inline Visits* visits_of(Entry* entry) noexcept nogil:
    return <Visits*>extra_of(entry)


cdef inline void record_visit(Entry* entry) noexcept nogil:
    cdef Visits* visits = visits_of(entry)
    visits.low += 1
    if visits.low == 0:
        visits.high += 1
