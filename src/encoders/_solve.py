"""The whole job: text in, results out."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat
from time import perf_counter
from typing import Any

from dlx_core import GaveUp, InputError, Stats

from . import _registry, _search
from ._result import Result
from ._source import Entry, Source, entries, load, placed
from .kit import Kind, decode_text

_SEARCH = ("engine", "seed", "timeout", "max_nodes", "jobs", "cluster", "checkpoint", "checkpoint_every")
_WATCH = ("stats", "progress")
_RUN = 64  # lines that a shortcut takes before their results are handed on
_SLICE = 0.02  # the seconds of work that a thread should be handed at a time
_PATIENCE = 0.2  # seconds to wait for cancelled threads; a slower one ends by itself, at its next poll


@dataclass
class _Job:
    """One question, to be asked of each puzzle of a source."""

    kind: Kind[Any]
    file: str | None
    format: str | None
    flags: dict[str, Any]
    search: dict[str, Any]
    limit: int | None
    unique: bool
    count: bool
    sample: int | None
    cheapest: int | None
    explain: bool
    local: threading.local = field(default_factory=threading.local)

    def ask(self, name: Any, puzzle: Any, start: float) -> Iterator[Result]:
        """The results for one parsed puzzle."""
        budget = _search.Budget(self.search, start)
        return budget.watched(self._ask(name, puzzle, start, budget))

    def _ask(self, name: Any, puzzle: Any, start: float, budget: _search.Budget) -> Iterator[Result]:
        kind = self.kind

        def result(status: str, answer: Any = None, **more: Any) -> Result:
            extras = {} if answer is None else kind.extras(puzzle, answer)
            if "cost" in more:
                extras = {**extras, "cost": more.pop("cost")}
            return Result(kind, name, status, answer, perf_counter() - start, extras=extras, _puzzle=puzzle, **more)

        found: list[Any] = []
        none: dict[str, Any] = {}
        try:
            if self.count:
                count = _search.count(kind, puzzle, budget)
                if count:
                    yield result("solved", count=count)
                    return
                none["count"] = 0
            elif self.unique:
                for answer in _search.answers(kind, puzzle, 2, budget):
                    found.append(answer)
                if found:
                    other = found[1] if found[1:] else None
                    yield result("solved", found[0], unique=other is None, other_answer=other)
                    return
                none["unique"] = False
            else:
                solved = False
                for answer, more in self._listing(puzzle, budget):
                    solved = True
                    yield result("solved", answer, **more)
                if solved:
                    return
            if self.explain:
                from ._explain import clash

                none["clash"], none["clash_cells"] = clash(kind, puzzle, budget)
            yield result("no-solution", **none)
        except _search.Exhausted:
            yield result("gave-up", *found)

    def _listing(self, puzzle: Any, budget: _search.Budget) -> Iterator[tuple[Any, dict[str, int]]]:
        if self.cheapest:
            return ((a, {"cost": cost}) for cost, a in _search.cheapest(self.kind, puzzle, self.cheapest, budget))
        if self.sample:
            return ((a, {}) for a in _search.sample(self.kind, puzzle, self.sample, budget))
        return ((a, {}) for a in _search.answers(self.kind, puzzle, self.limit, budget))

    def read_and_ask(self, entry: Entry, spent: float = 0) -> Iterator[Result]:
        """The results for one puzzle's text, on which `spent` seconds are gone. A fault is raised with its place."""
        start = perf_counter() - spent
        with placed(self.file, entry):
            try:
                with _search.Budget(self.search, start).watching():
                    puzzle = self.kind.parse(entry.text, self.format, **self.flags)
            except _search.Exhausted:
                yield Result(self.kind, entry.id, "gave-up", None, perf_counter() - start)
            else:
                yield from self.ask(entry.id, puzzle, start)

    def _shortcut(self) -> Callable[[str], list[Any] | None] | None:
        if not hasattr(self.local, "shortcut"):
            plain = self.limit == 1 and not (self.count or self.sample or self.cheapest or self.explain or self.format)
            usable = plain and "stats" not in self.search
            self.local.shortcut = self.kind.shortcut(1 + self.unique, self.flags, self.search) if usable else None
        return self.local.shortcut

    def _quickly(self, entry: Entry, shortcut: Callable[[str], list[Any] | None]) -> Result | None:
        start = perf_counter()
        try:
            found = None if entry.fault else shortcut(entry.text)
        except GaveUp:
            return Result(
                self.kind, entry.id, "gave-up", None, perf_counter() - start, _source=(entry.text, self.flags)
            )
        if found is None:
            return None
        status, answer = ("solved", found[0]) if found else ("no-solution", None)
        result = Result(self.kind, entry.id, status, answer, perf_counter() - start)
        result._source = entry.text, self.flags
        if self.unique:
            result.unique = len(found) == 1
            result.other_answer = found[1] if len(found) > 1 else None
        return result

    def _tried(self, batch: Iterator[Entry]) -> Iterator[tuple[Entry, Result | None]]:
        """Each entry, with its result if the kind's shortcut gives one. Working in runs keeps the CPU's caches warm."""
        shortcut = self._shortcut()
        if shortcut is None:
            yield from zip(batch, repeat(None))
        else:
            while some := list(islice(batch, _RUN)):
                yield from [(entry, self._quickly(entry, shortcut)) for entry in some]

    def batch(self, batch: Iterable[Entry]) -> Iterator[Result]:
        """The results for many puzzles; a fault in one is a result too."""
        for entry, result in self._tried(iter(batch)):
            if result is not None:
                yield result
                continue
            start = perf_counter()
            try:
                yield from self.read_and_ask(entry)
            except InputError as error:
                yield Result(self.kind, entry.id, "error", None, perf_counter() - start, message=str(error))


