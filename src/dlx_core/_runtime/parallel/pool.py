"""Many workers that look like one engine, so that the usual drivers give them limits, progress and Ctrl-C.

Ctrl-C can strike the asking thread between any two instructions, so that thread never moves work or counts. Only
background threads do, under the lock, and the books balance whenever a checkpoint reads them.
"""

from __future__ import annotations

import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

from dlx_core._engines.symmetry.cases import Case
from dlx_core._entries import Solution
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.stack import Stack
from dlx_core._runtime.parallel.walker import Gain, Quota

PATIENCE = 0.005  # the most seconds that advance() waits


class Progress(NamedTuple):
    """A search at one moment: its total is `found` plus the solutions in `stacks`."""

    found: int
    stacks: list[Stack]
    cases: Sequence[Case] | None = None  # what is searched in place of the whole problem


class Pool:
    """It has an Engine's attributes and methods, except start(). Its numbers change only in advance() and close()."""

    def __init__(self, cache: EngineCache, arguments: Arguments, name: str, progress: Progress) -> None:
        count, stacks, self._cases = progress
        self.name, self.count, self.nodes, self.work = name, count, 0, 0
        self.bound: int | None = None  # passed on to each engine, if it is set
        self._cache, self._seed = cache, arguments.seed
        self._assumptions = arguments.chosen, arguments.forbidden, self._cases
        self._lock = threading.RLock()  # re-entrant, since the garbage collector may close a pool from any thread
        self._threads: list[threading.Thread] = []
        self._news: SimpleQueue[None] = SimpleQueue()  # wakes the asking thread
        self._waiting: list[Stack] = stacks  # work that nobody has
        self._holders = 0  # stacks that somebody has
        self._total = Gain(count)
        self._most_nodes = self._promised = 0  # the limit on the total, and how much of it workers may be using now
        self._wanted, self._keep_solutions = 1, False  # as in the last advance()
        self._batches: deque[list[Solution]] = deque()  # found and not yet handed over
        self._ready: list[Solution] = []  # for take()
        self._error: BaseException | None = None
        self._damaged = False  # a thread failed at some unknown point, so the books may not balance
        self._closed = False
        self._process: int | None = None  # the one in which the threads were started

    def _forked(self) -> bool:
        """Whether this is a copy in a child process. It has none of the threads, and its lock may be held for ever."""
        return self._process not in (None, os.getpid())

    def advance(self, work: int, nodes: int, solutions: int, keep_solutions: bool) -> bool:
        if self._forked():
            raise RuntimeError("a search on several threads cannot go on in a forked process: ask the question there")
        with self._lock:
            self._most_nodes, self._wanted, self._keep_solutions = self.nodes + nodes, solutions, keep_solutions
        if not self.finished():
            self._drive(work)
        with self._lock:
            if self._error is not None:
                raise self._error
            assert not self._closed, "a pool that was stopped cannot go on"
            while self._batches and (room := solutions - len(self._ready)) > 0:
                self._ready += self._batches[0][:room]
                del self._batches[0][:room]
                if not self._batches[0]:
                    self._batches.popleft()
                    self._wake()
            self._publish()
            return self.finished() and not self._batches

    def take(self) -> list[Solution]:
        ready, self._ready = self._ready, []
        return ready

    def unreported_nodes(self) -> int:
        """The nodes that the workers have visited since the last advance()."""
        return self._total.nodes - self.nodes

    def finished(self) -> bool:
        with self._lock:
            return not self._waiting and not self._holders

    def stop(self) -> None:
        """Tells the workers to stop, without waiting for them."""
        if self._forked():
            return
        with self._lock:
            self._closed = True
            self._wake()

    def close(self) -> None:
        """Stops the workers and waits for them. It may be called again."""
        self.stop()
        if not self._forked() and threading.current_thread() not in self._threads:
            self._join()
            self._publish()

    def done(self) -> float | None:
        return None if self._forked() else self._done()

    def counters(self) -> Counter[str]:
        """Call it after close()."""
        raise NotImplementedError

    def progress(self) -> Progress | None:
        """Where a count stands, or None if that is unknown because a thread failed."""
        raise NotImplementedError

    def _done(self) -> float | None:
        raise NotImplementedError

    def _drive(self, work: int) -> None:
        """Makes sure that the search goes on, and returns within a few milliseconds."""
        raise NotImplementedError

    def _wake(self) -> None:
        """Tells the background threads, under the lock, that they may have something to do."""
        raise NotImplementedError

    def _join(self) -> None:
        raise NotImplementedError

    def _publish(self) -> None:
        self.count, self.nodes, self.work = self._total.count, self._total.nodes, self._total.work

    def _wait(self) -> None:
        with suppress(Empty):
            while not self._batches and self._error is None and not self.finished():
                self._news.get(timeout=PATIENCE)
            while True:
                self._news.get_nowait()

    def _spawn(self, target: Callable[[], None]) -> bool:
        """Starts a thread, if the system allows one more. As a daemon, it cannot keep the process from exiting."""

        def guarded() -> None:
            try:
                target()
            except BaseException as error:
                self._damaged = True
                self._fail(error)

        thread = threading.Thread(target=guarded, name=f"dlx-{len(self._threads)}", daemon=True)
        self._threads.append(thread)
        self._process = os.getpid()
        try:
            thread.start()
        except RuntimeError:
            self._threads.remove(thread)
            if not self._threads:
                raise MemoryError("cannot start a thread") from None
            return False
        return True

    def _fail(self, error: BaseException) -> None:
        with self._lock:
            if self._error is None:
                self._error = error
        self.stop()
        self._news.put(None)

    def _grant(self, work: int, workers: int) -> Quota | None:
        """One worker's next quota, or None while the node limit or unread solutions hold it back. Hold the lock."""
        nodes = self._most_nodes - self._total.nodes - self._promised
        if nodes <= 0 or len(self._batches) >= 2 * workers:
            return None
        nodes_each = (nodes + workers - 1) // workers
        quota = Quota(work, nodes_each, self._wanted, self._keep_solutions, self.bound)
        self._promised += quota.nodes
        return quota

    def _book(self, quota: Quota, gain: Gain) -> None:
        """Enters what a quota yielded. Hold the lock."""
        self._promised -= quota.nodes
        self._total.add(gain)
        if gain.solutions:
            self._batches.append(gain.solutions)
        if gain.solutions or self.finished():
            self._news.put(None)
