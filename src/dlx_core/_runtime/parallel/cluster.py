"""A pool on a Dask cluster. A task takes a stack for a short turn, and returns its gain and the stack that is left.

A stack stays on the books until its task's result is entered, so a lost task costs its turn and nothing else.
"""

from __future__ import annotations

import hashlib
import warnings
from collections import Counter
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from dlx_core._errors import InputError
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.pool import Pool, Progress
from dlx_core._runtime.parallel.stack import Stack, copy, share, spread
from dlx_core._runtime.parallel.turns import turn_seconds
from dlx_core._runtime.parallel.walker import Gain, Quota

try:
    from distributed import Client, KilledWorker
    from distributed.protocol.pickle import dumps

    from dlx_core._runtime.parallel import remote
except ImportError as error:
    raise ImportError("a cluster needs Dask, which is the extra `cluster`: pip install 'dask[distributed]'") from error

CONNECT_SECONDS = 5
CENSUS_SECONDS = 0.5  # between counts of the workers' threads
TASKS_A_THREAD = 2  # one runs while the other travels
SHORTEST_TURN = 0.02  # well above what Dask spends on a task
GRACE_SECONDS = 0.25  # for the tasks that are out when the pool is closed
MOST_FAILURES = 5  # times in a row that all tasks may come to nothing


class _Task(NamedTuple):
    stack: Stack
    share: float
    quota: Quota


