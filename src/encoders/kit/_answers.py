"""Takes apart answers that may be any JSON value at all."""

from __future__ import annotations

import reprlib
from typing import Any

Cell = tuple[int, int]
Edge = tuple[Cell, Cell]


class WrongAnswer(ValueError):
    """An answer breaks a rule, which the message names."""


def at(row: int, col: int) -> str:
    """A place in words. Messages count from 1, though answers count from 0."""
    return f"row {row + 1}, column {col + 1}"


def counted(number: int, noun: str) -> str:
    """Such as "1 cell" or "2 cells"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _list(value: Any, what: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list | tuple) or (length is not None and len(value) != length):
        raise WrongAnswer(f"expected {what}, not {reprlib.repr(value)}")
    return list(value)


def answer_rows(value: Any, rows: int | None, cols: int, of: type = int) -> list[list[Any]]:
    """`rows` lists (any number, for None) of `cols` values, each exactly of the type `of`."""
    table = _list(value, "a list of rows" if rows is None else f"a list of {counted(rows, 'row')}", rows)
    table = [_list(row, f"{counted(cols, 'value')} in row {r + 1}", cols) for r, row in enumerate(table)]
    for r, row in enumerate(table):
        for c, entry in enumerate(row):
            if type(entry) is not of:
                what = {int: "a whole number", str: "a string"}.get(of, of.__name__)
                raise WrongAnswer(f"expected {what} at {at(r, c)}, not {reprlib.repr(entry)}")
    return table


def _cell(value: Any, rows: int, cols: int) -> Cell:
    r, c = _list(value, "a place, [row, column]", 2)
    if type(r) is not int or type(c) is not int:
        raise WrongAnswer(f"expected a place, [row, column], not {reprlib.repr(value)}")
    if not (0 <= r < rows and 0 <= c < cols):
        raise WrongAnswer(f"{reprlib.repr(value)} is outside the grid")
    return r, c


def answer_cells(value: Any, rows: int, cols: int) -> set[Cell]:
    """A list of different places `[row, col]` in the grid."""
    cells: set[Cell] = set()
    for entry in _list(value, "a list of cells"):
        cell = _cell(entry, rows, cols)
        if cell in cells:
            raise WrongAnswer(f"the cell {list(cell)} is listed twice")
        cells.add(cell)
    return cells


def answer_edges(value: Any, rows: int, cols: int) -> set[Edge]:
    """A list of different edges between neighbouring points of a rows x cols lattice; the smaller end comes first."""
    edges: set[Edge] = set()
    for entry in _list(value, "a list of edges"):
        ends = _list(entry, "an edge, [[row, column], [row, column]]", 2)
        start, end = sorted(_cell(point, rows, cols) for point in ends)
        distance = abs(start[0] - end[0]) + abs(start[1] - end[1])
        if distance != 1:
            raise WrongAnswer(f"the edge {[list(start), list(end)]} does not join neighbours")
        if (start, end) in edges:
            raise WrongAnswer(f"the edge {[list(start), list(end)]} is listed twice")
        edges.add((start, end))
    return edges
