"""Lets Python drive a constraint's propagator call by call, as an engine would. The checker of constraints uses it."""

from libc.stdint cimport int64_t

from dlx_core._engines.propagators cimport PropagatorSet
from dlx_core._model cimport Model
from dlx_core.constraints.hook cimport Demand


cdef class Harness:
    """Fact k is the column `columns[k]` of the model. The methods that can reject return whether they did not."""

    cdef PropagatorSet propagators
    cdef list columns

    def __init__(self, Model model, constraint, columns, bint keyed):
        self.propagators, self.columns = PropagatorSet(model, [(constraint, columns)]), list(columns)
        self.propagators.desk.keyed = keyed

    def start(self):
        return bool(self.propagators.start())

    def tell(self, int fact, bint value):
        return bool(self.propagators.tell(self.columns[fact], value))

    def fixpoint(self):
        return bool(self.propagators.fixpoint())

    def complete(self):
        return bool(self.propagators.complete())

    def demands(self):
        """Those made since the last call, each as (fact, value, time, hint)."""
        cdef Demand* demand = self.propagators.take()
        taken = []
        while demand != NULL:
            taken.append((demand.fact, bool(demand.value), demand.time, demand.hint))
            demand = self.propagators.take()
        return taken

    def reason(self, demand):
        """The facts and values that are blamed for a demand or, for None, for the last rejection."""
        cdef Demand made
        cdef Py_ssize_t k
        if demand is None:
            self.propagators.explain(NULL)
        else:
            made = Demand(<int64_t>demand[2], 0, demand[0], demand[1], demand[3])
            self.propagators.explain(&made)
        literals = [self.propagators.reason.data[k] for k in range(self.propagators.reason.size)]
        return {self.columns.index(literal >> 1): bool(literal & 1) for literal in literals}

    def key(self):
        cdef Py_ssize_t k
        self.propagators.key()
        return tuple([self.propagators.desk.output.data[k] for k in range(self.propagators.desk.output.size)])

    def mark(self):
        return self.propagators.mark()

    def undo(self, int mark):
        self.propagators.undo(mark)
