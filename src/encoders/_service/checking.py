"""The question whether given answers obey the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from dlx_core import InputError

from .._result import Result
from .._source import Entry
from .request import Case, Question


class Check(Question):
    """A result for each answer: "right", or "wrong" with the first rule broken as its message.

    Each of the values is an answer, or what `Result.json` gives.
    """

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values
        self.answers: list[list[Any]] = []  # for each puzzle, once they have been surveyed

    def survey(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        listed = list(entries)
        self.answers = _shared_out(self._values, [entry.id for entry in listed])
        return iter(listed)

    def ask(self, case: Case) -> Iterator[Result]:
        if not self.answers[case.index]:
            raise InputError("no answer was given for this puzzle")
        for answer in self.answers[case.index]:
            fault = case.kind.check(case.puzzle, answer)
            if fault:
                yield case.result("wrong", message=fault)
            else:
                yield case.result("right")


def _shared_out(values: Sequence[Any], ids: list[Any]) -> list[list[Any]]:
    """Return the answers for each puzzle. They are matched by `id` where that tells them apart, or else in order."""
    if len(ids) == 1:
        return [[answer for value in values for answer in _answers_in(value)]]
    named: dict[str, list[Any]] = {str(name): [] for name in ids}
    if len(named) == len(ids) and all(isinstance(value, dict) and str(value.get("id")) in named for value in values):
        for value in values:
            named[str(value["id"])] += _answers_in(value)
        return list(named.values())
    if len(values) != len(ids):
        raise InputError(f'there are {len(ids)} puzzles but {len(values)} answers, and no "id" pairs them up')
    return [_answers_in(value) for value in values]


def _answers_in(value: Any) -> list[Any]:
    if isinstance(value, dict) and ("answer" in value or "status" in value):
        return [value[key] for key in ("answer", "other_answer") if value.get(key) is not None]
    return [value]
