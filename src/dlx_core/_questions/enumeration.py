"""Lists and counts solutions with whichever engines a schedule calls on."""

from __future__ import annotations

from collections.abc import Callable, Generator
from math import prod
from typing import TYPE_CHECKING, cast

from dlx_core._engines.engine import Engine
from dlx_core._entries import Solution
from dlx_core._runtime import race
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.run import Run

if TYPE_CHECKING:
    from dlx_core._engines.learn.search import Learn
    from dlx_core._engines.parts.search import Parts

MOST_AHEAD = 1024  # the most solutions that are found before they are asked for


def count(run: Run) -> int:
    """Call it inside `with run`."""
    if run.arguments.checkpoint is not None:
        from dlx_core._runtime.parallel import resuming

        return resuming.count(run, search_count)
    return search_count(run)


def search_count(run: Run, between_slices: Callable[[], None] | None = None) -> int:
    winner = race_to_count(run, "count", between_slices)
    total = _count_parts(run, cast("Parts", winner)) if winner.name == "parts" else winner.count
    run.stats.count = total
    run.finish()
    return total


def _count_parts(run: Run, found: Parts) -> int:
    from dlx_core._questions.parts import ask_once_if_equal

    def count_part(part: Run) -> int:
        with part:
            return count(part)

    return prod(ask_once_if_equal(run, found.parts, count_part)) if parts_are_solvable(run, found) else 0


def parts_are_solvable(run: Run, found: Parts) -> bool:
    """This comes before any count, since a part without solutions may follow one with too many to count."""
    from dlx_core._questions.parts import all_are_solvable

    run.team.stop("links")
    return run.stats.count > 0 or all_are_solvable(run, found.parts, lambda part: bool(list(solutions(part, 1))))


def race_to_count(run: Run, question: str, between_slices: Callable[[], None] | None = None) -> Engine:
    """The engine or scout that finishes first. It has the count, unless it is the scout for parts."""
    for engine, work in race.for_counting(run.team, run.stats, question):
        if run.step(engine, UNLIMITED, keep_solutions=False, work=work):
            run.team.leader = engine.name
            return engine
        run.check(engine)
        if between_slices:
            between_slices()
    raise AssertionError("a schedule never ends")


def failed_assumptions(run: Run) -> set[int] | None:
    """None if there is a solution. Otherwise some of the assumed options, whose assumptions alone allow none.

    Only learn can tell which it has used. If another engine wins, they are all given.
    """
    if list(solutions(run, 1)):
        return None
    if run.stats.engine == "learn" and not run.team.cases:
        return {literal >> 1 for literal in cast("Learn", run.team.engines["learn"]).failed()}
    return {*run.arguments.chosen, *run.arguments.forbidden}


def solutions(run: Run, limit: int, batch: int = 1) -> Generator[Solution, None, None]:
    """Yields each solution once, though racing engines may each find it.

    The first slice stops after `batch` solutions, and that number doubles as solutions are taken.
    """
    if not limit:
        return
    with run:
        arguments, stats = run.arguments, run.stats
        arguments.refuse_checkpoint()
        racing = arguments.engine == "auto"
        seen: set[Solution] = set()
        for engine, work in race.for_listing(run.team, stats):
            finished = run.step(engine, min(batch, limit - stats.count), keep_solutions=True, work=work)
            found = engine.take()
            if found and racing:
                if seen:
                    found = [solution for solution in found if solution not in seen]
                if stats.count < race.RACE_SOLUTIONS:
                    seen.update(found)
            report = run.budget.publish()
            for solution in found:
                stats.count += 1
                report.count = stats.count
                yield solution
            if finished and not (stats.count and run.team.cases):  # cases leave out solutions that are alike
                run.finish()
                return
            if stats.count >= limit:
                return
            if found and batch < MOST_AHEAD:
                batch *= 2
            run.check(engine)
