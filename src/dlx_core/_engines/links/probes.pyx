"""Knuth's estimate of the size of a search tree, from random walks down from the root, called *probes*.

A probe that passes nodes with 3, 2 and 4 branches estimates the tree to have 3 + 3*2 + 3*2*4 nodes. The mean of such
estimates over many probes is unbiased.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport append
from dlx_core._model cimport Model
from dlx_core._engines.splitmix cimport random_below
from dlx_core._engines.engine cimport Engine, slice_is_over
from dlx_core._engines.links.state cimport ANY, LIVE, State

cdef struct Mean:  # Welford's running mean. The root of the squared deviations is kept, as their sum may overflow.
    double mean, spread

cdef struct Step:  # of a probe
    int column, option
    int branches  # how many it had to choose from

cdef struct Steps:
    Step* data
    Py_ssize_t size, capacity


cdef void record(Mean* mean, double value, int64_t n) noexcept nogil:
    cdef double change = value - mean.mean, step = abs(change) * sqrt((n - 1) / <double>n)
    cdef double large = max(step, mean.spread), small = min(step, mean.spread)
    if value == INFINITY or mean.mean == INFINITY:
        mean[0] = Mean(INFINITY, INFINITY)
        return
    mean.mean += change / n
    if large:
        mean.spread = large * sqrt(1 + (small / large) * (small / large))


cdef tuple summary(Mean mean, int64_t n):
    return mean.mean, mean.spread / sqrt(<double>n * (n - 1)) if n > 1 else INFINITY


@cython.final
cdef class Probes(Engine):
    """Its `count` is of finished probes, so advance() can be limited to some. It never completes."""

    name = "probes"

    cdef State state
    cdef uint64_t seed, random
    cdef bint possible  # the assumptions lead to no failure at once
    cdef bint root_pending  # the root is yet to be entered
    cdef int column  # to branch on next
    cdef int fork, fork_column  # the mark and column of the first node with a choice, where later probes start; or -1
    cdef Py_ssize_t fork_depth
    cdef Steps steps  # of the probe under way
    cdef double weight, tree, leaves  # its product of branches, and what it makes of nodes and solutions so far
    cdef double fork_leaves
    cdef Mean mean_tree, mean_leaves
    cdef bint over  # it has ended

    def __init__(self, Model model, rules, seed):
        Engine.__init__(self, model)
        self.own(&self.steps)
        self.state, self.seed = State(model, rules), (seed or 0) % 2**64

    cdef int begin(self) except -1 nogil:
        self.possible, self.root_pending = self.state.reset(&self.chosen, &self.forbidden), True
        self.random, self.fork, self.state.work = self.seed, -1, 0
        self.mean_tree = self.mean_leaves = Mean(0, 0)
        self.steps.size = 0
        return 0

    cdef int search(self) except -1 nogil:
        if self.root_pending:
            self.root_pending, self.weight, self.tree, self.leaves = False, 1, 0, 0
            self.over = not (self.possible and self.enter())
        elif self.over:
            self.restart()
        while not slice_is_over(self):
            if not self.over:
                self.over = not self.descend()
            self.work += self.state.work + 30
            self.state.work = 0
            if self.over:
                self.found += 1
                record(&self.mean_tree, self.tree, self.found)
                record(&self.mean_leaves, self.leaves, self.found)
                if not slice_is_over(self):
                    self.restart()
        return 0

    cdef void restart(self) noexcept nogil:
        if self.fork >= 0:  # otherwise the tree is one path, and every probe is the same
            self.state.undo(self.fork)
            self.column, self.steps.size, self.over = self.fork_column, self.fork_depth, False
            self.weight, self.tree, self.leaves = 1, self.fork_depth, self.fork_leaves

    cdef int enter(self) except -1 nogil:
        """Counts a solution if this is one, and says whether the node has children."""
        self.column = self.state.pick()
        if self.column == ANY and self.state.accepts():
            self.leaves += self.weight
        return self.column != ANY or self.state.n_live > 0

    cdef int descend(self) except -1 nogil:
        """Takes a random branch, as Links would make it, and says whether the probe can go on."""
        cdef int option = -1, skipped, branches = self.state.n_live
        if self.column != ANY:
            branches = self.state.columns[self.column].size - self.state.columns[self.column].need + 1
        if branches > 1 and self.fork < 0:
            self.fork, self.fork_column = self.state.mark(), self.column
            self.fork_depth, self.fork_leaves = self.steps.size, self.leaves
        skipped = random_below(&self.random, branches)
        self.weight *= branches
        for _ in range(skipped):
            option = self.state.first_live(self.column, option)
            self.state.forbid(option)
        option = self.state.first_live(self.column, option)
        self.nodes += 1
        if skipped and not (self.state.propagate() and self.state.removed[option] == LIVE):
            return 0
        self.tree += self.weight
        append(&self.steps, Step(self.column, option, branches))
        return self.state.choose(option) and self.state.propagate() and self.enter()

    def tree_size(self):
        """The estimated number of nodes, and its standard error."""
        return summary(self.mean_tree, self.found)

    def solution_count(self):
        return summary(self.mean_leaves, self.found)

    def last_path(self, double most):
        """The start of the latest probe, as far as there are at most that many like it: a path for Links.start."""
        cdef Py_ssize_t k
        cdef double weight = 1
        path = []
        for k in range(self.steps.size):
            weight *= self.steps.data[k].branches
            if weight > most:
                break
            path.append((self.steps.data[k].column, self.steps.data[k].option))
        return path

    def counters(self):
        return {"probes": self.found}
