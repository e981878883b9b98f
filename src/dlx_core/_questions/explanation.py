"""Finds a minimal set of primary items that cannot be covered together.

An item outside the set loses its lower bound and nothing else, so a smaller set never has fewer solutions.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from dlx_core._questions import enumeration
from dlx_core._questions.conflict import minimal_conflict, places_using
from dlx_core._runtime.budget import Budget, add_counters
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run
from dlx_core._transform.relax import with_switches
from dlx_core.constraints._base import AttachedConstraint


def explain(run: Run, among: Sequence[int]) -> list[int] | None:
    """Call it inside `with run`. Items are given by number."""
    given = run.cache
    if _failed(run, given, (), ()) is None:
        run.stats.count = 1
        return None
    bounds = given.model.bounds()
    items = [item for item in among if item not in bounds or bounds[item][0] > 0]
    model, switches = with_switches(given.model, items)
    relaxed = EngineCache(model, _moved_up(given.rules, len(items)), given.settings)
    switches_of = dict(zip(items, switches))
    every_switch = set(range(given.model.n_options, model.n_options))

    def conflict_among(some: list[int]) -> list[int] | None:
        run.check()
        forbidden = {switch for item in some for switch in switches_of[item]}
        failed = _failed(run, relaxed, sorted(every_switch - forbidden), sorted(forbidden))
        return None if failed is None else places_using(failed, [switches_of[item] for item in some])

    needed = minimal_conflict(items, conflict_among)
    run.finish()
    return needed


def _moved_up(rules: Sequence[AttachedConstraint], places: int) -> list[AttachedConstraint]:
    """The rules for a model with that many more primary items. A fact that no option gives still has no column."""
    return [
        (constraint, array("i", [column + places if column >= 0 else column for column in columns]))
        for constraint, columns in rules
    ]


def _failed(run: Run, cache: EngineCache, chosen: Sequence[int], forbidden: Sequence[int]) -> set[int] | None:
    """The failed assumptions, if no solution also has and avoids these switches, which follow all other options."""
    arguments = run.arguments.assuming(chosen, forbidden)
    try:
        with run.budget.side_question() as limits:
            return enumeration.failed_assumptions(Run(cache, arguments, Budget(**limits)))
    finally:
        add_counters(run.stats, {"questions": 1})
