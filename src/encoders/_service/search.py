"""Gives each of a puzzle's problems its search keywords, under one budget for them all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from dlx_core import Stats
from dlx_core._runtime.budget import Budget, add_stats
from dlx_core._runtime.keywords import BudgetKeywords, names

if TYPE_CHECKING:
    from ..kit import Encoding

_BUDGET_KEYWORDS = names(BudgetKeywords)


class Search:
    """The search of one puzzle, whose clock started at `start`. Once the budget is spent, asking raises `GaveUp`."""

    __slots__ = ("_correction", "_metered", "_total", "budget", "engine", "keywords")

    def __init__(self, keywords: Mapping[str, Any], start: float) -> None:
        self.keywords = {name: value for name, value in keywords.items() if name not in _BUDGET_KEYWORDS}
        self.engine: str = keywords.get("engine", "auto")
        self.budget = Budget(
            _not_negative(keywords.get("timeout")),
            _not_negative(keywords.get("max_nodes")),
            progress=keywords.get("progress"),
        )
        self.budget.started = start
        self._total: Stats | None = keywords.get("stats")  # the caller's, which adds up all the puzzles of a batch
        self._metered = not _BUDGET_KEYWORDS.isdisjoint(keywords)
        self._correction = 0  # to the number of solutions that the current question finds

    @property
    def seed(self) -> int | None:
        return self.keywords.get("seed")

    def asking(self, encoding: Encoding, max_nodes: int | None = None) -> AbstractContextManager[dict[str, Any]]:
        """Give the keywords for one question about the encoding's problem, inside a `with` block.

        `max_nodes` is a further limit for this question alone. Reaching it ends the block without an error.
        """
        keywords = {**self.keywords, "chosen": encoding.chosen, "forbidden": encoding.forbidden}
        if self.engine == "auto":
            keywords["engine"] = encoding.engine
        if encoding.ranked:
            keywords.pop("seed", None)
        if not self._metered and max_nodes is None:
            return nullcontext(keywords)  # keeping accounts that nobody reads would slow down a small puzzle
        return self._within_budget(keywords, max_nodes)

    def correct_count(self, change: int) -> None:
        """Inside `asking`, tell the statistics of an answer that no engine found, or with -1 of one found again."""
        self._correction += change

    @contextmanager
    def _within_budget(self, keywords: dict[str, Any], max_nodes: int | None) -> Iterator[dict[str, Any]]:
        with self.budget.question(max_nodes) as limits:
            keywords.update(limits)
            try:
                yield keywords
            finally:
                if self._total is not None and limits["stats"] is not None:
                    add_stats(self._total, limits["stats"])
                    self._total.count += self._correction
                self._correction = 0


def _not_negative(limit: Any) -> Any:
    """A limit below zero, such as the time left until a deadline that has passed, is simply spent."""
    return None if limit is None else max(limit, 0)
