"""Lists and counts solutions with whichever engines a schedule calls on."""

from __future__ import annotations

from collections.abc import Callable, Generator

from dlx_core._entries import Solution
from dlx_core._runtime import race
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.run import Run

MOST_AHEAD = 1024  # the most solutions that are found before they are asked for


def count(run: Run) -> int:
    """Call it inside `with run`."""
    if run.arguments.checkpoint is not None:
        from dlx_core._runtime.parallel import resuming

        return resuming.count(run, _count)
    return _count(run)


def _count(run: Run, between_slices: Callable[[], None] | None = None) -> int:
    for engine, work in race.for_counting(run.team, run.stats):
        if run.step(engine, UNLIMITED, keep_solutions=False, work=work):
            run.finish()
            return engine.count
        run.check(engine)
        if between_slices:
            between_slices()
    raise AssertionError("a schedule never ends")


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
            if finished:
                run.finish()
                return
            if stats.count >= limit:
                return
            if found and batch < MOST_AHEAD:
                batch *= 2
            run.check(engine)
