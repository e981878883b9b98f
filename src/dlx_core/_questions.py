"""The questions that a Problem and a Solver answer alike."""

from __future__ import annotations

from collections.abc import Generator
from operator import index
from typing import Any

from dlx_core._entries import Solution
from dlx_core._errors import GaveUp
from dlx_core._search import enumeration
from dlx_core._search.run import UNLIMITED, Run
from dlx_core._search.workshop import Workshop


class Questions:
    """A solution is a sorted tuple of option indices. Every question takes these keywords:

    chosen, forbidden   options that a solution must have, or must not
    engine              "auto", "links", "memo" or "learn"
    seed                shuffles the search
    timeout, max_nodes  raise GaveUp after that many seconds or nodes
    stats, progress     a Stats to fill in; a function that gets it every few milliseconds
    jobs, cluster       threads; a Dask client or address
    checkpoint, checkpoint_every   a file in which to save progress, and the seconds between saves
    """

    def _workshop(self) -> Workshop:
        raise NotImplementedError

    def solutions(self, limit: int | None = None, **keywords: Any) -> Generator[Solution, None, None]:
        """Every solution, or at most `limit`, lazily."""
        if limit is not None and index(limit) < 0:
            raise ValueError("limit cannot be negative")
        run = Run(self._workshop(), **keywords)
        return enumeration.solutions(run, UNLIMITED if limit is None else min(limit, UNLIMITED))

    def first(self, **keywords: Any) -> Solution | None:
        """A solution, or None if there is none. The empty tuple can be one, so test with `is None`."""
        found = self._at_most(1, keywords)
        return found[0] if found else None

    def is_unique(self, **keywords: Any) -> bool:
        """Whether there is exactly one solution."""
        return len(self._at_most(2, keywords)) == 1

    def count(self, **keywords: Any) -> int:
        """The exact number of solutions."""
        with Run(self._workshop(), **keywords) as run:
            return enumeration.count(run)

    def _at_most(self, limit: int, keywords: dict[str, Any]) -> list[Solution]:
        found: list[Solution] = []
        try:
            found.extend(enumeration.solutions(Run(self._workshop(), **keywords), limit, batch=limit))
        except GaveUp as error:
            error.solutions = found
            raise
        return found
