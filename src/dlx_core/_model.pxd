"""A problem as flat, immutable integer arrays: all that a search strategy sees of it."""

from libc.stdint cimport int64_t, uint8_t

from dlx_core._memory cimport Ints, Memory

cdef enum:
    PLAIN = -1  # the colour of an entry that has none


cdef class Model(Memory):
    # Items 0 .. n_primary - 1 are primary; the others, up to n_items, are secondary.
    # Each entry of an option lies in one *column*. Column x < n_items holds the uncoloured uses of item x.
    # Each later column is a *fact*, a pair (item, colour), and holds the uses of that item in that colour.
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
    cdef int64_t* cost  # by option, never negative; NULL if the problem has no costs
    cdef Ints _start, _column  # the storage of start and column

    cdef int _number_facts(self, int* colours) except -1 nogil
    cdef int _index(self) except -1 nogil
    cdef int fact(self, int item, int colour) noexcept nogil  # its column, or -1 if no option gives it


cdef class Draft(Memory):
    # Options as they are collected. Items may have any numbers until finish() renumbers them.
    cdef Ints ends  # 0, then where each option ends
    cdef Ints items  # by entry
    cdef Ints colours  # by entry; may be shorter than items, and the rest is PLAIN
    cdef Ints costs  # an int64 by option; may be short too, and the rest is 0
    cdef bint has_costs
    cdef Py_ssize_t unpolled  # entries since the last poll

    cdef int paint(self, int colour) except -1 nogil  # colours the last entry
    cdef int close(self) except -1 nogil  # ends an option
    cdef int charge(self, Py_ssize_t option, int64_t cost) except -1 nogil


cdef int* copied(Memory owner, const int* values, Py_ssize_t n) except NULL  # a copy that is freed with its owner
