"""Tests a constraint's propagator, symmetry pattern and clauses against the constraint's own `holds`.

An *assignment* gives every fact a value, and is a number whose bit k is the value of fact k. A set of assignments is a
larger number, whose bit a says whether it has the assignment a.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping
from random import Random

from dlx_core._engines.harness import Harness
from dlx_core._engines.symmetry.group import pattern_symmetries
from dlx_core._formula import Formula
from dlx_core._problem import Problem
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._inheritance import has_clauses

MOST_FACTS = 16  # every assignment is tried
MOST_MOVED = 200  # the accepted assignments that each symmetry is tried on
FIRST_LITERAL = 1001  # so that the number of a fact cannot pass for its literal

Demand = tuple[int, bool, int, int]  # a fact, its value, and what the harness needs to explain it
Values = Mapping[int, bool]  # by fact


class BrokenPromise(AssertionError):
    """A constraint has done something that would make a search, or a formula, give wrong answers.

    `promise` is "propagation", "reason", "key", "symmetry" or "clauses", and `constraint` is the one that broke it.
    """

    def __init__(self, promise: str, details: str, constraint: Constraint) -> None:
        super().__init__(f"{type(constraint).__name__} breaks the promise about its {promise}: {details}")
        self.promise, self.constraint = promise, constraint


def check_constraint(
    constraint: Constraint | Callable[[Random], Constraint], *, cases: int = 30, dives: int = 60, seed: int = 0
) -> None:
    """Raise `BrokenPromise` if the propagator, in random searches, the symmetries or the clauses disagree with `holds`.

    `constraint` has at most 16 facts. It may instead be a function that makes such a constraint from a `Random`.
    `cases` is how many searches are run, each with a new propagator, and `dives` is how often each of them settles
    facts until it is rejected or has none left. The same `seed` gives the same searches.
    """
    random, truth = Random(seed), None
    for case in range(cases):
        instance = constraint if isinstance(constraint, Constraint) else constraint(random)
        if truth is None or truth.constraint is not instance:
            truth = _Truth(instance)
            _check_pattern(truth, random)
            if has_clauses(instance):
                _check_clauses(truth)
        _Search(truth, random, keyed=case % 2 == 1).run(dives)


class _Truth:
    """All that `holds` says about one constraint."""

    def __init__(self, constraint: Constraint) -> None:
        self.constraint, self.facts = constraint, [tuple(fact) for fact in constraint.facts]
        n = len(self.facts)
        if n > MOST_FACTS:
            raise ValueError(f"the checker tries every case, so it takes at most {MOST_FACTS} facts, not {n}")
        everything = (1 << (1 << n)) - 1
        # For each fact, the assignments in which it is true: 2**fact bits of 0, as many of 1, and so on.
        self.with_true = [everything // ((1 << (1 << fact)) + 1) << (1 << fact) for fact in range(n)]
        self.possible = everything  # an item has one colour, and a fact that is listed twice has one value
        for fact, (item, colour) in enumerate(self.facts):
            for other, (other_item, other_colour) in enumerate(self.facts[:fact]):
                if other_item == item and other_colour == colour:
                    self.possible &= ~(self.with_true[fact] ^ self.with_true[other])
                elif other_item == item:
                    self.possible &= ~(self.with_true[fact] & self.with_true[other])
        digits = reversed(f"{self.possible:b}")
        accepted = [
            digit == "1" and constraint.holds(frozenset(k for k in range(n) if assignment >> k & 1))
            for assignment, digit in enumerate(digits)
        ]
        self.accepted = int("".join("1" if verdict else "0" for verdict in reversed(accepted)), 2)

    def agreeing(self, assignments: int, values: Values) -> int:
        """Those of the assignments that have these values."""
        for fact, value in values.items():
            assignments &= self.with_true[fact] if value else ~self.with_true[fact]
        return assignments

    def example(self, assignments: int) -> list[int]:
        """The true facts of one of the assignments."""
        assignment = assignments.bit_length() - 1
        return [fact for fact in range(len(self.facts)) if assignment >> fact & 1]


def _check_pattern(truth: _Truth, random: Random) -> None:
    symmetries, facts = pattern_symmetries(truth.constraint), range(len(truth.facts))
    accepted = [k for k, digit in enumerate(reversed(f"{truth.accepted:b}")) if digit == "1"] if symmetries else []
    for assignment in random.sample(accepted, min(len(accepted), MOST_MOVED)):
        true = [fact for fact in facts if assignment >> fact & 1]
        for images in symmetries:
            moved = sorted(images[fact] for fact in true)
            if (truth.possible & ~truth.accepted) >> sum(1 << fact for fact in moved) & 1:
                details = f"its pattern treats {true} and {moved} alike, but holds accepts only the first"
                raise BrokenPromise("symmetry", details, truth.constraint)


def _check_clauses(truth: _Truth) -> None:
    """Runs unit propagation on all assignments at once. That settles every variable, since each is a gate's output."""
    lines: list[bytes] = []
    literals = range(FIRST_LITERAL, FIRST_LITERAL + len(truth.facts))
    formula = Formula(literals.stop - 1, lines.append)
    truth.constraint.write_clauses(formula, list(literals))
    clauses = [{*map(int, line.split()[:-1])} for line in lines]
    true_in = {sign * k: 0 for k in range(literals.start, formula._variables + 1) for sign in (1, -1)}  # by literal
    if strays := set().union(*clauses) - true_in.keys():
        raise BrokenPromise("clauses", f"it uses {min(strays)}, which is no literal of the formula", truth.constraint)
    for literal, assignments in zip(literals, truth.with_true):
        true_in[literal], true_in[-literal] = truth.possible & assignments, truth.possible & ~assignments
    satisfied, before = truth.possible, None
    while before != true_in:
        before = dict(true_in)
        for clause in clauses:
            all_false, one_left = satisfied, 0
            for literal in clause:
                one_left = one_left & true_in[-literal] | all_false & ~true_in[-literal]
                all_false &= true_in[-literal]
            satisfied &= ~all_false
            for literal in clause if one_left else ():
                true_in[literal] |= one_left & ~true_in[-literal]
    for wrong, deed in (satisfied & ~truth.accepted, "accept"), (truth.accepted & ~satisfied, "reject"):
        if wrong:
            raise BrokenPromise("clauses", f"they {deed} {truth.example(wrong)}, but holds does not", truth.constraint)


