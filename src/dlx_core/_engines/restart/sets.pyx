cimport cython
from libc.string cimport memset

from dlx_core._memory cimport append, push, reserve
from dlx_core.polling cimport tick

cdef enum:
    MOST_NEIGHBOURS = 40


@cython.final
cdef class Sets(Memory):
    def __init__(self, Model model, Py_ssize_t allowance):
        self.model, self.allowance = model, allowance
        self.n_option_words = (model.n_options + 63) // 64
        self.n_words = self.n_option_words + (model.n_columns + 63) // 64
        self.own(&self.rows)
        self.own(&self.word_items)
        self.own(&self.fact_bits)
        self.own(&self.scopes)
        self.own(&self.chunks)
        self.own(&self.items)
        self.own(&self._words)
        self.own(&self._losers)
        self.effects = <Effect*>self.zeros(model.n_options + model.n_columns, sizeof(Effect))
        self._union = <uint64_t*>self.zeros(self.n_words, sizeof(uint64_t))
        self._losses = self.ints(model.n_primary, 0)
        self.scope = <Span*>self.zeros(model.n_primary, sizeof(Span))
        with nogil:
            make_rows(self)
            index_by_word(self)
            if model.n_columns > model.n_items:
                list_facts(self)
                find_scopes(self)

    cdef int make_option_effect(self, int option) except -1 nogil:
        cdef Effect* effect = self.effects + option
        cdef int e, column
        if self.chunks.size + self.items.size // 4 > self.allowance:
            self.chunks.size = self.items.size = 0
            memset(self.effects, 0, (self.model.n_options + self.model.n_columns) * sizeof(Effect))
        add_bit(self, option)
        for e in range(self.model.start[option], self.model.start[option + 1]):
            column = self.model.column[e]
            if column < self.model.n_items and not has_bounds(self, column):
                add_item(self, column, -1)
        store_union(self, &self.chunks, &effect.cleared)
        effect.others.first = <int>self.items.size
        for e in range(self.model.start[option], self.model.start[option + 1]):
            column = self.model.column[e]
            if column >= self.model.n_items or has_bounds(self, column):
                push(&self.items, column)
            if column >= self.model.n_items:  # the neighbours lose options to its colours too
                add_item(self, self.model.owner[column], column)
        effect.others.end = <int>self.items.size
        for e in range(effect.cleared.first, effect.cleared.end):
            add_chunk(self, self.chunks.data[e])
        return store_neighbours(self, option)

    cdef int make_fact_effect(self, int fact) except -1 nogil:
        add_item(self, self.model.owner[fact], fact)
        return store_union(self, &self.chunks, &self.effects[self.model.n_options + fact].cleared)


cdef int make_rows(Sets self) except -1 nogil:
    cdef int column, k, option
    cdef Py_ssize_t unpolled = 0
    self.row = self.ints(self.model.n_columns + 1, 0)
    for column in range(self.model.n_columns):
        for k in range(self.model.first[column], self.model.first[column + 1]):
            tick(&unpolled, 1)
            option = self.model.users[k]
            if self.rows.size == self.row[column] or self.rows.data[self.rows.size - 1].word != option >> 6:
                append(&self.rows, Chunk(0, option >> 6))
            self.rows.data[self.rows.size - 1].bits |= <uint64_t>1 << (option & 63)
        self.row[column + 1] = <int>self.rows.size
    return 0


cdef int index_by_word(Sets self) except -1 nogil:
    cdef int item, k, word, n_chunks = self.row[self.model.n_primary]
    self.word_first = self.ints(self.n_option_words + 2, 0)
    reserve(&self.word_items, n_chunks)
    for k in range(n_chunks):
        self.word_first[self.rows.data[k].word + 2] += 1
    for word in range(self.n_option_words):
        self.word_first[word + 2] += self.word_first[word + 1]
    for item in range(self.model.n_primary):
        for k in range(self.row[item], self.row[item + 1]):
            word = self.rows.data[k].word
            self.word_items.data[self.word_first[word + 1]] = Chunk(self.rows.data[k].bits, item)
            self.word_first[word + 1] += 1
    return 0


cdef int list_facts(Sets self) except -1 nogil:
    cdef int option, e
    cdef Py_ssize_t unpolled = 0
    self.fact_first = self.ints(self.model.n_options + 1, 0)
    for option in range(self.model.n_options):
        tick(&unpolled, self.model.start[option + 1] - self.model.start[option])
        for e in range(self.model.start[option], self.model.start[option + 1]):
            if self.model.column[e] >= self.model.n_items:
                push(&self.fact_bits, bit_of_column(self, self.model.column[e]))
        self.fact_first[option + 1] = <int>self.fact_bits.size
    return 0


