"""Joins two *tables*. A table is a dict from states (see fields.py) to the number of ways of reaching each.

The two tables stand for different options. Each pair of states that agree gives a state of the joined table. To find
the pairs, each value of each shared field has the set of the right table's rows that it agrees with, as a set of bits.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from dlx_core._memory cimport Ints, Memory, push

cdef extern from *:
    """
    static inline int lowest_bit(unsigned long long word) {
    #ifdef _MSC_VER
        unsigned long place;
        _BitScanForward64(&place, word);
        return (int)place;
    #else
        return __builtin_ctzll(word);
    #endif
    }
    """
    int lowest_bit(uint64_t word) noexcept nogil

cdef enum:
    WORK_OF_A_STEP = 200_000  # between yields
    PAIR_WORK = 250
    TALLY_ROW_BYTES = 300  # apart from its terms

cdef struct Check:  # of one field
    int shift
    uint64_t mask  # after the shift
    uint64_t* rows  # for each value in turn, a set of rows


@cython.final
cdef class Join(Memory):
    cdef dict left, right
    cdef list right_keys, right_counts  # by row
    cdef uint64_t* right_states  # by row
    cdef Py_ssize_t n_words  # in a set of rows
    cdef uint64_t* all_rows
    cdef uint64_t* rows  # scratch
    cdef Check* checks
    cdef int n_checks
    cdef uint64_t coloured, staying  # the bits of the coloured fields, and of those that are in the joined table
    cdef Ints partners  # the rows that agree with the last state given to match()
    cdef int64_t work  # since the last yield

    def __init__(self, dict left, dict right, shared, eliminated):
        """`shared` lists the fields that both tables have. `eliminated` is a field that ends here, or None."""
        cdef Py_ssize_t row
        self.left, self.right, self.n_words = left, right, len(right) // 64 + 1
        self.right_keys, self.right_counts = list(right), list(right.values())
        self.own(&self.partners)
        self.right_states = <uint64_t*>self.zeros(len(right), sizeof(uint64_t))
        self.all_rows, self.rows = self.sets_of_rows(1), self.sets_of_rows(1)
        for row in range(len(right)):
            self.right_states[row] = self.right_keys[row]
            self.all_rows[row >> 6] |= 1ULL << (row & 63)
        self.checks, self.staying = <Check*>self.zeros(len(shared) + 1, sizeof(Check)), ~0ULL
        for field in shared:
            self.add_check(field, 0)
        if eliminated is not None:
            self.add_check(eliminated, eliminated.least)
            self.staying = ~<uint64_t>eliminated.bits

    cdef uint64_t* sets_of_rows(self, Py_ssize_t n) except NULL:
        return <uint64_t*>self.zeros(n * self.n_words, sizeof(uint64_t))

    cdef int add_check(self, field, int64_t least) except -1:
        cdef Py_ssize_t row
        cdef int64_t value, other, top = field.top
        cdef bint agree, coloured = field.coloured
        cdef Check check = Check(field.shift, field.bits >> field.shift, self.sets_of_rows(top + 1))
        for row in range(len(self.right)):
            other = self.right_states[row] >> check.shift & check.mask
            for value in range(top + 1):
                agree = (not value or not other or value == other != 1) if coloured else least <= value + other <= top
                check.rows[value * self.n_words + (row >> 6)] |= <uint64_t>agree << (row & 63)
        if coloured:
            self.coloured |= check.mask << check.shift
        self.checks[self.n_checks] = check
        self.n_checks += 1
        return 0

    cdef int match(self, uint64_t state) except -1:
        cdef Py_ssize_t k, n_words = self.n_words
        cdef uint64_t word
        cdef uint64_t* rows = self.rows
        cdef const uint64_t* agreeing
        cdef Check check
        memcpy(rows, self.all_rows, n_words * sizeof(uint64_t))
        for check in self.checks[:self.n_checks]:
            agreeing = check.rows + (state >> check.shift & check.mask) * n_words
            for k in range(n_words):
                rows[k] &= agreeing[k]
        self.partners.size = 0
        for k in range(n_words):
            word = rows[k]
            while word:
                push(&self.partners, <int>(64 * k + lowest_bit(word)))
                word &= word - 1
        self.work += 50 + (self.n_checks + 2) * (4 + n_words // 2) + PAIR_WORK * self.partners.size
        return 0

    cdef inline uint64_t joined(self, uint64_t state, int row) noexcept:
        """Counters add up, and a colour that both sides give is kept once."""
        cdef uint64_t other = self.right_states[row]
        return (state + other - (state & other & self.coloured)) & self.staying

    cdef int64_t collect_work(self) noexcept:
        cdef int64_t work = self.work
        self.work = 0
        return work

    def table(self, Py_ssize_t most_rows):
        """Yields its work. Returns the joined table, or None if that has too many rows."""
        cdef dict table = {}
        cdef int row
        for state, count in self.left.items():
            self.match(state)
            for row in self.partners.data[:self.partners.size]:
                key = <object>self.joined(state, row)
                table[key] = table.get(key, 0) + count * self.right_counts[row]
            if len(table) > most_rows:
                return None
            if self.work > WORK_OF_A_STEP:
                yield self.collect_work()
        yield self.collect_work()
        return table

    def table_of_tallies(self, int64_t most_bytes):
        """Yields its work. Returns the joined table and its bytes, or None if those are too many."""
        cdef dict table = {}
        cdef int row
        cdef int64_t n_bytes = 0
        for state, tally in self.left.items():
            self.match(state)
            for row in self.partners.data[:self.partners.size]:
                key = <object>self.joined(state, row)
                old = table.get(key)
                self.work += tally.product_work(self.right_counts[row]) + (0 if old is None else old.n_bytes // 2)
                if self.work > WORK_OF_A_STEP:
                    yield self.collect_work()
                product = tally * self.right_counts[row]
                table[key] = product if old is None else old + product
                n_bytes += table[key].n_bytes + (TALLY_ROW_BYTES if old is None else -old.n_bytes)
                if n_bytes > most_bytes:
                    return None
            if self.work > WORK_OF_A_STEP:
                yield self.collect_work()
        yield self.collect_work()
        return table, n_bytes

    def completions(self, dict of_joined):
        """Yields its work. Given the ways to complete each joined state to a solution, returns those for both sides."""
        cdef dict of_left = {}, of_right = {}
        cdef int row
        for state, count in self.left.items():
            self.match(state)
            for row in self.partners.data[:self.partners.size]:
                ways = of_joined.get(self.joined(state, row))
                if ways:
                    of_left[state] = of_left.get(state, 0) + ways * self.right_counts[row]
                    of_right[self.right_keys[row]] = of_right.get(self.right_keys[row], 0) + ways * count
            if self.work > WORK_OF_A_STEP:
                yield self.collect_work()
        return of_left, of_right

    def picks(self, dict wanted):
        """Yields its work. Finds which ways of reaching the two sides make up some ways of reaching joined states.

        `wanted` lists, by state, pairs of a rank among its ways and a tag. The result is the same for each side.
        """
        cdef dict of_left = {}, of_right = {}, passed = dict.fromkeys(wanted, 0)
        cdef int row
        cdef list picks
        for picks in wanted.values():
            picks.sort(reverse=True)
        for state, count in self.left.items():
            self.match(state)
            for row in self.partners.data[:self.partners.size]:
                key = <object>self.joined(state, row)
                picks = wanted.get(key)
                if not picks:
                    continue
                first = passed[key]
                passed[key] += count * self.right_counts[row]
                while picks and picks[len(picks) - 1][0] < passed[key]:
                    rank, tag = picks.pop()
                    right_rank, left_rank = divmod(rank - first, count)
                    of_left.setdefault(state, []).append((left_rank, tag))
                    of_right.setdefault(self.right_keys[row], []).append((right_rank, tag))
                    self.work += 500
            if self.work > WORK_OF_A_STEP:
                yield self.collect_work()
        return of_left, of_right
