"""A count that starts from its checkpoint and keeps it up to date."""

from __future__ import annotations

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from dlx_core._errors import InputError
from dlx_core._runtime.parallel import checkpoint
from dlx_core._runtime.parallel.fingerprint import fingerprint
from dlx_core._runtime.parallel.pool import Pool, Progress
from dlx_core._runtime.run import Run


def count(run: Run, search: Callable[[Run, Callable[[], None]], int]) -> int:
    """`search` does the counting, and calls its second argument between slices."""
    arguments, model = run.arguments, run.cache.model
    assert arguments.checkpoint is not None
    if os.fsdecode(arguments.checkpoint) in ("", "-"):
        raise InputError("a checkpoint needs the name of a file")
    if not arguments.checkpoint_every >= 0:
        raise ValueError("checkpoint_every must be a number of seconds from 0 up")
    file = os.fsdecode(arguments.checkpoint)
    problem = fingerprint(model, run.cache.rules, arguments.chosen, arguments.forbidden)
    saved = checkpoint.read(file, problem, model)
    start, earlier_nodes = saved or (Progress(0, [[]]), 0)
    run.stats.count, run.stats.counters["earlier_nodes"] = start.found, earlier_nodes
    if not start.stacks:
        run.finish()
        return start.found

    team = run.team
    if start.cases is not None:
        team.use_cases({"links": start.cases, "learn": start.cases})
    pool = team.start_pool("links", start)
    due = 0.0

    def save(progress: Progress | None) -> None:
        nonlocal due
        if progress is not None:
            run.stats.count = max(run.stats.count, progress.found)
            checkpoint.write(file, problem, progress, earlier_nodes + run.stats.nodes + pool.unreported_nodes())
        due = monotonic() + arguments.checkpoint_every

    def current_pool() -> Pool:
        """The team starts a new pool if it finds that the problem is symmetric."""
        nonlocal pool
        pool = team.pool("links") or pool
        return pool

    def save_if_due() -> None:
        if monotonic() >= due:
            save(current_pool().progress())

    with _exit_on_sigterm():
        save(start)  # a file that cannot be written is better found now than after the first interval
        file = os.path.abspath(file)
        try:
            total = search(run, save_if_due)
        except BaseException:
            current_pool().stop()
            save(pool.progress())
            raise
        current_pool().stop()
        try:
            save(Progress(total, []))
        except OSError as error:  # the answer matters more than its record
            warnings.warn(f"the total could not be saved in {file}: {error.strerror}", stacklevel=1)
    return total


@contextmanager
def _exit_on_sigterm() -> Iterator[None]:
    """Where SIGTERM would end the process on the spot, it raises SystemExit instead, so that there is time to save."""

    def leave(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # `timeout` and shells send it twice
        raise SystemExit(128 + number)

    ours = threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    try:
        if ours:
            signal.signal(signal.SIGTERM, leave)
        yield
    finally:
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
