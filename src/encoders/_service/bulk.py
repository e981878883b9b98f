"""The bulk path, which solves many lines of a batch at once if their kind has a `LineTable` for them."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import GaveUp, Stats
from dlx_core.polling import Watcher

from .._result import Result
from .._source import Entry
from ..kit import Kind
from .request import Request
from .solving import Answers, Unique

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ..kit import LineTable
    from ..kit._line_solver import LineSolver

Numbered = tuple[int, Entry]  # an entry, and its index in the batch

# A *run* is the lines that are solved before any of their results is handed on. A longer one is solved faster.
_SHORTEST_RUN, _LONGEST_RUN = 64, 4096
_MOST_CHARACTERS = 1 << 20  # in a run, going by its predecessor
_RUN_SECONDS = 0.15
_SHORTEST_BLOCK = 4


class Block(NamedTuple):
    """The results of successive lines that are all solved, and are all unique if that was asked."""

    request: Request
    entries: list[Entry]
    table: LineTable
    filled: NDArray[np.uint8]  # by entry and cell: the index of a symbol of the table
    seconds: float  # for each

    def results(self, most: int | None = None) -> Iterator[Result]:
        for entry, answer in zip(self.entries, self.table._answers(self.filled[:most])):
            yield _result(self.request, entry, [answer], self.seconds)


Outcome = Result | Block


def _result(request: Request, entry: Entry, answers: list[Any], seconds: float) -> Result:
    status, answer = ("solved", answers[0]) if answers else ("no-solution", None)
    result = Result(request.kind, entry.id, status, answer, seconds, _source=(entry.text, request.flags))
    if isinstance(request.question, Unique):
        result.unique = len(answers) == 1
        result.other_answer = answers[1] if len(answers) > 1 else None
    return result


def _limit(request: Request) -> int | None:
    """The answers that the request needs of each puzzle, or None if it cannot take the bulk path."""
    question = request.question
    if request.format or "stats" in request.search:
        return None
    if isinstance(question, Unique) and not question.explain:
        return 2
    if isinstance(question, Answers) and question.limit == 1 and not question.explain:
        return 1
    return None


class BulkPath(threading.local):
    """Python calls `__init__` again in each thread that uses this."""

    def __init__(self, request: Request) -> None:
        self._request, self._limit = request, _limit(request)
        self._flags = request.kind.settings(request.flags)
        self._solvers: dict[int, LineSolver | None] = {}  # by the length of a line
        self._run = _SHORTEST_RUN
        self._own_shortcut = None
        if self._limit is not None and type(request.kind).shortcut is not Kind.shortcut:
            self._own_shortcut = request.kind.shortcut(self._limit, self._flags, request.search)
            self._limit = None

    def outcomes(self, entries: Iterable[Numbered]) -> Iterator[Outcome | Numbered]:
        """Yield what became of the entries, in order. One that must be solved on its own is yielded as it is."""
        waiting = iter(entries)
        if self._own_shortcut is not None:
            yield from map(self._by_own_shortcut, waiting)
        elif self._limit is None or type(self._request.kind).line_table is Kind.line_table:
            yield from waiting
        else:
            while run := list(islice(waiting, self._run)):
                yield from self._outcomes_of_run(run, self._limit)

    def _outcomes_of_run(self, run: list[Numbered], limit: int) -> list[Outcome | Numbered]:
        start, outcomes = perf_counter(), list[Outcome | Numbered]()
        entries = [entry for _, entry in run]
        lengths = [0 if fault else len(text) for _, text, _, fault in entries]
        found: dict[int, Outcome] = {}  # by the first place in the run that it is for
        with Watcher(self._report_progress):
            for length in dict.fromkeys(lengths):
                if solver := self._solver(length, limit):
                    places = [place for place, own in enumerate(lengths) if own == length]
                    found.update(self._solved(solver, places, list(map(entries.__getitem__, places))))
        place = 0
        while place < len(run):
            outcomes.append(outcome := found.get(place, run[place]))
            place += len(outcome.entries) if isinstance(outcome, Block) else 1
        is_quick = perf_counter() - start < _RUN_SECONDS and sum(lengths) < _MOST_CHARACTERS
        self._run = min(2 * self._run, _LONGEST_RUN) if is_quick else max(self._run // 2, _SHORTEST_RUN)
        return outcomes

    def _report_progress(self) -> None:
        if progress := self._request.search.get("progress"):
            progress(Stats())

    def _solver(self, length: int, limit: int) -> LineSolver | None:
        if length and length not in self._solvers:
            self._solvers[length] = self._request.kind._line_solver(length, limit, self._flags, self._request.search)
        return self._solvers.get(length)

    def _solved(self, solver: LineSolver, places: list[int], entries: list[Entry]) -> Iterator[tuple[int, Outcome]]:
        """Yield the outcomes of those entries that the solver does not leave, each with its first place."""
        import numpy as np  # the solver has imported it

        start = perf_counter()
        counts, filled = solver.solve([entry.text for entry in entries])
        seconds = (perf_counter() - start) / len(entries)
        (breaks,) = ((np.diff(counts) != 0) | (np.diff(places) != 1)).nonzero()
        for first, end in pairwise([0, *(breaks + 1).tolist(), len(places)]):
            count = int(counts[first])
            if count == 1 and end - first >= _SHORTEST_BLOCK:
                yield (
                    places[first],
                    Block(self._request, entries[first:end], solver.table, filled[first:end, 0], seconds),
                )
            elif count >= 0:
                answers = solver.table._answers(filled[first:end, :count])
                for k, entry in enumerate(entries[first:end]):
                    yield (
                        places[first] + k,
                        _result(self._request, entry, answers[k * count : (k + 1) * count], seconds),
                    )

    def _by_own_shortcut(self, numbered: Numbered) -> Result | Numbered:
        """A kind that overrides `Kind.shortcut` solves its lines itself."""
        assert self._own_shortcut is not None
        request, entry, start = self._request, numbered[1], perf_counter()
        try:
            answers = None if entry.fault else self._own_shortcut(entry.text)
        except GaveUp:
            source = entry.text, request.flags
            return Result(request.kind, entry.id, "gave-up", None, perf_counter() - start, _source=source)
        return numbered if answers is None else _result(request, entry, answers, perf_counter() - start)
