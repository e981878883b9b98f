"""The quick route for the lines of a batch, which goes through `Kind.shortcut`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from time import perf_counter
from typing import Any

from dlx_core import GaveUp

from .._result import Result
from .._source import Entry
from .request import Request
from .solving import Answers, Unique

_RUN = 64  # lines that are solved before their results are handed on


class Shortcut(threading.local):
    """The kind's shortcut, if it suits the request. Python calls `__init__` again in each thread that uses it."""

    def __init__(self, request: Request) -> None:
        question = request.question
        self._request = request
        self._solve: Callable[[str], list[Any] | None] | None = None
        if request.format or "stats" in request.search:
            return
        flags = request.kind.settings(request.flags)
        if isinstance(question, Unique) and not question.explain:
            self._solve = request.kind.shortcut(2, flags, request.search)
        elif isinstance(question, Answers) and question.limit == 1 and not question.explain:
            self._solve = request.kind.shortcut(1, flags, request.search)

    def try_each(self, entries: Iterable[tuple[int, Entry]]) -> Iterator[tuple[int, Entry, Result | None]]:
        """Yield each index and entry, with its result if the shortcut gives one."""
        request, solve = self._request, self._solve
        if solve is None:
            for index, entry in entries:
                yield index, entry, None
            return
        unique, waiting = isinstance(request.question, Unique), iter(entries)
        # Solving a run of lines before any result is written keeps the processor's caches warm.
        while run := list(islice(waiting, _RUN)):
            yield from [(index, entry, _result(request, entry, solve, unique)) for index, entry in run]


def _result(request: Request, entry: Entry, solve: Callable[[str], list[Any] | None], unique: bool) -> Result | None:
    if entry.fault:
        return None
    start = perf_counter()
    try:
        found = solve(entry.text)
    except GaveUp:
        result = Result(request.kind, entry.id, "gave-up", None, perf_counter() - start)
    else:
        if found is None:
            return None
        status, answer = ("solved", found[0]) if found else ("no-solution", None)
        result = Result(request.kind, entry.id, status, answer, perf_counter() - start)
        if unique:
            result.unique = len(found) == 1
            result.other_answer = found[1] if len(found) > 1 else None
    result._source = entry.text, request.flags
    return result
