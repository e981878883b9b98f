"""Branch and bound: finds the solutions that cost less than a bound, which the caller lowers as they come.

A node chooses an option or forbids it. Prices prune nodes, remove options and say which option to try.
"""

from math import gcd

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport INT64_MAX, int64_t

from dlx_core._memory cimport Ints, pop, push, reserve
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, spent
from dlx_core._engines.cheapest.prices cimport Prices
from dlx_core._engines.links.state cimport ANY, LIVE, State

cdef struct Total:  # high * 2**32 + low, which no sum of costs overflows
    int64_t high, low

cdef struct Level:
    Total paid  # before this level
    double floor  # no solution below costs less
    Py_ssize_t priced  # the size of the trail of prices
    int option, mark
    int branch  # IN or OUT
    bint final  # there is no other branch to come

cdef enum:
    OUT, IN

cdef enum:  # what is to be done next
    ROOT, EXAMINE, ASCEND, RETREAT

cdef enum:
    NOWHERE = -1  # in place of an option in a path: a step that does nothing

cdef enum:
    ROOT_ROUND = 100  # steps of an ascent between looks at its progress
    ROUND = 10  # and more where there are many rows
    MOST_ROUNDS = 30
    WIDEST = 200_000  # entries that are looked at to choose a column: after an ascent, and long after
    NARROWEST = 500
    FREE_PRICING = 300_000_000  # work; until there is a bound, more must be earned by searching

cdef double ROOT_STALL = 0.02, STALL = 0.15  # an ascent ends when a round closes less of the gap than this
cdef double SURE = 0.9  # choosing an option with this share leaves the prices as good as they were
cdef Py_ssize_t LEVEL = sizeof(Level) // sizeof(int)


cdef inline double real(Total total) noexcept nogil:
    """Nearly its value, and exactly its sign."""
    return (total.high + (total.low >> 32)) * 4294967296.0 + (total.low & 0xFFFFFFFFLL)


