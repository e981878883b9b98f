"""A constraint in Cython: at most k of the facts are true. Build it with `cythonize -i at_most.pyx`."""

from dlx_core.constraints.hook cimport OPEN, TRUE, Propagator, blame, demand, emit, put, seen

from dlx_core import Constraint


class AtMost(Constraint):
    def __init__(self, facts, k):
        self.facts, self.k = facts, k

    def holds(self, true):
        return len(true) <= self.k

    def propagator(self):
        return Counter(self.k)


cdef class Counter(Propagator):
    cdef int room  # how many more facts may be true

    def __init__(self, int k):
        self.room = k

    cdef int on_fact(self, int fact, bint value) except -1 nogil:
        cdef int other
        if not value:
            return 1
        put(self, &self.room, self.room - 1)
        if self.room == 0:
            for other in range(self.n_facts):
                if self.values[other] == OPEN:
                    demand(self, other, False, 0)
        return self.room >= 0

    cdef int on_complete(self) except -1 nogil:
        return 1

    cdef int on_explain(self, int fact, int hint) except -1 nogil:
        cdef int other
        for other in range(self.n_facts):
            if seen(self, other) == TRUE:
                blame(self, other)
        return 1

    cdef int on_key(self) except -1 nogil:
        emit(self, self.room)
        return 1
