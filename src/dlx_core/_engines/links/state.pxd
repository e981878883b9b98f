"""Dancing links: which options are still possible, under choices that can be undone.

An option is *live* until it is chosen or removed. The entries of the live options in each column form a circular
doubly linked list. An entry that is taken out remembers its neighbours, so it can be put back in constant time:

    head <-> e0 <-> e4 <-> e7 <-> head      removing the option of e4 gives      head <-> e0 <-> e7 <-> head
                                                                                          ^--- e4 ---^

A column is *needy* while it must still get an option, and the needy columns form another such list. Every change is
written on the trail, and undo() takes changes back in reverse order. After propagate() succeeds, every needy column
has at least as many live options as it needs.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.propagators cimport PropagatorSet

cdef enum:
    LIVE = 0x7FFFFFFF  # the time of removal of an option that is still there
    ANY = -1  # in place of a column: none needs an option, so any live option may be added

cdef struct Node:  # node e < n_entries is that entry; node n_entries + c heads column c
    int up, down  # its neighbours among the live entries of its column, which stay in the order given

cdef struct Column:
    int size  # live options
    int need  # how many more it must get; 0 or less if none. A fact that a constraint demands needs one.
    int used  # chosen options
    int left, right  # its neighbours among the needy columns; column n_columns heads that list


cdef class State(Memory):
    cdef Model model
    cdef PropagatorSet propagators  # None without constraints
    cdef Node* nodes
    cdef Column* columns
    cdef int* option  # by entry
    cdef int* removed  # by option: the size of the trail when it was removed or chosen, or LIVE
    cdef int n_live, n_needy
    cdef Ints chosen  # the options chosen, oldest first
    cdef Ints trail  # the changes, oldest first, as packed by change_of()
    cdef Ints alerts  # columns to look at again: they may have no option to spare, or be a settled fact
    cdef Ints forced  # columns seen to need every option that they have
    cdef int root  # the mark of the state before any assumption
    cdef bint unsatisfiable  # there is no solution even there
    cdef int64_t updates, work  # links changed and estimated nanoseconds, ever

    # After any of these returns 0 there is no solution, and only undo() makes sense.
    cdef int reset(self, const Ints* chosen, const Ints* forbidden) except -1 nogil  # to the root, then assumes these
    cdef int choose(self, int option) except -1 nogil  # a live one; then call propagate()
    cdef int forbid(self, int option) except -1 nogil  # likewise
    cdef int propagate(self) except -1 nogil

    cdef int pick(self) noexcept nogil  # a needy column with the fewest options to spare, or ANY
    cdef int first_live(self, int column, int after) noexcept nogil  # or -1; for ANY, none up to `after` may be live
    cdef int accepts(self) except -1 nogil  # given that nothing is needy: are the chosen options a solution?
    cdef int mark(self) except -1 nogil  # call it after propagate()
    cdef void undo(self, int mark) noexcept nogil

    cdef int _clear(self, int column) except -1 nogil
    cdef int _clear_rivals(self, int column) except -1 nogil
    cdef int _demand(self, int column, bint value) except -1 nogil
    cdef int _settle(self) except -1 nogil
