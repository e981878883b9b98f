"""The propagator's defaults, which pass each call on to a subclass in Python."""

from libc.stdint cimport INT64_MAX

cdef enum:
    HAS_NOTICE = 1
    HAS_PROPAGATE = 2
    HAS_REASON = 4
    HAS_KEY = 8

cdef enum:
    PYTHON_CALL = 3000  # estimated nanoseconds


cdef bint accepted(verdict) except -1:
    return verdict is None or bool(verdict)


cdef class Propagator(Memory):
    """Prunes one search for a constraint. Override any of start, notice, propagate, reason and key.

    The first three reject by returning False. Whatever gets past them is still judged by `Constraint.holds`.
    """

    cdef int attach(self, object constraint, object desk_owner, Desk* desk, int index) except -1:
        if self.desk:
            raise ValueError(f"{type(constraint).__name__}.propagator() must make a new propagator each time")
        self.constraint, self.desk_owner, self.desk, self.index = constraint, desk_owner, desk, index
        self.n_facts = len(constraint.facts)
        self.values = self.ints(self.n_facts, OPEN)
        self.times = <int64_t*>self.zeros(self.n_facts, sizeof(int64_t))
        methods = {"notice": HAS_NOTICE, "propagate": HAS_PROPAGATE, "reason": HAS_REASON, "key": HAS_KEY}
        for name, flag in methods.items():
            if getattr(type(self), name) is not getattr(Propagator, name):
                self.overridden |= flag
        return 0

    def start(self):
        """Called once, before any fact is told."""

    def notice(self, fact, value):
        """Called when a fact is settled."""

    def propagate(self):
        """Called when nothing else is left to deduce: the place for costly checks. The engine may skip it."""

    def reason(self, fact):
        """The settled facts that made this propagator force `fact` or, if that is None, reject.

        It may be asked long afterwards. `value` then answers as it did at the time, but cells do not.
        Returning None blames every fact that was settled.
        """

    def key(self):
        """Integers that describe the state, for memoising, or None for the values of all facts.

        Two states with the same open facts and the same key must accept the same values for those facts.
        """

    def value(self, Py_ssize_t fact):
        """True, False, or None while the fact is open."""
        cdef int value = seen(self, checked(self, fact))
        return None if value == OPEN else value == TRUE

    def force(self, Py_ssize_t fact, bint value):
        """Settles a fact that the told facts imply: False removes its options, True demands one of them."""
        checked(self, fact)
        if self.desk.horizon != INT64_MAX:
            raise RuntimeError("reason() cannot force facts")
        if self.values[fact] != value:
            demand(self, <int>fact, value, 0)

    def cells(self, Py_ssize_t n, int initial=0):
        """A list of n 32-bit integers whose changes the engine undoes when it backtracks."""
        if n < 0:
            raise ValueError("the number of cells cannot be negative")
        cdef Cells cells = Cells.__new__(Cells)
        cells.propagator, cells.n, cells.data = self, n, self.ints(n, initial)
        return cells

    cdef int on_start(self) except -1 nogil:
        with gil:
            return accepted(self.start())

    cdef int on_fact(self, int fact, bint value) except -1 nogil:
        if not self.overridden & HAS_NOTICE:
            return 1
        self.desk.work += PYTHON_CALL
        with gil:
            return accepted(self.notice(fact, value))

    cdef int on_fixpoint(self) except -1 nogil:
        if not self.overridden & HAS_PROPAGATE:
            return 1
        self.desk.work += PYTHON_CALL
        with gil:
            return accepted(self.propagate())

    cdef int on_complete(self) except -1 nogil:
        self.desk.work += PYTHON_CALL + 50 * <int64_t>self.n_facts
        with gil:
            return bool(self.constraint.holds(frozenset([k for k in range(self.n_facts) if self.values[k] == TRUE])))

    cdef int on_explain(self, int fact, int hint) except -1 nogil:
        if not self.overridden & HAS_REASON:
            return 0
        self.desk.work += PYTHON_CALL
        with gil:
            facts = self.reason(None if fact == REJECTION else fact)
            if facts is None:
                return 0
            for cause in facts:
                blame(self, checked(self, cause))
        return 1

    cdef int on_key(self) except -1 nogil:
        if not self.overridden & HAS_KEY:
            return 0
        self.desk.work += PYTHON_CALL
        with gil:
            numbers = self.key()
            if numbers is None:
                return 0
            for number in numbers:
                emit(self, number)
        return 1


cdef int checked(Propagator self, Py_ssize_t fact) except -1:
    if not self.desk:
        raise RuntimeError("the propagator is not in a search yet; do this in start()")
    if not 0 <= fact < self.n_facts:
        raise IndexError(f"there is no fact {fact}: the constraint has {self.n_facts}")
    return <int>fact


cdef class Cells:
    """Integers on the engine's trail."""

    cdef Propagator propagator
    cdef int* data
    cdef Py_ssize_t n

    cdef int* at(self, Py_ssize_t k) except NULL:
        if not -self.n <= k < self.n:
            raise IndexError(f"there is no cell {k}")
        return self.data + (k + self.n if k < 0 else k)

    def __len__(self):
        return self.n

    def __getitem__(self, Py_ssize_t k):
        return self.at(k)[0]

    def __setitem__(self, Py_ssize_t k, int value):
        cdef int* cell = self.at(k)
        if self.propagator.desk:
            put(self.propagator, cell, value)
        else:
            cell[0] = value