class _Cancelled(Exception):
    """Nobody is waiting for this thread's results any more."""


def _threaded(job: _Job, batch: Iterator[Entry], jobs: int) -> Iterator[Result]:
    """`job.batch` on several threads, in order."""
    from concurrent.futures import Future, ThreadPoolExecutor, wait

    cancelled = threading.Event()

    def watch(_: object = None) -> None:
        if cancelled.is_set():
            raise _Cancelled

    def work(entries: list[Entry]) -> tuple[list[Result], float]:
        start, found = perf_counter(), []
        for result in quiet.batch(entries):
            watch()
            found.append(result)
        return found, (perf_counter() - start) / len(entries)

    quiet = replace(job, search={**job.search, "progress": watch})
    pending: deque[Future[tuple[list[Result], float]]] = deque()
    size, process, pool = 1, os.getpid(), ThreadPoolExecutor(jobs)
    try:
        while True:
            if os.getpid() != process:
                raise RuntimeError("a batch on several threads cannot go on in a forked process: start it there")
            while len(pending) < 8 * jobs and (some := list(islice(batch, size))):
                try:
                    pending.append(pool.submit(work, some))
                except RuntimeError as error:
                    raise MemoryError("cannot start a thread") from error
            if not pending:
                return
            while not wait([pending[0]], 0.05).done:  # on Windows, Ctrl-C cannot end a wait
                if "progress" in job.search:
                    job.search["progress"](Stats())
            found, each = pending.popleft().result()
            size = max(1, min(2 * size, int(_SLICE / each)))
            yield from found
    finally:
        if os.getpid() == process:  # a forked child has none of the threads, and their locks may be held for ever
            cancelled.set()
            running = [future for future in pending if not future.cancel()]
            pool.shutdown(wait=not wait(running, _PATIENCE).not_done)


def _as_source(kind: Kind[Any] | None, source: Any) -> Any:
    """A `Source` for any form of a puzzle's text. A parsed puzzle stays as it is."""
    if source is None:
        raise TypeError("there is no puzzle: give its text, a Path or an open file")
    if type(source) is int or hasattr(source, "read"):
        source = str(source) if type(source) is int else source.read()
    if isinstance(source, os.PathLike):
        return load(kind, source)
    return Source(decode_text(source)) if isinstance(source, str | bytes) else source


def results(
    kind: Any,
    source: Any = None,
    *,
    format: str | None = None,
    limit: int | None = 1,
    unique: bool = False,
    count: bool = False,
    sample: int | None = None,
    cheapest: int | None = None,
    explain: bool = False,
    **keywords: Any,
) -> Iterator[Result]:
    """Lazily, the results for one puzzle or a batch: one a puzzle, or one an answer where several are asked for.

    `source` is text, a size, a `Path`, an open file, what `load` returns, or a parsed puzzle. `limit=None` asks for
    every answer. The other keywords are the kind's flags and the engine's keywords; `timeout` and `max_nodes` hold
    for each puzzle as a whole.
    A link names its kind, so it may be the only argument.
    A bad puzzle in a batch gives a result with the status "error"; a bad puzzle on its own raises `InputError`.
    """
    if source is None and not _registry.is_kind(kind):
        kind, source = None, kind
    if kind is None:
        source = _as_source(None, source)
        kind = _registry.kind_of(source)
    kind = _registry.kind(kind) if isinstance(kind, str) else kind
    if sum([limit != 1, unique, count, sample is not None, cheapest is not None]) > 1:
        raise InputError("ask only one of limit, unique, count, sample and cheapest")
    if any(k is not None and k < 1 for k in (limit, sample, cheapest)):
        raise InputError("ask for at least one answer")
    search = {name: value for name in _SEARCH + _WATCH if (value := keywords.pop(name, None)) is not None}
    flags = kind.settings(keywords)
    job = _Job(kind, None, format, flags, search, limit, unique, count, sample, cheapest, explain)
    source = _as_source(kind, source)
    if not isinstance(source, Source):
        if keywords or format:
            raise InputError("the puzzle is already parsed: give its format and flags to parse")
        return job.ask("1", source, perf_counter())
    job.file = source.file
    start = perf_counter()
    batch = entries(kind, source, format, **keywords)
    head = list(islice(batch, 2))
    if head[0].line is None:  # only now is it known that the timeout, which is for each puzzle, covers the whole text
        return job.read_and_ask(head[0], spent=perf_counter() - start)
    if len(head) > 1:
        if "checkpoint" in search:
            raise InputError("a checkpoint belongs to one puzzle, but this is a batch", source.file)
        # Endless listings cannot wait their turn in memory, and shared counters belong to one thread.
        if search.get("jobs", 1) > 1 and limit is not None and not isinstance(search.get("stats"), Stats):
            return _threaded(job, chain(head, batch), search.pop("jobs"))
    return job.batch(chain(head, batch))


def solve(kind: Any, source: Any = None, **keywords: Any) -> Result:
    """The result for one puzzle. It takes the keywords of `results`, which is the call for batches and listings."""
    found = list(islice(results(kind, source, **keywords), 2))
    if len(found) > 1:
        raise InputError("there are several puzzles or answers here: use encoders.results")
    return found[0]
