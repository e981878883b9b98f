"""The engines that are at work on one question."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from dlx_core._engines.engine import Engine
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.engine_cache import EngineCache

if TYPE_CHECKING:  # a search on one thread need not import the pools
    from dlx_core._runtime.parallel.pool import Pool, Progress

SPLITTABLE = ("links", "cheapest")  # the engines that threads and a cluster can share


class Team:
    """It takes each engine from the cache on first use, starts it with the caller's assumptions, and gives it back."""

    __slots__ = ("_budget", "_pools", "arguments", "cache", "engines")

    def __init__(self, cache: EngineCache, arguments: Arguments, budget: Budget) -> None:
        self.cache, self.arguments, self._budget = cache, arguments, budget
        self.engines: dict[str, Engine] = {}  # those that have been started; only this class changes it
        self._pools: dict[str, Pool] = {}  # those of them that are pools of workers

    def engine(self, name: str) -> Engine:
        """The engine of that name. It is a pool of workers if the caller asks for that and the engine allows it."""
        engine = self.engines.get(name)
        if engine is not None:
            return engine
        arguments = self.arguments
        if name in SPLITTABLE and (arguments.jobs > 1 or arguments.cluster is not None):
            return cast(Engine, self.start_pool(name))
        if self._budget.idle:  # a watcher would add a tenth to the time of a tiny question
            return self._start(name)
        with self._budget.watching():
            return self._start(name)

    def start_pool(self, name: str, progress: Progress | None = None) -> Pool:
        """Makes a pool the engine of that name. It goes on from `progress`, if that is given."""
        from dlx_core._runtime.parallel.factory import open_pool

        pool = self._pools[name] = open_pool(self.cache, self.arguments, self._budget, name, progress)
        self.engines[name] = cast(Engine, pool)
        return pool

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
            self.cache.give_back(name, self.arguments.seed, engine)
        return engine

    def discard(self, name: str) -> None:
        """Forgets an engine that is not a pool, so that its memory is freed."""
        del self.engines[name]

    def close(self, with_counters: bool = False) -> None:
        """Stops all the engines and gives them back. Their work counters go to the statistics, if they are wanted."""
        for name in self._pools:
            self.stop(name)
        for name, engine in self.engines.items():
            if with_counters:
                self._budget.stats.counters.update(engine.counters())
            if name not in self._pools:
                self.cache.give_back(name, self.arguments.seed, engine)

    def _start(self, name: str) -> Engine:
        arguments = self.arguments
        engine = self.engines[name] = self.cache.take(name, arguments.seed)
        engine.start(arguments.chosen, arguments.forbidden)
        return engine
