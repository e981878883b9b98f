"""A partial assignment to a formula: how it propagates, why each literal holds, and how it is undone."""

from libc.stdint cimport int8_t, int64_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.hub cimport Hub
from dlx_core._engines.learn.clauses cimport Clauses
from dlx_core._engines.learn.formula cimport Formula
from dlx_core._engines.learn.order cimport Order

cdef enum:  # why a literal holds, and what `source` then is
    DECIDED = 0  # or assumed
    BY_LITERAL = 1  # that one literal
    BY_CLAUSE = 2  # its offset
    BY_GROUP = 3
    BY_TABLE = 4
    BY_HOOK = 5  # where the demand is saved

cdef struct Variable:  # while it is assigned
    int level  # 0 if it holds in every solution
    int position  # on the trail
    int why, source

cdef struct Level:  # the sizes of things when a decision level was opened
    int trail, old_rows, demands, hub


cdef class Assignment(Memory):
    cdef Formula formula
    cdef Clauses clauses
    cdef Order order
    cdef Hub hub  # None without constraints
    cdef int8_t* value  # by literal: 1 if true, -1 if false, 0 if open
    cdef Variable* variables
    cdef int* trail  # the true literals, oldest first
    cdef int size
    cdef int propagated, told  # how much of the trail the formula, and the hub, have seen
    cdef int level
    cdef Level* levels  # levels[k] is for level k + 1
    cdef uint64_t* rows  # by table: those that the propagated literals allow
    cdef Ints old_rows  # Filter records that restore them
    cdef int* loads  # by group that allows more than one: its true members that are propagated
    cdef bint counting  # there is such a group
    cdef bint banning  # some ban has been assumed
    cdef Ints demands  # Demand records of the literals that hold BY_HOOK
    cdef Ints conflict  # after a failure: true literals that cannot all hold
    cdef Ints scratch
    cdef Ints audit  # if `audited`, every clause ever learned: its length, then its literals
    cdef bint audited
    cdef int64_t propagations, work

    # These return 0 after filling `conflict`.
    cdef int start(self) except -1 nogil  # sets up level 0
    cdef int propagate(self) except -1 nogil
    cdef int judge(self) except -1 nogil  # asks the constraints about a full assignment

    cdef void open_level(self) noexcept nogil  # call it after propagate()
    cdef void backtrack(self, int level) noexcept nogil
    cdef int explain(self, int literal, Ints* out) except -1 nogil  # appends earlier true literals that imply it
    cdef int learn(self, Ints* clause, int glue) except -2 nogil  # its offset, or -1 for a single literal


cdef inline void assign(Assignment self, int literal, int why, int source) noexcept nogil:
    self.value[literal], self.value[literal ^ 1] = 1, -1
    self.variables[literal >> 1] = Variable(self.level, self.size, why, source)
    self.trail[self.size] = literal
    self.size += 1
