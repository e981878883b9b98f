"""The work on one request: its limit on time, its cancellation, and its record of progress."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from threading import Event
from time import perf_counter
from typing import Any

from dlx_core import Stats
from dlx_core._runtime.budget import Budget

from .._result import Result
from .._service import Question, Request, serve
from .._service.cancellation import stop_if_set
from .._service.search import Search
from .._source.warned import caught_warnings
from ..kit import Kind
from .catalogue import Catalogue

Line = dict[str, Any]  # one line of a reply


class Job:
    def __init__(self, catalogue: Catalogue, seconds: float) -> None:
        self.catalogue, self.cancel = catalogue, Event()
        self.budget = Budget(seconds, progress=self._note)
        self.out_of_time = f"gave up after {seconds:g} s; dlx serve --timeout allows more"
        self.about: Line = {}  # what reading has shown, which the page is told even if an error follows
        self._stats = Stats()
        self._doing: str | None = None

    def _note(self, stats: Stats) -> None:
        stop_if_set(self.cancel)
        self._stats = stats

    def tell(self, doing: str) -> None:
        """For work that is not one search: say in words what is being done."""
        stop_if_set(self.cancel)
        self._doing = doing

    def progress(self) -> Line:
        stats = self._stats
        found = in_digits(stats.count) if stats.count else None
        forecast = {"done": stats.done, "left": stats.seconds_left}
        return {"seconds": self.budget.elapsed(), "doing": self._doing, "found": found, **forecast}

    def keywords(self) -> dict[str, Any]:
        """For a search, which gets the time that is left."""
        return {"timeout": self.budget.seconds_left(), "progress": self._note}

    def search(self) -> Search:
        return Search(self.keywords(), perf_counter())

    def ask(self, question: Question, kind: Kind[Any], puzzle: Any) -> Result:
        """The first result that the service gives."""
        return next(serve(Request(kind, puzzle, question, search=self.keywords(), strict=True), self.cancel).results)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For reading or writing a puzzle within the time that is left. What that warns of is kept for the page."""
        with caught_warnings() as said, self.budget.watching():
            yield
        self.about["warnings"] = list(dict.fromkeys([*self.about.get("warnings", ()), *said]))


def in_digits(count: int) -> str:
    """JavaScript would round a large number, and Python's `str` refuses a very large one."""
    return f"{Decimal(count):,}"
