"""Chooses the order of the primary items: of the file's and several sweeps, the one that promises the fewest states."""

from array import array

cimport cython
from libc.math cimport frexp, ldexp
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from dlx_core._memory cimport Memory
from dlx_core._model cimport Model
from dlx_core._engines.memo.sweep cimport BREADTH, GUIDED, NEWEST, OLDEST, Sweep

cdef enum:
    PAUSE = 100_000  # work between yields
    FEWEST_SWEEPS = 4
    MOST_SWEEPS = 60
    MOST_WORK = 40_000_000  # after which only the fewest are tried

STYLES = GUIDED, BREADTH, OLDEST, NEWEST, NEWEST, GUIDED, OLDEST, NEWEST, NEWEST, NEWEST

cdef struct Item:
    int uses, passed  # its options, and those of them that belong to the items placed so far
    double bits  # what it adds to the state once it is used; 0 if that depends on the share of its options passed


@cython.final
cdef class Ordering(Memory):
    cdef readonly object best  # an array of the primary items
    cdef readonly int width  # the most items on its frontier
    cdef double best_cost  # the binary logarithm of the options that its search would try, roughly
    cdef Model model
    cdef Item* items
    cdef uint8_t* passed  # by option
    cdef int64_t work

    # The order being evaluated.
    cdef int n_frontier, widest
    cdef double bits, cost

    def __init__(self, Model model):
        self.model = model
        self.items = <Item*>self.zeros(model.n_items, sizeof(Item))
        self.passed = <uint8_t*>self.zeros(model.n_options, 1)

    def improve(self):
        """A generator that yields the work that it has done, a little at a time."""
        cdef Sweep sweep = Sweep(self.model)
        cdef int64_t spent = 0
        for n in self.try_orders(sweep):
            work, self.work, sweep.work = self.work + sweep.work, 0, 0
            spent += work
            yield work
            if n is None:
                continue
            if n >= FEWEST_SWEEPS and spent > MOST_WORK:
                return
            if logarithm(spent) > self.best_cost + 3:  # choosing has cost more than the search itself would
                return

    def try_orders(self, Sweep sweep):
        """Yields the number of sweeps so far when one is evaluated, and None in between."""
        cdef int k, n = self.model.n_primary
        previous, order = array("i", [0]) * n, array("i", [0]) * n
        cdef int[::1] items = order
        for k in range(n):
            items[k] = k
        self.weigh_items()
        yield from self.evaluate(order)
        yield 0
        yield from sweep.survey()
        if not n:
            return
        for k in range(MOST_SWEEPS):
            style = STYLES[k % len(STYLES)]
            previous, order = self.best[::-1] if style == GUIDED else order, previous
            if style == BREADTH:  # a new pair of far ends
                previous[n - 1], previous[k * 7919 % n] = previous[k * 7919 % n], previous[n - 1]
            yield from sweep.run(order, previous, style, k // len(STYLES) % 2 == 0, k)
            yield from self.evaluate(order)
            yield k + 1

    def evaluate(self, order):
        """A generator that estimates the cost of an order, and makes it the best if it is."""
        cdef const int[::1] items = order
        cdef int k
        memset(self.passed, 0, self.model.n_options)
        for k in range(self.model.n_items):
            self.items[k].passed = 0
        self.bits = self.cost = self.n_frontier = self.widest = 0
        self.work += 8000 + 2 * <int64_t>self.model.n_items
        for k in range(self.model.n_primary):
            self.place(items[k])
            if self.best is not None and self.cost >= self.best_cost:
                return
            if self.work > PAUSE:
                yield
        self.best, self.best_cost, self.width = order[:], self.cost, self.widest

    cdef void weigh_items(self) noexcept:
        """Counts the options of each item, and estimates the bits of state that it needs."""
        cdef Model model = self.model
        cdef int x, values
        for x in range(model.n_items):
            self.items[x].uses = model.first[x + 1] - model.first[x]
            values = model.facts[x + 1] - model.facts[x]
            if values:
                if self.items[x].uses:  # being used without a colour is one more value
                    values += 1
                self.items[x].bits = logarithm(max(2, values))
                self.items[x].uses += model.first[model.facts[x + 1]] - model.first[model.facts[x]]
            elif x < model.n_primary and model.upper[x] > 1:
                values = model.upper[x] if model.upper[x] < self.items[x].uses else model.lower[x]
                self.items[x].bits = logarithm(max(2, values + 1))
        self.work += 20 * <int64_t>model.n_items

    cdef void place(self, int x) noexcept:
        """Makes primary item x the next in the order being evaluated."""
        cdef Model model = self.model
        cdef int k, e, option, n = 0
        cdef double before = self.bits
        cdef Item* item
        for k in range(model.first[x], model.first[x + 1]):
            option = model.users[k]
            if not self.passed[option]:
                self.passed[option] = True
                n += 1
                for e in range(model.start[option], model.start[option + 1]):
                    item = &self.items[model.owner[model.column[e]]]
                    self.bits += entropy(item, item.passed + 1) - entropy(item, item.passed)
                    if item.passed == 0:
                        self.n_frontier += 1
                    item.passed += 1
                    if item.passed == item.uses:
                        self.n_frontier -= 1
                self.work += 12 * (model.start[option + 1] - model.start[option])
        self.work += 60 + 4 * (model.first[x + 1] - model.first[x])
        self.widest = max(self.widest, self.n_frontier)
        if n:
            self.cost = logarithm_of_sum(self.cost, before + logarithm(n))


cdef inline double entropy(Item* item, int passed) noexcept:
    """Roughly the bits that an item adds to the state, once that many of its options have been passed."""
    if item.bits:
        return item.bits if 0 < passed < item.uses else 0
    cdef double bias = 2.0 * passed / item.uses - 1
    return 1 - bias * bias * bias * bias


# These two are rough, but unlike the C library's they are the same on every machine.

cdef inline double logarithm(double x) noexcept:
    cdef int exponent
    cdef double fraction = 2 * frexp(x, &exponent) - 1
    return exponent - 1 + fraction * (4 - fraction) / 3


cdef inline double logarithm_of_sum(double a, double b) noexcept:
    """The binary logarithm of 2**a + 2**b."""
    cdef double gap = min(max(a - b, b - a), 60.0)
    cdef double fraction = gap - <int>gap
    return max(a, b) + logarithm(1 + ldexp(1 - fraction * (4 - fraction) / 6, -<int>gap))
