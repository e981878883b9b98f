"""Dancing links: which options are still possible, under choices that can be undone."""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.hub cimport Hub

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
    cdef Hub hub  # None without constraints
    cdef Node* nodes
    cdef Column* columns
    cdef int* option  # by entry
    cdef int* removed  # by option: the size of the trail when it was removed or chosen, or LIVE
    cdef int n_live, n_needy
    cdef Ints chosen  # the options chosen, oldest first
    cdef Ints trail  # 4 * subject + kind of each change, oldest first
    cdef Ints alerts  # columns to look at again: they may have no option to spare, or be a settled fact
    cdef Ints forced  # columns seen to need every option that they have
    cdef int root  # the mark of the state before any assumption
    cdef bint hopeless  # there is no solution even there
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
