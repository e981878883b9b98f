"""Many related questions about one problem."""

from __future__ import annotations

from dlx_core._problem import Problem
from dlx_core._questions import Questions
from dlx_core._search.settings import Settings
from dlx_core._search.workshop import Workshop


class Solver(Questions):
    """Answers the same questions as its problem, but keeps its set-up and what it has learned. Use it in one thread."""

    def __init__(self, problem: Problem, *, _settings: Settings = Settings()) -> None:  # noqa: B008
        self.problem = problem
        self._kept = Workshop(problem._model, problem._rules, _settings)

    def _workshop(self) -> Workshop:
        return self._kept

    def _subject(self) -> Problem:
        return self.problem
