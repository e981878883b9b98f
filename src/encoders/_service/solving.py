"""The questions that search for a puzzle's answers."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from dlx_core import GaveUp

from .._result import Result
from . import parts
from .request import Case, Question


class Solving(Question):
    """A search. With `explain`, the result for a puzzle without an answer names the clues that clash."""

    def __init__(self, explain: bool = False) -> None:
        self.explain = explain

    @abstractmethod
    def find(self, case: Case) -> Iterator[Result]:
        """Yield the results, or nothing if the puzzle has no answer."""

    def no_answer(self, case: Case) -> Result:
        return case.result("no-solution", extras={})

    def ask(self, case: Case) -> Iterator[Result]:
        found = False
        for result in self.find(case):
            found = True
            yield result
        if found:
            return
        result = self.no_answer(case)
        if self.explain:
            from .explain import explain

            explain(result, case.kind, case.puzzle, case.search)
            result.seconds = case.search.budget.elapsed()
        yield result


class Answers(Solving):
    """A result for each answer, up to `limit`. None asks for all of them."""

    def __init__(self, limit: int | None = 1, explain: bool = False) -> None:
        super().__init__(explain)
        self.limit = limit
        self.endless = limit is None

    def find(self, case: Case) -> Iterator[Result]:
        for answer in parts.answers(case.kind, case.puzzle, self.limit, case.search):
            yield _with_answer(case, answer)


class Unique(Solving):
    """One result, with an answer and, if there is one, a second."""

    def find(self, case: Case) -> Iterator[Result]:
        found: list[Any] = []
        try:
            for answer in parts.answers(case.kind, case.puzzle, 2, case.search):
                found.append(answer)
        except GaveUp:
            if not found:
                raise
            yield _with_answer(case, found[0], "gave-up")
            return
        if len(found) == 1:
            yield _with_answer(case, found[0], unique=True)
        elif found:
            yield _with_answer(case, found[0], unique=False, other_answer=found[1])

    def no_answer(self, case: Case) -> Result:
        return case.result("no-solution", extras={}, unique=False)


class Count(Solving):
    """One result, with the exact number of answers."""

    def find(self, case: Case) -> Iterator[Result]:
        count = parts.count(case.kind, case.puzzle, case.search)
        if count > 0:
            yield case.result("solved", extras={}, count=count)

    def no_answer(self, case: Case) -> Result:
        return case.result("no-solution", extras={}, count=0)


class Sample(Solving):
    """A result for each of `size` answers, which are drawn uniformly."""

    def __init__(self, size: int, explain: bool = False) -> None:
        super().__init__(explain)
        self.size = size

    def find(self, case: Case) -> Iterator[Result]:
        for answer in parts.sample(case.kind, case.puzzle, self.size, case.search):
            yield _with_answer(case, answer)


class Cheapest(Solving):
    """A result for each of the `limit` cheapest answers, in order, with its cost among the extras."""

    def __init__(self, limit: int, explain: bool = False) -> None:
        super().__init__(explain)
        self.limit = limit

    def find(self, case: Case) -> Iterator[Result]:
        for cost, answer in parts.cheapest(case.kind, case.puzzle, self.limit, case.search):
            yield case.result("solved", answer, extras={**case.kind.extras(case.puzzle, answer), "cost": cost})


def _with_answer(case: Case, answer: Any, status: str = "solved", **fields: Any) -> Result:
    return case.result(status, answer, extras=case.kind.extras(case.puzzle, answer), **fields)
