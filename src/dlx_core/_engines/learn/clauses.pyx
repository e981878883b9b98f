cimport cython
from libc.string cimport memcpy, memmove, memset

from dlx_core._memory cimport out_of_memory, reserve

cdef enum:
    MOST_INTS = 2_000_000_000  # offsets are ints
    KEPT_GLUE = 2  # clauses with no more glue are kept for ever
    RANKS = 256


cdef inline int rank(Clause* clause) noexcept nogil:
    """Those of higher rank are dropped first, and those of rank 0 never."""
    if clause.used > 0 or clause.glue <= KEPT_GLUE:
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
        if self.arena.size + HEADER + size > MOST_INTS:
            out_of_memory()
        reserve(&self.arena, HEADER + size)
        cdef Clause* clause = clause_at(self, offset)
        clause.size, clause.glue, clause.used, clause.cursor = size, glue, 0, 2
        memcpy(literals_of(clause), literals, size * sizeof(int))
        self.arena.size += HEADER + size
        return offset

    cdef int learn(self, const int* literals, int size, int glue) except -1 nogil:
        cdef int offset = self.store(literals, size, glue)
        watch(self, literals[0], literals[1], offset)
        watch(self, literals[1], literals[0], offset)
        self.n_learned += 1
        return offset

    cdef int watch_all(self) except -1 nogil:
        cdef int k, offset = 0, total = 0
        cdef int* literals
        for k in range(self.n_literals if self.pool.size else 0):
            if self.lists[k].capacity:
                self.lists[k] = WatchList(0, 0, 0)
        while offset < self.arena.size:
            literals = literals_of(clause_at(self, offset))
            self.lists[literals[0]].capacity += 1
            self.lists[literals[1]].capacity += 1
            offset += HEADER + clause_at(self, offset).size
        for k in range(self.n_literals if offset else 0):
            if self.lists[k].capacity:
                self.lists[k].first = total
                self.lists[k].capacity += 1 + self.lists[k].capacity // 4
                total += self.lists[k].capacity
        self.pool.size = offset = 0
        reserve(&self.pool, 2 * <Py_ssize_t>total)
        self.pool.size = 2 * <Py_ssize_t>total
        while offset < self.arena.size:
            literals = literals_of(clause_at(self, offset))
            watch(self, literals[0], literals[1], offset)
            watch(self, literals[1], literals[0], offset)
            offset += HEADER + clause_at(self, offset).size
        return 0

    cdef int widen(self, int literal) except -1 nogil:
        cdef WatchList* watches = &self.lists[literal]
        cdef int capacity = 2 * watches.capacity + 4
        if self.pool.size + 2 * <Py_ssize_t>capacity > MOST_INTS:
            out_of_memory()
        reserve(&self.pool, 2 * <Py_ssize_t>capacity)
        memcpy(self.pool.data + self.pool.size, <Watch*>self.pool.data + watches.first, watches.size * sizeof(Watch))
        watches.first, watches.capacity = <int>(self.pool.size // 2), capacity
        self.pool.size += 2 * <Py_ssize_t>capacity
        return 0

    cdef int reduce(self, Ints* reasons) except -1 nogil:
        cdef int[RANKS] ranked
        cdef int k, size, threshold = RANKS - 1, offset = self.first_learned, kept = self.first_learned
        cdef Clause* clause
        memset(ranked, 0, sizeof(ranked))
        for k in range(reasons.size):
            clause = clause_at(self, reasons.data[k])
            clause.used = max(clause.used, 1)
        while offset < self.arena.size:
            ranked[rank(clause_at(self, offset))] += 1
            offset += HEADER + clause_at(self, offset).size
        cdef int surplus = (self.n_learned - ranked[0]) * 3 // 4
        while surplus > ranked[threshold]:
            surplus -= ranked[threshold]
            threshold -= 1
        offset = self.first_learned
        while offset < self.arena.size:  # the oldest go first within a rank
            clause = clause_at(self, offset)
            k = rank(clause)
            if k > threshold or (k == threshold and surplus > 0):
                surplus -= k == threshold
                clause.cursor = -1
                self.n_learned -= 1
            else:
                clause.cursor = kept
                kept += HEADER + clause.size
            offset += HEADER + clause.size
        for k in range(reasons.size):
            reasons.data[k] = clause_at(self, reasons.data[k]).cursor
        offset = self.first_learned
        while offset < self.arena.size:
            clause = clause_at(self, offset)
            k, size = clause.cursor, HEADER + clause.size
            if k >= 0:
                clause.cursor, clause.used = 2, max(clause.used - 1, 0)
                memmove(self.arena.data + k, clause, size * sizeof(int))
            offset += size
        self.arena.size = kept
        return self.watch_all()
