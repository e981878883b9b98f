"""The question which clues a unique puzzle could do without."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from dlx_core import GaveUp, InputError
from dlx_core._questions.conflict import places_using

from .._result import Result
from ..kit import Cell, Clue, Encoding, at
from . import parts
from .request import Case
from .solving import Solving


class Redundant(Solving):
    """One result, with the cells of the clues that can each go alone. After giving up, it has those found so far."""

    def find(self, case: Case) -> Iterator[Result]:
        kind, puzzle = case.kind, case.puzzle
        switches = kind.switches(puzzle)
        clues = switches[1] if switches is not None else kind.clues(puzzle)
        if not kind.clues_can_go or clues is None:
            raise InputError(f"the clues of {kind.name} cannot be taken away one by one")
        answers = list(parts.answers(kind, puzzle, 2, case.search))
        if len(answers) != 1:
            if answers:
                remarks = ["not unique, so no clue is redundant"]
                yield case.result("solved", extras={"redundant": []}, unique=False, remarks=remarks)
            return
        found: dict[Cell, list[Cell] | None] = {}
        fields: dict[str, Any] = {"status": "solved"}
        try:
            found.update(_by_switching(*switches, case) if switches is not None else _by_encoding(clues or (), case))
        except GaveUp as error:
            fields = {"status": "gave-up", "message": f"{error}; more clues may be redundant"}
        yield _result(case, answers[0], found, clues or (), fields)

    def no_answer(self, case: Case) -> Result:
        return case.result("no-solution", extras={}, unique=False)


def _by_switching(encoding: Encoding, clues: Sequence[Clue], case: Case) -> Iterator[tuple[Cell, list[Cell]]]:
    """Each redundant clue, with others that imply it. A second answer would have to break one of its parts."""
    by_cell: dict[Cell, list[Clue]] = {}
    for clue in clues:
        by_cell.setdefault(clue.cell, []).append(clue)
    breaking = {cell: [option for clue in its for option in clue.disagree] for cell, its in by_cell.items()}
    solver = encoding.solver()
    for cell, its in sorted(by_cell.items()):
        others = [other for other in breaking if other != cell]
        obeying = [*encoding.forbidden, *(option for other in others for option in breaking[other])]
        used: set[int] = set()
        for part in its:
            with case.search.asking(encoding) as keywords:
                keywords["forbidden"] = [*obeying, *part.agree]
                keywords["engine"] = "learn" if case.search.engine == "auto" else case.search.engine
                failed = solver._failed_assumptions(keywords)
            if failed is None:
                break
            used |= failed
        else:
            yield cell, sorted(others[place] for place in places_using(used, [breaking[other] for other in others]))


def _by_encoding(clues: Sequence[Clue], case: Case) -> Iterator[tuple[Cell, None]]:
    cells = {clue.cell for clue in clues}
    for cell in sorted(cells):
        if len(list(parts.answers(case.kind, case.kind.keep(case.puzzle, cells - {cell}), 2, case.search))) == 1:
            yield cell, None


def _result(
    case: Case, answer: Any, found: dict[Cell, list[Cell] | None], clues: Sequence[Clue], fields: dict[str, Any]
) -> Result:
    picture, extras = case.kind.render(case.puzzle), dict[str, Any](redundant=[list(cell) for cell in found])
    for cell in found:
        picture.mark(*cell)
    if None not in found.values():
        extras["implied_by"] = [[list(other) for other in others or ()] for others in found.values()]
    names = {cell: " and ".join(dict.fromkeys(clue.name for clue in clues if clue.cell == cell)) for cell in found}
    remarks = ["each of these could go, alone:", *(f"  {names[cell] or at(*cell)}" for cell in found)]
    if not found:
        remarks = ["no clue is redundant"] if fields["status"] == "solved" else []
    return case.result(answer=answer, extras=extras, unique=True, remarks=remarks, drawing=picture, **fields)
