"""Chooses between strategies by racing them on budgets of work, never by the clock.

A schedule yields the engine that is to run the next slice. The first engine to finish has the answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from dlx_core._search.engine import Engine
from dlx_core._search.run import Run

RACE_SOLUTIONS = 64  # once this many are listed, one engine goes on alone


def for_listing(run: Run) -> Iterator[Engine]:
    return repeat(run.engine("links" if run.strategy == "auto" else run.strategy))


def for_counting(run: Run) -> Iterator[Engine]:
    return repeat(run.engine("links" if run.strategy == "auto" else run.strategy))
