cimport cython

from dlx_core._engines.restart.sets cimport Span, column_of_bit


@cython.final
cdef class Live(Memory):
    def __init__(self, Sets sets):
        cdef int option, column, bit
        self.model, self.sets = sets.model, sets
        self.words = <uint64_t*>self.zeros(sets.n_words, sizeof(uint64_t))
        self.need = self.ints(self.model.n_primary, 0)
        self.trail = <Chunk*>self.zeros(self.model.n_options + self.model.n_columns + 1, sizeof(Chunk))
        self._supported = <uint64_t*>self.zeros(sets.n_words, sizeof(uint64_t))
        self.own(&self.chosen)
        self.own(&self.counted)
        for option in range(self.model.n_options):
            if self.model.usable[option]:
                self.words[option >> 6] |= <uint64_t>1 << (option & 63)
        for column in range(self.model.n_primary):
            self.need[column] = self.model.lower[column]
        for column in range(self.model.n_columns):
            if column >= self.model.n_primary or self.need[column]:
                bit = bit_of_column(sets, column)
                self.words[bit >> 6] |= <uint64_t>1 << (bit & 63)

    cdef bint narrow_colours(self, int item) noexcept nogil:
        cdef Span scope = self.sets.scope[item]
        cdef Chunk* scopes = self.sets.scopes.data
        cdef uint64_t unsupported
        cdef int k, word, trail_size = self.trail_size
        for k in range(scope.first, scope.end):
            self._supported[scopes[k].word] = 0
        note_supports(self, item)
        for k in range(scope.first, scope.end):
            word = scopes[k].word
            unsupported = scopes[k].bits & self.words[word] & ~self._supported[word]
            while unsupported:
                clear_bit(self, 64 * word + lowest_bit(unsupported))
                clear_options(self, column_of_bit(self.sets, 64 * word + lowest_bit(unsupported)))
                unsupported &= unsupported - 1
        self.work += 20 + 3 * (scope.end - scope.first)
        return self.trail_size > trail_size


cdef inline void note_supports(Live self, int item) noexcept nogil:
    """Sets, in `_supported`, the bits of the facts that the item's live options give."""
    cdef Chunk* rows = self.sets.rows.data
    cdef int* fact_first = self.sets.fact_first
    cdef int* fact_bits = self.sets.fact_bits.data
    cdef uint64_t* supported = self._supported
    cdef uint64_t options
    cdef int k, j, option
    for k in range(self.sets.row[item], self.sets.row[item + 1]):
        options = self.words[rows[k].word] & rows[k].bits
        while options:
            option = 64 * rows[k].word + lowest_bit(options)
            options &= options - 1
            for j in range(fact_first[option], fact_first[option + 1]):
                supported[fact_bits[j] >> 6] |= <uint64_t>1 << (fact_bits[j] & 63)
            self.work += 5 + 2 * (fact_first[option + 1] - fact_first[option])
