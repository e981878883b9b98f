"""Finds the deductions that are easiest to follow.

The *cone* of a conclusion is all that it rests on: it is traced back through the reasons on the trail, as far as the
assumptions. Its *effort* adds up what the caller charges for the items and constraints in it. Items that make up one
*statement*, such as the links of a chain, are charged once.
"""

from typing import NamedTuple

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory, borrow, pop, push
from dlx_core._model cimport Model, copied
from dlx_core._engines.deduction.trail cimport (
    ASSUMED, BY_ATOM, BY_OPTIONS, DEMANDED, EXCLUDED, LAST_COLOUR, NEEDED, NOT_GIVEN, ONLY_GIVER, RIVAL, TOO_FEW,
    Reason, Trail,
)
from dlx_core.polling cimport tick

cdef enum:
    EXCLUSION_EFFORT = 1  # of seeing that an item of some statement is used up
    NO_LIMIT = 1 << 30

cdef struct Killer:  # an atom that rules an option out
    int atom
    int item  # the one that they both use without a colour, or -1


class Cone(NamedTuple):
    effort: int
    needing: list  # the primary items of which it is used that they need options
    excluding: list  # the items of which it is used that they allow no further option, or no other colour
    constraints: list  # by number
    assumptions: list  # by their places


@cython.final
cdef class Deducer(Memory):
    cdef Model model
    cdef Trail trail
    cdef int* statement  # by item: the number of its statement, or -1 if using it up is too plain to mention
    cdef int* effort_of  # by item: that of seeing what it needs
    cdef int constraint_effort

    # The cone that is being traced. Whatever has the current stamp is in it.
    cdef int64_t stamp
    cdef int64_t* atom_stamps
    cdef int64_t* item_stamps  # two for each: as needing, and as excluding
    cdef int64_t* statement_stamps
    cdef Ints untraced, needing, excluding, constraints, assumptions, doubtful
    cdef int effort
    cdef Py_ssize_t unpolled

    def __init__(self, Model model, rules, statements, efforts, int constraint_effort):
        """`statements` and `efforts` are int32 arrays by item. Statements are numbered below the number of items.

        Each use of a constraint takes `constraint_effort`, and every second fact of its reason adds 1.
        """
        cdef Py_ssize_t n, m
        cdef int* statement = borrow(statements, &n)
        cdef int* effort = borrow(efforts, &m)
        assert n == m == model.n_items and max(statements, default=-1) < n
        self.model, self.trail, self.constraint_effort = model, Trail(model, rules), constraint_effort
        self.statement, self.effort_of = copied(self, statement, n), copied(self, effort, n)
        self.atom_stamps = <int64_t*>self.zeros(model.n_options + model.n_columns, sizeof(int64_t))
        self.item_stamps = <int64_t*>self.zeros(2 * n, sizeof(int64_t))
        self.statement_stamps = <int64_t*>self.zeros(n, sizeof(int64_t))
        self.own(&self.untraced)
        self.own(&self.needing)
        self.own(&self.excluding)
        self.own(&self.constraints)
        self.own(&self.assumptions)
        self.own(&self.doubtful)

    def assume(self, literals):
        """Forgets all, and draws the direct consequences of an int32 array of literals. Says whether they can hold."""
        cdef Py_ssize_t n
        cdef int* assumptions = borrow(literals, &n)
        return bool(self.trail.restart(assumptions, n))

    def easiest_direct(self, goals, surcharges):
        """The least effort for which any of these literals follows directly, and the places of those that have it.

        A goal's surcharge adds to its effort. One that has a surcharge is left out if it rests only on exclusions.
        """
        cdef Py_ssize_t k, n
        cdef int* goal = borrow(goals, &n)
        cdef int* surcharge = borrow(surcharges, &n)
        cdef int least = NO_LIMIT
        cdef list places = []
        for _, k in sorted(self.those_that_hold(goal, n)):  # the earliest are likely to be easy, and so set a low limit
            self.begin()
            self.add_atom(goal[k] >> 1)
            if self.trace(least - surcharge[k]) and not (surcharge[k] and self.only_excludes()):
                if self.effort + surcharge[k] < least:
                    least, places = self.effort + surcharge[k], []
                places.append(k)
        return least, sorted(places)

    def only_by_exclusion(self, int literal):
        """Whether the literal follows directly, and from nothing but items that are used up."""
        if not self.holds_before(literal, NO_LIMIT):
            return False
        self.begin()
        self.add_atom(literal >> 1)
        return bool(self.trace(NO_LIMIT) and self.only_excludes())

    cdef list those_that_hold(self, const int* goal, Py_ssize_t n):
        """The position on the trail, and the place, of each."""
        cdef Py_ssize_t k
        cdef Reason* reasons = self.trail.reasons
        return [(reasons[goal[k] >> 1].position, k) for k in range(n) if self.holds_before(goal[k], NO_LIMIT)]

    cdef bint only_excludes(self) noexcept:
        cdef int item
        for item in self.needing.data[:self.needing.size]:
            if self.statement[item] >= 0:
                return False
        return not self.constraints.size

    def easiest_by_contradiction(self, goals, surcharges, int most_effort, int64_t generations, reach):
        """As `easiest_direct`, for the goals whose opposite leads to a conflict in so many generations.

        For each other open goal, the array `reach` gets the number of literals that follow from its opposite.
        """
        cdef Py_ssize_t k, n
        cdef int* goal = borrow(goals, &n)
        cdef int* surcharge = borrow(surcharges, &n)
        cdef int* reached = borrow(reach, &n)
        cdef int least = most_effort
        cdef list places = []
        for k in range(n):
            if not self.trail.value[goal[k] >> 1] and self.refute(
                goal[k] ^ 1, generations, least - surcharge[k], &reached[k]
            ):
                if self.effort + surcharge[k] < least:
                    least, places = self.effort + surcharge[k], []
                places.append(k)
        return least, places

    cdef int refute(self, int literal, int64_t generations, int most_effort, int* reached) except -1:
        """Supposes the literal, and traces the cone of the conflict if there is one. Says whether that is in budget."""
        cdef Trail trail = self.trail
        cdef int size = <int>trail.literals.size, n_demands = <int>trail.demands.size, found = False
        cdef int mark = 0 if trail.propagators is None else trail.propagators.mark()
        trail.conclude(literal, ASSUMED, -1)
        if not trail.propagate(generations):
            self.begin()
            if trail.conflict.literal >= 0:
                self.add_atom(trail.conflict.literal >> 1)
            self.include_causes(trail.conflict)
            found = self.trace(most_effort)
        reached[0] = <int>trail.literals.size - size
        trail.undo(size, n_demands, mark)
        return found

    def cone(self, int goal):
        """The cone of a goal that one of the two methods above has found."""
        cdef int reached
        if self.trail.value[goal >> 1]:
            self.begin()
            self.add_atom(goal >> 1)
            self.trace(NO_LIMIT)
        elif not self.refute(goal ^ 1, NO_LIMIT, NO_LIMIT, &reached):
            raise ValueError("the goal does not follow")
        return Cone(
            self.effort, to_list(&self.needing)[::-1], to_list(&self.excluding)[::-1],
            sorted(set(to_list(&self.constraints))), sorted(to_list(&self.assumptions)),
        )

    cdef void begin(self) noexcept:
        self.stamp += 1
        self.effort = self.untraced.size = self.assumptions.size = 0
        self.needing.size = self.excluding.size = self.constraints.size = 0

    cdef int trace(self, int most_effort) except -1:
        """Completes the cone, unless its effort passes the limit."""
        while self.untraced.size and self.effort <= most_effort:
            tick(&self.unpolled, 4)
            self.include_causes(self.trail.reasons[pop(&self.untraced)])
        return self.effort <= most_effort

    cdef inline int add_atom(self, int atom) except -1:
        if self.atom_stamps[atom] != self.stamp:
            self.atom_stamps[atom] = self.stamp
            push(&self.untraced, atom)
            if atom >= self.model.n_options:  # a rule may work through the colours of its own items alone
                self.use_exclusion(self.model.owner[atom - self.model.n_options], 0)
        return 0

    cdef int include_causes(self, Reason reason) except -1:
        cdef Model model = self.model
        cdef int other, column = (reason.literal >> 1) - model.n_options
        if reason.why == ASSUMED:
            if reason.source >= 0:
                push(&self.assumptions, reason.source)
        elif reason.why == BY_ATOM:
            self.add_atom(reason.source)
        elif reason.why == RIVAL:
            self.add_atom(reason.source)
            self.use_exclusion(self.shared_item(reason.literal >> 1, reason.source))
        elif reason.why == EXCLUDED:
            self.use_exclusion(reason.source)
            for other in model.users[model.first[reason.source]:model.first[reason.source + 1]]:
                if self.holds_before(2 * other, reason.position) and other != reason.literal >> 1:
                    self.add_atom(other)
        elif reason.why in (NEEDED, BY_OPTIONS, TOO_FEW):
            self.use_need(reason.source)
            self.include_deaths(reason.source, reason)
        elif reason.why == NOT_GIVEN:
            self.include_deaths(column, reason)
        elif reason.why == ONLY_GIVER:
            self.add_atom(model.n_options + reason.source)
            self.include_deaths(reason.source, reason)
        elif reason.why == LAST_COLOUR:
            for other in range(model.facts[model.owner[column]], model.facts[model.owner[column] + 1]):
                if other != column:
                    self.add_atom(model.n_options + other)
        elif reason.why == DEMANDED:
            self.include_reason_of_constraint(reason.source)
        return 0

    cdef int include_reason_of_constraint(self, int demand) except -1:
        cdef Trail trail = self.trail
        cdef int blamed
        trail.propagators.explain(&trail.demands.data[demand] if demand >= 0 else NULL)
        push(&self.constraints, trail.demands.data[demand].propagator if demand >= 0 else trail.propagators.rejecter)
        self.effort += self.constraint_effort + <int>trail.propagators.reason.size // 2
        for blamed in trail.propagators.reason.data[:trail.propagators.reason.size]:
            self.add_atom(self.model.n_options + (blamed >> 1))
        return 0

    cdef int use_need(self, int item) except -1:
        cdef int statement = self.statement[item]
        if self.item_stamps[2 * item] != self.stamp:
            self.item_stamps[2 * item] = self.stamp
            push(&self.needing, item)
            if statement < 0 or self.statement_stamps[statement] != self.stamp:
                self.effort += self.effort_of[item]
            if statement >= 0:
                self.statement_stamps[statement] = self.stamp
        return 0

    cdef int use_exclusion(self, int item, int effort=EXCLUSION_EFFORT) except -1:
        if item >= 0 and self.statement[item] >= 0 and self.item_stamps[2 * item + 1] != self.stamp:
            self.item_stamps[2 * item + 1] = self.stamp
            self.effort += effort
            push(&self.excluding, item)
        return 0

    cdef inline bint holds_before(self, int literal, int position) noexcept:
        cdef Reason* reason = &self.trail.reasons[literal >> 1]
        return self.trail.value[literal >> 1] != 0 and reason.literal == literal and reason.position < position

    cdef int shared_item(self, int one, int other) noexcept:
        """A secondary item over which two atoms clash."""
        cdef Model model = self.model
        cdef int column, rival
        if max(one, other) >= model.n_options:
            return model.owner[max(one, other) - model.n_options]
        for column in model.column[model.start[one]:model.start[one + 1]]:
            for rival in model.column[model.start[other]:model.start[other + 1]]:
                if column == rival and model.n_primary <= column < model.n_items:
                    return column
        return -1

    cdef int include_deaths(self, int column, Reason reason) except -1:
        """Includes why those options of the column are dead that would have stood in the reason's way.

        One atom often rules out many. So the options that only one atom rules out go first, and may account for others.
        """
        cdef Model model = self.model
        cdef int option, n
        cdef Killer killer
        self.doubtful.size = 0
        for option in model.users[model.first[column]:model.first[column + 1]]:
            if self.holds_before(2 * option + 1, reason.position) and self.stands_in_the_way(option, reason):
                n = self.find_killers(option, reason.position, &killer)
                if n == 1:
                    self.include_killer(killer)
                elif n:
                    push(&self.doubtful, option)
        for option in self.doubtful.data[:self.doubtful.size]:
            if self.find_killers(option, reason.position, &killer):
                self.include_killer(killer)
        return 0

    cdef bint stands_in_the_way(self, int option, Reason reason) noexcept:
        """An option that agrees with a conclusion about a fact need not be ruled out."""
        cdef Model model = self.model
        cdef int column, fact = (reason.literal >> 1) - model.n_options
        if reason.why != BY_OPTIONS:
            return True
        for column in model.column[model.start[option]:model.start[option + 1]]:
            if model.owner[column] == model.owner[fact]:
                return (column == fact) == (reason.literal & 1)
        return True

    cdef int find_killers(self, int option, int position, Killer* best) noexcept:
        """How many atoms rule the dead option out, or 0 if one of them is in the cone. `best` gets the plainest."""
        cdef Model model = self.model
        cdef Reason* own = &self.trail.reasons[option]
        cdef int column, other, n = 0
        cdef Killer killer
        if self.atom_stamps[option] == self.stamp:
            return 0
        best[0] = Killer(option, -1)
        for column in model.column[model.start[option]:model.start[option + 1]]:
            killer = Killer(-1, -1)
            if column >= model.n_items and self.holds_before(2 * (model.n_options + column) + 1, position):
                killer = Killer(model.n_options + column, -1)
            elif column < model.n_primary and model.upper[column] == 1 and self.trail.n_chosen[column]:
                for other in model.users[model.first[column]:model.first[column + 1]]:
                    if self.holds_before(2 * other, position):
                        killer = Killer(other, column if self.statement[column] >= 0 else -1)
            if killer.atom < 0:
                continue
            if self.atom_stamps[killer.atom] == self.stamp and (
                killer.item < 0 or self.item_stamps[2 * killer.item + 1] == self.stamp
            ):
                return 0
            if not n or self.is_plainer(killer, best[0]):
                best[0] = killer
            n += 1
        if own.why == ASSUMED or not n or self.trail.reasons[best.atom].position > own.position:
            best[0] = Killer(option, -1)
            return 1 if own.why == ASSUMED else n + 1
        return n

    cdef inline bint is_plainer(self, Killer one, Killer other) noexcept:
        cdef Reason* reasons = self.trail.reasons
        if reasons[one.atom].why == reasons[other.atom].why == ASSUMED and (one.item < 0) != (other.item < 0):
            return one.item < 0
        return reasons[one.atom].position < reasons[other.atom].position

    cdef int include_killer(self, Killer killer) except -1:
        self.use_exclusion(killer.item)
        return self.add_atom(killer.atom)


cdef list to_list(const Ints* ints):
    return [ints.data[k] for k in range(ints.size)]
