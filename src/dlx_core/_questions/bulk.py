"""Many questions about one problem at once, each of which chooses some options."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dlx_core._definition import Definition
from dlx_core._engines.links.lanes import LaneSearch, suits_lanes
from dlx_core._engines.links.search import Links
from dlx_core._engines.settings import Settings
from dlx_core._entries import Solution

Ints = NDArray[np.int32]

UNSETTLED = 2  # in place of a count


class Bulk:
    """Settles the questions that have one solution or none. Every search would give those the same answer.

    Use it in one thread.
    """

    def __init__(self, problem: Definition, settings: Settings = Settings()) -> None:  # noqa: B008
        model, kernel = problem._model, settings.kernel_number()
        self._n_options, self._slice = model.n_options, settings.slice
        self._links = Links(model, problem._rules, None, kernel)
        self.lanes: LaneSearch | None = None
        if kernel is not None and not problem._rules and suits_lanes(model):
            self.lanes = LaneSearch(model, kernel, settings.lane_work // (model.n_entries + 100))

    def first_solutions(self, chosen: list[int], limit: int, nodes: int) -> list[Solution] | None:
        """For a question that is left unsettled: what links would list, or None if that takes more than one slice."""
        self._links.start(chosen)
        is_over = self._links.advance(self._slice, nodes, limit, True) or self._links.count == limit
        found = self._links.take()
        return found if is_over else None

    def settle(self, questions: Ints) -> tuple[Ints, Ints]:
        """Each row is a question, and lists its options. Negative numbers are padding.

        It returns two arrays with a row for each question: its count, which is 0, 1 or UNSETTLED, and the solution if
        there is exactly one, padded with -1. A question is unsettled if it has several solutions, if it would take
        more than a few milliseconds, or if the problem does not suit the lanes.
        """
        counts = np.full(len(questions), UNSETTLED, np.int32)
        if self.lanes is None:
            return counts, np.empty((len(questions), 0), np.int32)
        is_option = questions >= 0
        chosen = questions.compress(is_option.ravel()).astype(np.int32, copy=False)
        if (highest := chosen.max(initial=-1)) >= self._n_options:
            raise IndexError(f"there is no option {highest}: the problem has {self._n_options}")
        starts = np.zeros(len(questions) + 1, np.int32)
        is_option.sum(1, np.int32).cumsum(out=starts[1:])
        solutions = np.empty((len(questions), self.lanes.longest), np.int32)
        self.lanes.decide(starts, chosen, counts, solutions)
        return np.minimum(counts, UNSETTLED), solutions
