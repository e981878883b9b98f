"""Many related questions about one problem."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from dlx_core._engines.settings import Settings
from dlx_core._entries import Solution
from dlx_core._option_sets import option_numbers
from dlx_core._problem import Problem
from dlx_core._questions.methods import Questions
from dlx_core._runtime.engine_cache import Workshop
from dlx_core._runtime.race import links_head_start
from dlx_core._runtime.run import UNLIMITED

_SIMPLE = frozenset(["engine", "chosen", "max_nodes"])


class Solver(Questions):
    """Answers the same questions as its problem, but keeps its set-up and what it has learned. Use it in one thread."""

    def __init__(self, problem: Problem, *, _settings: Settings = Settings()) -> None:  # noqa: B008
        self.problem = problem
        self._kept = Workshop(problem._model, problem._rules, _settings)
        self._first_slices = {"links": _settings.slice}  # of the engines that begin with links
        if not problem._rules:
            self._first_slices["auto"] = min(_settings.slice, links_head_start(problem._model.n_entries))

    def solutions(self, limit: int | None = None, **keywords: Any) -> Generator[Solution, None, None]:
        """Every solution, or at most `limit`, lazily."""
        found = self._in_one_slice(limit, keywords) if limit in (1, 2) else None
        return super().solutions(limit, **keywords) if found is None else (solution for solution in found)

    def _at_most(self, limit: int, keywords: dict[str, Any]) -> list[Solution]:
        found = self._in_one_slice(limit, keywords)
        return super()._at_most(limit, keywords) if found is None else found

    def _in_one_slice(self, limit: int, keywords: dict[str, Any]) -> list[Solution] | None:
        """The solutions, if links settles a simple question at once. Setting up a `Run` would take as long again."""
        workshop, nodes = self._kept, keywords.get("max_nodes", UNLIMITED)
        work = self._first_slices.get(keywords.get("engine", "auto"))
        if not work or not keywords.keys() <= _SIMPLE or type(nodes) is not int or not 0 < nodes <= UNLIMITED:
            return None
        chosen = keywords["chosen"] = [*keywords.get("chosen", ())]  # an iterator would not last a second try
        if len(chosen) == workshop.model.n_options:  # it may be a mask
            return None
        chosen = option_numbers(chosen, workshop.model.n_options)
        engine = workshop.take("links", None)
        engine.start(chosen)
        settled = engine.advance(work, nodes, limit, True) or engine.count == limit
        found = engine.take()
        workshop.give_back("links", None, engine)
        return found if settled else None

    def _workshop(self) -> Workshop:
        return self._kept

    def _subject(self) -> Problem:
        return self.problem
