"""Grades a puzzle by the hardest steps of the walk from its empty grid to its answer."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .._result import Result
from ..kit import Kind
from . import parts
from .marks.sheet import Sheet
from .marks.walk import Walk
from .request import Case, Question
from .search import Search

LEVELS = ("easy", "medium", "hard", "expert")
DECAY = 0.85  # each step counts for this part of the next harder one
STEPS_THAT_COUNT = 60  # the others would change nothing that is shown
# The highest difficulty of each level but the last, for a kind that sets none. Where a rule is about the whole grid, as
# that of a loop is, even an easy puzzle has many steps that use it.
LIMITS = (14.5, 19, 26)
LIMITS_WITH_CONSTRAINTS = (29, 34, 42)


class Grade(NamedTuple):
    difficulty: float
    level: str
    steps: int
    hardest_step: int


def grade(kind: Kind[Any], puzzle: Any, search: Search, at_most: str | None = None) -> Grade | None:
    """None if the puzzle has no answer, or several, or if its level is above `at_most`, which saves time."""
    walk = Walk(Sheet(kind, puzzle, search, switching=True))
    return None if walk.values is None else _grade(walk, at_most)


def _grade(walk: Walk, at_most: str | None = None) -> Grade | None:
    limits, efforts, difficulty = _limits(walk.sheet), list[int](), 0.0
    for step in walk.steps(shortest=False):
        insort(efforts, step.effort)
        difficulty = _difficulty(efforts)
        if at_most is not None and bisect_left(limits, difficulty) > LEVELS.index(at_most):
            return None
    if not walk.is_finished:
        return None
    return Grade(difficulty, LEVELS[bisect_left(limits, difficulty)], len(efforts), max(efforts, default=0))


def _limits(sheet: Sheet) -> list[float]:
    usual = LIMITS_WITH_CONSTRAINTS if sheet.worksheet.constraints else LIMITS
    allowance = sheet.kind.level_allowance(sheet.puzzle)
    return [round(limit + allowance, 1) for limit in sheet.kind.level_limits or usual]


def _difficulty(efforts: Sequence[int]) -> float:
    """A weighted mean of the efforts, which are in ascending order."""
    difficulty = 0.0
    for effort in efforts[-STEPS_THAT_COUNT:]:
        difficulty = DECAY * difficulty + (1 - DECAY) * effort
    return round(difficulty, 1)


class Grading(Question):
    """One result, with the grade among its extras. A puzzle with several answers has none."""

    def ask(self, case: Case) -> Iterator[Result]:
        sheet = Sheet(case.kind, case.puzzle, case.search, switching=True)
        n_answers = len(list(parts.answers(case.kind, case.puzzle, 2, case.search)))
        found = _grade(Walk(sheet)) if n_answers == 1 else None
        if not n_answers:
            yield case.result("no-solution", extras={}, unique=False)
        elif found is None:
            yield case.result("solved", extras={}, unique=False, remarks=["not unique, so it has no grade"])
        else:
            words = f"{found.level} (difficulty {found.difficulty})"
            yield case.result("solved", extras=found._asdict(), unique=True, remarks=[words])
