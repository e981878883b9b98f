"""Chooses how to explain that a problem has no solution: by a minimal set of items, by weights, or by both."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

from dlx_core._errors import GaveUp
from dlx_core._questions.methods import Questions
from dlx_core._questions.refutation import Refutation
from dlx_core._runtime.budget import Budget

FEW_ITEMS = 4  # a person can see at once why this many cannot be covered
SEARCH_NODES = {"links": 2_000_000, "learn": 20_000}  # by engine: a search that needs more takes long
EFFORT = 1_000_000  # the most nodes, which take about a second, for weights that only add to a minimal set


class Reason(NamedTuple):
    items: list[Hashable]  # primary items that cannot be covered together
    minimal: bool  # if they are not, they are those that the refutation needs
    refutation: Refutation | None


def why_unsolvable(
    problem: Questions, budget: Budget, among: Iterable[Hashable] | None = None, minimal: bool = False
) -> Reason | None:
    """None if there is a solution. `among` is as for `explain`.

    A minimal set takes many searches. So unless one is demanded, it is left out if sums refute the problem and
    even a single search takes long.
    """
    with budget.side_question() as limits:
        if problem.first(**limits) is not None:
            return None
    refutation = None
    if budget.stats.engine == "sums" and not minimal and _is_too_hard_to_search(problem, budget):
        with budget.side_question() as limits:
            refutation = problem.refutation(**limits)
    if refutation is not None:
        needed = [item for item, weight in refutation.weights.items() if refutation.modulus or weight > 0]
        return Reason(needed, False, refutation)
    with budget.side_question() as limits:
        items = problem.explain(among, **limits) or []
    if len(items) > FEW_ITEMS:
        with suppress(GaveUp), budget.question(EFFORT) as limits:
            refutation = problem.refutation(**limits)
    return Reason(items, True, refutation)


def _is_too_hard_to_search(problem: Questions, budget: Budget) -> bool:
    for engine, nodes in SEARCH_NODES.items():
        with budget.side_question(nodes) as limits:
            problem.first(engine=engine, **limits)
            return False
    return True
