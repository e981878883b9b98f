"""Writes the links that `fpuzzles` reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from dlx_core import InputError
from encoders.kit import Cell

from ..puzzle import Sudoku
from . import lines, marks, outside
from .fpuzzles import (
    BESIDE_A_LINE,
    DIRECTIONS,
    IN_A_CELL,
    IN_CELLS,
    LINES,
    MAX_SIDE,
    NEGATIVES,
    SWITCHES,
    WITH_A_VALUE,
    Entry,
    box_numbers,
    usual_box,
)
from .links import link_to
from .plain import as_variant
from .puzzle import Rule, Variant

_KEYS: dict[Any, str] = {
    **{sort: key for table in (IN_A_CELL, IN_CELLS, WITH_A_VALUE, BESIDE_A_LINE, LINES) for key, sort in table.items()},
    lines.Whispers: "whispers",
    lines.Arrow: "arrow",
    marks.Quadruple: "quadruple",
    marks.Clone: "clone",
    marks.XV: "xv",
    outside.LittleKiller: "littlekillersum",
}
_DRAWN_BY_THE_SITE = ("thermometer", "palindrome", "betweenline", "arrow")  # any other line needs a drawing too


def _name(cell: Cell) -> str:
    return f"R{cell[0] + 1}C{cell[1] + 1}"


def _names(cells: Iterable[Cell]) -> list[str]:
    return list(map(_name, cells))


def _value(number: int | None, default: int | None = None) -> Entry:
    return {} if number == default else {"value": str(number)}


def _entry(key: str, rule: Any) -> Entry:
    cells = _names(rule.cells)
    if key in IN_A_CELL:
        return {"cell": cells[0]}
    if key in IN_CELLS:
        return {"cells": cells}
    if key in LINES:
        return {"lines": [cells]}
    if key in BESIDE_A_LINE:
        return {"cell": _name(rule.place), **_value(rule.value)}
    match key:
        case "whispers":
            return {"lines": [cells], **_value(rule.gap)}
        case "arrow":
            return {"lines": [cells], "cells": _names(rule.bulb)}
        case "killercage":
            return {"cells": cells, **_value(rule.total)}
        case "quadruple":
            return {"cells": cells, "values": list(rule.values)}
        case "clone":
            return {"cells": cells, "cloneCells": _names(rule.copy)}
        case "xv":
            return {"cells": cells, "value": "V" if rule.value == 5 else "X"}
        case "littlekillersum":
            direction = next(name for name, step in DIRECTIONS.items() if step == rule.step)
            return {"cell": _name(rule.place), "cells": cells, "direction": direction, **_value(rule.value)}
    return {"cells": cells, **_value(rule.value, default=type(rule).value)}  # a dot


def _grid(puzzle: Variant) -> list[list[Entry]]:
    side = puzzle.side
    grid: list[list[Entry]] = [[{} for _ in range(side)] for _ in range(side)]
    for (r, c), digit in puzzle.givens.items():
        grid[r][c] |= {"value": digit, "given": True}
    numbers = {cell: number for number, region in enumerate(sorted(puzzle.regions)) for cell in region}
    for (r, c), usual in box_numbers(side, usual_box(side)).items():
        if numbers.get((r, c)) != usual:
            grid[r][c]["region"] = numbers.get((r, c))
    return grid


def write_link(given: Sudoku | Variant) -> str:
    """A link to f-puzzles, as a line."""
    if isinstance(given, Sudoku) and given.holes:
        raise InputError("f-puzzles cannot hold a sudoku with holes")
    puzzle = as_variant(given)
    if len(puzzle.corners) > 1 or puzzle.side > MAX_SIDE:
        raise InputError(f"f-puzzles cannot hold overlapping grids, or more than {MAX_SIDE} rows")
    switches: dict[Rule, str] = {rule: key for key, rule in SWITCHES.items()}
    negatives: dict[Rule, str] = {rule: key for key, rule in NEGATIVES.items()}
    grid, data = _grid(puzzle), defaultdict[str, Any](list)
    for rule in puzzle.rules:
        if key := _KEYS.get(type(rule)):
            data[key].append(_entry(key, rule))
            if isinstance(rule, lines.Line) and key not in _DRAWN_BY_THE_SITE:
                look = {"outlineC": rule.colour, "width": 0.3, "isNewConstraint": True}
                data["line"].append({"lines": [_names(rule.cells)], **look})
        elif type(rule) is marks.PencilMarks:
            for r, c in rule.cells:
                grid[r][c]["givenPencilMarks"] = list(rule.allowed)
        elif rule in list(switches):
            data[switches[rule]] = True
        elif rule in list(negatives):
            data["negative"].append(negatives[rule])
        else:
            raise InputError(f"f-puzzles cannot hold {rule.clue.name}")
    return link_to({"size": puzzle.side, "grid": grid, **data}) + "\n"
