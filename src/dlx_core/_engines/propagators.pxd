"""The engine's side of the hook: the propagators of one search, addressed by the columns of the model.

An engine calls start() once. At each node it tells the facts that it has settled, and carries out demands until take()
has no more. It takes a mark() before a decision, and calls undo() with it to backtrack.
"""

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core.constraints.hook cimport Demand, Desk

cdef struct Watch:
    int propagator, fact


cdef class PropagatorSet(Memory):
    cdef Desk* desk
    cdef list members
    cdef int n_propagators
    cdef void** each  # the same propagators, for use without the GIL
    cdef int* exact  # by propagator: it knows the constraint's whole rule, so its key and its verdict can be trusted
    cdef int** columns  # by propagator and fact: its column, or -1 if no option gives it
    cdef int* first  # column c is watched by watches[first[c] .. first[c + 1] - 1]
    cdef Watch* watches
    cdef Py_ssize_t taken  # how much of desk.demands the engine has had
    cdef int rejecter  # the propagator that last rejected
    cdef bint judged  # that was its verdict on a complete solution
    cdef Ints reason  # of the last explanation: 2 * column + value for each fact to blame

    # These return 0 if a propagator rejects. Telling a settled fact again does nothing.
    cdef int start(self) except -1 nogil
    cdef int tell(self, int column, bint value) except -1 nogil
    cdef int fixpoint(self) except -1 nogil
    cdef int complete(self) except -1 nogil  # all watched columns must have been told

    cdef Demand* take(self) noexcept nogil  # the next demand, valid until the next call of any method, or NULL
    cdef int mark(self) noexcept nogil  # the size of the trail
    cdef void undo(self, int mark) noexcept nogil  # also forgets the demands not yet taken
    cdef int explain(self, const Demand* demand) except -1 nogil  # NULL for the last rejection; fills self.reason
    cdef int key(self) except -1 nogil  # fills desk.output; set desk.keyed before start()


cdef inline bint watched(PropagatorSet propagators, int column) noexcept nogil:
    return propagators.first[column] < propagators.first[column + 1]


cdef inline int column_of(PropagatorSet propagators, const Demand* demand) noexcept nogil:
    return propagators.columns[demand.propagator][demand.fact]
