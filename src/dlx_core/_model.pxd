"""A problem as flat, immutable integer arrays: all that an engine sees of it.

An option is a list of *entries*, and each entry lies in one *column*. Column x < n_items holds the uncoloured uses of
item x. Each later column is a *fact*, a pair (item, colour), and holds the uses of that item in that colour.
With primary items p and q, a secondary item s, and the options "p s:A", "q s:B" and "p q s":

    column   0    1    2    3    4          start   0  2  4  7
    meaning  p    q    s    s:A  s:B        column  0 3 | 1 4 | 0 1 2
    owner    0    1    2    2    2          first   0  2  4  5  6  7
    facts    3    3    3    5               users   0 2 | 1 2 | 2 | 0 | 1

Here and in the engines, lists of lists are stored end to end, with an array that says where each begins (compressed
sparse rows). They are built by counting sort: count list k in first[k + 2], take running sums, and then fill list k
at first[k + 1], which moves up to the list's end.
"""

from libc.stdint cimport int64_t, uint8_t

from dlx_core._memory cimport Ints, Memory

cdef enum:
    PLAIN = -1  # the colour of an entry that has none

cdef struct Costs:
    int64_t* data
    Py_ssize_t size, capacity


cdef class Model(Memory):
    # Items 0 .. n_primary - 1 are primary; the others, up to n_items, are secondary.
    cdef readonly int n_primary, n_items, n_columns, n_options, n_entries
    cdef readonly bint bounded  # some primary item has bounds other than exactly once
    cdef int* start  # option o has the entries start[o] .. start[o + 1] - 1, in the order given
    cdef int* column  # by entry
    cdef int* owner  # by column: its item
    cdef int* colour  # by column: an index into the problem's palette, or PLAIN
    cdef int* facts  # item x has the fact columns facts[x] .. facts[x + 1] - 1
    cdef int* lower  # by primary item
    cdef int* upper  # by primary item; at least 1
    cdef uint8_t* usable  # by option: it has a primary item. The others are dropped, but keep their numbers.
    cdef int* first  # column c has the usable options users[first[c] .. first[c + 1] - 1], in ascending order
    cdef int* users
    cdef int64_t* cost  # by option; NULL if the problem has no costs
    cdef Ints _start, _column  # the storage of start and column

    cdef int _number_facts(self, int* colours) except -1 nogil
    cdef int _group_facts(self, int n_facts, const int* item_of, const int* colour_of, int* column_of) except -1 nogil
    cdef int _index(self) except -1 nogil
    cdef int fact(self, int item, int colour) noexcept nogil  # its column, or -1 if no option gives it


cdef class Draft(Memory):
    # Options as they are collected. Items may have any numbers until finish() renumbers them.
    cdef Ints ends  # 0, then where each option ends
    cdef Ints items  # by entry
    cdef Ints colours  # by entry; may be shorter than items, and the rest is PLAIN
    cdef Costs costs  # by option; may be short too, and the rest is 0
    cdef bint has_costs
    cdef Py_ssize_t unpolled  # entries since the last poll

    cdef int paint(self, int colour) except -1 nogil  # colours the last entry
    cdef int close(self) except -1 nogil  # ends an option
    cdef int charge(self, Py_ssize_t option, int64_t cost) except -1 nogil  # sets the cost of an option


cdef int* copied(Memory owner, const int* values, Py_ssize_t n) except NULL  # a copy that is freed with its owner
