from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from dlx_core._memory cimport Ints, append, push, reserve, sort_ints
from dlx_core._engines.tally.ledger cimport Choice

from dlx_core._transform.shuffle import with_order

cdef enum:
    N_NUMBERS = 2048

# Small option numbers as ready-made Python objects. Making one for each option would cost more than finding it.
cdef tuple NUMBERS = tuple(range(N_NUMBERS))


cdef class Engine(Memory):
    def __init__(self, Model model, order=None):
        """`order` lists all options in the order in which to try them. Callers still use the old numbers."""
        cdef int k, option
        self.model = model if order is None else with_order(model, order)
        if order is not None:
            self.original, self.shuffled = self.ints(model.n_options, 0), self.ints(model.n_options, 0)
            for k, option in enumerate(order):
                self.original[k], self.shuffled[option] = option, k
        self.own(&self.chosen)
        self.own(&self.forbidden)
        self.own(&self.path)
        self.own(&self.solution)
        self.own(&self.output)

    @property
    def count(self):
        return self.found

    def start(self, chosen=(), forbidden=(), path=()):
        """Begins a question: the solutions that have all of `chosen`, none of `forbidden`, and follow `path`."""
        cdef PathStep step
        self.chosen.size = self.forbidden.size = self.path.size = self.output.size = 0
        self.nodes = self.work = self.found = 0
        for option in chosen:
            push(&self.chosen, own_number(self, option))
        drop_repeats(&self.chosen)
        for option in forbidden:
            push(&self.forbidden, own_number(self, option))
        for column, option in path:
            if not -1 <= column < self.model.n_columns:
                raise ValueError(f"there is no column {column}")
            step.column, step.option = column, own_number(self, option)
            append(&self.path, step)
        self.broken = True
        with nogil:
            self.begin()
        self.broken = False

    def advance(self, int64_t work, int64_t nodes, int64_t solutions, bint keep_solutions):
        """Searches for at most that much more, and says whether the search is complete."""
        cdef bint complete
        self.work_limit = self.work + work
        self.node_limit = self.nodes + nodes
        self.solution_limit = self.found + solutions
        self.keep_solutions = keep_solutions
        self.broken = True  # it stays so if the search raises
        with nogil:
            complete = self.search()
        self.broken = False
        return complete

    def take(self):
        """The solutions kept since the last call, as sorted tuples."""
        cdef Py_ssize_t k, at = 0
        cdef int number
        cdef list solutions = []
        while at < self.output.size:
            solution = PyTuple_New(self.output.data[at])
            for k in range(self.output.data[at]):
                number = self.output.data[at + 1 + k]
                option = NUMBERS[number] if number < N_NUMBERS else number
                Py_INCREF(option)
                PyTuple_SET_ITEM(solution, k, option)
            solutions.append(solution)
            at += 1 + self.output.data[at]
        self.output.size = 0
        return solutions

    def done(self):
        """The estimated share of the search that is done, if this engine can tell."""
        return None

    def counters(self):
        return {}

    cdef int begin(self) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int search(self) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int record_solution(self) except -1 nogil:
        cdef Py_ssize_t k, n = self.solution.size
        self.found += 1
        if self.ledger is not None:
            self.ledger.add_solution(Choice(self.solution.data, n, self.model.cost))
            self.work += self.ledger.work
            self.ledger.work = 0
        if not self.keep_solutions:
            return 0
        push(&self.output, <int>n)
        reserve(&self.output, n)
        cdef int* options = self.output.data + self.output.size
        for k in range(n):
            options[k] = self.original[self.solution.data[k]] if self.original else self.solution.data[k]
        sort_ints(options, n)
        self.output.size += n
        self.work += 100 + 40 * n
        return 0


cdef void drop_repeats(Ints* options) noexcept:
    cdef Py_ssize_t k, n_distinct = min(options.size, 1)
    sort_ints(options.data, options.size)
    for k in range(1, options.size):
        if options.data[k] != options.data[n_distinct - 1]:
            options.data[n_distinct] = options.data[k]
            n_distinct += 1
    options.size = n_distinct


cdef int own_number(Engine engine, option) except -1:
    """The engine's number for one of the caller's options."""
    cdef Py_ssize_t number = option
    if not 0 <= number < engine.model.n_options:
        raise IndexError(f"there is no option {option}: the problem has {engine.model.n_options}")
    return engine.shuffled[number] if engine.shuffled else <int>number