cdef int find_scopes(Sets self) except -1 nogil:
    cdef int* uses = self.ints(self.model.n_items, 0)  # by secondary item: the primary item's options that colour it
    cdef int item, k, j, option, owner, fact, first, end
    cdef Py_ssize_t unpolled = 0
    for item in range(self.model.n_primary):
        first, end = self.model.first[item], self.model.first[item + 1]
        for k in range(first, end):
            option = self.model.users[k]
            for j in range(self.fact_first[option], self.fact_first[option + 1]):
                uses[self.model.owner[column_of_bit(self, self.fact_bits.data[j])]] += 1
        for k in range(first, end):
            option = self.model.users[k]
            tick(&unpolled, 1 + self.fact_first[option + 1] - self.fact_first[option])
            for j in range(self.fact_first[option], self.fact_first[option + 1]):
                owner = self.model.owner[column_of_bit(self, self.fact_bits.data[j])]
                if uses[owner] == end - first:
                    for fact in range(self.model.facts[owner], self.model.facts[owner + 1]):
                        add_bit(self, bit_of_column(self, fact))
                uses[owner] = 0
        store_union(self, &self.scopes, &self.scope[item])
    return 0


cdef inline int add_chunk(Sets self, Chunk chunk) except -1 nogil:
    if not self._union[chunk.word]:
        push(&self._words, chunk.word)
    self._union[chunk.word] |= chunk.bits
    return 0


cdef inline int add_bit(Sets self, int bit) except -1 nogil:
    return add_chunk(self, Chunk(<uint64_t>1 << (bit & 63), bit >> 6))


cdef int add_column(Sets self, int column) except -1 nogil:
    """Adds a column's own bit, and its options, to the union."""
    cdef int k
    add_bit(self, bit_of_column(self, column))
    for k in range(self.row[column], self.row[column + 1]):
        add_chunk(self, self.rows.data[k])
    self.work += 5 + 2 * (self.row[column + 1] - self.row[column])
    return 0


cdef int add_item(Sets self, int item, int spared) except -1 nogil:
    """Adds all columns of an item to the union, but for one of its facts."""
    cdef int fact
    add_column(self, item)
    for fact in range(self.model.facts[item], self.model.facts[item + 1]):
        if fact != spared:
            add_column(self, fact)
    return 0


cdef int store_union(Sets self, Chunks* chunks, Span* stored) except -1 nogil:
    """Moves the union to the end of `chunks`, and says where it is."""
    cdef Py_ssize_t k
    cdef int word
    cdef int first = <int>chunks.size
    for k in range(self._words.size):
        word = self._words.data[k]
        append(chunks, Chunk(self._union[word], word))
        self._union[word] = 0
    self.work += 10 * self._words.size
    self._words.size = 0
    stored[0] = Span(first, <int>chunks.size)
    return 0


cdef int tally_losses(Sets self) except -1 nogil:
    """Finds how many options each primary item has in the union, and empties that."""
    cdef Py_ssize_t k
    cdef int j, word, lost
    cdef Chunk* chunks = self.word_items.data
    for k in range(self._words.size):
        word = self._words.data[k]
        if word < self.n_option_words:
            for j in range(self.word_first[word], self.word_first[word + 1]):
                lost = count_bits(chunks[j].bits & self._union[word])
                if not self._losses[chunks[j].word] and lost:
                    push(&self._losers, chunks[j].word)
                self._losses[chunks[j].word] += lost
            self.work += 3 * (self.word_first[word + 1] - self.word_first[word])
        self._union[word] = 0
    self._words.size = 0
    return 0


cdef int store_neighbours(Sets self, int option) except -1 nogil:
    """Lists the items that lose the largest share of their options to the union, the largest first."""
    cdef int[MOST_NEIGHBOURS + 1] best
    cdef double[MOST_NEIGHBOURS + 1] shares
    cdef double share
    cdef Py_ssize_t k
    cdef int item, at, n = 0, first = <int>self.items.size
    tally_losses(self)
    for k in range(self.model.start[option], self.model.start[option + 1]):
        item = self.model.column[k]
        if item < self.model.n_primary and not has_bounds(self, item):
            self._losses[item] = 0  # the option covers it
    for k in range(self._losers.size):
        item = self._losers.data[k]
        share = <double>self._losses[item] / (self.model.first[item + 1] - self.model.first[item])
        self._losses[item] = 0
        at = n
        while at and shares[at - 1] < share:
            best[at], shares[at] = best[at - 1], shares[at - 1]
            at -= 1
        best[at], shares[at] = item, share
        if share and n < MOST_NEIGHBOURS:
            n += 1
    self.work += 10 * self._losers.size
    self._losers.size = 0
    for k in range(n):
        push(&self.items, best[k])
    self.effects[option].neighbours = Span(first, first + n)
    return 0
