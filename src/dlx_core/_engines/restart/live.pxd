"""What is still possible, as one bitset, under choices that can be undone.

The bit of an option says that it may still be chosen, and that of a primary item that it needs a further option. The
bit of a secondary item says that no chosen option has it, and that of a fact that it has not been ruled out. Bits are
only ever cleared, and the trail has the old value of each word that changed.
"""

from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, Memory, pop, push
from dlx_core._model cimport Model
from dlx_core._engines.restart.sets cimport (
    Chunk, Effect, Sets, bit_of_column, count_bits, effect_of_fact, effect_of_option, lowest_bit,
)

cdef struct Mark:  # the sizes of these lists
    int trail, chosen, counted


cdef class Live(Memory):
    cdef Model model
    cdef Sets sets
    cdef uint64_t* words
    cdef int* need  # by primary item with bounds: its lower bound less its chosen options; for the others, 1
    cdef Chunk* trail  # each entry cleared at least one bit, so it never has more entries than there are bits
    cdef int trail_size
    cdef Ints chosen
    cdef Ints counted  # the items with bounds of the chosen options
    cdef int64_t work

    cdef uint64_t* _supported  # by word; scratch

    # Rules out the facts in a needy item's scope that none of its live options gives. Says whether there were any.
    cdef bint narrow_colours(self, int item) noexcept nogil


cdef inline bint has(Live self, int bit) noexcept nogil:
    return self.words[bit >> 6] >> (bit & 63) & 1


cdef inline bint is_open(Live self, int column) noexcept nogil:
    return has(self, bit_of_column(self.sets, column))


cdef inline void clear(Live self, const Chunk* chunks, int first, int end) noexcept nogil:
    cdef uint64_t* words = self.words
    cdef Chunk* top = self.trail + self.trail_size
    cdef uint64_t old, bits
    cdef int k, word
    for k in range(first, end):
        word, bits = chunks[k].word, chunks[k].bits
        old = words[word]
        words[word] = old & ~bits
        top.bits, top.word = old, word
        top += old & bits != 0  # a branch here would often be mispredicted
    self.trail_size = <int>(top - self.trail)
    self.work += 2 * (end - first)


cdef inline void clear_bit(Live self, int bit) noexcept nogil:
    cdef Chunk chunk = Chunk(<uint64_t>1 << (bit & 63), bit >> 6)
    clear(self, &chunk, 0, 1)


cdef inline void clear_options(Live self, int column) noexcept nogil:
    clear(self, self.sets.rows.data, self.sets.row[column], self.sets.row[column + 1])


cdef inline int count_towards_bounds(Live self, int item) except -1 nogil:
    push(&self.counted, item)
    self.need[item] -= 1
    if not self.need[item]:
        clear_bit(self, bit_of_column(self.sets, item))
    if self.model.lower[item] - self.need[item] == self.model.upper[item]:
        clear_options(self, item)
    return 0


cdef inline Effect* choose(Live self, int option) except NULL nogil:
    """Chooses a live option, and returns its effect."""
    cdef Effect* colour
    cdef Effect* effect = effect_of_option(self.sets, option)
    push(&self.chosen, option)
    clear(self, self.sets.chunks.data, effect.cleared.first, effect.cleared.end)
    cdef int k, column
    for k in range(effect.others.first, effect.others.end):
        column = self.sets.items.data[k]
        if column < self.model.n_primary:
            count_towards_bounds(self, column)
        elif is_open(self, self.model.owner[column]):
            colour = effect_of_fact(self.sets, column)
            clear(self, self.sets.chunks.data, colour.cleared.first, colour.cleared.end)
    return effect


cdef inline Mark mark(Live self) noexcept nogil:
    return Mark(self.trail_size, <int>self.chosen.size, <int>self.counted.size)


cdef inline void undo(Live self, Mark mark) noexcept nogil:
    cdef uint64_t* words = self.words
    cdef Chunk* trail = self.trail
    cdef int k
    for k in range(self.trail_size - 1, mark.trail - 1, -1):
        words[trail[k].word] = trail[k].bits
    while self.counted.size > mark.counted:
        self.need[pop(&self.counted)] += 1
    self.trail_size, self.chosen.size = mark.trail, mark.chosen


cdef inline int count_live(Live self, int column, int limit) noexcept nogil:
    """The number of a column's live options or, if that is over the limit, any number that is."""
    cdef Chunk* rows = self.sets.rows.data
    cdef int k, n = 0, first = self.sets.row[column]
    for k in range(first, self.sets.row[column + 1]):
        n += count_bits(self.words[rows[k].word] & rows[k].bits)
        if n > limit:
            self.work += 10 + 2 * (k - first)
            return n
    self.work += 10 + 2 * (self.sets.row[column + 1] - first)
    return n


cdef inline int count_losses(Live self, int option) except -1 nogil:
    """The number of live options that an option would remove, leaving aside colours and bounds."""
    cdef Effect* effect = effect_of_option(self.sets, option)
    cdef Chunk* chunks = self.sets.chunks.data
    cdef int k, n = 0
    for k in range(effect.cleared.first, effect.cleared.end):
        if chunks[k].word < self.sets.n_option_words:
            n += count_bits(self.words[chunks[k].word] & chunks[k].bits)
    self.work += 10 + 2 * (effect.cleared.end - effect.cleared.first)
    return n


cdef inline int list_live(Live self, int column, Ints* out) except -1 nogil:
    """Appends a column's live options."""
    cdef Chunk* rows = self.sets.rows.data
    cdef uint64_t bits
    cdef int k
    for k in range(self.sets.row[column], self.sets.row[column + 1]):
        bits = self.words[rows[k].word] & rows[k].bits
        while bits:
            push(out, 64 * rows[k].word + lowest_bit(bits))
            bits &= bits - 1
    self.work += 20 + 2 * (self.sets.row[column + 1] - self.sets.row[column])
    return 0
