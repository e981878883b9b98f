"""One question in progress: its assumptions, limits and statistics, and the engines at work on it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from operator import index
from time import perf_counter
from typing import TYPE_CHECKING, Any, cast

from dlx_core._engines.engine import Engine
from dlx_core._entries import Solution
from dlx_core._errors import GaveUp, InputError
from dlx_core._stats import Stats
from dlx_core.polling import Watcher

if TYPE_CHECKING:
    from dlx_core._runtime.engine_cache import Workshop
    from dlx_core._runtime.parallel.pool import Pool, Progress

ENGINES = ("auto", "links", "memo", "learn")
SPLITTABLE = ("links", "cheapest")  # the engines that threads and a cluster can share
UNLIMITED = 1 << 62
IDLE = Engine.__new__(Engine)  # for check(), when no engine can tell what share of the whole job is done


class Run:
    """Its keywords are those of every question. Use it in a `with` block, which gives the engines back."""

    def __init__(
        self,
        workshop: Workshop,
        *,
        chosen: Iterable[int] = (),
        forbidden: Iterable[int] = (),
        engine: str = "auto",
        seed: int | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        jobs: int = 1,
        cluster: Any = None,
        checkpoint: str | os.PathLike[str] | None = None,
        checkpoint_every: float = 30,
        stats: Stats | None = None,
        progress: Callable[[Stats], object] | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise ValueError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        if timeout is not None and not timeout >= 0:
            raise ValueError("timeout must be a number of seconds from 0 up")
        if max_nodes is not None and max_nodes < 0:
            raise ValueError("max_nodes cannot be negative")
        if index(jobs) < 1:
            raise ValueError("jobs must be at least 1")
        if (cluster is not None or checkpoint is not None) and engine in ("memo", "learn"):
            what = "run on a cluster" if checkpoint is None else "keep a checkpoint"
            raise InputError(f"the {engine} engine cannot {what}: use links or auto")
        self.workshop, self.strategy, self.seed = workshop, engine, None if seed is None else index(seed)
        self.chosen, self.forbidden = workshop.checked(chosen), workshop.checked(forbidden)
        self.timeout, self.max_nodes = timeout, UNLIMITED if max_nodes is None else int(min(max_nodes, UNLIMITED))
        self.jobs, self.cluster, self.checkpoint, self.checkpoint_every = jobs, cluster, checkpoint, checkpoint_every
        # The search steers by its own statistics. The caller gets a copy, and may change it or use it again.
        self.stats, self.progress = Stats(), progress
        self.report = Stats() if stats is None and progress is not None else stats
        self.slice = workshop.settings.slice  # a schedule may shorten it
        self.engines: dict[str, Engine] = {}
        self.pools: dict[str, Pool] = {}  # those of the engines that are many workers

    def __enter__(self) -> Run:
        self.publish()
        self.started = perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        for name in self.pools:
            self.dismiss(name)
        for name, engine in self.engines.items():
            if self.report is not None or exception[0] is GaveUp:
                self.stats.counters.update(engine.counters())
            if name not in self.pools:
                self.workshop.give_back(name, self.seed, engine)
        self.publish()

    def publish(self) -> Stats:
        """Brings the caller's statistics up to date, and returns them."""
        stats, report = self.stats, self.report
        if report is None:
            return stats
        report.count, report.nodes, report.seconds = stats.count, stats.nodes, stats.seconds
        report.engine, report.complete, report.done = stats.engine, stats.complete, stats.done
        report.best, report.counters = stats.best, dict(stats.counters)
        return report

    def engine(self, name: str) -> Engine:
        """The question's engine of that name, which is started on first use. It may be a pool of workers."""
        engine = self.engines.get(name)
        if engine is None:
            if self.checkpoint is not None and not self.pools:  # a count would have opened its pool by now
                raise InputError("only a count can keep a checkpoint")
            if (self.jobs > 1 or self.cluster is not None) and name in SPLITTABLE:
                return cast(Engine, self.pool(name))
            with self.watching():
                engine = self.engines[name] = self.workshop.take(name, self.seed)
                engine.start(self.chosen, self.forbidden)
        return engine

    def watching(self) -> Watcher:
        """Inside it, the limits and `progress` hold for long set-up work too."""
        return Watcher(self._check_set_up)

    def _check_set_up(self) -> None:
        self.stats.seconds = perf_counter() - self.started
        self.check(IDLE)

    def pool(self, name: str, progress: Progress | None = None) -> Pool:
        """Makes threads, or the cluster, the engine of that name. They go on from `progress`, if that is given."""
        if self.cluster is None:
            from dlx_core._runtime.parallel.threads import Threads

            with self.watching():
                self.pools[name] = Threads(self, name, progress)
        else:
            from dlx_core._runtime.parallel.cluster import Cluster

            self.pools[name] = Cluster(self, name, progress)
        self.engines[name] = cast(Engine, self.pools[name])
        return self.pools[name]

    def dismiss(self, name: str) -> None:
        """Says that this engine will get no more slices. The workers of a pool would otherwise go on without them."""
        if pool := self.pools.get(name):
            before = pool.nodes
            pool.close()
            self.stats.nodes += pool.nodes - before

    def step(self, engine: Engine, solutions: int, keep: bool) -> bool:
        """Runs one slice, which stops after that many solutions, and says whether the engine has finished."""
        stats, before = self.stats, engine.nodes
        try:
            return engine.advance(self.slice, self.max_nodes - stats.nodes, solutions, keep)
        finally:  # Ctrl-C arrives just as the slice ends
            stats.nodes += engine.nodes - before
            stats.seconds = perf_counter() - self.started
            stats.engine = engine.name
            if not keep and engine.count > stats.count:
                stats.count = engine.count

    def check(self, engine: Engine, solutions: Sequence[Solution] = ()) -> None:
        """Call it between slices: reports progress, and gives up with these solutions if a limit is reached."""
        stats = self.stats
        if self.progress:
            stats.done = engine.done() or stats.done
        report = self.publish()
        if self.progress:
            self.progress(report)
        if stats.nodes >= self.max_nodes:
            raise GaveUp(f"gave up after {stats.nodes:,} nodes", report, solutions)
        if self.timeout is not None and stats.seconds >= self.timeout:
            raise GaveUp(f"gave up after {self.timeout:g} s", report, solutions)

    def finish(self) -> None:
        self.stats.complete, self.stats.done = True, 1.0
