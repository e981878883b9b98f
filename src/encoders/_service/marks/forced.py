"""The question what all answers of a puzzle share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dlx_core import GaveUp
from dlx_core._questions.forcing import forced_literals

from ..._result import Result
from ...kit._worksheet import Layer
from ..request import Case
from ..solving import Solving
from .sheet import Candidates, Sheet, is_cell


class Forced(Solving):
    """One result, whose extras and drawing have the marks. After giving up, they have only what was proved."""

    def find(self, case: Case) -> Iterator[Result]:
        sheet = Sheet(case.kind, case.puzzle, case.search, switching=False)
        atoms = {literal >> 1 for variable in sheet.variables for literal in variable.literals if literal >= 0}
        proved: list[int] = []
        try:
            if not forced_literals(sheet.run, sorted(atoms), proved):
                return
            left = _candidates(sheet, proved)
            unique = all(len(values) == 1 for values in left) and _has_one_solution(sheet)
        except GaveUp as error:
            if not sheet.run.stats.count:
                raise
            message = f"{error}; only what was proved by then is shown"
            yield _result(case, sheet, _candidates(sheet, proved), "gave-up", message=message)
            return
        yield _result(case, sheet, left, "solved", unique=unique, remarks=["unique" if unique else "not unique"])

    def no_answer(self, case: Case) -> Result:
        return case.result("no-solution", extras={}, unique=False)


def _has_one_solution(sheet: Sheet) -> bool:
    """Marks may leave something open, as those of fillomino do about its large regions."""
    engine = sheet.run.team.engine("learn")
    engine.start(sheet.run.arguments.chosen, sheet.run.arguments.forbidden)
    while not sheet.run.step(engine, 2 - engine.count, keep_solutions=False) and engine.count < 2:
        sheet.run.check()
    return engine.count == 1


def _candidates(sheet: Sheet, proved: list[int]) -> Candidates:
    true, left = set(proved), sheet.candidates()
    for variable, values in zip(sheet.variables, left):
        certain = {index for index in values if variable.literals[index] in true}
        values &= certain or {index for index in values if variable.literals[index] ^ 1 not in true}
    return left


def _result(case: Case, sheet: Sheet, left: Candidates, status: str, **fields: Any) -> Result:
    extras: dict[str, Any] = {}
    first = 0
    for layer in sheet.layers:
        for name, value in _as_json(sheet, layer, left[first : first + len(layer.spots)]).items():
            extras[name] = value if layer.key is None else {**extras.get(name, {}), layer.key: value}
        first += len(layer.spots)
    return case.result(status, extras=extras, drawing=sheet.picture(left, range(len(left))), **fields)


def _as_json(sheet: Sheet, layer: Layer, left: Candidates) -> dict[str, Any]:
    if layer.notation.is_binary:
        on, off = ([spot for spot, values in zip(layer.spots, left) if values == {value}] for value in (1, 0))
        with suppress(TypeError):  # not all spots have an order
            on, off = sorted(on), sorted(off)
        return {"on": on, "off": off}
    names = list(layer.notation.words)
    lists = [[names[index] for index in sorted(values)] for values in left]
    if not all(map(is_cell, layer.spots)):
        return {"candidates": [[spot, values] for spot, values in zip(layer.spots, lists)]}
    by_cell = {tuple(spot): values for spot, values in zip(layer.spots, lists)}
    return {"candidates": [[by_cell.get((r, c), []) for c in range(sheet.bare.cols)] for r in range(sheet.bare.rows)]}
