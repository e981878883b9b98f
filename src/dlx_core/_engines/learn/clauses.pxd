"""Clauses, and the lists of those that watch each literal. Both live in one array each and are named by offset."""

from dlx_core._memory cimport Ints, Memory

cdef struct Clause:
    int size
    int glue  # learned: the number of decision levels in it, which says how useful it is; otherwise 0
    int used  # reductions that it survives unless it takes part in a conflict again
    int cursor  # where the last search for a literal to watch ended; while reducing, its new offset
    int[2] literals  # and size - 2 more. The first two are watched; a clause that is a reason implies the first.

cdef enum:
    HEADER = 4  # ints before the literals

cdef struct Watch:
    int blocker  # another of its literals: if that is true, the clause need not be read
    int clause

cdef struct WatchList:
    int first, size, capacity  # counted in Watch records


cdef class Clauses(Memory):
    cdef Ints arena
    cdef Ints pool  # the watch lists, and the gaps that they left when they grew
    cdef WatchList* lists  # by literal: the clauses to visit when it becomes false
    cdef int n_literals
    cdef int first_learned  # offset
    cdef int n_learned

    cdef int store(self, const int* literals, int size, int glue) except -1 nogil  # its offset; not yet watched
    cdef int learn(self, const int* literals, int size, int glue) except -1 nogil  # its offset
    cdef int watch_all(self) except -1 nogil  # builds the lists afresh, without gaps
    cdef int widen(self, int literal) except -1 nogil  # moves a full list, and perhaps the pool
    cdef int reduce(self, Ints* reasons) except -1 nogil  # drops most idle learned ones; keeps and renumbers these


cdef inline Clause* clause_at(Clauses clauses, int offset) noexcept nogil:
    return <Clause*>(clauses.arena.data + offset)


cdef inline int* literals_of(Clause* clause) noexcept nogil:
    return <int*>clause + HEADER


cdef inline int watch(Clauses clauses, int literal, int blocker, int clause) except -1 nogil:
    cdef WatchList* watches = &clauses.lists[literal]
    if watches.size == watches.capacity:
        clauses.widen(literal)
    (<Watch*>clauses.pool.data)[watches.first + watches.size] = Watch(blocker, clause)
    watches.size += 1
    return 0
