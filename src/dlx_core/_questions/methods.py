"""The questions that a Problem and a Solver answer alike."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable
from operator import index
from typing import TYPE_CHECKING, Any

from dlx_core._entries import Solution
from dlx_core._errors import GaveUp, InputError
from dlx_core._option_sets import is_flag
from dlx_core._questions import enumeration
from dlx_core._runtime.engine_cache import Workshop
from dlx_core._runtime.run import UNLIMITED, Run

if TYPE_CHECKING:
    from dlx_core._problem import Problem
    from dlx_core._questions.estimation import Estimate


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

    def _subject(self) -> Problem:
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

    def sample(self, k: int = 1, seed: int | None = None, **keywords: Any) -> list[Solution]:
        """k solutions drawn uniformly and independently, so they may repeat; none if there is no solution."""
        from random import Random

        from dlx_core._questions.sampling import MOST_SAMPLES, sample

        if not 0 <= index(k) <= MOST_SAMPLES:
            raise InputError(f"the number of samples must be from 0 to {MOST_SAMPLES:,}")
        run = self._local_run("sample", {**keywords, "jobs": min(keywords.get("jobs", 1), 1)})
        if seed is not None and run.strategy in ("auto", "learn"):  # earlier questions must not change the draw
            run.workshop = Workshop(run.workshop.model, run.workshop.rules, run.workshop.settings)
        with run:
            return sample(run, k, Random(None if seed is None else str(index(seed)))) if k else []

    def option_counts(self, **keywords: Any) -> list[int]:
        """For each option, the number of solutions that use it."""
        from dlx_core._questions.sampling import option_counts

        with self._local_run("option_counts", {**keywords, "jobs": min(keywords.get("jobs", 1), 1)}) as run:
            return option_counts(run)

    def cheapest(self, k: int = 1, **keywords: Any) -> list[Solution]:
        """The k cheapest solutions, or all if there are fewer, cheapest first. GaveUp carries the best so far."""
        from dlx_core._questions.optimisation import cheapest

        if index(k) < 0:
            raise ValueError("k cannot be negative")
        with Run(self._workshop(), **keywords) as run, run.watching():
            return cheapest(run, min(k, UNLIMITED), self._subject().costs)

    def estimate(self, probes: int | None = None, **keywords: Any) -> Estimate:
        """The nodes, solutions and seconds of counting by links, from random probes: by default, a second's worth."""
        from dlx_core._questions.estimation import estimate

        if probes is not None and index(probes) < 2:
            raise ValueError("an estimate needs at least 2 probes")
        with self._local_run("estimate", keywords) as run, run.watching():
            return estimate(run, probes and min(probes, UNLIMITED))

    def explain(self, among: Iterable[Hashable] | None = None, **keywords: Any) -> list[Hashable] | None:
        """A minimal list of primary items that cannot be covered together, or None if there is a solution.

        The other items of `among` (by default, of all) may stay uncovered. Every other rule remains in force.
        """
        from dlx_core._questions.explanation import explain

        primary = self._subject().primary
        items = list(range(len(primary)))
        if among is not None:
            numbers = {item: x for x, item in enumerate(primary)}
            among = list(among)
            if len(among) > 2 and all(map(is_flag, among)):
                raise TypeError("among= takes a list of items, not a mask of True and False")
            try:
                items = sorted({numbers[item] for item in among})
            except KeyError as error:
                raise ValueError(f"among= has {error.args[0]!r}, which is not a primary item") from None
        with self._local_run("explain", keywords) as run, run.watching():
            needed = explain(run, items)
        return None if needed is None else [primary[x] for x in needed]

    def _local_run(self, question: str, keywords: dict[str, Any]) -> Run:
        for keyword in "cluster", "checkpoint":
            if keywords.get(keyword) is not None:
                raise InputError(f"{question} cannot use a {keyword}")
        return Run(self._workshop(), **keywords)

    def _at_most(self, limit: int, keywords: dict[str, Any]) -> list[Solution]:
        found: list[Solution] = []
        try:
            found.extend(enumeration.solutions(Run(self._workshop(), **keywords), limit, batch=limit))
        except GaveUp as error:
            error.solutions = found
            raise
        return found
