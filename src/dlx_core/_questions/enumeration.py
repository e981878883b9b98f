"""Lists and counts solutions with whichever engines a schedule calls on."""

from __future__ import annotations

from collections.abc import Callable, Generator

from dlx_core._entries import Solution
from dlx_core._runtime import race
from dlx_core._runtime.run import UNLIMITED, Run

MOST_AHEAD = 1024  # solutions found before they are asked for; the batch starts at one and doubles


def count(run: Run) -> int:
    """Call it inside `with run`."""
    if run.checkpoint is not None:
        from dlx_core._runtime.parallel import resuming

        return resuming.count(run, _count)
    return _count(run)


def _count(run: Run, between_slices: Callable[[], None] | None = None) -> int:
    for engine in race.for_counting(run):
        if run.step(engine, UNLIMITED, False):
            run.stats.engine = engine.name
            run.finish()
            return engine.count
        run.check(engine)
        if between_slices:
            between_slices()
    raise AssertionError("a schedule never ends")


def solutions(run: Run, limit: int, batch: int = 1) -> Generator[Solution, None, None]:
    """Each solution once, though racing engines may each find it."""
    if not limit:
        return
    with run:
        stats = run.stats
        racing = run.strategy == "auto"
        seen: set[Solution] = set()
        for engine in race.for_listing(run):
            finished = run.step(engine, min(batch, limit - stats.count), True)
            found = engine.take()
            if found and racing:
                if seen:
                    found = [solution for solution in found if solution not in seen]
                if stats.count < race.RACE_SOLUTIONS:
                    seen.update(found)
            report = run.publish()
            for solution in found:
                stats.count += 1
                report.count = stats.count
                yield solution
            if finished:
                return run.finish()
            if stats.count >= limit:
                return
            if found and batch < MOST_AHEAD:
                batch *= 2
            run.check(engine)
