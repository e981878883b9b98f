"""Many related questions about one problem."""

from __future__ import annotations

from dlx_core._engines.settings import Settings
from dlx_core._problem import Problem
from dlx_core._questions.methods import Questions
from dlx_core._runtime.engine_cache import EngineCache


class Solver(Questions):
    """Answers the same questions as its problem, but keeps its set-up and what it has learned. Use it in one thread."""

    def __init__(self, problem: Problem, *, _settings: Settings = Settings()) -> None:  # noqa: B008
        self.problem = problem
        self._kept = EngineCache(problem._model, problem._rules, _settings)

    def _engine_cache(self) -> EngineCache:
        return self._kept

    def _definition(self) -> Problem:
        return self.problem
