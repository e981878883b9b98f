"""Finds the first answers of many lines at once, through a `LineTable`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx_core import GaveUp, Solver
from dlx_core._questions.bulk import UNSETTLED, Bulk
from dlx_core.polling import poll

from ._line_table import LineTable

LEFT = -1  # in place of the count of a line that is left to be solved on its own

_MOST_NODES = 100_000  # a line that needs more is left, so that the other engines get their turn
_FEWEST_FOR_BULK = 8  # lines; fewer are quicker one by one
_MOST_UNSETTLED, _REST = 0.9, 7  # after the bulk search leaves such a share of the lines, it is skipped so many times
_LEAST_TIMEOUT = 0.1  # seconds; a line's share of the work in bulk is always well within this


class Found(NamedTuple):
    counts: NDArray[np.int32]  # by line: how many answers were found, or LEFT
    filled: NDArray[np.uint8]  # by line, answer and cell: the index of a symbol


class LineSolver:
    """Finds up to `limit` answers of each line, within the limits among the keywords `search`. Use it in one thread."""

    def __init__(self, table: LineTable, limit: int, search: Mapping[str, Any]) -> None:
        self.table, self._limit = table, limit
        self._solver = Solver(table.problem)
        self._keywords = {name: search[name] for name in ("engine", "seed", "timeout") if name in search}
        self._keywords["max_nodes"] = min(search.get("max_nodes", _MOST_NODES), _MOST_NODES)
        self._bulk = None
        self._rest = 0  # calls for which the bulk search is still to be skipped
        if search.get("engine", "auto") == "auto":
            self._keywords["engine"] = "links"
            timeout = search.get("timeout")
            if "max_nodes" not in search and (timeout is None or timeout >= _LEAST_TIMEOUT):
                self._bulk = Bulk(table.problem)

    def solve(self, lines: list[str]) -> Found:
        table = self.table
        is_read, questions = table._questions(lines)
        (places,) = is_read.nonzero()
        filled = np.zeros((len(lines), self._limit, table.length), np.uint8)
        counts = np.full(len(lines), LEFT, np.int32)
        self._rest -= 1
        if self._bulk is not None and len(questions) >= _FEWEST_FOR_BULK and self._rest < 0:
            settled, solutions = self._bulk.settle(questions)
            filled[places[settled == 1], 0] = table._filled(solutions[settled == 1])
            counts[places] = np.where(settled == UNSETTLED, LEFT, settled)
            places, questions = places[settled == UNSETTLED], questions[settled == UNSETTLED]
            self._rest = _REST if len(places) > _MOST_UNSETTLED * len(settled) else 0
        self._one_by_one(places.tolist(), questions, Found(counts, filled))
        return Found(counts, filled)

    def _one_by_one(self, places: list[int], questions: NDArray[np.int32], found: Found) -> None:
        rows, ranks, solutions = list[int](), list[int](), []
        for place, question in zip(places, questions):
            poll()
            try:
                own = self._solutions(question[question >= 0].tolist())
            except GaveUp:
                continue
            found.counts[place] = len(own)
            rows += [place] * len(own)
            ranks += range(len(own))
            solutions += own
        if solutions:
            lengths = np.array(list(map(len, solutions)))
            padded = np.full((len(solutions), lengths.max()), -1, np.int32)
            padded[np.arange(lengths.max()) < lengths[:, None]] = np.fromiter(chain.from_iterable(solutions), np.int32)
            found.filled[rows, ranks] = self.table._filled(padded)

    def _solutions(self, chosen: list[int]) -> list[tuple[int, ...]]:
        if self._bulk is not None and "seed" not in self._keywords:
            found = self._bulk.first_solutions(chosen, self._limit, _MOST_NODES)
            if found is not None:
                return found
        return list(self._solver.solutions(self._limit, chosen=chosen, **self._keywords))

    def answers(self, line: str) -> list[Any] | None:
        """The answers of one line, or None if it is left."""
        (count,), (filled,) = self.solve([line])
        return None if count == LEFT else self.table._answers(filled[:count])
