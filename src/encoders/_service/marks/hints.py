"""The question what to do next on a puzzle, or what is wrong with the work so far."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..._result import Result
from ...kit import Clue
from ..request import Case, Question
from .mistakes import mistakes_in
from .sheet import Sheet, is_edge
from .walk import Step, Walk
from .work import Work, marks_in

_OPENINGS = {
    "direct": "because",
    "contradiction": "because otherwise these cannot all hold",
    "search": "because, by trial and error with all the rules, anything else breaks one of these",
}


class Hints(Question):
    """A result for the next step or, with `to_the_end`, for each. If the work has mistakes, one result shows them."""

    def __init__(self, work: Work | None, to_the_end: bool, drawn: bool = True) -> None:
        self._work, self._to_the_end, self._drawn = work, to_the_end, drawn

    def ask(self, case: Case) -> Iterator[Result]:
        walk = Walk(Sheet(case.kind, case.puzzle, case.search, switching=True))
        marks = [] if self._work is None else marks_in(self._work, walk.sheet)
        if walk.values is None:
            yield case.result("no-solution", extras={})
            return
        if mistakes := mistakes_in(case, walk, marks):
            yield mistakes
            return
        walk.take_up(marks)
        any_step = False
        for step in islice(walk.steps(), None if self._to_the_end else 1):
            any_step = True
            yield self._hint(case, walk, step)
        if not any_step or (self._to_the_end and not walk.is_finished):
            words = "the puzzle is solved" if walk.is_finished else "nothing more follows, as there are several answers"
            extras = {"marks": [], "because": [words], "difficulty": 0}
            unique = None if walk.is_finished else False
            yield case.result("solved", extras=extras, unique=unique, remarks=[words])

    def _hint(self, case: Case, walk: Walk, step: Step) -> Result:
        sheet = walk.sheet
        clues = _clues(sheet, step)
        lit = [cell for clue in clues for cell in sheet.worksheet.extents.get(clue.name, [clue.cell])]
        lit += [cell for mark in step.earlier for cell in sheet.cells(mark.variable)]
        because = [*(clue.name for clue in clues), *map(sheet.in_words, step.earlier), *step.rules]
        extras: dict[str, Any] = {
            "marks": list(map(sheet.as_json, step.marks)),
            "because": because or ["the rules, on this grid"],
            "difficulty": step.effort,
            "way": step.way,
            "clues": [list(cell) for cell in dict.fromkeys(clue.cell for clue in clues)],
            "uses": list(map(sheet.as_json, step.earlier)),
            "lit": [list(cell) for cell in dict.fromkeys(lit)],
        }
        remarks = [*map(sheet.in_words, step.marks), f"{_OPENINGS[step.way]}:"]
        remarks += [*(f"  {words}" for words in extras["because"]), f"difficulty {step.effort}"]
        if not self._drawn:
            return case.result("solved", extras=extras, remarks=remarks)
        marks = [*walk.marks, *step.marks]
        picture = sheet.picture(walk.open_values(marks), {mark.variable for mark in marks if not mark.holds}, marks)
        for cell in lit:
            picture.light(*cell)
        for spot in filter(is_edge, (sheet.variables[mark.variable].spot for mark in step.earlier)):
            picture.light_line(*spot)
        for mark in step.marks:
            sheet.point_out(picture, mark)
        return case.result("solved", extras=extras, remarks=remarks, drawing=picture)


def _clues(sheet: Sheet, step: Step) -> list[Clue]:
    """The step's own clues, and those that are built into the problem. An earlier placing stands for its own clue."""
    worksheet, variables = sheet.worksheet, sheet.variables
    earlier = [mark for mark in step.earlier if variables[mark.variable].layer.notation.cells is None]
    clues = [
        clue for mark in [*step.marks, *earlier] for clue in worksheet.clues_of_spot(variables[mark.variable].spot)
    ]
    clues += [clue for item in dict.fromkeys(step.needed) for clue in worksheet.clues_of_item(item)]
    return list(dict.fromkeys([*step.clues, *clues]))
