"""The fixed sets that the search works with, as sparse bitsets.

There is a bit for each option, and after those one for each column. A set is a list of *chunks*, which are the words
in which it has any bits:

    options 3, 5 and 130        (word 0, bits 101000)  (word 2, bits 100)

An *effect* is the set of bits that a step of the search clears. Effects can take far more memory than the problem, so
each is made when it is first needed, and all are forgotten when they fill their allowance.
"""

from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model

cdef extern from "../links/bits_cpu.h" nogil:
    int count_bits(uint64_t word)
    int lowest_bit(uint64_t word)

cdef struct Chunk:
    uint64_t bits
    int word

cdef struct Chunks:
    Chunk* data
    Py_ssize_t size, capacity

cdef struct Span:  # a part of a vector
    int first, end

cdef struct Effect:  # it is not made yet if `cleared` is empty
    Span cleared  # in `chunks`
    Span neighbours  # in `items`; for an option, the primary items that lose the largest share of their options to it
    Span others  # in `items`; an option's facts and its items with bounds, which `cleared` does not deal with


cdef class Sets(Memory):
    cdef Model model
    cdef int n_option_words, n_words
    cdef Chunks rows  # the options of all columns
    cdef int* row  # by column: where its options begin in `rows`; the next column's say where they end
    cdef Chunks word_items  # the rows of the primary items again, sorted by word, with the item in place of the word
    cdef int* word_first  # by word of options: where it begins in `word_items`
    cdef Ints fact_bits  # the bits of the facts that each option gives
    cdef int* fact_first  # by option: where its own begin in `fact_bits`
    cdef Chunks scopes
    cdef Span* scope  # by primary item, in `scopes`: all facts of the secondary items that each of its options colours
    cdef Effect* effects  # by option, and after those by column
    cdef Chunks chunks
    cdef Ints items
    cdef Py_ssize_t allowance  # of chunks
    cdef int64_t work

    cdef uint64_t* _union  # by word; zero between uses
    cdef Ints _words  # those of _union that are not zero
    cdef int* _losses  # by primary item; zero between uses
    cdef Ints _losers

    cdef int make_option_effect(self, int option) except -1 nogil
    cdef int make_fact_effect(self, int fact) except -1 nogil


cdef inline int bit_of_column(Sets self, int column) noexcept nogil:
    return 64 * self.n_option_words + column


cdef inline int column_of_bit(Sets self, int bit) noexcept nogil:
    return bit - 64 * self.n_option_words


cdef inline bint has_bounds(Sets self, int column) noexcept nogil:
    return column < self.model.n_primary and (self.model.lower[column] != 1 or self.model.upper[column] != 1)


cdef inline bint has_scope(Sets self, int item) noexcept nogil:
    return self.scope[item].end > self.scope[item].first


cdef inline Effect* effect_of_option(Sets self, int option) except NULL nogil:
    """It clears the option, its uncoloured items without bounds, and their options.

    It is valid until this function is called again.
    """
    if not self.effects[option].cleared.end:
        self.make_option_effect(option)
    return self.effects + option


cdef inline Effect* effect_of_fact(Sets self, int fact) except NULL nogil:
    """It clears the fact's item, and the options that use the item in any other way."""
    if not self.effects[self.model.n_options + fact].cleared.end:
        self.make_fact_effect(fact)
    return self.effects + self.model.n_options + fact
