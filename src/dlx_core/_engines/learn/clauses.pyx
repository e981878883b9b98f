cimport cython
from libc.string cimport memcpy, memmove, memset

from dlx_core._memory cimport out_of_memory, reserve

cdef enum:
    MOST_INTS = 2_000_000_000  # offsets are ints
    MOST_WATCHES = 1_000_000_000
    PERMANENT_GLUE = 2  # clauses with no more glue are never dropped
    RANKS = 256
    DROPPED = -1  # in place of a new offset


cdef inline int footprint(int n_literals) noexcept nogil:
    """The ints that a clause takes up in the arena."""
    return sizeof(Clause) // sizeof(int) + n_literals


cdef inline int rank(Clause* clause) noexcept nogil:
    """Those of higher rank are dropped first, and those of rank 0 never."""
    if clause.used > 0 or clause.glue <= PERMANENT_GLUE:
        return 0
    return min(4 * clause.glue + min(clause.size // (4 * clause.glue), 3), RANKS - 1)


@cython.final
cdef class Clauses(Memory):
    def __init__(self, int n_literals):
        self.n_literals, self.lists = n_literals, <WatchList*>self.zeros(n_literals, sizeof(WatchList))
        self.own(&self.arena)
        self.own(&self.pool)
        reserve(&self.pool, 64)

    cdef int store(self, const int* literals, int size, int glue) except -1 nogil:
        cdef int offset = <int>self.arena.size
        if self.arena.size + footprint(size) > MOST_INTS:
            out_of_memory()
        reserve(&self.arena, footprint(size))
        cdef Clause* clause = clause_at(self, offset)
        clause.size, clause.glue, clause.used, clause.cursor = size, glue, 0, 2
        memcpy(literals_of(clause), literals, size * sizeof(int))
        self.arena.size += footprint(size)
        return offset

    cdef int learn(self, const int* literals, int size, int glue) except -1 nogil:
        cdef int offset = self.store(literals, size, glue)
        watch(self, literals[0], literals[1], offset)
        watch(self, literals[1], literals[0], offset)
        self.n_learned += 1
        return offset

    cdef int watch_all(self) except -1 nogil:
        cdef int offset = 0
        cdef int* literals
        lay_out_lists(self)
        while offset < self.arena.size:
            literals = literals_of(clause_at(self, offset))
            watch(self, literals[0], literals[1], offset)
            watch(self, literals[1], literals[0], offset)
            offset += footprint(clause_at(self, offset).size)
        return 0

    cdef int widen(self, int literal) except -1 nogil:
        cdef WatchList* watches = &self.lists[literal]
        cdef int capacity = 2 * watches.capacity + 4
        if self.pool.size + capacity > MOST_WATCHES:
            out_of_memory()
        reserve(&self.pool, capacity)
        memcpy(self.pool.data + self.pool.size, self.pool.data + watches.first, watches.size * sizeof(Watch))
        watches.first, watches.capacity = <int>self.pool.size, capacity
        self.pool.size += capacity
        return 0

    cdef int reduce(self, Ints* reasons) except -1 nogil:
        cdef Py_ssize_t k
        cdef Clause* clause
        for k in range(reasons.size):
            clause = clause_at(self, reasons.data[k])
            clause.used = max(clause.used, 1)
        choose_survivors(self)
        for k in range(reasons.size):
            reasons.data[k] = clause_at(self, reasons.data[k]).cursor
        compact(self)
        return self.watch_all()


cdef int lay_out_lists(Clauses self) except -1 nogil:
    """Empties the watch lists, and gives each the room that it will need and a quarter more."""
    cdef int k, offset = 0, total = 0
    cdef int* literals
    if self.pool.size:
        for k in range(self.n_literals):
            if self.lists[k].capacity:  # most lists are never used, and their pages need not be touched
                self.lists[k] = WatchList(0, 0, 0)
        self.pool.size = 0
    if not self.arena.size:
        return 0
    while offset < self.arena.size:
        literals = literals_of(clause_at(self, offset))
        self.lists[literals[0]].capacity += 1
        self.lists[literals[1]].capacity += 1
        offset += footprint(clause_at(self, offset).size)
    for k in range(self.n_literals):
        if self.lists[k].capacity:
            self.lists[k].first = total
            self.lists[k].capacity += 1 + self.lists[k].capacity // 4
            total += self.lists[k].capacity
    reserve(&self.pool, total)
    self.pool.size = total
    return 0


cdef void choose_survivors(Clauses self) noexcept nogil:
    """Sets the cursor of each learned clause to its new offset, or to DROPPED.

    Three quarters of those with a rank above 0 are dropped: by falling rank, and the oldest first within a rank.
    """
    cdef int[RANKS] n_ranked
    cdef int threshold = RANKS - 1, offset = self.first_learned, new_offset = self.first_learned
    cdef bint dropped
    cdef Clause* clause
    memset(n_ranked, 0, sizeof(n_ranked))
    while offset < self.arena.size:
        clause = clause_at(self, offset)
        n_ranked[rank(clause)] += 1
        offset += footprint(clause.size)
    cdef int surplus = (self.n_learned - n_ranked[0]) * 3 // 4
    while surplus > n_ranked[threshold]:
        surplus -= n_ranked[threshold]
        threshold -= 1
    offset = self.first_learned
    while offset < self.arena.size:
        clause = clause_at(self, offset)
        dropped = rank(clause) > threshold
        if rank(clause) == threshold and surplus > 0:
            dropped = True
            surplus -= 1
        if dropped:
            clause.cursor = DROPPED
            self.n_learned -= 1
        else:
            clause.cursor = new_offset
            new_offset += footprint(clause.size)
        offset += footprint(clause.size)


cdef void compact(Clauses self) noexcept nogil:
    """Moves each surviving clause to its new offset, and ages it."""
    cdef int length, offset = self.first_learned, end = self.first_learned
    cdef Clause* clause
    while offset < self.arena.size:
        clause = clause_at(self, offset)
        length = footprint(clause.size)
        if clause.cursor != DROPPED:
            clause.cursor, clause.used = 2, max(clause.used - 1, 0)
            memmove(self.arena.data + end, clause, length * sizeof(int))
            end += length
        offset += length
    self.arena.size = end
