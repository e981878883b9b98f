"""How far a propagator can be trusted when a subclass inherits it and changes `holds`.

The propagator was written for the parent's rule. Its key and its verdict on a complete solution know nothing of the
new rule, so the search never uses them. Its pruning is still right if the subclass only adds to the parent's rule,
which is the usual reason to subclass. Unless the subclass says so with `only_adds`, the two rules are compared: on all
sets of facts if there are few, and otherwise on some, with a warning.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Set
from itertools import combinations

from dlx_core._errors import ProblemWarning
from dlx_core.constraints._base import Constraint
from dlx_core.constraints.hook import Propagator

Holds = Callable[[Constraint, Set[int]], bool]

EVERY_SET_UP_TO = 12  # facts
SMALL_SIZES, LARGE_SIZES, SETS_OF_A_SIZE = 64, 16, 4


def propagator_for(constraint: Constraint) -> tuple[Propagator, bool]:
    """A new propagator that prunes no solution, and whether it was written for exactly this rule."""
    parent_rule = _replaced_rule(constraint)
    if parent_rule is None:
        return constraint.propagator(), True
    if not constraint.only_adds and _is_looser(constraint, parent_rule):
        return Propagator(), True
    return constraint.propagator(), False


def warn_if_in_doubt(constraint: Constraint) -> None:
    """Warns if an inherited propagator will prune, although it could not be shown that it loses no solution."""
    if constraint.only_adds or len(constraint.facts) <= EVERY_SET_UP_TO:
        return
    parent_rule = _replaced_rule(constraint)
    if parent_rule is not None and not _is_looser(constraint, parent_rule):
        warnings.warn(
            f"{type(constraint).__name__} changes holds() but keeps its parent's propagator, which is right only if it "
            "accepts nothing that the parent rejects. If so, set only_adds = True in the class; if not, have "
            "propagator() return Propagator()",
            ProblemWarning,
            stacklevel=4,
        )


def _is_looser(constraint: Constraint, parent_rule: Holds) -> bool:
    trials = _trial_sets(len(constraint.facts))
    return any(not parent_rule(constraint, true) and constraint.holds(true) for true in trials)


def _replaced_rule(constraint: Constraint) -> Holds | None:
    """The `holds` that the constraint's propagator was written for, unless that is the constraint's own."""
    classes = type(constraint).__mro__
    authors = [place for place, cls in enumerate(classes) if "propagator" in vars(cls) and cls is not Constraint]
    if not authors:
        return None
    author = authors[0]
    for older in authors[1:]:  # an override may only hand on what its parent makes
        if _propagator_type(classes[older], constraint) is type(constraint.propagator()):
            author = older
    return _rule_of_author(constraint, author)


def has_clauses(constraint: Constraint) -> bool:
    """Whether it has a `write_clauses` that was written for its own `holds`."""
    classes = type(constraint).__mro__
    author = next(place for place, cls in enumerate(classes) if "write_clauses" in vars(cls))
    return classes[author] is not Constraint and _rule_of_author(constraint, author) is None


def _rule_of_author(constraint: Constraint, author: int) -> Holds | None:
    """The `holds` of the class at this place among the constraint's ancestors, unless that is the constraint's own."""
    classes = type(constraint).__mro__
    # An abstract class may supply a method, and leave `holds` to its nearest subclass.
    rules = (getattr(cls, "holds", Constraint.holds) for cls in classes[author::-1])
    rule = next((rule for rule in rules if rule is not Constraint.holds), None)
    return None if rule is getattr(constraint.holds, "__func__", None) else rule


def _propagator_type(cls: type, constraint: Constraint) -> type | None:
    try:
        return type(vars(cls)["propagator"](constraint))
    except Exception:  # the parent's method need not work for a subclass that replaces it
        return None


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
