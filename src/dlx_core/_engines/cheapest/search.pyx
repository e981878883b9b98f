"""Branch and bound: finds the solutions that cost less than a bound, which the caller lowers as they come.

A node has two branches: it chooses an option (IN), and then forbids it (OUT). The Lagrangian bound prunes nodes, its
reduced costs remove options, and its relaxed solutions say which option to try. Its prices come from an
ascent, or after use_program() from the linear program of linear.py, which then also chooses the branches.
"""

from math import gcd

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport INT64_MAX, int64_t

from dlx_core._memory cimport Ints, append, extend, pop
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, slice_is_over
from dlx_core._engines.cheapest.lagrangian cimport Lagrangian
from dlx_core._engines.links.state cimport ANY, LIVE, State

cdef struct Total:  # high * 2**32 + low, which no sum of costs overflows
    int64_t high, low

cdef struct Level:  # a node on the path from the root to the current one
    Total paid  # before this level
    double lower_bound  # no solution below costs less
    Py_ssize_t priced  # the size of the trail of prices
    int option, mark
    int branch  # IN or OUT
    bint final  # there is no other branch to come

cdef enum:
    OUT, IN

cdef struct Levels:
    Level* data
    Py_ssize_t size, capacity

cdef struct Branch:  # a step of a path
    int option
    int side  # IN or OUT

cdef struct Branches:
    Branch* data
    Py_ssize_t size, capacity

cdef enum:  # what is to be done next
    ROOT  # see whether the assumptions alone are a solution
    EXAMINE  # branch at the current node, or start an ascent there
    ASCEND  # improve its Lagrangian bound
    SOLVE  # solve its linear program
    BACKTRACK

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
cdef double MARGIN = 1e-14  # far more than the relative error of a few operations
cdef double SURE = 0.9  # choosing an option with this share leaves the prices as good as they were


cdef inline double as_double(Total total) noexcept nogil:
    """Nearly its value, and exactly its sign."""
    return (total.high + (total.low >> 32)) * 4294967296.0 + (total.low & 0xFFFFFFFFLL)


cdef Total as_total(number) except *:
    return Total(number >> 32, number & 0xFFFFFFFF)