def _in_words(values: Values) -> str:
    return ", ".join(f"{fact} is {value}" for fact, value in values.items()) or "nothing"


class _Search:
    """Tells one propagator random facts, and takes them back, while checking all that it does."""

    def __init__(self, truth: _Truth, random: Random, keyed: bool) -> None:
        self.truth, self.random, self.keyed = truth, random, keyed
        self.facts = range(len(truth.facts))
        model = Problem([{"any": None} | dict.fromkeys(self.facts, 1)], secondary=self.facts)._model
        columns = model.columns(array("i", [1 + fact for fact in self.facts]), array("i", [0] * len(self.facts)))
        self.harness = Harness(model, truth.constraint, columns, keyed)
        self.futures: dict[tuple[object, ...], tuple[int, Values]] = {}  # by open facts and key: what may follow
        self.told: dict[int, bool] = {}
        self.demands: list[Demand] = []  # those made on the way to this state

    def run(self, dives: int) -> None:
        if not self._check(self.harness.start()):
            return
        # Keys can be compared only between states with the same open facts, so those searches keep to one order.
        order = self.random.sample(self.facts, len(self.facts))
        states = [(self.harness.mark(), dict(self.told), list(self.demands))]
        for _ in range(dives):
            del states[self.random.randint(1, len(states)) :]
            mark, told, demands = states[-1]
            self.harness.undo(mark)
            self.told, self.demands = dict(told), list(demands)
            if not self.keyed:
                self.random.shuffle(order)
            while len(self.told) < len(self.facts) and self._step(order):
                states.append((self.harness.mark(), dict(self.told), list(self.demands)))

    def _step(self, order: list[int]) -> bool:
        truth, random = self.truth, self.random
        fact, value = next(fact for fact in order if fact not in self.told), random.random() < 0.5
        forced = [demand for demand in self.demands if demand[0] not in self.told]
        if forced and random.random() < 0.8:
            fact, value = random.choice(forced)[:2]
        elif random.random() < 0.7 and not truth.agreeing(truth.accepted, {**self.told, fact: value}):
            value = not value  # or the dives would seldom get far
        if not truth.agreeing(truth.possible, {**self.told, fact: value}):
            value = not value
        self.told[fact] = value
        if not self._check(self.harness.tell(fact, value)):
            return False
        if random.random() < 0.5 and not self._check(self.harness.fixpoint()):
            return False
        if self.demands:  # a reason may be asked for long afterwards
            self._check_reason(random.choice(self.demands))
        if any(self.told.get(fact, value) != value for fact, value, _, _ in self.demands):
            return False  # an engine would have a conflict here
        if len(self.told) == len(self.facts):
            self._check_verdict()
        elif self.keyed and all(demand[0] in self.told for demand in self.demands):
            self._check_key()
        return True

    def _broken(self, promise: str, details: str) -> BrokenPromise:
        return BrokenPromise(promise, details, self.truth.constraint)

    def _check(self, went_on: bool) -> bool:
        """Checks the demands that a call has made, and its rejection if it did not go on."""
        truth, after = self.truth, f"after being told {_in_words(self.told)}"
        left = truth.agreeing(truth.accepted, self.told)
        for demand in self.harness.demands():
            fact, value = demand[:2]
            if lost := truth.agreeing(left, {fact: not value}):
                forced = f"it forced {fact} to be {value}"
                raise self._broken("propagation", f"{after}, {forced}, but holds accepts {truth.example(lost)}")
            self.demands.append(demand)
        if not went_on:
            if left:
                raise self._broken("propagation", f"{after}, it rejected, but holds accepts {truth.example(left)}")
            self._check_reason(None)
        return went_on

    def _check_reason(self, demand: Demand | None) -> None:
        deed = "its rejection" if demand is None else f"forcing {demand[0]} to be {demand[1]}"
        try:
            reason = self.harness.reason(demand)
        except ValueError as error:
            raise self._broken("reason", f"for {deed}, {error}") from error
        lost = self.truth.agreeing(self.truth.accepted, reason)
        if demand is not None:
            lost = self.truth.agreeing(lost, {demand[0]: not demand[1]})
        if lost:
            example = self.truth.example(lost)
            raise self._broken("reason", f"for {deed} it blamed {_in_words(reason)}, but holds accepts {example}")

    def _check_verdict(self) -> None:
        accepted = bool(self.truth.agreeing(self.truth.accepted, self.told))
        if self.harness.complete() != accepted:
            true = [fact for fact in self.facts if self.told[fact]]
            deed = "rejected" if accepted else "accepted"
            raise self._broken("propagation", f"it {deed} the complete solution {true}, but holds does not")

    def _check_key(self) -> None:
        truth = self.truth
        settled = sum(1 << fact for fact, value in self.told.items() if value)
        # The shift takes the settled facts out of each assignment, which leaves the values of the open ones.
        possible, future = (truth.agreeing(some, self.told) >> settled for some in (truth.possible, truth.accepted))
        state = frozenset(self.told), possible, self.harness.key()
        known, other = self.futures.setdefault(state, (future, dict(self.told)))
        if known != future:
            both = f"it has the same key after {_in_words(other)} as after {_in_words(self.told)}"
            rest = f"of the open facts just {truth.example(known ^ future)} are true"
            raise self._broken("key", f"{both}, but holds accepts only one of them if {rest}")
