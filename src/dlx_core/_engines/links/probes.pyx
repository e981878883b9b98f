"""Knuth's estimate of the size of a search tree, from random walks down from the root, called *probes*.

A probe that passes nodes with 3, 2 and 4 branches estimates the tree to have 3 + 3*2 + 3*2*4 nodes. The mean of such
estimates over many probes is unbiased.

Most walks end early, so those that get deep decide the mean. Where there is time for only a few probes, they therefore
*fork*, as in Purdom's partial backtracking: a probe whose weight is large for its depth takes several evenly spaced
branches, which share that weight. The mean is still unbiased, and varies much less.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport append
from dlx_core._model cimport Model
from dlx_core._engines.splitmix cimport random_below
from dlx_core._engines.engine cimport Engine, slice_is_over
from dlx_core._engines.links.state cimport ANY, LIVE, State

cdef enum:
    FINE = 1 << 30  # a random fraction is a multiple of one over this
    CROWD = 4  # the nodes that a probe should visit at each depth
    MEMORY = 32  # probes in the moving average of the tree's widths
    MOST_FORKS = 500  # in one probe, so that it ends soon even in a deep tree
    FORKING_WORK = 30_000_000  # for the same reason, a probe makes no fork after this much work

cdef struct Mean:  # Welford's running mean. The root of the squared deviations is kept, as their sum may overflow.
    double mean, spread
    double largest
    int64_t nonzero  # how many of the values

cdef struct Step:  # of a probe
    int column, option
    int branches  # how many it had to choose from

cdef struct Steps:
    Step* data
    Py_ssize_t size, capacity

cdef struct Fork:  # a node at which a probe takes several branches
    int mark, column, branches
    Py_ssize_t depth
    double position, stride  # the next branch to take is the whole part of `position`
    double weight  # of each branch

cdef struct Forks:
    Fork* data
    Py_ssize_t size, capacity

cdef struct Reals:
    double* data
    Py_ssize_t size, capacity


cdef void record(Mean* mean, double value, int64_t n) noexcept nogil:
    cdef double change = value - mean.mean, step = abs(change) * sqrt((n - 1) / <double>n)
    cdef double large = max(step, mean.spread), small = min(step, mean.spread)
    mean.largest, mean.nonzero = max(mean.largest, value), mean.nonzero + (value > 0)
    if value == INFINITY or mean.mean == INFINITY:
        mean.mean = mean.spread = INFINITY
        return
    mean.mean += change / n
    if large:
        mean.spread = large * sqrt(1 + (small / large) * (small / large))


cdef tuple summary(Mean mean, int64_t n):
    return mean.mean, mean.spread / sqrt(<double>n * (n - 1)) if n > 1 else INFINITY


cdef double largest_part(Mean mean, int64_t n) noexcept:
    return mean.largest / mean.mean / n if 0 < mean.mean < INFINITY else 0


@cython.final
cdef class Probes(Engine):
    """Its `count` is of finished probes, so advance() can be limited to some. It never completes."""

    name = "probes"

    cdef State state
    cdef uint64_t seed, random
    cdef bint possible  # the assumptions lead to no failure at once
    cdef bint root_pending  # the root is yet to be entered
    cdef int column  # to branch on next
    cdef int start_mark, start_column  # of the first node with a choice, where later probes start; or -1
    cdef Py_ssize_t start_depth
    cdef double start_leaves
    cdef Steps steps  # of the walk under way
    cdef double weight  # how many nodes the walk's present one stands for
    cdef double tree, leaves  # what the probe makes of nodes and solutions so far
    cdef Mean mean_tree, mean_leaves
    cdef bint over  # the walk has ended
    cdef Forks forks  # those that have branches left to take
    cdef int n_forks  # that the probe has made
    cdef int64_t opened  # the work before the probe
    cdef Reals widths  # by the number of options chosen: a moving average of the tree's nodes there
    cdef int remembered  # how many probes that average covers
    cdef double scale  # how many subproblems the one that is probed stands for
    cdef bint in_series, forking  # start_among() is starting this question, and it has started it

    def __init__(self, Model model, rules, seed, order=None):
        Engine.__init__(self, model, order)
        self.own(&self.steps)
        self.own(&self.forks)
        self.own(&self.widths)
        self.state, self.seed = State(self.model, rules), (seed or 0) % 2**64
        self.random = self.seed

    def start_among(self, double scale, chosen, forbidden, path):
        """Like start(), for a subproblem that was drawn from some tree with a chance of one in `scale`.

        The estimates are for that tree. The probes fork, and go on with the random numbers and widths of earlier ones.
        """
        self.scale, self.in_series = scale, True
        self.start(chosen, forbidden, path)

    cdef int begin(self) except -1 nogil:
        self.possible = self.state.reset(&self.chosen, &self.forbidden) and self.follow_path()
        self.root_pending, self.start_mark, self.state.work = True, -1, 0
        self.forking, self.in_series = self.in_series, False
        if not self.forking:
            self.random, self.scale = self.seed, 1
        self.mean_tree = self.mean_leaves = Mean(0, 0, 0, 0)
        self.steps.size = self.forks.size = 0
        return 0

    cdef int follow_path(self) except -1 nogil:
        """Goes down to the subproblem that start() was given. Returns 0 if the way is barred."""
        cdef Py_ssize_t k
        cdef int column, option, earlier
        for k in range(self.path.size):
            column, option = self.path.data[k].column, self.path.data[k].option
            earlier = self.state.first_live(column, -1)
            while 0 <= earlier < option:
                self.state.forbid(earlier)
                earlier = self.state.first_live(column, earlier)
            if not (self.state.removed[option] == LIVE and self.state.choose(option) and self.state.propagate()):
                return 0
        return 1

    cdef int search(self) except -1 nogil:
        if self.root_pending:
            self.root_pending = False
            self.open_probe(0, 0)
            self.over = not (self.possible and self.enter())
        elif self.over and not self.forks.size:
            self.restart()
        while not slice_is_over(self):
            if not self.over:
                self.over = not self.descend()
            elif self.forks.size:
                self.over = not self.take_next_of_fork()
            self.work += self.state.work + 30
            self.state.work = 0
            if self.over and not self.forks.size:
                self.found += 1
                record(&self.mean_tree, self.tree, self.found)
                record(&self.mean_leaves, self.leaves, self.found)
                if not slice_is_over(self):
                    self.restart()
        return 0

    cdef void restart(self) noexcept nogil:
        if self.start_mark >= 0:  # otherwise the tree is one path, and every probe is the same
            self.state.undo(self.start_mark)
            self.column, self.steps.size, self.over = self.start_column, self.start_depth, False
            self.open_probe(self.start_depth * self.scale, self.start_leaves)

    cdef void open_probe(self, double tree, double leaves) noexcept nogil:
        cdef Py_ssize_t depth
        self.weight, self.tree, self.leaves, self.n_forks = self.scale, tree, leaves, 0
        self.opened = self.work
        self.remembered = min(self.remembered + 1, MEMORY)
        for depth in range(self.widths.size):
            self.widths.data[depth] *= 1 - 1.0 / self.remembered

    cdef int enter(self) except -1 nogil:
        """Counts a solution if this is one, and says whether the node has children."""
        self.column = self.state.pick()
        if self.column == ANY and self.state.accepts():
            self.leaves += self.weight
        return self.column != ANY or self.state.n_live > 0

    cdef int descend(self) except -1 nogil:
        """Takes a random branch, and says whether the walk can go on. It notes any further branches to take."""
        cdef int branches = self.state.n_live
        cdef double stride, position
        if self.column != ANY:
            branches = self.state.columns[self.column].size - self.state.columns[self.column].need + 1
        if branches > 1 and self.start_mark < 0:
            self.start_mark, self.start_column = self.state.mark(), self.column
            self.start_depth, self.start_leaves = self.steps.size, self.leaves
        stride = self.stride(branches)
        self.weight *= stride
        if stride == branches:
            return self.take_branch(random_below(&self.random, branches), branches)
        position = stride * random_below(&self.random, FINE) / FINE
        if position + stride < branches:
            self.n_forks += 1
            append(
                &self.forks,
                Fork(self.state.mark(), self.column, branches, self.steps.size, position + stride, stride, self.weight),
            )
        return self.take_branch(<int>position, branches)

    cdef double stride(self, int branches) except -1 nogil:
        """The probe is to take one in this many of the node's branches, so that each depth gets its crowd."""
        cdef Py_ssize_t depth = self.state.chosen.size
        if not self.forking:
            return branches
        while self.widths.size <= depth:
            append(&self.widths, 0)
        self.widths.data[depth] += self.weight * branches / self.remembered
        cdef double stride = self.widths.data[depth] / self.weight / min(CROWD, self.remembered)
        if stride < branches and self.n_forks < MOST_FORKS and self.work - self.opened < FORKING_WORK:
            return max(stride, 1)
        return branches

    cdef int take_next_of_fork(self) except -1 nogil:
        cdef Fork fork = self.forks.data[self.forks.size - 1]
        if fork.position + fork.stride < fork.branches:
            self.forks.data[self.forks.size - 1].position += fork.stride
        else:
            self.forks.size -= 1
        self.state.undo(fork.mark)
        self.column, self.steps.size, self.weight = fork.column, fork.depth, fork.weight
        return self.take_branch(<int>fork.position, fork.branches)

    cdef int take_branch(self, int skipped, int branches) except -1 nogil:
        """Makes the branch as Links would, and says whether the walk can go on."""
        cdef int option = -1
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

    def largest_parts(self):
        """The part of the estimate of nodes that comes from a single probe, and the same for solutions."""
        return largest_part(self.mean_tree, self.found), largest_part(self.mean_leaves, self.found)

    def hits(self):
        """How many probes met a solution."""
        return self.mean_leaves.nonzero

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
