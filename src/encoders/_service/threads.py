"""Shares the puzzles of a batch among threads, and keeps their results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event
from time import perf_counter

from dlx_core import Stats

from .._source import Entry
from .batch import batch_outcomes
from .bulk import BulkPath, Outcome
from .cancellation import cancellable, until_cancelled
from .request import Request

_TASK_SECONDS = 0.02  # the work that a thread should be handed at a time
_TASKS_AHEAD = 8  # for each thread
_PATIENCE = 0.2  # seconds to wait for cancelled threads; a slower one ends by itself, at its next poll


def threaded_outcomes(request: Request, entries: Iterator[tuple[int, Entry]], jobs: int) -> Iterator[Outcome]:
    """Yield what `batch_outcomes` would. Only the calling thread calls the request's `progress`."""
    progress = request.search.get("progress")
    cancel = Event()
    search = {name: value for name, value in request.search.items() if name not in ("jobs", "progress")}
    in_thread = cancellable(request._replace(search=search), cancel)
    bulk = BulkPath(in_thread)

    def work(task: list[tuple[int, Entry]]) -> tuple[list[Outcome], float]:
        """Return the outcomes, and the seconds that an entry took on average."""
        start = perf_counter()
        found = list(until_cancelled(batch_outcomes(in_thread, task, bulk), cancel))
        return found, (perf_counter() - start) / len(task)

    pending: deque[Future[tuple[list[Outcome], float]]] = deque()
    task_size, process, pool = 1, os.getpid(), ThreadPoolExecutor(jobs)
    try:
        while True:
            if os.getpid() != process:
                raise RuntimeError("a batch on several threads cannot go on in a forked process: start it there")
            while len(pending) < _TASKS_AHEAD * jobs and (task := list(islice(entries, task_size))):
                try:
                    pending.append(pool.submit(work, task))
                except RuntimeError as error:
                    raise MemoryError("cannot start a thread") from error
            if not pending:
                return
            while not wait([pending[0]], 0.05).done:  # on Windows, Ctrl-C cannot end a wait
                if progress is not None:
                    progress(Stats())
            found, seconds_each = pending.popleft().result()
            task_size = max(1, min(2 * task_size, int(_TASK_SECONDS / seconds_each)))
            yield from found
    finally:
        if os.getpid() == process:  # a forked child has none of the threads, and their locks may be held for ever
            cancel.set()
            running = [future for future in pending if not future.cancel()]
            all_ended = not wait(running, _PATIENCE).not_done
            pool.shutdown(wait=all_ended)
