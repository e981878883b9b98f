"""Finds a minimal set of primary items that cannot be covered together.

An item outside the set loses its lower bound and nothing else, so a smaller set never has fewer solutions.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from time import perf_counter

from dlx_core._questions import enumeration
from dlx_core._runtime.engine_cache import Workshop
from dlx_core._runtime.run import IDLE, Run
from dlx_core._stats import Stats
from dlx_core._transform.relax import with_switches


def explain(run: Run, among: Sequence[int]) -> list[int] | None:
    """Call it inside `with run`. Items are given by number."""
    given = run.workshop
    if _solvable(run, given, (), ()):
        run.stats.count = 1
        return None
    bounds = given.model.bounds()
    items = [x for x in among if x not in bounds or bounds[x][0]]
    model, switches = with_switches(given.model, items)
    rules = [(rule, array("i", [c if c < 0 else c + len(items) for c in columns])) for rule, columns in given.rules]
    workshop = Workshop(model, rules, given.settings)
    every_switch = set(range(given.model.n_options, model.n_options))

    def coverable(some: list[int]) -> bool:
        run.check(IDLE)
        kept = [option for k in some for option in switches[k]]
        return _solvable(run, workshop, [*every_switch.difference(kept)], kept)

    needed = _narrow(coverable, [], True, list(range(len(items))))
    run.finish()
    return [items[k] for k in sorted(needed)]


def _narrow(coverable: Callable[[list[int]], bool], kept: list[int], grown: bool, rest: list[int]) -> list[int]:
    """A minimal part of `rest` that cannot be covered along with `kept`, given that all of it cannot (QuickXplain)."""
    if not rest or (grown and not coverable(kept)):
        return []
    if len(rest) == 1:
        return rest
    left, right = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    needed = _narrow(coverable, kept + left, True, right)
    return _narrow(coverable, kept + needed, bool(needed), left) + needed


def _solvable(run: Run, workshop: Workshop, chosen: Sequence[int], forbidden: Sequence[int]) -> bool:
    """Asks one question of the many, within what is left of the limits of `run`."""
    stats, before = run.stats, run.stats.nodes

    def account(part: Stats) -> None:
        stats.nodes, stats.engine, stats.seconds = before + part.nodes, part.engine, perf_counter() - run.started

    def watch(part: Stats) -> None:
        account(part)
        run.check(IDLE)

    inner = Run(
        workshop,
        chosen=[*run.chosen, *chosen],
        forbidden=[*run.forbidden, *forbidden],
        engine=run.strategy,
        seed=run.seed,
        max_nodes=run.max_nodes - before,
        jobs=run.jobs,
        progress=watch,
    )
    try:
        return bool(list(enumeration.solutions(inner, 1)))
    finally:
        account(inner.stats)
        stats.counters["questions"] = stats.counters.get("questions", 0) + 1
