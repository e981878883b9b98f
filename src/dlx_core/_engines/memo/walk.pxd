"""A position in a plan: the packed state, and the propagators that have been told of it.

The propagators are told an item's facts when an option uses it, or else when it leaves the frontier. A fact that one of
them demands is told back at once, although no option has given it yet. It is then *pending*, and part of the key, until
the item is used or leaves. If the item then disagrees with the demand, the walk is at a dead end.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.propagators cimport PropagatorSet
from dlx_core._engines.memo.plan cimport Plan

cdef struct Change:  # of a cell
    int cell
    uint32_t old

cdef struct Changes:
    Change* data
    Py_ssize_t size, capacity

cdef struct Mark:  # a position to come back to
    Py_ssize_t trail
    int propagators, taken


cdef class Walk(Memory):
    cdef Model model
    cdef Plan plan
    cdef PropagatorSet propagators  # None without constraints
    cdef Changes trail
    cdef Ints taken  # the options so far
    cdef uint8_t* banned  # by choice: the assumptions rule it out
    cdef bint alive  # the constraints accept the root
    cdef Mark root
    cdef int64_t work  # for the caller to collect

    # The cells are the plan's words and then, from these places on:
    cdef uint32_t* cells
    cdef int statuses  # by watched item: OPEN, DEMANDED or how it was used
    cdef int pending  # two bits by fact, 16 a cell: it was demanded false, or true
    cdef int reach  # a single cell: no later cell of `pending` is in use

    cdef int* first_fact  # by watched item; facts are numbered in the order that they leave
    cdef Ints fact_columns
    cdef int* fact_of  # by watched column

    cdef int assume(self, Ints* chosen, Ints* forbidden) except -1 nogil  # returns 0 if they contradict each other
    # Appends the choices that fit the state, in reverse, so that they can be popped in order.
    cdef int list_choices(self, int step, Ints* out) except -1 nogil
    cdef int take(self, int step, int choice) except -1 nogil  # returns 0 at a dead end
    cdef int accepts(self) except -1 nogil  # after the last step
    cdef int write_key(self, int step, Ints* out) except -1 nogil  # appends it and returns its size; 0 if too long
    cdef Mark mark(self) noexcept nogil
    cdef void undo(self, Mark mark) noexcept nogil
