"""Many related questions about one problem."""

from __future__ import annotations

from collections.abc import Generator

from dlx_core._engines.settings import Settings
from dlx_core._entries import Solution
from dlx_core._option_sets import option_numbers
from dlx_core._problem import Problem
from dlx_core._questions.methods import Questions
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.keywords import ListingKeywords, Unpack, documents
from dlx_core._runtime.race import links_head_start

_SIMPLE = frozenset(["engine", "chosen", "max_nodes"])  # the keywords that the short cut can honour


class Solver(Questions):
    """Answers the same questions as its problem, but keeps its set-up and what it has learned. Use it in one thread."""

    def __init__(self, problem: Problem, *, _settings: Settings = Settings()) -> None:  # noqa: B008
        self.problem = problem
        self._kept = EngineCache(problem._model, problem._rules, _settings)
        # The work of the first slice, for each value of `engine` that makes links run it.
        self._first_slices = {"links": _settings.slice}
        if not problem._rules:
            self._first_slices["auto"] = min(_settings.slice, links_head_start(problem._model.n_entries))

    def _engine_cache(self) -> EngineCache:
        return self._kept

    def _definition(self) -> Problem:
        return self.problem

    @documents(ListingKeywords)
    def solutions(
        self, limit: int | None = None, **keywords: Unpack[ListingKeywords]
    ) -> Generator[Solution, None, None]:
        """Every solution, or at most `limit`. They are found as they are asked for."""
        found = self._in_one_slice(limit, keywords) if limit in (1, 2) else None
        if found is None:
            return super().solutions(limit, **keywords)
        return (solution for solution in found)

    def _at_most(self, question: str, limit: int, keywords: ListingKeywords) -> list[Solution]:
        found = self._in_one_slice(limit, keywords)
        if found is None:
            return super()._at_most(question, limit, keywords)
        return found

    def _in_one_slice(self, limit: int, keywords: ListingKeywords) -> list[Solution] | None:
        """A short cut for batches of small puzzles, where setting up a `Run` would take about as long as the search.

        It runs the slice that a `Run` would begin with, and returns the solutions if that settles the question.
        Otherwise it returns None, and the question starts again in the usual way. So it never changes an answer.
        """
        cache = self._kept
        work = self._first_slices.get(keywords.get("engine", "auto"))
        if work is None or not keywords.keys() <= _SIMPLE:
            return None
        nodes = keywords.get("max_nodes", UNLIMITED)
        if type(nodes) is not int or not 0 < nodes <= UNLIMITED:
            return None
        chosen = list(keywords.get("chosen", ()))
        keywords["chosen"] = chosen  # an iterator would be empty by the time of the second try
        if len(chosen) == cache.model.n_options:  # it may be a mask, which the usual way checks
            return None
        chosen = option_numbers(chosen, cache.model.n_options)
        engine = cache.take("links", None)
        engine.start(chosen)
        settled = engine.advance(work, nodes, limit, True) or engine.count == limit
        found = engine.take()
        cache.give_back("links", None, engine)
        return found if settled else None
