"""A partial assignment to a formula: the trail of true literals, why each holds, and how they are undone.

    trail    ALWAYS a | b c | D e f | G h           D and G are decisions
    level    0          1     2       3             level 1 has the question's assumptions

Each literal that is not a decision or an assumption follows from literals before it on the trail. Its Variable says by
which rule, and propagation.pxd turns that into a list of literals when conflict analysis asks.
"""

from libc.stdint cimport int8_t, int64_t, uint64_t

from dlx_core._memory cimport Ints, Memory, push
from dlx_core._engines.propagators cimport PropagatorSet
from dlx_core._engines.learn.clauses cimport Clauses
from dlx_core._engines.learn.formula cimport Formula
from dlx_core._engines.learn.vsids cimport Vsids
from dlx_core.constraints.hook cimport Demands

cdef enum:  # why a literal holds, and what `source` then is
    DECIDED = 0  # or assumed
    BY_LITERAL = 1  # that one literal
    BY_CLAUSE = 2  # its offset
    BY_GROUP = 3  # its number
    BY_TABLE = 4  # its number
    BY_PROPAGATOR = 5  # the index of the demand in `demands`

cdef struct Variable:  # while it is assigned
    int level  # 0 if it holds in every solution
    int position  # on the trail
    int why, source

cdef struct Level:  # the sizes of things when a decision level was opened
    int trail, row_trail, demands, propagators

cdef struct SavedRows:  # what a table allowed before a change
    uint64_t rows
    int table

cdef struct RowTrail:
    SavedRows* data
    Py_ssize_t size, capacity


cdef class Assignment(Memory):
    cdef Formula formula
    cdef Clauses clauses
    cdef Vsids vsids
    cdef PropagatorSet propagators  # None without constraints
    cdef int8_t* value  # by literal: 1 if true, -1 if false, 0 if open
    cdef Variable* variables
    cdef int* trail  # the true literals, oldest first
    cdef int size
    cdef int propagated, told  # how much of the trail the formula, and the propagators, have seen
    cdef int level
    cdef Level* levels  # levels[k] is for level k + 1
    cdef uint64_t* rows  # by table: those that the propagated literals allow
    cdef RowTrail row_trail  # restores them
    cdef int* n_true  # by group that allows more than one: its true members that are propagated
    cdef bint has_counted_groups  # there is such a group
    cdef bint has_bans  # some ban has been assumed
    cdef Demands demands  # those of the literals that hold BY_PROPAGATOR
    cdef Ints conflict  # after a failure: true literals that cannot all hold
    cdef Ints scratch
    cdef Ints audit  # if `audited`, every clause ever learned: its length, then its literals
    cdef bint audited
    cdef int64_t propagations, work

    cdef void open_level(self) noexcept nogil  # the whole trail must have been propagated
    cdef void backtrack(self, int level) noexcept nogil  # undoes the levels above this one
    # Stores a clause whose literals, but for the first, are false. Returns its offset, or -1 if it has only the first.
    cdef int learn(self, Ints* clause, int glue) except -2 nogil


cdef inline void assign(Assignment self, int literal, int why, int source) noexcept nogil:
    """Makes an open literal true, at the current level."""
    self.value[literal], self.value[literal ^ 1] = 1, -1
    self.variables[literal >> 1] = Variable(self.level, self.size, why, source)
    self.trail[self.size] = literal
    self.size += 1


cdef inline int clash(Assignment self, int a, int b) except -1 nogil:
    """Makes two true literals the conflict, and returns 0."""
    self.conflict.size = 0
    push(&self.conflict, a)
    push(&self.conflict, b)
    return 0
