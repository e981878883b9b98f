"""The engines that are at work on one question."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from dlx_core._engines.engine import Engine
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.engine_cache import EngineCache

if TYPE_CHECKING:  # a short search on one thread need not import these
    from dlx_core._engines.scout import Scout
    from dlx_core._engines.symmetry.cases import Case
    from dlx_core._runtime.parallel.pool import Pool, Progress

SPLITTABLE = ("links", "cheapest")  # the engines that threads and a cluster can share
WITHIN_REACH = 300_000_000_000  # work: a search of no more than this ends within a few minutes
NO_CASES: Mapping[str, Sequence[Case]] = MappingProxyType({})

Slice = tuple[Engine, int]  # the engine that is to run next, and the most work that it may do


class Team:
    """It takes each engine from the cache on first use, starts it with the caller's assumptions, and gives it back."""

    __slots__ = ("_budget", "_pools", "_taken", "arguments", "cache", "cases", "engines", "leader", "scouts")

    def __init__(self, cache: EngineCache, arguments: Arguments, budget: Budget) -> None:
        self.cache, self.arguments, self._budget = cache, arguments, budget
        self.engines: dict[str, Engine] = {}  # those that have been started; only this class changes it
        self._pools: dict[str, Pool] = {}  # those of them that are pools of workers
        self._taken: dict[str, Engine] = {}  # the others, as the cache gave them
        self.cases = NO_CASES  # by engine: what it searches in place of the whole problem, which is symmetric
        self.scouts: list[Scout] = []
        self.leader: str | None = None  # the engine that a race expects to win, once it can tell

    def engine(self, name: str) -> Engine:
        """The engine of that name. It is a pool of workers if the caller asks for that and the engine allows it."""
        engine = self.engines.get(name)
        if engine is not None:
            return engine
        arguments = self.arguments
        if name in SPLITTABLE and (
            arguments.jobs > 1 or arguments.cluster is not None or arguments.checkpoint is not None
        ):
            return cast(Engine, self.start_pool(name))
        if self._budget.idle:  # a watcher would add a tenth to the time of a tiny question
            return self._start(name)
        with self._budget.watching():
            return self._start(name)

    def start_pool(self, name: str, progress: Progress | None = None) -> Pool:
        """Makes a pool the engine of that name. It goes on from `progress`, if that is given."""
        from dlx_core._runtime.parallel.factory import open_pool
        from dlx_core._runtime.parallel.pool import Progress

        progress = progress or Progress(0, [[]], self.cases.get(name))
        pool = self._pools[name] = open_pool(self.cache, self.arguments, self._budget, name, progress)
        self.engines[name] = cast(Engine, pool)
        return pool

    def go_on_from(self, progress: Progress) -> Pool:
        """Makes links a pool that has only that work left. The other engines take up its cases."""
        if progress.cases is not None:
            self.use_cases({"links": progress.cases, "learn": progress.cases})
        return self.start_pool("links", progress)

    def pool(self, name: str) -> Pool | None:
        return self._pools.get(name)

    def use_cases(self, cases: Mapping[str, Sequence[Case]]) -> None:
        """From now on the engines of these names search those cases, and the others the whole problem."""
        for name in self.engines.keys() & {*cases, *self.cases}:
            self.release(name)
        self.cases = cases
        if cases:
            self._budget.stats.counters["cases"] = len(cases["links"])

    def projected_work(self) -> float:
        """The work that links seems to need for its whole search, or 0 if it has not begun."""
        links = self.engines.get("links")
        return links.work / max(links.done() or 0, 1e-30) if links and links.work else 0

    def stop(self, name: str) -> None:
        """Says that this engine will get no more slices. The workers of a pool would otherwise go on without them."""
        if pool := self._pools.get(name):
            before = pool.nodes
            pool.close()
            self._budget.stats.nodes += pool.nodes - before

    def release(self, name: str) -> Engine:
        """Stops the engine and gives it back to the cache. The next use of the name starts its search again."""
        self.stop(name)
        engine = self.engines.pop(name)
        if self._pools.pop(name, None) is None:  # a pool gives its own engine back
            self.cache.give_back(name, self.arguments.seed, self._taken.pop(name))
        return engine

    def discard(self, name: str) -> None:
        """Forgets an engine that is not a pool, so that its memory is freed."""
        del self.engines[name], self._taken[name]

    def close(self, with_counters: bool = False) -> None:
        """Stops all the engines and gives them back. Their work counters go to the statistics, if they are wanted."""
        for name in self._pools:
            self.stop(name)
        if with_counters:
            counters = self._budget.stats.counters
            of_parts = dict(counters) if self._budget.stats.engine == "parts" else {}
            for engine in self.engines.values():
                counters.update(engine.counters())
            for scout in self.scouts:
                counters.update(scout.counters())
            counters.update({name: value for name, value in of_parts.items() if name != "parts"})
        for name, engine in self._taken.items():
            self.cache.give_back(name, self.arguments.seed, engine)

    def _start(self, name: str) -> Engine:
        arguments = self.arguments
        engine = self._taken[name] = self.cache.take(name, arguments.seed)
        if name in self.cases:
            from dlx_core._engines.symmetry.cases import Cases

            engine = cast(Engine, Cases(engine, self.cases[name]))
        self.engines[name] = engine
        engine.start(arguments.chosen, arguments.forbidden)
        return engine
