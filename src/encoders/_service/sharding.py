"""The question that counts one shard of a puzzle's answers."""

from __future__ import annotations

from collections.abc import Iterator

from dlx_core import GaveUp, InputError
from dlx_core._shard import shard_numbers, weighted_sum

from .._result import Result
from . import parts
from .request import Case, Question
from .solving import Count


class ShardCount(Count):
    """One result, whose count is a `Shard`. It is that shard of each problem of the census, with their weights."""

    def __init__(self, question: Question, shard: object) -> None:
        """It takes the place of the `question`, if that can be split."""
        if type(question) is not Count:
            raise InputError("only a plain count can be split into shards")
        if question.explain:
            raise InputError("a shard cannot explain, since it cannot tell whether the puzzle has an answer")
        super().__init__()
        self._numbers = shard_numbers(shard)

    def find(self, case: Case) -> Iterator[Result]:
        terms = []
        try:
            for weight, part in parts.census(case.kind, case.puzzle, case.search):
                if part.keep is not None:
                    raise InputError("this puzzle cannot be split into shards, since it is counted by listing answers")
                terms.append((weight, parts.size(part, case.search)))
        except GaveUp:
            yield case.result("gave-up", extras={"shard": "{}/{}".format(*self._numbers)})
            return
        shard = weighted_sum(terms, *self._numbers)
        yield case.result("solved", extras=shard.json(), count=shard)
