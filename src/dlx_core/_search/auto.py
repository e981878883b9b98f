"""Chooses between strategies by racing them on budgets of work, never by the clock.

A schedule yields the engine that is to run the next slice. The first engine to finish has the answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from dlx_core._search.engine import Engine
from dlx_core._search.run import Run

RACE_SOLUTIONS = 64  # once this many are listed, one engine goes on alone
SMALL = 1000  # entries; a problem this small tries links first even with constraints, and so keeps the order given


def for_listing(run: Run) -> Iterator[Engine]:
    return _race_to_list(run) if run.strategy == "auto" else repeat(run.engine(run.strategy))


def _race_to_list(run: Run) -> Iterator[Engine]:
    """Links have a head start of about what learn takes to set up. With constraints learn is the favourite."""
    entries = run.workshop.model.n_entries
    constrained = bool(run.workshop.rules)
    if constrained and entries > SMALL:
        favourite, head_start = run.engine("learn"), 20_000_000 + 1000 * entries
    else:
        favourite, head_start = run.engine("links"), 200_000 + 50 * entries
    run.slice = min(run.slice, head_start)
    while favourite.work < head_start or run.stats.count >= RACE_SOLUTIONS:
        yield favourite
    links, learn = run.engine("links"), run.engine("learn")
    odds = 8 if constrained else 1
    while run.stats.count < RACE_SOLUTIONS:
        run.slice = min(run.workshop.settings.slice, max(head_start, links.work // 2))
        yield links if links.work * odds < learn.work else learn
    run.slice = run.workshop.settings.slice
    yield from repeat(max(links, learn, key=lambda engine: engine.count / (engine.work + 1)))


def for_counting(run: Run) -> Iterator[Engine]:
    return repeat(run.engine("links" if run.strategy == "auto" else run.strategy))
