"""Propagation that remembers which item or constraint gave each of its conclusions.

An *atom* is an option or a fact. Option o is atom o, and the fact of column c is atom n_options + c. Literal 2a says
that atom a is true, and 2a + 1 that it is false. A false option is *dead*.

It works in *generations*. All that follows from single literals is drawn first, and then each item that has lost an
option is looked at once. So a conclusion is first reached by one of the shortest ways. Learn is much faster, but it
merges the items into clauses, and forgets the reasons for what holds in every solution.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.propagators cimport PropagatorSet
from dlx_core.constraints.hook cimport Demands

cdef enum:  # why a literal holds, and what `source` then is
    ASSUMED = 0  # its place among the assumptions, or -1 if it is only supposed
    BY_ATOM = 1  # the one atom that implies it
    EXCLUDED = 2  # the primary item that has all the options that it may have
    NEEDED = 3  # the primary item that has no option to spare
    BY_OPTIONS = 4  # the primary item whose live options all give this fact, or all exclude it
    NOT_GIVEN = 5  # nothing: the fact has no live option
    ONLY_GIVER = 6  # the column of the true fact that has no other live option
    LAST_COLOUR = 7  # nothing: the item always has a colour, and its other facts are false
    DEMANDED = 8  # the index of a constraint's demand, or -1 for its rejection
    TOO_FEW = 9  # only of a conflict: the primary item
    RIVAL = 10  # the option that uses one of the same secondary items without a colour, or the fact that this one does

cdef struct Reason:
    int literal  # or -1 if it is a reason for a conflict
    int why, source
    int position  # on the trail


cdef class Trail(Memory):
    cdef Model model
    cdef object rules
    cdef PropagatorSet propagators  # None without constraints
    cdef int8_t* value  # by atom: 1 if true, -1 if false, 0 if open
    cdef Reason* reasons  # by atom that has a value
    cdef Ints literals  # oldest first
    cdef int processed  # how many of them
    cdef int* n_live  # by column: its options, less the processed dead ones
    cdef int* n_chosen  # by column: its processed true options
    cdef uint8_t* always_coloured  # by item
    cdef Ints waiting  # the columns to look at in the next generation
    cdef uint8_t* is_waiting
    cdef Demands demands
    cdef Reason conflict  # after a failure: it implies its literal, which is false
    cdef int* tally  # scratch by column, which is zero between uses
    cdef Ints touched, generation  # scratch
    cdef Py_ssize_t unpolled

    # These three return 0 at a conflict.
    cdef int restart(self, const int* assumptions, Py_ssize_t n) except -1
    cdef int conclude(self, int literal, int why, int source) except -1
    cdef int propagate(self, int64_t generations) except -1
    cdef void undo(self, int size, int n_demands, int mark) noexcept  # to a state in which propagation was over

    cdef int _fail(self, int literal, int why, int source) noexcept
    cdef int _process(self, int literal) except -1
    cdef int _process_option(self, int option, bint chosen) except -1
    cdef int _process_fact(self, int column, bint true) except -1
    cdef int _kill(self, int column, int spared, int why, int source) except -1
    cdef int _wake(self, int column) except -1
    cdef int _count_colours(self, int item) except -1
    cdef void _clear_tally(self) noexcept
    cdef int _look_at_item(self, int item) except -1
    cdef int _look_at_fact(self, int column) except -1
    cdef int _take_demands(self) except -1
