"""Many related questions about one problem."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from dlx_core._entries import Solution
from dlx_core._problem import Problem
from dlx_core._questions import Questions
from dlx_core._search.run import UNLIMITED
from dlx_core._search.settings import Settings
from dlx_core._search.workshop import Workshop

_SIMPLE = frozenset(["engine", "chosen", "max_nodes"])


class Solver(Questions):
    """Answers the same questions as its problem, but keeps its set-up and what it has learned. Use it in one thread."""

    def __init__(self, problem: Problem, *, _settings: Settings = Settings()) -> None:  # noqa: B008
        self.problem = problem
        self._kept = Workshop(problem._model, problem._rules, _settings)

    def solutions(self, limit: int | None = None, **keywords: Any) -> Generator[Solution, None, None]:
        """Every solution, or at most `limit`, lazily."""
        if limit in (1, 2) and keywords.get("engine") == "links" and keywords.keys() <= _SIMPLE:
            found = self._in_one_slice(limit, keywords)
            if found is not None:
                return (solution for solution in found)
        return super().solutions(limit, **keywords)

    def _in_one_slice(self, limit: int, keywords: dict[str, Any]) -> list[Solution] | None:
        """The solutions, if links settles the question at once. Setting up a `Run` would take as long again."""
        workshop, nodes = self._kept, keywords.get("max_nodes", UNLIMITED)
        if type(nodes) is not int or not 0 < nodes <= UNLIMITED:
            return None
        chosen = keywords["chosen"] = sorted({*keywords.get("chosen", ())})  # an iterator would not last a second try
        engine = workshop.take("links", None)
        engine.start(chosen)
        settled = engine.advance(workshop.settings.slice, nodes, limit, True) or engine.count == limit
        found = engine.take()
        workshop.give_back("links", None, engine)
        return found if settled else None

    def _workshop(self) -> Workshop:
        return self._kept

    def _subject(self) -> Problem:
        return self.problem
