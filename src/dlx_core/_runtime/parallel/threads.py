"""A pool of threads. Each searches without the GIL, and between slices gives work to any that has none."""

from __future__ import annotations

import os
import threading
from collections import Counter
from contextlib import suppress
from time import perf_counter, sleep
from types import FunctionType

from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.pool import Pool, Progress
from dlx_core._runtime.parallel.stack import copy, share
from dlx_core._runtime.parallel.walker import Gain, Quota, Walker
from dlx_core.constraints._base import Constraint
from dlx_core.polling import Watcher

SLICES_ALONE = 2  # searched by the asking thread before any other is started
SLICES_AT_ONCE = 2  # a worker takes the GIL once in this many
THREADS_A_CORE = 4  # more could only slow the search, and the answer to Ctrl-C
ESTIMATE_SECONDS = 0.02  # between a worker's estimates of what it has left


class _NotNeeded(Exception):
    """The pool was closed while a thread was still building its engine."""


class Threads(Pool):
    def __init__(self, cache: EngineCache, arguments: Arguments, name: str, progress: Progress) -> None:
        super().__init__(cache, arguments, name, progress)
        self._jobs = min(arguments.jobs, THREADS_A_CORE * (os.cpu_count() or 1))
        self._changed = threading.Condition(self._lock)
        self._first = Walker(self._cache.take(name, arguments.seed), *self._assumptions)
        self.ledger = self._first.ledger and self._first.ledger.blank()
        self._shares = {self._first: 0.0}  # every walker, and what it had left when it last looked
        self._waiting_share: float | None = None  # kept until `_waiting` changes, since a shard has many stacks
        self._alone = 0 if arguments.checkpoint is not None else SLICES_ALONE * self._cache.settings.slice
        self._searching = 0  # walkers that are in a slice, and must not be looked at
        self._paused = self._returned = False

    def _done(self) -> float | None:
        with self._lock:
            if not self._threads and self._first.stack is not None:
                self._shares[self._first] = self._first.share()
            if self._waiting_share is None:
                self._waiting_share = sum(map(share, self._waiting))
            return max(0.0, 1 - sum(self._shares.values()) - self._waiting_share)

    def counters(self) -> Counter[str]:
        counters = Counter(threads=max(len(self._threads), 1))
        if not self._searching:  # a walker that is in a slice must not be looked at
            for walker in self._shares:
                counters.update(walker.counters())
        return counters

    def progress(self) -> Progress | None:
        try:
            with self._lock:
                self._paused = True
            while self._searching and not self._damaged:
                sleep(0.0005)
            with self._lock:
                if self._damaged:
                    return None
                left = [walker.remaining() for walker in self._shares]
                stacks = [*map(copy, self._waiting), *(stack for stack, _ in left if stack is not None)]
                return Progress(self._total.count - sum(again for _, again in left), stacks, self._cases)
        finally:
            with self._lock:
                self._paused = False
                self._wake()

    def _drive(self, work: int) -> None:
        if not self._threads and self._total.work < self._alone:  # nothing is saved, so Ctrl-C can do no harm here
            if not self._batches and self._take_up(self._first):
                self._searching += 1
                quota = self._grant(work, 1) or Quota(work, 0, self._wanted, self._keep_solutions)
                self._report(self._first, quota, self._first.advance(quota))
            return
        with self._lock:
            if not self._threads:
                if self._jobs > 1 and any(_prunes_in_python(constraint) for constraint, _ in self._cache.rules):
                    self._jobs = 1
                self._spawn(lambda: self._work(self._first))
            self._wake()
        self._wait()

    def _wake(self) -> None:
        self._changed.notify_all()

    def _join(self) -> None:
        for thread in self._threads:
            with suppress(RuntimeError):  # Ctrl-C came before it was started
                thread.join()
        if not self._returned and not self._searching:
            self._returned = True
            self._cache.give_back(self.name, self._seed, self._first.engine)

    def _help(self) -> None:
        try:
            with Watcher(self._check_needed):
                walker = Walker(self._cache.build(self.name, self._seed), *self._assumptions)
        except _NotNeeded:
            return
        with self._lock:
            self._shares[walker] = 0.0
        self._work(walker)

    def _check_needed(self) -> None:
        if self._closed:
            raise _NotNeeded

    def _work(self, walker: Walker) -> None:
        next_estimate = 0.0
        while quota := self._next(walker):
            gain = walker.advance(quota)
            if (now := perf_counter()) >= next_estimate:
                self._shares[walker] = walker.share()
                next_estimate = now + ESTIMATE_SECONDS + 20 * (perf_counter() - now)  # a deep estimate is slow
            self._report(walker, quota, gain)

    def _next(self, walker: Walker) -> Quota | None:
        """Waits until the walker has work and a quota for it. None means that the pool is closed."""
        with self._lock:
            while not self._closed and not self.finished():
                if not self._paused and self._take_up(walker):
                    self._share_out(walker)
                    if quota := self._grant(SLICES_AT_ONCE * self._cache.settings.slice, self._jobs):
                        self._searching += 1
                        return quota
                self._changed.wait()
            self._wake()
            return None

    def _report(self, walker: Walker, quota: Quota, gain: Gain) -> None:
        with self._lock:
            if self.ledger is not None and gain.count:  # first, so that the pool cannot finish if this fails
                self.ledger.add(walker.ledger.take())
            if walker.stack is None:
                self._holders -= 1
                self._shares[walker] = 0.0
            self._searching -= 1
            self._book(quota, gain)

    def _take_up(self, walker: Walker) -> bool:
        if walker.stack is None and self._waiting:
            walker.stack, self._waiting_share = self._waiting.pop(), None
            self._holders += 1
            self._shares[walker] = share(walker.stack)
        return walker.stack is not None

    def _share_out(self, walker: Walker) -> None:
        """Splits the walker's work until there is some for every thread, and starts those that are missing."""
        while self._holders + len(self._waiting) < self._jobs and (given := walker.split()) is not None:
            self._waiting.append(given)
            self._waiting_share = None
            self._shares[walker] = walker.share()
            self._changed.notify_all()
        while len(self._threads) < min(self._jobs, self._holders + len(self._waiting)):
            if not self._spawn(self._help):
                self._jobs = len(self._threads)


def _prunes_in_python(constraint: Constraint) -> bool:
    """If so, threads would fight for the GIL at every node, and be several times slower than one."""
    kind = type(constraint.propagator())
    return isinstance(kind.notice, FunctionType) or isinstance(kind.propagate, FunctionType)
