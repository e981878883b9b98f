"""A problem laid out as a fixed sequence of steps over a packed state.

Each option belongs to the earliest of its primary items, unless the order gives it a place of its own. An item that can
be used once makes one step, which takes one of its options or none. Any other item makes a step of each option. The
*frontier* is the items that both earlier and later steps mention.

With the options "a b", "a c", "b d" and "c d":

    step of a    takes "a b" or "a c"           the frontier is then b and c
    step of b    takes "b d", unless b is used  the frontier is then c and d
    step of c    takes "c d", unless c is used  the frontier is then empty

Two partial solutions that agree on the frontier can be finished in the same ways. So the state needs a *field* for an
item only while it is on the frontier, and the bits are used again afterwards. The field is:

- A bit, if the item can be used once.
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
    int item  # the primary item whose options it chooses among
    int word
    uint32_t bit  # if this is set in that word, the item is covered already
    bint optional  # even if it is not, the step may take no option

cdef struct Choice:
    int option  # or -1
    int touches  # where its own start; those of the next choice say where they end

cdef struct Touch:  # what an option does to one word
    int word
    uint32_t conflicts  # it cannot be taken if any of these bits is set
    uint32_t sets, adds  # the word becomes (word | sets) + adds

cdef struct Touches:
    Touch* data
    Py_ssize_t size, capacity

cdef struct Counter:  # the check of a counter after a step that may have raised it
    int word, shift
    uint32_t mask
    int lower, upper
    int left  # later steps that may raise it

cdef struct Counters:
    Counter* data
    Py_ssize_t size, capacity

cdef struct Exit:  # the fields of one word that leave the frontier
    int word
    uint32_t needed  # the bits of the items that must have been used by now
    uint32_t staying  # the bits that do not leave

cdef struct Exits:
    Exit* data
    Py_ssize_t size, capacity

cdef struct Field:  # the bits of the state that belong to one item
    int word, shift, size
    int upper  # of a primary item; INT_MAX if its bound can never be exceeded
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
    cdef Touches touches
    cdef Counters counters
    cdef Exits exits
    cdef Field* fields  # by item
    cdef Ints watched  # the items that a constraint watches, in the order that they leave; those of no option first
    cdef int64_t work  # for the caller to collect

    # Only while it is laid out.
    cdef uint32_t* codes  # by column
    cdef int* place  # by word: where it last went in touches or exits
    cdef Ints[33] vacant  # by size: 32 * word + shift of the fields that are free again
    cdef int* seen  # by item, for cannot_overflow()
    cdef int n_bits
    cdef Ints mentioned  # the items of one step
