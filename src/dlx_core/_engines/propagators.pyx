cimport cython
from libc.stdint cimport INT64_MAX

from dlx_core._memory cimport borrow, push
from dlx_core.constraints.hook cimport OPEN, REJECTION, TRUE, Change, Propagator, put, seen

from dlx_core.constraints._inheritance import propagator_for

cdef enum:
    FACTS_PER_INT = 15  # in a default key. Each takes two bits, and the ints are never negative.


@cython.final
cdef class DeskOwner(Memory):
    """Keeps the desk alive for a propagator that outlives its set, without a reference cycle."""

    cdef Desk desk

    def __cinit__(self):
        self.own(&self.desk.trail)
        self.own(&self.desk.demands)
        self.own(&self.desk.output)
        self.desk.horizon = INT64_MAX


@cython.final
cdef class PropagatorSet(Memory):
    def __init__(self, Model model, rules):
        """`rules` has a pair for each constraint: itself, and an int32 array of its facts' columns."""
        cdef DeskOwner owner = DeskOwner()
        cdef Propagator propagator
        cdef Py_ssize_t n, total = 0
        cdef int p, f, c
        cdef int* given
        self.desk, self.members, self.n_propagators = &owner.desk, [], len(rules)
        self.each = <void**>self.zeros(len(rules), sizeof(void*))
        self.columns = <int**>self.zeros(len(rules), sizeof(int*))
        self.exact = self.ints(len(rules), True)
        self.first = self.ints(model.n_columns + 2, 0)
        self.own(&self.reason)
        for p, (constraint, columns) in enumerate(rules):
            made, self.exact[p] = propagator_for(constraint)
            if not isinstance(made, Propagator):
                raise TypeError(f"{type(constraint).__name__}.propagator() must return a Propagator")
            propagator = made
            propagator.attach(constraint, owner, self.desk, p)
            self.members.append(propagator)
            given = borrow(columns, &n)
            if n != propagator.n_facts:
                raise ValueError(f"the facts of {type(constraint).__name__} changed after the problem was made")
            self.each[p], self.columns[p] = <void*>propagator, self.ints(n, 0)
            for f in range(n):
                self.columns[p][f] = given[f]
                if given[f] >= 0:
                    self.first[given[f] + 2] += 1
            total += n
        for c in range(model.n_columns):
            self.first[c + 2] += self.first[c + 1]
        self.watches = <Watch*>self.zeros(total, sizeof(Watch))
        for p, propagator in enumerate(self.members):
            for f in range(propagator.n_facts):
                c = self.columns[p][f]
                if c >= 0:
                    self.watches[self.first[c + 1]] = Watch(p, f)
                    self.first[c + 1] += 1

    cdef int start(self) except -1 nogil:
        cdef int p, f
        for p in range(self.n_propagators):
            if not (<Propagator>self.each[p]).on_start():
                return rejected(self, p, False)
            for f in range((<Propagator>self.each[p]).n_facts):
                if self.columns[p][f] < 0 and not settle(<Propagator>self.each[p], f, False):
                    return rejected(self, p, False)
        return 1

    cdef int tell(self, int column, bint value) except -1 nogil:
        cdef int k
        for k in range(self.first[column], self.first[column + 1]):
            if not settle(<Propagator>self.each[self.watches[k].propagator], self.watches[k].fact, value):
                return rejected(self, self.watches[k].propagator, False)
        return 1

    cdef int fixpoint(self) except -1 nogil:
        cdef int p
        for p in range(self.n_propagators):
            if not (<Propagator>self.each[p]).on_fixpoint():
                return rejected(self, p, False)
        return 1

    cdef int complete(self) except -1 nogil:
        cdef int p
        for p in range(self.n_propagators):
            if not (<Propagator>self.each[p]).on_complete():
                return rejected(self, p, True)
            if not self.exact[p] and not Propagator.on_complete(<Propagator>self.each[p]):
                return rejected(self, p, True)
        return 1

    cdef Demand* take(self) noexcept nogil:
        if self.taken == self.desk.demands.size:
            self.taken = self.desk.demands.size = 0
            return NULL
        self.taken += 1
        return &self.desk.demands.data[self.taken - 1]

    cdef int mark(self) noexcept nogil:
        return <int>self.desk.trail.size

    cdef void undo(self, int mark) noexcept nogil:
        cdef Change* changes = self.desk.trail.data
        cdef int k
        for k in range(self.mark() - 1, mark - 1, -1):
            changes[k].where[0] = changes[k].old
        self.desk.trail.size = mark
        self.taken = self.desk.demands.size = 0

    cdef int explain(self, const Demand* demand) except -1 nogil:
        cdef int p = demand.propagator if demand else self.rejecter, f, value
        cdef Py_ssize_t k
        cdef Ints* output = &self.desk.output
        cdef bint explained = False
        self.desk.horizon = demand.time if demand else self.desk.clock
        output.size = self.reason.size = 0
        if demand:
            explained = (<Propagator>self.each[p]).on_explain(demand.fact, demand.hint)
        elif not self.judged:
            explained = (<Propagator>self.each[p]).on_explain(REJECTION, 0)
        if not explained:
            output.size = 0
            for f in range((<Propagator>self.each[p]).n_facts):
                if seen(<Propagator>self.each[p], f) != OPEN:
                    push(output, f)
        for k in range(output.size):
            f = output.data[k]
            value = seen(<Propagator>self.each[p], f) if 0 <= f < (<Propagator>self.each[p]).n_facts else OPEN
            if value == OPEN:
                with gil:
                    name = type(self.members[p]).__name__
                    raise ValueError(f"{name} gave fact {f} as a reason, but it was not settled at the time")
            if self.columns[p][f] >= 0:
                push(&self.reason, 2 * self.columns[p][f] + (value == TRUE))
        self.desk.work += 5 * output.size
        self.desk.horizon = INT64_MAX
        return 0

    cdef int key(self) except -1 nogil:
        cdef int p
        cdef Ints* output = &self.desk.output
        cdef Py_ssize_t begin
        output.size = 0
        for p in range(self.n_propagators):
            begin = output.size
            if self.exact[p] and (<Propagator>self.each[p]).on_key():
                push(output, <int>(output.size - begin))  # so that the parts can be told apart, from the end
            else:
                output.size = begin
                write_values(<Propagator>self.each[p], output)
        return 0


cdef int write_values(Propagator propagator, Ints* output) except -1 nogil:
    """Appends the default key: the values of all facts, and then -1."""
    cdef int f
    for f in range(propagator.n_facts):
        if f % FACTS_PER_INT == 0:
            push(output, 0)
        output.data[output.size - 1] |= propagator.values[f] << 2 * (f % FACTS_PER_INT)
    return push(output, -1)


cdef inline int rejected(PropagatorSet propagators, int propagator, bint judged) noexcept nogil:
    """Notes who rejected, for explain(), and returns 0."""
    propagators.rejecter, propagators.judged = propagator, judged
    return 0


cdef inline int settle(Propagator propagator, int fact, bint value) except -1 nogil:
    """Tells one propagator the value of one fact, unless it knows it already."""
    if propagator.values[fact] != OPEN:
        return 1
    put(propagator, &propagator.values[fact], value)
    propagator.times[fact] = propagator.desk.clock
    propagator.desk.clock += 1
    propagator.desk.work += 40
    return propagator.on_fact(fact, value)
