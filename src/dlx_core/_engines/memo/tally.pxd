"""How many solutions use each option: over its arcs in the diagram, the paths to the arc times the paths from it.

The diagram is never built. One search *records* how often it comes back to each entry of the cache. A second one, its
mirror image, *weighs*: it tries the choices in reverse, so it comes to each entry as often, and last by the path that
made it. By then it has summed all paths to the entry, and goes in with that sum as its weight. This holds whichever
subproblems were stored, so it works with a cache that is too small for the whole diagram.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.memo.cache cimport Entry
from dlx_core._engines.memo.naturals cimport Natural

cdef enum:
    RECORD = 3  # ints at the end of an entry: its hits, in two halves, and 1 + its cell in `waiting`


cdef class Tally(Memory):
    cdef Py_ssize_t size  # limbs of the total, and of each number here
    cdef int n_options
    cdef int* sums  # by option
    cdef int* product
    cdef Ints weights  # a stack: 1, then that of each open subproblem
    cdef Ints waiting  # the paths so far to the entries that are not yet opened
    cdef Ints vacant  # cells of `waiting`
    cdef int64_t work  # for the caller to collect

    cdef int postpone(self, Entry* entry) except -1 nogil  # notes a path to it, unless that is the last: then 0
    cdef int open(self, Entry* entry) except -1 nogil  # NULL for a subproblem that is not stored
    cdef void close(self) noexcept nogil
    cdef void credit(self, Natural count, const int* options, Py_ssize_t n) noexcept nogil  # of the open subproblem


cdef inline void record_hit(int* record) noexcept nogil:
    record[0] = (record[0] + 1) & 0x3FFFFFFF
    record[1] += not record[0]
