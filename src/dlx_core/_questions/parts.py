"""Asks a question of each independent part of a problem. Each part gets a race of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from dlx_core._engines.residual import Residual
from dlx_core._runtime.budget import Budget, add_counters
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run

T = TypeVar("T")

TINY = 100  # a part with up to this many options is not worth a cluster's time


def ask(run: Run, part: Residual, question: Callable[[Run], T]) -> T:
    """The work is charged to `run`. The question must itself enter the run that it is given."""
    arguments = run.arguments.without_assumptions()
    if part.model.n_options <= TINY:
        arguments = arguments.on_one_thread()
    with run.budget.side_question() as limits:
        cache, budget = EngineCache(part.model, part.rules, run.cache.settings), Budget(**limits)
        try:
            return question(Run(cache, arguments, budget))
        finally:
            add_counters(run.stats, budget.stats.counters)


def ask_once_if_equal(run: Run, parts: Sequence[Residual], question: Callable[[Run], T]) -> list[T] | None:
    """Each part's answer, or None as soon as one is false. Smaller parts are asked first, and equal ones only once."""
    keys = [number if part.rules else part.model.__reduce__()[1] for number, part in enumerate(parts)]
    answers: dict[object, T] = {}
    for key, part in sorted(zip(keys, parts), key=lambda pair: pair[1].model.n_entries):
        if key not in answers:
            answers[key] = ask(run, part, question)
            if not answers[key]:
                return None
            run.check()
    return [answers[key] for key in keys]
