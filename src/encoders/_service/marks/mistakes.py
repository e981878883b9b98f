"""Finds the marks of a person's work that no answer has."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from dlx_core._questions.conflict import minimal_conflict
from dlx_core._questions.forcing import solution_with

from ..._result import Result
from ..request import Case, Question
from .sheet import Mark, Sheet
from .walk import Walk
from .work import Work, marks_in


class Mistakes(Question):
    """One result: "wrong" with the mistakes in the work, or "right" if some answer agrees with all of it."""

    def __init__(self, work: Work) -> None:
        self._work = work

    def ask(self, case: Case) -> Iterator[Result]:
        walk = Walk(Sheet(case.kind, case.puzzle, case.search, switching=True))
        if walk.values is None:
            yield case.result("no-solution", extras={})
        else:
            mistakes = mistakes_in(case, walk, marks_in(self._work, walk.sheet))
            yield mistakes or case.result("right", remarks=["no mistakes so far"])


def mistakes_in(case: Case, walk: Walk, marks: list[Mark]) -> Result | None:
    """The marks that no answer has or, failing those, some that belong to different answers. None if all is well."""
    sheet, values, counting_to = walk.sheet, walk.values or [], walk.sheet.worksheet.counting_to

    @lru_cache(4)
    def finer_sheet(top: int) -> Sheet:
        return Sheet(case.kind, case.puzzle, case.search, False, counting_to and counting_to(top))

    def allows(some: list[Mark]) -> bool:
        """The walk knows a large number only by its range, so a finer sheet has the last word on those."""
        top = max((mark.exactly or 0 for mark in some), default=0)
        return walk.allows(some) and (not top or counting_to is None or _finer_allows(sheet, finer_sheet(top), some))

    if allows(marks):
        return None
    doubtful = [mark for mark in marks if mark.exactly or (values[mark.variable] == mark.choice) != mark.holds]
    refuted = {mark for mark in sorted(doubtful, key=lambda mark: mark.exactly or 0) if not allows([mark])}
    wrong, opening = [mark for mark in marks if mark in refuted], "no answer has these marks:"
    if not wrong:
        wrong = minimal_conflict(marks, lambda some: None if allows(some) else range(len(some)))
        opening = "no answer has all of these marks:"
    picture = sheet.picture(sheet.candidates(marks), {mark.variable for mark in marks if not mark.holds}, marks)
    for mark in wrong:
        sheet.point_out(picture, mark)
    remarks = [opening, *(f"  {sheet.in_words(mark)}" for mark in wrong)]
    return case.result("wrong", extras={"mistakes": list(map(sheet.as_json, wrong))}, remarks=remarks, drawing=picture)


def _finer_allows(sheet: Sheet, finer: Sheet, marks: list[Mark]) -> bool:
    excluded = [literal ^ 1 for mark in marks for literal in _excluded_by(sheet, finer, mark) if literal >= 0]
    return solution_with(finer.run, excluded) is not None


def _excluded_by(sheet: Sheet, finer: Sheet, mark: Mark) -> Iterator[int]:
    """The literals of the finer sheet's values that a mark of the other sheet rules out."""
    known, wanted = sheet.variables[mark.variable].layer.notation.words, sheet.value(mark.variable, mark.choice)
    layer, _, literals = finer.variables[mark.variable]
    for value, literal in zip(layer.notation.words, literals):
        if mark.exactly is not None:
            is_meant = value == mark.exactly
        elif isinstance(wanted, str):  # the range
            is_meant = value == wanted or value not in known
        else:
            is_meant = value == wanted
        if is_meant != mark.holds:
            yield literal