class Cluster(Pool):
    def __init__(self, cache: EngineCache, arguments: Arguments, name: str, progress: Progress) -> None:
        super().__init__(cache, arguments, name, progress)
        self._question = remote.Question(
            dumps((cache.model, cache.rules, cache.settings, name, arguments.seed, self._assumptions))
        )
        self._key = f"dlx-{hashlib.sha256(self._question.pickled).hexdigest()[:32]}"  # a rerun replaces a leftover
        self._tasks: dict[Future[Any], _Task] = {}
        self._whole = sum(map(share, self._waiting)) or 1.0  # this run's part of the tree
        self._events: SimpleQueue[Future[Any] | None] = SimpleQueue()  # finished tasks; None only wakes the thread
        self._counters: Counter[str] = Counter()
        self._failures = 0
        self._held_back = False  # some work is waiting for a quota
        self._missing = False  # some worker lacks the question
        self._client, self._own_client = _connect(arguments.cluster), not isinstance(arguments.cluster, Client)
        self._address = self._client.scheduler.address

    def _done(self) -> float | None:
        return max(0.0, 1 - self._left())

    def counters(self) -> Counter[str]:
        if self._forked():
            return Counter()
        with self._lock:
            return self._counters.copy()

    def progress(self) -> Progress | None:
        with self._lock:
            stacks = [*self._waiting, *(task.stack for task in self._tasks.values())]
            return None if self._damaged else Progress(self._total.count, [*map(copy, stacks)], self._cases)

    def _left(self) -> float:
        with self._lock:
            return sum(map(share, self._waiting)) + sum(task.share for task in self._tasks.values())

    def _drive(self, work: int) -> None:
        with self._lock:
            if not self._threads:
                self._spawn(self._coordinate)
            self._wake()
        self._wait()

    def _wake(self) -> None:
        if self._held_back or self._closed:
            self._held_back = False
            self._events.put(None)

    def _join(self) -> None:
        for thread in self._threads:
            with suppress(RuntimeError):  # Ctrl-C came before it was started
                thread.join(CONNECT_SECONDS)  # it may be waiting for a scheduler that is gone
        if self._own_client:
            self._own_client = False
            with suppress(OSError):
                self._client.close(CONNECT_SECONDS)

    def _coordinate(self) -> None:
        executor = self._client.get_executor(pure=False)
        started, next_census = monotonic(), 0.0
        slots = None  # how many tasks the workers can have at once; unknown until the first census
        self._missing = True
        try:
            while not self._closed and not self.finished():
                try:
                    if self._missing:
                        self._send_question()
                    if monotonic() >= next_census:
                        slots, next_census = self._census(slots), monotonic() + CENSUS_SECONDS
                except ImportError as error:
                    self._fail(InputError(f"the cluster at {self._address} needs dlx-core installed: {error}"))
                except Exception as error:  # Dask has many ways to say it
                    self._fail(self._lost(error))
                else:
                    self._hand_out(executor, slots or 0, monotonic() - started)
                    with suppress(Empty):
                        self._receive(self._events.get(timeout=CENSUS_SECONDS), slots or 1)
                        while True:
                            self._receive(self._events.get_nowait(), slots or 1)
        finally:
            # Dask logs a traceback if a task is cancelled just as it ends, so short ones are given time to end.
            for task in wait(self._tasks, GRACE_SECONDS).not_done:
                task.cancel()
            with suppress(Exception):  # the scheduler may be gone, and then so is the question
                self._client.unregister_worker_plugin(self._key)

    def _send_question(self) -> None:
        """Dask raises if any one worker is lost on the way, but the others, and those that join later, still get it.

        A worker that did not get it says so in answer to a task. A lost scheduler shows in the next census.
        """
        self._missing = False
        with suppress(OSError):
            self._client.register_plugin(self._question, name=self._key)

    def _census(self, before: int | None) -> int:
        threads = sum(self._client.nthreads().values())
        if not threads and before != 0:
            warnings.warn(f"the cluster at {self._address} has no workers; waiting for one", stacklevel=1)
        with self._lock:
            self._counters["threads"] = max(self._counters["threads"], threads)
        return TASKS_A_THREAD * threads

    def _hand_out(self, executor: Any, slots: int, elapsed: float) -> None:
        with self._lock:
            if len(self._tasks) < slots:
                self._waiting = spread(self._waiting, slots - len(self._tasks))
            hungry = len(self._tasks) + len(self._waiting) < slots
        seconds = turn_seconds(elapsed, self._left() / self._whole, hungry, SHORTEST_TURN)
        while self._waiting and len(self._tasks) < slots and not self._closed:
            with self._lock:
                quota = self._grant(self._cache.settings.slice, slots)
                if quota is None:
                    self._held_back = True
                    return
            try:
                task = executor.submit(remote.search, self._key, self._waiting[-1], quota, seconds)
            except Exception as error:
                self._fail(self._lost(error))
                return
            with self._lock:
                stack = self._waiting.pop()
                self._tasks[task] = _Task(stack, share(stack), quota)
                self._holders += 1
            task.add_done_callback(self._events.put)

    def _receive(self, task: Future[Any] | None, slots: int) -> None:
        if task is None:
            return
        error = CancelledError("a task was cancelled") if task.cancelled() else task.exception()
        outcome: remote.Outcome | None = None if error else task.result()
        with self._lock:
            stack, _, quota = self._tasks.pop(task)
            left, gain, counters = outcome or (stack, Gain(), Counter())
            if left is not None:
                self._waiting.append(left)
            self._holders -= 1
            self._counters.update(counters, tasks=1)
            self._book(quota, gain)
        self._failures = 0 if outcome else self._failures + 1
        if not outcome and not error:  # another run of the same question has ended, and taken it off the worker
            self._missing = True
        if error and not isinstance(error, KilledWorker | CancelledError):
            self._fail(error)
        elif self._failures > MOST_FAILURES * slots:
            self._fail(self._lost(error or "its workers do not keep the problem"))

    def _lost(self, cause: object) -> ConnectionError:
        first_line = (str(cause).strip() or repr(cause)).splitlines()[0]
        return ConnectionError(f"lost the cluster at {self._address}: {first_line}")


def _connect(cluster: object) -> Client:
    if isinstance(cluster, Client):
        if cluster.asynchronous or cluster.status != "running":
            raise InputError("cluster= needs a Client that is open and not asynchronous")
        return cluster
    if not isinstance(cluster, str):
        raise TypeError(f"cluster= takes a Dask Client or a scheduler's address, not {type(cluster).__name__}")
    scheme, _, place = cluster.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme == "inproc" or not host or not (port.isascii() and port.isdigit() and 0 < int(port) < 1 << 16):
        raise InputError(f"{cluster!r} is not the address of a scheduler, such as tcp://127.0.0.1:8786")
    try:
        return Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{cluster!r} is not the address of a scheduler: {error}") from error
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answered at {cluster} within {CONNECT_SECONDS} s") from error
