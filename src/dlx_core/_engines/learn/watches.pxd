"""Propagates clauses with two watched literals. A clause is read only when one of its first two becomes false."""

from libc.stdint cimport int8_t

from dlx_core._memory cimport push
from dlx_core._engines.learn.assignment cimport BY_CLAUSE, Assignment, assign
from dlx_core._engines.learn.clauses cimport Clause, Watch, WatchList, clause_at, literals_of, watch


cdef inline int find_replacement(Clause* clause, const int8_t* value) noexcept nogil:
    """The index of an unwatched literal that is not false, or -1. It goes round from where it stopped last (Gent)."""
    cdef int* literals = literals_of(clause)
    cdef int k
    for k in range(clause.cursor, clause.size):
        if value[literals[k]] >= 0:
            return k
    for k in range(2, clause.cursor):
        if value[literals[k]] >= 0:
            return k
    return -1


cdef inline int propagate_clauses(Assignment self, int falsified) except -1 nogil:
    """Visits the clauses that watch a literal which has become false. Returns 0 at a conflict.

    Each is satisfied, moves its watch to another literal, implies its other watched literal, or is the conflict. The
    watches that stay are moved to the front of the list.
    """
    cdef int8_t* value = self.value
    cdef WatchList* watch_list = &self.clauses.lists[falsified]
    cdef Watch* watches = self.clauses.pool.data + watch_list.first
    cdef Watch entry
    cdef Clause* clause
    cdef int* literals
    cdef int k, other, at = 0, n_staying = 0, n = watch_list.size, verdict = 1
    self.work += 6 * n
    while at < n:
        entry = watches[at]
        watches[n_staying] = entry
        at += 1
        n_staying += 1
        if value[entry.blocker] > 0 or not verdict:
            continue
        clause = clause_at(self.clauses, entry.clause)
        literals = literals_of(clause)
        other = literals[0] ^ literals[1] ^ falsified  # the other watched literal, without a branch
        watches[n_staying - 1].blocker = other
        if value[other] > 0:
            continue
        self.work += 20
        k = find_replacement(clause, value)
        literals[0], literals[1] = other, falsified
        if k >= 0:
            clause.cursor = k
            if value[literals[k]] > 0:
                watches[n_staying - 1].blocker = literals[k]
                continue
            literals[1], literals[k] = literals[k], falsified
            n_staying -= 1
            watch(self.clauses, literals[1], other, entry.clause)
            watches = self.clauses.pool.data + watch_list.first  # the pool may have moved
        elif not value[other]:
            assign(self, other, BY_CLAUSE, entry.clause)
        else:
            verdict = self.conflict.size = 0
            clause.used = 1
            for k in range(clause.size):
                push(&self.conflict, literals[k] ^ 1)
    watch_list.size = n_staying
    return verdict
