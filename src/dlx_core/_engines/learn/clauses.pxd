"""Clauses, and the lists of those that watch each literal.

Clauses vary in length, so they lie end to end in one array of ints, the *arena*, and are named by their offsets:

    offset 0                            7
           size glue used cursor a b c  size glue used cursor d e f g  ...

The clauses of the formula come first, and then the learned ones. The watch lists likewise share one array, the *pool*.
Each clause is on the lists of its first two literals.
"""

from dlx_core._memory cimport Ints, Memory

cdef struct Clause:  # followed by its literals; a clause that is a reason implies the first of them
    int size
    int glue  # if learned, the number of decision levels in it (LBD), which says how useful it is; otherwise 0
    int used  # reductions that it survives unless it takes part in a conflict again
    int cursor  # where the last search for a literal to watch ended; while reducing, its new offset

cdef struct Watch:
    int blocker  # another literal of the clause: if that is true, the clause need not be read
    int clause

cdef struct Watches:
    Watch* data
    Py_ssize_t size, capacity

cdef struct WatchList:  # a part of the pool
    int first, size, capacity


cdef class Clauses(Memory):
    cdef Ints arena
    cdef Watches pool  # the watch lists, and the gaps that they left when they grew
    cdef WatchList* lists  # by literal: the clauses to visit when it becomes false
    cdef int n_literals
    cdef int first_learned  # offset
    cdef int n_learned

    cdef int store(self, const int* literals, int size, int glue) except -1 nogil  # its offset; not yet watched
    cdef int learn(self, const int* literals, int size, int glue) except -1 nogil  # its offset
    cdef int watch_all(self) except -1 nogil  # builds the lists afresh, without gaps
    cdef int widen(self, int literal) except -1 nogil  # moves a full list, and perhaps the pool
    # Drops most of the learned clauses that have been idle. `reasons` has the offsets of those that must stay, and
    # gets their new offsets.
    cdef int reduce(self, Ints* reasons) except -1 nogil


cdef inline Clause* clause_at(Clauses clauses, int offset) noexcept nogil:
    return <Clause*>(clauses.arena.data + offset)


cdef inline int* literals_of(Clause* clause) noexcept nogil:
    return <int*>(clause + 1)


cdef inline int watch(Clauses clauses, int literal, int blocker, int clause) except -1 nogil:
    cdef WatchList* watches = &clauses.lists[literal]
    if watches.size == watches.capacity:
        clauses.widen(literal)
    clauses.pool.data[watches.first + watches.size] = Watch(blocker, clause)
    watches.size += 1
    return 0
