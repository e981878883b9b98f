"""Asks a question of each independent part of a problem. Each part gets a race of its own."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from dlx_core._engines.parts.search import Parts
from dlx_core._engines.residual import Residual
from dlx_core._runtime.budget import Budget, add_counters
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run

T = TypeVar("T")

TINY = 100  # a part with up to this many options is not worth a cluster's time
FIRST_TRY = 100_000  # the nodes that each part gets, in the first round, to find a solution
GROWTH = 4  # of that number, from round to round


def ask(run: Run, part: Residual, question: Callable[[Run], T]) -> T:
    """The work is charged to `run`. The question must itself enter the run that it is given."""
    with _run_of(run, part) as part_run:
        return question(part_run)


def all_are_solvable(run: Run, parts: Sequence[Residual], is_solvable: Callable[[Run], bool]) -> bool:
    """The parts take turns of growing length, so that a hard part cannot hide another that has no solution."""
    undecided, nodes = list(_distinct(parts).values()), FIRST_TRY
    while undecided:
        unfinished: list[Residual] = []
        for part in undecided:
            solvable = None
            with _run_of(run, part, nodes if unfinished or part is not undecided[-1] else None) as part_run:
                solvable = is_solvable(part_run)
            if solvable is None:
                unfinished.append(part)
            elif not solvable:
                return False
            run.check()
        undecided, nodes = unfinished, GROWTH * nodes
    return True


def ask_once_if_equal(run: Run, parts: Sequence[Residual], question: Callable[[Run], T]) -> list[T]:
    """Each part's answer. Parts that are written alike are asked only once."""
    answers = {}
    for key, part in _distinct(parts).items():
        answers[key] = ask(run, part, question)
        run.check()
    return [answers[part_key(part)] for part in parts]


def _distinct(parts: Sequence[Residual]) -> dict[Hashable, Residual]:
    """One of each set of parts that are written alike, by its key. The smallest come first."""
    return {part_key(part): part for part in sorted(parts, key=lambda part: part.model.n_entries)}


def part_key(part: Residual) -> Hashable:
    return id(part) if part.rules else part.model.__reduce__()[1]


@contextmanager
def _run_of(run: Run, part: Residual, max_nodes: int | None = None) -> Iterator[Run]:
    """A run for the part, which is charged to `run`. Reaching `max_nodes` ends the `with` block without an error."""
    arguments = run.arguments.without_assumptions()
    if part.model.n_options <= TINY:
        arguments = arguments.on_one_thread()
    run.stats.done = run.stats.seconds_left = None  # those of the search of the whole problem say nothing any more
    with run.budget.side_question(max_nodes) as limits:
        cache, budget = EngineCache(part.model, part.rules, run.cache.settings), Budget(**limits)
        try:
            yield Run(cache, arguments, budget)
        finally:
            add_counters(run.stats, budget.stats.counters)
    run.stats.engine = Parts.name