@cython.final
cdef class Cheapest(Engine):
    name = "cheapest"

    cdef State state
    cdef Lagrangian lagrangian
    cdef int64_t* cost  # by option. A solution's true cost is offset + unit * (the sum of these).
    cdef object offset, unit, ceiling, bound_as_set
    cdef Total allowed, paid  # the most that a solution may cost, and what the chosen options do
    cdef Total refund  # the most that negative costs can take off a solution's cost
    cdef bint has_bound
    cdef double lower_bound  # no solution below this node costs less
    cdef double root_lower_bound  # the same, for the node of the first ascent
    cdef double round_start  # the bound when this round of the ascent began
    cdef readonly int priced_rows  # the rows that needed a price in the first ascent
    cdef int phase, window
    cdef bint stale  # the prices are worth improving before the next branch
    cdef object program, solving  # None, or the linear program and its steps at this node
    cdef int advised  # the option on which the program would branch at this node, or NOWHERE
    cdef Levels levels
    cdef Ints essential  # options that the prices say must be chosen
    cdef Branches branches  # the path given to start()
    cdef int64_t ascents, price_steps, excluded, pricing  # counters; the last is work

    def __init__(self, Model model, rules, order):
        Engine.__init__(self, model, order)
        self.own(&self.levels)
        self.own(&self.essential)
        self.own(&self.branches)
        self.simplify_costs(self.model)
        self.state, self.lagrangian = State(self.model, rules), Lagrangian()
        self.lagrangian.prepare(self.model, self.cost)
        self.refund = as_total(self.lagrangian.refund)
        self.bound = None

    cdef int simplify_costs(self, Model model) except -1:
        """Takes out what every solution pays, and any common factor, so that floating point has less to lose."""
        cdef int x, o
        cdef int64_t least, most
        self.cost = <int64_t*>self.zeros(model.n_options, sizeof(int64_t))
        self.offset = self.unit = self.ceiling = 0
        if model.cost:
            for o in range(model.n_options):
                if model.usable[o]:
                    self.cost[o] = model.cost[o]
        for x in range(model.n_primary):
            if model.lower[x] == model.upper[x]:
                least, most = INT64_MAX, -INT64_MAX
                for o in model.users[model.first[x]:model.first[x + 1]]:
                    least, most = min(least, self.cost[o]), max(most, self.cost[o])
                if least < 0 and most > INT64_MAX + least:  # the difference would overflow
                    continue
                for o in model.users[model.first[x]:model.first[x + 1]]:
                    self.cost[o] -= least
                self.offset += <object>least * model.lower[x]
        for o in range(model.n_options):
            if self.unit != 1:
                self.unit = gcd(self.unit, self.cost[o])
        least = self.unit = self.unit or 1
        for o in range(model.n_options):
            self.cost[o] //= least
            self.ceiling += max(self.cost[o], 0)
        return 0

    @property
    def rows(self):
        """The number of rules that the relaxation has."""
        return self.lagrangian.n_all_rows

    def use_program(self):
        """Makes the linear program give the prices. It learns from each search, so keep the engine to one question."""
        from dlx_core._engines.cheapest.linear import Program

        cdef Model model = self.model
        cdef int k, n_rows = self.lagrangian.n_all_rows
        costs = [<double>self.cost[k] for k in range(model.n_options)]
        starts = [model.start[k] for k in range(model.n_options + 1)]
        rows = [self.lagrangian.row_of[k] for k in range(model.n_entries)]
        lower = [model.lower[k] if k < model.n_primary else -INFINITY for k in range(n_rows)]
        upper = [model.upper[k] if k < model.n_primary else int(k < model.n_items) for k in range(n_rows)]
        rows_of = {}  # by colour
        for k in range(model.n_entries):
            if self.lagrangian.row_of[k] >= model.n_items:
                rows_of.setdefault(model.column[k], set()).add(rows[k])
        colours = [(model.owner[k], sorted(its_rows)) for k, its_rows in rows_of.items()]
        self.program = Program(costs, starts, rows, lower, upper, colours)

    @property
    def bound(self):
        """Only solutions that cost less are wanted; None for all. It may be lowered between slices."""
        return self.bound_as_set

    @bound.setter
    def bound(self, bound):
        self.bound_as_set, self.has_bound = bound, bound is not None
        most = self.ceiling
        if bound is not None:
            most = max(-1 - self.lagrangian.refund, min((bound - 1 - self.offset) // self.unit, self.ceiling))
        self.allowed = as_total(most)

    def start(self, chosen=(), forbidden=(), path=()):
        """A step of a path is (option, IN or OUT), with the option as this engine numbers it."""
        self.bound = None
        self.branches.size = 0
        for option, branch in path:
            if not NOWHERE <= option < self.model.n_options:
                raise ValueError(f"there is no option {option}")
            append(&self.branches, Branch(option, branch))
        Engine.start(self, chosen, forbidden)

    cdef int begin(self) except -1 nogil:
        cdef int o
        self.levels.size = self.essential.size = 0
        self.ascents = self.excluded = self.pricing = self.price_steps = self.priced_rows = 0
        self.paid = Total(0, 0)
        self.lower_bound = self.root_lower_bound = -as_double(self.refund) * (1 + MARGIN)
        self.stale, self.phase, self.window = True, BACKTRACK, NARROWEST
        self.lagrangian.forget()
        self.advised = NOWHERE
        if not self.state.reset(&self.chosen, &self.forbidden) or not self.follow_path():
            return 0
        if self.state.propagate():
            for o in self.state.chosen.data[:self.state.chosen.size]:
                self.pay(o)
            # Whoever made a path has already checked whether its options are a solution.
            self.phase = EXAMINE if self.branches.size else ROOT
        self.state.work = 0
        return 0

    cdef int follow_path(self) except -1 nogil:
        """Takes the branches that start() was given. Returns 0 if one of them chooses an option that is not live."""
        cdef Py_ssize_t k
        cdef Branch branch
        for k in range(self.branches.size):
            branch = self.branches.data[k]
            if branch.option == NOWHERE:
                continue
            if branch.side == IN:
                if self.state.removed[branch.option] != LIVE:
                    return 0
                self.state.choose(branch.option)
            elif self.state.removed[branch.option] == LIVE:
                self.state.forbid(branch.option)
        return 1

    cdef inline void pay(self, int option) noexcept nogil:
        self.paid.high += self.cost[option] >> 32
        self.paid.low += self.cost[option] & 0xFFFFFFFFLL

    cdef inline double budget(self) noexcept nogil:
        """What the options still to be chosen may cost."""
        return as_double(Total(self.allowed.high - self.paid.high, self.allowed.low - self.paid.low))

    cdef inline bint overspent(self) noexcept nogil:
        """Whether the chosen options cost too much, whatever negative costs may follow."""
        cdef Total allowed = Total(self.allowed.high + self.refund.high, self.allowed.low + self.refund.low)
        return as_double(Total(allowed.high - self.paid.high, allowed.low - self.paid.low)) < 0

    cdef int search(self) except -1 nogil:
        while self.phase != BACKTRACK or self.levels.size:
            if self.phase == ROOT:
                self.check_solution()
            elif slice_is_over(self):
                return 0
            elif self.phase == BACKTRACK:
                self.backtrack()
            elif self.overspent() or self.lower_bound > as_double(self.allowed):
                self.phase = BACKTRACK
            elif self.phase == ASCEND:
                self.ascend()
            elif self.phase == SOLVE:
                with gil:
                    self.solve()
            else:
                self.examine()
            self.work += self.state.work + self.lagrangian.work + 20
            self.pricing += self.lagrangian.work
            self.state.work = self.lagrangian.work = 0
        return 1

    cdef int check_solution(self) except -1 nogil:
        """Records the chosen options if they are a solution. Larger ones may still lie below."""
        self.phase = EXAMINE
        if not self.state.n_needy and self.budget() >= 0 and self.state.accepts():
            self.solution.size = 0
            extend(&self.solution, self.state.chosen.data, self.state.chosen.size)
            self.record_solution()
        return 0

    cdef int examine(self) except -1 nogil:
        """Takes a forced option if there is one. Otherwise it starts an ascent if the prices are stale, or branches."""
        cdef int column, option
        if self.essential.size:
            option = pop(&self.essential)
            if self.state.removed[option] == LIVE:
                return self.descend(option, True)
            self.phase = BACKTRACK
            return 0
        column = self.state.pick()
        if not self.state.n_live:
            self.phase = BACKTRACK
        elif column != ANY and self.state.columns[column].size == self.state.columns[column].need:
            self.descend(self.state.first_live(column, -1), True)
        elif self.stale and (self.has_bound or self.program is not None or self.may_price()):
            self.start_ascent()
        elif self.advised != NOWHERE and self.state.removed[self.advised] == LIVE:
            self.stale = True
            self.descend(self.advised, False)
        else:
            self.descend(self.likeliest(self.tightest() if self.has_bound else column), False)
        return 0

    cdef inline bint may_price(self) noexcept nogil:
        return self.pricing < FREE_PRICING + 3 * (self.work - self.pricing)

    cdef int start_ascent(self) except -1 nogil:
        self.lagrangian.load(self.state)
        cdef double value = self.lagrangian.value
        if not self.ascents:
            self.priced_rows = self.lagrangian.n_rows
        self.ascents += 1
        self.phase, self.round_start = ASCEND, value
        if self.has_bound:
            self.lagrangian.target_gain = 0.3 * (self.budget() + 1 - value)
        elif self.ascents == 1:
            self.lagrangian.target_gain = 0.1 * fabs(value) + 1
        else:
            self.lagrangian.target_gain = 0.01 * fabs(value) + 0.1
        return 0

    cdef int ascend(self) except -1 nogil:
        """Takes one step of the ascent, or ends it if it has stalled."""
        cdef double budget = self.budget(), least = self.lagrangian.least(budget), gain
        cdef int length = ROOT_ROUND if self.ascents == 1 else min(ROUND + self.lagrangian.n_rows // 48, ROOT_ROUND)
        cdef bint stalled = self.lagrangian.converged or self.lagrangian.steps >= MOST_ROUNDS * length
        if least > budget:
            self.phase = BACKTRACK
            return 0
        if self.program is not None:
            with gil:
                return self.start_solving()
        if self.lagrangian.steps and self.lagrangian.steps % length == 0:
            gain = (self.lagrangian.value - self.round_start) / min(budget - least + 1, fabs(least) + 1)
            if gain < (ROOT_STALL if self.ascents == 1 else STALL):
                stalled = True
            self.round_start = self.lagrangian.value
        if stalled:
            return self.end_ascent(budget, least)
        self.lagrangian.step()
        self.price_steps += 1
        return 0

    cdef int start_solving(self) except -1:
        cdef int o
        cdef bytearray status = bytearray(self.model.n_options)  # as linear.py numbers it
        for o in self.lagrangian.options[:self.lagrangian.n_options]:
            status[o] = 1
        for o in self.state.chosen.data[:self.state.chosen.size]:
            status[o] = 2
        most = as_double(self.allowed) if self.has_bound else INFINITY
        self.solving, self.phase, self.advised = self.program.solve(status, self.levels.size, most), SOLVE, NOWHERE
        return 0

    cdef int solve(self) except -1:
        """Takes one step of the linear program. Its prices count only for the Lagrangian bound that they give."""
        cdef const double[::1] prices, shares
        try:
            self.work += next(self.solving)
            return 0
        except StopIteration as stop:
            advice = stop.value
        if advice is not None:
            prices, shares, self.advised = advice
            self.lagrangian.adopt(&prices[0], &shares[0])
        cdef double budget = self.budget(), least = self.lagrangian.least(budget)
        if least <= budget:
            return self.end_ascent(budget, least)
        self.phase = BACKTRACK
        return 0

    cdef int end_ascent(self, double budget, double least) except -1 nogil:
        """Raises the node's lower bound, and removes the options that would cost too much (reduced-cost fixing)."""
        cdef int removed
        self.lagrangian.save()
        self.window = WIDEST
        cdef double paid = as_double(self.paid)
        cdef double proved = min(least + paid, as_double(self.allowed)) - MARGIN * (fabs(least) + fabs(paid))
        self.lower_bound = max(self.lower_bound, proved)
        if self.ascents == 1:
            self.root_lower_bound = self.lower_bound
        removed = self.lagrangian.exclude(self.state, budget, &self.essential)
        self.excluded += removed
        self.stale = 2 * removed > self.lagrangian.n_options and self.program is None
        self.phase = EXAMINE if not removed or self.state.propagate() else BACKTRACK
        return 0

    cdef int tightest(self) noexcept nogil:
        """The needy column whose options leave the least room in all, preferring one on which prices are undecided."""
        cdef int o, node, best = ANY, looked = 0, c = self.state.columns[self.model.n_columns].right
        cdef double room, doubt, least = INFINITY
        while c != self.model.n_columns and looked < self.window:
            node, room, doubt = self.state.nodes[self.model.n_entries + c].down, 1 - self.state.columns[c].need, 1
            while node < self.model.n_entries:
                o, node = self.state.option[node], self.state.nodes[node].down
                room += self.lagrangian.room[o]
                doubt += self.lagrangian.share[o] * (1 - self.lagrangian.share[o])
            if best == ANY or room / doubt < least:
                best, least = c, room / doubt
            looked += self.state.columns[c].size
            c = self.state.columns[c].right
        self.work += 4 * looked
        self.window = max(self.window // 2, NARROWEST)
        return best

    cdef inline bint likelier(self, int option, int other) noexcept nogil:
        if other < 0 or self.lagrangian.share[option] > self.lagrangian.share[other]:
            return True
        return self.lagrangian.share[option] == self.lagrangian.share[other] and self.cost[option] < self.cost[other]

    cdef int likeliest(self, int column) noexcept nogil:
        """The live option of a column that the relaxed solutions used most, and of those the cheapest."""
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
        """Opens a level that chooses the option. If that is `final`, the option is forced: there is no other branch."""
        cdef int mark = 0 if final else self.state.mark()
        append(&self.levels, Level(self.paid, self.lower_bound, self.lagrangian.trail.size, option, mark, IN, final))
        self.nodes += 1
        if self.lagrangian.share[option] < SURE:
            self.stale = True
        self.pay(option)
        self.phase = BACKTRACK
        if not self.overspent() and self.state.choose(option) and self.state.propagate():
            self.check_solution()
        return 0

    cdef int backtrack(self) except -1 nogil:
        """Takes the other branch of the last level, or drops that level if it has none left."""
        cdef Level* level = &self.levels.data[self.levels.size - 1]
        self.essential.size = 0
        if level.final or level.lower_bound > as_double(self.allowed):
            self.levels.size -= 1
            return 0
        self.lagrangian.undo(level.priced)
        self.state.undo(level.mark)
        self.paid, self.lower_bound, self.stale = level.paid, level.lower_bound, True
        level.branch, level.final = OUT, True
        if self.state.forbid(level.option) and self.state.propagate():
            self.phase = EXAMINE
        return 0

    def frontier(self):
        """What is left of the search, in the form of Links.frontier."""
        cdef Level* level = self.levels.data
        levels = [
            (level[k].option, level[k].branch, int(level[k].branch == OUT), [] if level[k].final else [OUT])
            for k in range(self.levels.size)
        ]
        return [*levels, (NOWHERE, None, 0, [] if self.phase == BACKTRACK else [OUT])]

    @property
    def least(self):
        """What the first prices say that every solution costs, unless it costs more than the bound did then."""
        return self.offset + self.unit * int(self.root_lower_bound)

    @property
    def has_prices(self):
        """Whether the first prices have been found, on which `least` rests."""
        return self.ascents > (self.phase == ASCEND or self.phase == SOLVE)

    def done(self):
        cdef double done = 0, share = 1
        cdef Level* level = self.levels.data
        cdef Py_ssize_t k
        for k in range(self.levels.size):
            if level[k].branch == OUT or not level[k].final:
                share /= 2
                if level[k].branch == OUT:
                    done += share
        return done

    def counters(self):
        if self.program is not None:
            return {"linear bounds": self.ascents, "priced out": self.excluded}
        return {"bounds": self.ascents, "price steps": self.price_steps, "priced out": self.excluded}
