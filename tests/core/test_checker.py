"""The checker passes the constraints that keep their promises, and names the one that a faulty propagator breaks."""

from itertools import combinations

import pytest
from oracle import AtMost

from dlx_core import BrokenPromise, Connected, Constraint, NoCycle, Propagator, SingleLoop, check_constraint


def some_edges(random, n_vertices, most):
    pairs = list(combinations(range(n_vertices), 2))
    return random.sample(pairs, min(len(pairs), random.randint(n_vertices - 1, most)))


@pytest.mark.parametrize(
    "make",
    [
        lambda random: SingleLoop(some_edges(random, random.randint(3, 7), 10)),
        lambda random: NoCycle(some_edges(random, random.randint(3, 7), 10)),
        lambda random: Connected(some_edges(random, 10, 16), vertices=range(10), may_be_empty=random.random() < 0.5),
        lambda random: AtMost([(random.randrange(6), random.randrange(2)) for _ in range(8)], 2, "explain"),
    ],
    ids=["loop", "paths", "connected", "at most"],
)
def test_our_constraints_keep_their_promises(make):
    assert check_constraint(make, cases=60) is None


def test_connected_with_sides_that_are_large_enough_to_have_holes():
    ladder = [(k, k + step) for k in range(16) for step in (1, 2) if k + step < 16]
    assert check_constraint(Connected(ladder), cases=4, dives=200) is None


def test_a_pattern_that_promises_too_much():
    class FirstLampOn(Constraint):
        facts = tuple((lamp, "on") for lamp in range(3))

        def __init__(self, pattern):
            self.pattern = pattern

        def holds(self, true):
            return 0 in true

        def symmetry_pattern(self):
            return self.pattern

    assert check_constraint(FirstLampOn([("first", [0])])) is None
    with pytest.raises(BrokenPromise, match=r"its pattern treats \[0.*\] and .* alike") as caught:
        check_constraint(FirstLampOn([]))
    assert caught.value.promise == "symmetry"


class AtMostTwo(Constraint):
    facts = tuple((lamp, "on") for lamp in range(6))

    def __init__(self, propagator):
        self.make = propagator

    def holds(self, true):
        return len(true) <= 2

    def propagator(self):
        return self.make()


class Right(Propagator):
    limit = 2

    def start(self):
        self.true = self.cells(1)

    def notice(self, fact, value):
        self.true[0] += value
        for other in range(6):
            if self.true[0] == self.limit and self.value(other) is None:
                self.force(other, False)
        return self.true[0] <= 2

    def reason(self, fact):
        return [other for other in range(6) if self.value(other)]

    def key(self):
        return [self.true[0]]


class ForcesTooSoon(Right):
    limit = 1


class ForgetsToUndo(Right):
    def start(self):
        self.true = [0]


class BlamesTooLittle(Right):
    def reason(self, fact):
        return super().reason(fact)[:1]


class BlamesTheFuture(Right):
    def reason(self, fact):
        return range(6)


class HashesItsKey(Right):
    def key(self):
        return [self.true[0] // 2]


@pytest.mark.parametrize(
    ("propagator", "promise", "words"),
    [
        (ForcesTooSoon, "propagation", r"it forced \d to be False, but holds accepts \[\d, \d\]"),
        (ForgetsToUndo, "propagation", "but holds accepts"),
        (BlamesTooLittle, "reason", r"it blamed \d is True, but holds accepts"),
        (BlamesTheFuture, "reason", "was not settled at the time"),
        (HashesItsKey, "key", "it has the same key after"),
    ],
)
def test_the_broken_promise_is_named(propagator, promise, words):
    check_constraint(AtMostTwo(Right))
    with pytest.raises(BrokenPromise, match=f"AtMostTwo breaks the promise about its {promise}: .*{words}") as caught:
        check_constraint(AtMostTwo(propagator))
    assert caught.value.promise == promise


def test_a_constraint_must_be_small():
    with pytest.raises(ValueError, match="at most 16 facts, not 17"):
        check_constraint(Connected([], vertices=range(17)))
