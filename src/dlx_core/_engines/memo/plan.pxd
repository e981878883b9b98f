"""A problem laid out as a fixed sequence of steps over a packed state.

Each option belongs to the earliest of its primary items. An item that can be used once makes one step, which takes one
of its options or none; any other makes a step of each option. The *frontier* is the items that both earlier and later
steps mention. Each has a field of the state while it is there:

- A bit, if it can be used once.
- If it has colours, one of a set of codes with equally many ones, so that no code contains another. An uncoloured use
  sets all the bits. Either way, a use conflicts with the state exactly if a bit of a certain mask is set.
- If it can be used several times, a counter, and above that a bit that says it is full.
"""

from libc.stdint cimport int64_t, uint32_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model

cdef struct Step:  # each range ends where that of the next step starts
    int choices  # the last of them is to take no option
    int counters, exits
    int watched  # the watched items that leave the frontier
    int word
    uint32_t bit  # if this is set in that word, the step's item is covered already
    bint optional  # even if it is not, the step may take no option

cdef struct Choice:
    int option  # or -1
    int touches

cdef struct Touch:  # what an option does to one word
    int word
    uint32_t conflicts, sets, adds

cdef struct Counter:  # the check of a counter after a step that may have raised it
    int word, shift
    uint32_t mask
    int lower, upper
    int left  # later steps that may raise it

cdef struct Exit:  # the fields of one word that leave the frontier
    int word
    uint32_t needed, kept

cdef struct Field:
    int word, shift, size
    int left  # steps not yet laid out that mention the item
    int step  # the last one so far that did
    int watched  # its place among the watched items, or -1


cdef class Plan(Memory):
    cdef Model model
    cdef int n_steps, n_choices, n_words
    cdef bint impossible  # some item has too few options
    cdef Step* steps  # with one more, that ends the ranges
    cdef Choice* choices  # likewise
    cdef int* choice_of  # by option
    cdef Ints touches, counters, exits
    cdef Field* fields  # by item
    cdef Ints watched  # the items that a constraint watches, in the order that they leave; those of no option first
    cdef int64_t work  # for the caller to collect

    # Only while it is laid out.
    cdef uint32_t* codes  # by column
    cdef int* place  # by word: where it last went in touches or exits
    cdef Ints[33] vacant  # by size: 32 * word + shift of the fields that are free again
    cdef int n_bits
    cdef Ints mentioned  # the items of one step
