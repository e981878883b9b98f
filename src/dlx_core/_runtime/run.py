"""One question in progress."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, TypeVar

from dlx_core._engines.engine import Engine
from dlx_core._errors import GaveUp
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.team import Team

if TYPE_CHECKING:
    from dlx_core._runtime.forecast import Forecast

T = TypeVar("T")

LISTING_UNSAMPLED = 0.05  # seconds for which a listing, which may end at any moment, goes without a forecast


class Run:
    """It runs slices of a team's engines, and charges them to a budget.

    Use it in a `with` block, which starts the clock and, at the end, gives the engines back.
    """

    __slots__ = ("_counting", "_forecast", "arguments", "budget", "cache", "stats", "team")

    def __init__(self, cache: EngineCache, arguments: Arguments, budget: Budget) -> None:
        self.cache, self.arguments, self.budget = cache, arguments, budget
        self.stats = budget.stats
        self.team = Team(cache, arguments, budget)
        self._counting = False  # the latest slice was of a count
        self._forecast: Forecast | None = None

    def __enter__(self) -> Run:
        self.budget.start()
        return self

    def __exit__(self, error_type: object, error: object, traceback: object) -> None:
        observed = self.budget.observed
        self.team.close(observed or error_type is GaveUp)
        if observed:
            self.budget.publish()

    def keep_to(self, engine: str) -> None:
        """From now on the run goes as if the caller had named that engine."""
        self.arguments = self.team.arguments = self.arguments.with_engine(engine)

    def step(self, engine: Engine, solutions: int, keep_solutions: bool, work: int | None = None) -> bool:
        """Runs one slice, and says whether the engine has finished.

        The slice ends after that many solutions, or that much work: by default, the `slice` of the settings.
        `keep_solutions` says that the solutions themselves are wanted, and not only their number.
        """
        stats, before, self._counting = self.stats, engine.nodes, not keep_solutions
        if work is None:
            work = self.cache.settings.slice
        try:
            return engine.advance(work, self.budget.nodes_left(), solutions, keep_solutions)
        finally:  # Ctrl-C arrives just as the slice ends, and the statistics must still be right
            stats.nodes += engine.nodes - before
            stats.seconds = self.budget.elapsed()
            stats.engine = engine.name
            if not keep_solutions and engine.count > stats.count:
                stats.count = engine.count

    def complete(self, steps: Generator[int, None, T]) -> T:
        """Runs a long job that yields amounts of work, and returns its result. It checks the limits on the way."""
        work = 0
        while True:
            try:
                work += next(steps)
            except StopIteration as stop:
                return stop.value
            if work >= self.cache.settings.slice:
                work, self.stats.seconds = 0, self.budget.elapsed()
                self.check()

    def check(self, engine: Engine | None = None) -> None:
        """Call it between slices. It reports progress, and gives up if a limit is reached.

        Pass the engine that ran last, if the end of the team's search by links would be the end of the question.
        """
        if self.budget.idle:
            return
        if engine is not None and self.budget.progress:
            self._look_ahead(engine)
        self.budget.check_recorded()

    def _look_ahead(self, engine: Engine) -> None:
        if self._forecast is None:
            links = self.team.engines.get("links")
            if links is None or links.work < self.cache.settings.slice:
                return
            if not self._counting and self.stats.seconds < LISTING_UNSAMPLED:
                return
            from dlx_core._runtime.forecast import Forecast

            self._forecast = Forecast(self.team, self.stats, self._counting)
        self.stats.done, self.stats.seconds_left = self._forecast.after_slice(engine)

    def finish(self) -> None:
        """Records that everything was searched."""
        self.stats.complete, self.stats.done, self.stats.seconds_left = True, 1.0, 0.0
