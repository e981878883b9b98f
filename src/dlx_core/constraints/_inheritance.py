"""How far a propagator can be trusted when a subclass inherits it and changes `holds`.

The propagator was written for the parent's rule. Its key and its verdict on a complete solution know nothing of the
new rule, so the search never uses them. Its pruning is still right if the subclass only adds to the parent's rule,
which is the usual reason to subclass. That cannot be proved here, so the two rules are compared on some sets of facts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from itertools import combinations

from dlx_core.constraints._base import Constraint
from dlx_core.constraints.hook import Propagator

Rule = Callable[[Constraint, Set[int]], bool]

EVERY_SET_UP_TO = 12  # facts
SMALL_SIZES, LARGE_SIZES, SETS_OF_A_SIZE = 64, 16, 4


def propagator_for(constraint: Constraint) -> tuple[Propagator, bool]:
    """A new propagator that prunes no solution, and whether it was written for exactly this rule."""
    parent_rule = _replaced_rule(constraint)
    if parent_rule is None:
        return constraint.propagator(), True
    for true in _trial_sets(len(constraint.facts)):
        if not parent_rule(constraint, true) and constraint.holds(true):
            return Propagator(), True
    return constraint.propagator(), False


def _replaced_rule(constraint: Constraint) -> Rule | None:
    """The `holds` that the constraint's propagator was written for, unless that is the constraint's own."""
    classes = type(constraint).__mro__
    author = next(place for place, cls in enumerate(classes) if "propagator" in vars(cls))
    if classes[author] is Constraint:
        return None
    # An abstract class may supply the propagator, and leave `holds` to its nearest subclass.
    rules = (getattr(cls, "holds", Constraint.holds) for cls in classes[author::-1])
    rule = next((rule for rule in rules if rule is not Constraint.holds), None)
    return None if rule is getattr(constraint.holds, "__func__", None) else rule


def _trial_sets(n_facts: int) -> Iterator[frozenset[int]]:
    facts = range(n_facts)
    if n_facts <= EVERY_SET_UP_TO:
        for size in range(n_facts + 1):
            yield from map(frozenset, combinations(facts, size))
        return
    from random import Random

    random = Random(0)
    small = range(min(n_facts, SMALL_SIZES))
    large = (n_facts * step // LARGE_SIZES for step in range(1, LARGE_SIZES + 1))
    for size in sorted({*small, *large}):
        for _ in range(SETS_OF_A_SIZE):
            yield frozenset(random.sample(facts, size))
