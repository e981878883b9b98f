"""Adds up tallies (see terms.pxd), each multiplied by the weights of some options.

A sum that is being built is a stack of tallies, called *runs*, each at most half as long as the one below it. They are
merged as they grow, so adding a short tally to a long sum takes little time on average. Sums can be nested, which memo
uses to keep one for each open subproblem.
"""

from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.tally.terms cimport Exponent

cdef struct Runs:
    Ints* data
    Py_ssize_t size, capacity

cdef struct Counter:  # of single solutions whose weight is x**exponent
    Exponent exponent
    uint64_t count

cdef struct Choice:  # some options, with the costs that their model gives them
    const int* options
    Py_ssize_t size
    const int64_t* cost


cdef class Weights(Memory):
    cdef Ints terms  # a term for each weight
    cdef Py_ssize_t* place  # by weight: where its term starts
    cdef Exponent* exponents  # by weight
    cdef bint powers  # all coefficients are 1
    cdef Py_ssize_t most  # ints in one tally


cdef class Tally(Memory):
    cdef Ints terms
    cdef Weights weights


cdef class Ledger(Memory):
    cdef readonly Weights weights
    cdef Runs runs  # those from n_runs on are spare buffers
    cdef Py_ssize_t n_runs, held  # `held` counts the ints of the runs
    cdef Ints bases  # by inner sum: its first run
    cdef Counter* counters  # by a hash of the exponent. They belong to the outermost sum. NULL until they are needed.
    cdef Ints closed  # the result of close()
    cdef Ints merged, scaled, factor, spare  # scratch
    cdef int64_t work  # for the caller to collect

    cdef int add_solution(self, Choice choice) except -1 nogil
    cdef int add_extended(self, Ints tally, Choice choice) except -1 nogil  # each of its solutions with these options
    cdef int open(self) except -1 nogil  # begins an inner sum
    cdef int close(self) except -1 nogil  # ends it, and leaves it in `closed` without adding it to the outer sum
