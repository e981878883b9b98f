"""Limits on time and nodes, for one question or for a series of them, and the record of what was spent."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from time import perf_counter
from typing import TypeVar

from dlx_core._entries import Solution
from dlx_core._errors import GaveUp
from dlx_core._runtime.keywords import BudgetKeywords
from dlx_core._stats import Stats
from dlx_core.polling import Watcher

T = TypeVar("T")

UNLIMITED = 1 << 62  # more nodes or solutions than any search reaches, with room to add to it in 64 bits


class Budget:
    """It takes the keywords of the same names that a question takes, and raises GaveUp when a limit is reached.

    A `Run` charges each slice of its one question to `stats`. A series of questions shares a budget like this:

        budget = Budget(timeout=10)
        for problem in problems:
            with budget.question() as limits:
                total += problem.count(**limits)
    """

    __slots__ = ("_clock", "_max_nodes", "_report", "_timeout", "idle", "observed", "progress", "started", "stats")

    def __init__(
        self,
        timeout: float | None = None,
        max_nodes: int | None = None,
        stats: Stats | None = None,
        progress: Callable[[Stats], object] | None = None,
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError("timeout must be a number of seconds from 0 up")
        if max_nodes is not None and max_nodes < 0:
            raise ValueError("max_nodes cannot be negative")
        self._timeout, self._clock = timeout, clock
        self._max_nodes = UNLIMITED if max_nodes is None else int(min(max_nodes, UNLIMITED))
        self.progress = progress
        # A search steers by `self.stats`. The caller gets a copy, and so may change it or use it again.
        self.stats = Stats()
        self._report = Stats() if stats is None and progress is not None else stats
        self.observed = self._report is not None  # the caller has asked to see the statistics
        self.idle = timeout is None and max_nodes is None and not self.observed  # a check would have no effect
        self.started = self._clock()

    def start(self) -> None:
        """Starts the clock again, for a question that begins some time after it was asked."""
        if self.observed:
            self.publish()
        self.started = self._clock()

    def elapsed(self) -> float:
        return self._clock() - self.started

    def seconds_left(self) -> float | None:
        return None if self._timeout is None else max(self._timeout - self.elapsed(), 0.0)

    def nodes_left(self) -> int:
        return self._max_nodes - self.stats.nodes

    def publish(self) -> Stats:
        """Brings the caller's statistics up to date, and returns them."""
        stats, report = self.stats, self._report
        if report is None:
            return stats
        report.count, report.nodes, report.seconds = stats.count, stats.nodes, stats.seconds
        report.engine, report.complete, report.done = stats.engine, stats.complete, stats.done
        report.seconds_left, report.best, report.counters = stats.seconds_left, stats.best, dict(stats.counters)
        return report

    def check(self) -> None:
        """Reads the clock, reports progress, and gives up if a limit is reached."""
        self.stats.seconds = self.elapsed()
        self.check_recorded()

    def check_recorded(self) -> None:
        """Does the same as `check`, but goes by the time that was last recorded in `stats`."""
        report = self.publish()
        if self.progress:
            self.progress(report)
        self._enforce(report)

    def watching(self) -> Watcher:
        """Inside `with budget.watching()`, long work that is not a search, such as encoding, calls `check` too."""
        return Watcher(self.check)

    def watched(self, results: Iterator[T]) -> Iterator[T]:
        """The same results, each made inside `watching`. The caller's own work between them is not watched."""
        if self._timeout is None and self.progress is None:
            return results
        return self._each_watched(results)

    @contextmanager
    def question(self, max_nodes: int | None = None) -> Iterator[BudgetKeywords]:
        """Gives the keywords for one question of a series, and afterwards adds its statistics to the budget's.

        `max_nodes` is a further limit for this question alone. Reaching it ends the `with` block without an error.
        A question is refused if nothing is left. It uses up at least one node, so that an endless series ends too.
        """
        self.stats.seconds = self.elapsed()
        self._enforce(self.publish())
        part, earlier_count = Stats(), self.stats.count

        def count_solutions(part: Stats) -> None:
            self.stats.count = earlier_count + part.count
            self.stats.complete, self.stats.done, self.stats.seconds_left = part.complete, part.done, part.seconds_left

        try:
            with self._sharing(part, max_nodes, count_solutions) as limits:
                yield limits
        finally:
            if not part.nodes:
                self._max_nodes -= 1
            add_counters(self.stats, part.counters)
            self.publish()

    def side_question(
        self, max_nodes: int | None = None, also_record: Callable[[Stats], None] | None = None
    ) -> AbstractContextManager[BudgetKeywords]:
        """Like `question`, for one that is only a means to an end. Its nodes and time count, but not its solutions.

        `also_record` is given the question's statistics whenever the budget's are brought up to date.
        """
        return self._sharing(Stats(), max_nodes, also_record)

    @contextmanager
    def _sharing(
        self, part: Stats, own_limit: int | None, also_record: Callable[[Stats], None] | None
    ) -> Iterator[BudgetKeywords]:
        """Gives what is left to a question, which fills in `part`, and keeps `stats` in step with that."""
        stats, earlier_nodes = self.stats, self.stats.nodes

        def record() -> None:
            stats.nodes, stats.engine = earlier_nodes + part.nodes, part.engine
            stats.seconds = self.elapsed()
            if also_record:
                also_record(part)

        def report_progress(_: Stats) -> None:
            record()
            self.check_recorded()

        limits: BudgetKeywords = {"stats": part, "max_nodes": self.nodes_left()}
        if own_limit is not None:
            limits["max_nodes"] = min(own_limit, self.nodes_left())
        if self._timeout is not None:
            limits["timeout"] = self.seconds_left()
        if self.progress:
            limits["progress"] = report_progress
        try:
            yield limits
        except GaveUp as error:
            record()
            self._enforce(self.publish(), error.solutions)  # its message names the limit of the whole series
            if own_limit is None or part.nodes < own_limit:
                raise
        finally:
            record()

    def _enforce(self, report: Stats, solutions: Sequence[Solution] = ()) -> None:
        stats = self.stats
        if stats.nodes >= self._max_nodes:
            raise GaveUp(f"gave up after {stats.nodes:,} nodes", report, solutions) from None
        if self._timeout is not None and stats.seconds >= self._timeout:
            raise GaveUp(f"gave up after {self._timeout:g} s", report, solutions) from None

    def _each_watched(self, results: Iterator[T]) -> Iterator[T]:
        watcher = self.watching()
        while True:
            with watcher:
                found = list(islice(results, 1))
            if not found:
                return
            yield found[0]


def add_counters(total: Stats, counters: Mapping[str, int]) -> None:
    for name, value in counters.items():
        total.counters[name] = total.counters.get(name, 0) + value


def add_stats(total: Stats, part: Stats) -> None:
    """Adds the record of some work to a running total, such as that of a batch in which each puzzle has a budget."""
    total.count += part.count
    total.nodes += part.nodes
    total.seconds += part.seconds
    total.engine, total.complete = part.engine, part.complete
    add_counters(total, part.counters)