@cython.final
cdef class Cheapest(Engine):
    name = "cheapest"

    cdef State state
    cdef Prices prices
    cdef int64_t* cost  # by option. A solution's true cost is offset + unit * (the sum of these).
    cdef object offset, unit, ceiling, given_bound
    cdef Total allowed, paid  # the most that a solution may cost, and what the chosen options do
    cdef bint bounded
    cdef double floor, root_floor  # no solution below this node, or below the first that was priced, costs less
    cdef double milestone  # the bound when this round of the ascent began
    cdef int phase, window
    cdef bint stale  # the prices are worth improving before the next branch
    cdef Ints levels
    cdef Ints essential  # options that the prices say must be chosen
    cdef Ints steps  # the path given to start()
    cdef int64_t ascents, n_steps, excluded, pricing  # counters; the last is work

    def __init__(self, Model model, rules, order):
        Engine.__init__(self, model, order)
        self.own(&self.levels)
        self.own(&self.essential)
        self.own(&self.steps)
        self.simplify_costs(self.model)
        self.state, self.prices = State(self.model, rules), Prices()
        self.prices.prepare(self.model, self.cost)
        self.bound = None

    cdef int simplify_costs(self, Model model) except -1:
        """Takes out what every solution pays, and any common factor, so that floating point has less to lose."""
        cdef int x, o
        cdef int64_t least
        self.cost = <int64_t*>self.zeros(model.n_options, sizeof(int64_t))
        self.offset = self.unit = self.ceiling = 0
        for o in range(model.n_options if model.cost else 0):
            self.cost[o] = model.cost[o] if model.usable[o] else 0
        for x in range(model.n_primary):
            if model.lower[x] == model.upper[x]:
                least = INT64_MAX
                for o in model.users[model.first[x]:model.first[x + 1]]:
                    least = min(least, self.cost[o])
                for o in model.users[model.first[x]:model.first[x + 1]]:
                    self.cost[o] -= least
                self.offset += <object>least * model.lower[x]
        for o in range(model.n_options):
            if self.unit != 1:
                self.unit = gcd(self.unit, self.cost[o])
        least = self.unit = self.unit or 1
        for o in range(model.n_options):
            self.cost[o] //= least
            self.ceiling += self.cost[o]
        return 0

    @property
    def bound(self):
        """Only solutions that cost less are wanted; None for all. It may be lowered between slices."""
        return self.given_bound

    @bound.setter
    def bound(self, bound):
        most = self.ceiling if bound is None else max(-1, min((bound - 1 - self.offset) // self.unit, self.ceiling))
        self.given_bound, self.bounded, self.allowed = bound, bound is not None, Total(most >> 32, most & 0xFFFFFFFF)

    def start(self, chosen=(), forbidden=(), path=()):
        """A step of a path is (option, IN or OUT), with the option as this engine numbers it."""
        self.bound = None
        self.steps.size = 0
        for option, branch in path:
            if not NOWHERE <= option < self.model.n_options:
                raise ValueError(f"there is no option {option}")
            push(&self.steps, option)
            push(&self.steps, branch)
        Engine.start(self, chosen, forbidden)

    cdef int begin(self) except -1 nogil:
        cdef Py_ssize_t k
        cdef int o
        self.levels.size = self.essential.size = 0
        self.ascents = self.excluded = self.pricing = self.n_steps = 0
        self.paid, self.floor, self.root_floor, self.stale, self.phase = Total(0, 0), 0, 0, True, RETREAT
        self.window = NARROWEST
        self.prices.forget()
        if not self.state.reset(&self.chosen, &self.forbidden):
            return 0
        for k in range(0, self.steps.size, 2):
            o = self.steps.data[k]
            if o != NOWHERE and self.state.removed[o] == LIVE:
                if self.steps.data[k + 1] == IN:
                    self.state.choose(o)
                else:
                    self.state.forbid(o)
            elif o != NOWHERE and self.steps.data[k + 1] == IN:
                return 0
        if self.state.propagate():
            for o in self.state.chosen.data[:self.state.chosen.size]:
                self.pay(o)
            self.phase = EXAMINE if self.steps.size else ROOT  # whoever made the path has judged what it chooses
        self.state.work = 0
        return 0

    cdef inline void pay(self, int option) noexcept nogil:
        self.paid.high += self.cost[option] >> 32
        self.paid.low += self.cost[option] & 0xFFFFFFFFLL

    cdef inline double budget(self) noexcept nogil:
        """What the options still to be chosen may cost."""
        return real(Total(self.allowed.high - self.paid.high, self.allowed.low - self.paid.low))

    cdef int search(self) except -1 nogil:
        while self.phase != RETREAT or self.levels.size:
            if self.phase == ROOT:
                self.judge()
            elif spent(self):
                return 0
            elif self.phase == RETREAT:
                self.retreat()
            elif self.budget() < 0 or self.floor > real(self.allowed):
                self.phase = RETREAT
            elif self.phase == ASCEND:
                self.ascend()
            else:
                self.examine()
            self.work += self.state.work + self.prices.work + 20
            self.pricing += self.prices.work
            self.state.work = self.prices.work = 0
        return 1

    cdef int judge(self) except -1 nogil:
        """Emits the chosen options if they are a solution. Dearer ones may still lie below."""
        cdef int o
        self.phase = EXAMINE
        if not self.state.n_needy and self.budget() >= 0 and self.state.accepts():
            self.solution.size = 0
            for o in self.state.chosen.data[:self.state.chosen.size]:
                push(&self.solution, o)
            self.emit()
        return 0

    cdef int examine(self) except -1 nogil:
        cdef int column, option
        if self.essential.size:
            option = pop(&self.essential)
            if self.state.removed[option] == LIVE:
                return self.descend(option, True)
            self.phase = RETREAT
            return 0
        column = self.state.pick()
        if not self.state.n_live:
            self.phase = RETREAT
        elif column != ANY and self.state.columns[column].size == self.state.columns[column].need:
            self.descend(self.state.first_live(column, -1), True)
        elif self.stale and (self.bounded or self.pricing < FREE_PRICING + 3 * (self.work - self.pricing)):
            self.prices.load(self.state)
            self.ascents += 1
            self.phase, self.milestone = ASCEND, self.prices.value
            if self.bounded:
                self.prices.reach = 0.3 * (self.budget() + 1 - self.prices.value)
            elif self.ascents == 1:
                self.prices.reach = 0.1 * fabs(self.prices.value) + 1
            else:
                self.prices.reach = 0.01 * fabs(self.prices.value) + 0.1
        else:
            self.descend(self.likeliest(self.tightest() if self.bounded else column), False)
        return 0

    cdef int ascend(self) except -1 nogil:
        """Takes one step, or ends the ascent and acts on its prices."""
        cdef double budget = self.budget(), least = self.prices.least(budget), gain
        cdef int removed
        cdef int length = ROOT_ROUND if self.ascents == 1 else min(ROUND + self.prices.n_rows // 48, ROOT_ROUND)
        cdef bint stalled = self.prices.settled or self.prices.steps >= MOST_ROUNDS * length
        if least > budget:
            self.phase = RETREAT
            return 0
        if self.prices.steps and self.prices.steps % length == 0:
            gain = (self.prices.value - self.milestone) / min(budget - least + 1, fabs(least) + 1)
            stalled |= gain < (ROOT_STALL if self.ascents == 1 else STALL)
            self.milestone = self.prices.value
        if not stalled:
            self.prices.step()
            self.n_steps += 1
            return 0
        self.prices.keep()
        self.window = WIDEST
        self.floor = max(self.floor, min(least + real(self.paid), real(self.allowed)) * (1 - 1e-14))
        if self.ascents == 1:
            self.root_floor = self.floor
        removed = self.prices.exclude(self.state, budget, &self.essential)
        self.excluded += removed
        self.stale = 2 * removed > self.prices.n_options
        self.phase = EXAMINE if not removed or self.state.propagate() else RETREAT
        return 0

    cdef int tightest(self) noexcept nogil:
        """The needy column whose options leave the least room in all, preferring one on which prices are undecided."""
        cdef int o, node, best = ANY, looked = 0, c = self.state.columns[self.model.n_columns].right
        cdef double room, doubt, least = INFINITY
        while c != self.model.n_columns and looked < self.window:
            node, room, doubt = self.state.nodes[self.model.n_entries + c].down, 1 - self.state.columns[c].need, 1
            while node < self.model.n_entries:
                o, node = self.state.option[node], self.state.nodes[node].down
                room += self.prices.room[o]
                doubt += self.prices.share[o] * (1 - self.prices.share[o])
            if best == ANY or room / doubt < least:
                best, least = c, room / doubt
            looked += self.state.columns[c].size
            c = self.state.columns[c].right
        self.work += 4 * looked
        self.window = max(self.window // 2, NARROWEST)
        return best

    cdef inline bint likelier(self, int option, int other) noexcept nogil:
        if other < 0 or self.prices.share[option] > self.prices.share[other]:
            return True
        return self.prices.share[option] == self.prices.share[other] and self.cost[option] < self.cost[other]

    cdef int likeliest(self, int column) noexcept nogil:
        cdef int o, node, best = -1
        if column == ANY:
            for o in range(self.model.n_options):
                if self.state.removed[o] == LIVE and self.likelier(o, best):
                    best = o
            self.work += 2 * self.model.n_options
            return best
        node = self.state.nodes[self.model.n_entries + column].down
        while node < self.model.n_entries:
            o, node = self.state.option[node], self.state.nodes[node].down
            if self.likelier(o, best):
                best = o
        self.work += 5 * self.state.columns[column].size
        return best

    cdef int descend(self, int option, bint final) except -1 nogil:
        cdef int mark = 0 if final else self.state.mark()
        reserve(&self.levels, LEVEL)
        (<Level*>(self.levels.data + self.levels.size))[0] = Level(
            self.paid, self.floor, self.prices.trail.size, option, mark, IN, final
        )
        self.levels.size += LEVEL
        self.nodes += 1
        self.stale |= self.prices.share[option] < SURE
        self.pay(option)
        self.phase = RETREAT
        if self.budget() >= 0 and self.state.choose(option) and self.state.propagate():
            self.judge()
        return 0

    cdef int retreat(self) except -1 nogil:
        cdef Level* level = <Level*>(self.levels.data + self.levels.size) - 1
        self.essential.size = 0
        if level.final or level.floor > real(self.allowed):
            self.levels.size -= LEVEL
            return 0
        self.prices.undo(level.priced)
        self.state.undo(level.mark)
        self.paid, self.floor, self.stale = level.paid, level.floor, True
        level.branch, level.final = OUT, True
        if self.state.forbid(level.option) and self.state.propagate():
            self.phase = EXAMINE
        return 0

    def frontier(self):
        """What is left of the search, in the form of Links.frontier."""
        cdef Level* level = <Level*>self.levels.data
        levels = [
            (level[k].option, level[k].branch, int(level[k].branch == OUT), [] if level[k].final else [OUT])
            for k in range(self.levels.size // LEVEL)
        ]
        return [*levels, (NOWHERE, None, 0, [] if self.phase == RETREAT else [OUT])]

    @property
    def least(self):
        """What the first prices say that every solution costs, unless it costs more than the bound did then."""
        return self.offset + self.unit * int(self.root_floor)

    def done(self):
        cdef double done = 0, share = 1
        cdef Level* level = <Level*>self.levels.data
        cdef Py_ssize_t k
        for k in range(self.levels.size // LEVEL):
            if level[k].branch == OUT or not level[k].final:
                share /= 2
                done += share * (level[k].branch == OUT)
        return done

    def counters(self):
        return {"bounds": self.ascents, "price steps": self.n_steps, "priced out": self.excluded}
