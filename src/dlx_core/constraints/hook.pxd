"""The contract between a constraint and the engines.

A constraint watches *facts*, numbered from 0 in the order of its `facts`. Each says "some chosen option gives item x
colour c", and is FALSE, TRUE or still OPEN. Each search has its own Propagator, which is told as facts are settled.

To write one in Cython, subclass Propagator and override the on_* methods that you need. They run without the GIL.
Write all state that depends on the facts with put(): the engine undoes it when it backtracks.

A propagator for "at most one of facts 0 and 1" might see these calls:

    on_fact(0, True)        it calls demand(self, 1, False, hint), and returns 1
    on_fact(1, False)       the engine has carried out the demand, and tells it back
    on_explain(1, hint)     perhaps much later; it calls blame(self, 0), and returns 1
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory, append, push

cdef enum:
    FALSE = 0
    TRUE = 1
    OPEN = 2

cdef enum:
    REJECTION = -1  # in place of a fact: explain why the last call returned 0

cdef struct Change:  # a put() that can be undone
    int* where
    int old

cdef struct Changes:
    Change* data
    Py_ssize_t size, capacity

cdef struct Demand:  # a value that a propagator has deduced for a fact
    int64_t time  # the facts told before this time led to it
    int propagator, fact, value, hint

cdef struct Demands:
    Demand* data
    Py_ssize_t size, capacity

# The state that the propagators of one search share with its engine. A propagator may read `root`, `keyed` and
# `thorough`, and add to `work`. It uses the rest through the functions below.
cdef struct Desk:
    Changes trail  # oldest first
    Demands demands  # those that the engine has not yet taken
    Ints output  # the reason or key being written
    int64_t clock  # goes up with each fact told, and never down
    int64_t horizon  # while explaining: facts told from this time on count as open
    int64_t root  # facts told before this time hold in every solution, so they cost a reason nothing
    int64_t work  # estimated nanoseconds; add to it after anything that is not O(1)
    bint keyed  # on_key may be called
    bint thorough  # on_fixpoint should not skip its checks to save time


cdef class Propagator(Memory):
    cdef Desk* desk
    cdef object desk_owner
    cdef readonly object constraint
    cdef int index, n_facts
    cdef int* values  # by fact: FALSE, TRUE or OPEN, as told so far
    cdef int64_t* times  # by settled fact: when it was told
    cdef int overridden  # which methods a subclass in Python has

    cdef int attach(self, object constraint, object desk_owner, Desk* desk, int index) except -1

    # These four return 1 to go on, or 0 to reject: no solution agrees with the facts told so far.
    cdef int on_start(self) except -1 nogil  # once, before any fact is told
    cdef int on_fact(self, int fact, bint value) except -1 nogil  # values[fact] is already set
    cdef int on_fixpoint(self) except -1 nogil  # nothing else is left to deduce; for costly checks; may be skipped
    cdef int on_complete(self) except -1 nogil  # every fact is settled; by default asks Constraint.holds

    # Names, with blame(), settled facts that imply a demand (given with its hint) or the REJECTION, and returns 1.
    # This may be long after the demand: read facts with seen(), and rely on no later state.
    # Returning 0, the default, blames every fact that was settled then. So does a rejection by on_complete, for which
    # this is not called.
    cdef int on_explain(self, int fact, int hint) except -1 nogil

    # Describes the state with emit() and returns 1. Two states with the same open facts and the same key must accept
    # the same values for those facts. Returning 0, the default, makes the values of all facts the key.
    cdef int on_key(self) except -1 nogil


cdef inline int put(Propagator self, int* where, int value) except -1 nogil:
    """Sets where[0] until the search backtracks."""
    append(&self.desk.trail, Change(where, where[0]))
    where[0] = value
    return 0


cdef inline int demand(Propagator self, int fact, bint value, int hint) except -1 nogil:
    """Settles a fact that the told facts imply. It is told back later, unless the branch fails first."""
    return append(&self.desk.demands, Demand(self.desk.clock, self.index, fact, value, hint))


cdef inline int seen(Propagator self, int fact) noexcept nogil:
    """A fact's value when the demand or rejection now being explained was made."""
    return self.values[fact] if self.times[fact] < self.desk.horizon else OPEN


cdef inline int blame(Propagator self, int fact) except -1 nogil:
    """Adds a settled fact to the reason that on_explain is giving."""
    return push(&self.desk.output, fact)


cdef inline int emit(Propagator self, int value) except -1 nogil:
    """Adds a number to the key that on_key is giving."""
    return push(&self.desk.output, value)
