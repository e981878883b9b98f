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
from dlx_core._runtime.parallel.checkpoint import Label, Saved
from dlx_core._runtime.parallel.fingerprint import fingerprint
from dlx_core._runtime.parallel.pool import Pool, Progress
from dlx_core._runtime.run import Run

Search = Callable[[Run, Callable[[], None]], int]  # it does the counting, and calls its second argument between slices


def count(run: Run, search: Search) -> int:
    """Counts the whole problem."""
    label = Label(fingerprint(run.cache.model, run.cache.rules, run.arguments.chosen, run.arguments.forbidden))
    return go_on(run, search, read(run, label) or Saved(label, Progress(0, [[]]), 0))


def read(run: Run, label: Label) -> Saved | None:
    """What the run's checkpoint holds, or None if there is no such file yet."""
    if not run.arguments.checkpoint_every >= 0:
        raise ValueError("checkpoint_every must be a number of seconds from 0 up")
    return checkpoint.read(_file(run), label, run.cache.model)


def go_on(run: Run, search: Search, saved: Saved) -> int:
    """Counts from that point on."""
    arguments, team, file = run.arguments, run.team, _file(run)
    label, start, earlier_nodes = saved
    run.stats.count, run.stats.counters["earlier_nodes"] = start.found, earlier_nodes
    if not start.stacks:
        if not os.path.exists(file):  # a shard may have nothing to search
            checkpoint.write(file, saved)
        run.finish()
        return start.found

    pool = team.go_on_from(start)
    due = 0.0

    def save(progress: Progress | None) -> None:
        nonlocal due
        if progress is not None:
            run.stats.count = max(run.stats.count, progress.found)
            checkpoint.write(file, Saved(label, progress, earlier_nodes + run.stats.nodes + pool.unreported_nodes()))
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


def _file(run: Run) -> str:
    assert run.arguments.checkpoint is not None
    file = os.fsdecode(run.arguments.checkpoint)
    if file in ("", "-"):
        raise InputError("a checkpoint needs the name of a file")
    return file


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
