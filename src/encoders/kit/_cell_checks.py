"""Checks on the cells of an answer, for a kind's `verify`. Nothing here is shared with the rules layer."""

from __future__ import annotations

from collections.abc import Iterable, Set
from itertools import product

from ._answers import Cell, WrongAnswer, at


def all_cells(rows: int, cols: int) -> set[Cell]:
    """Every cell of a grid."""
    return set(product(range(rows), range(cols)))


def rows_and_columns(rows: int, cols: int) -> list[list[Cell]]:
    """The cells of each row, and then of each column."""
    return [[(r, c) for c in range(cols)] for r in range(rows)] + [[(r, c) for r in range(rows)] for c in range(cols)]


def beside(cell: Cell) -> list[Cell]:
    """The four cells that share a side with this one, whether or not they are in the grid."""
    r, c = cell
    return [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]


def connected_groups(cells: Iterable[Cell]) -> list[list[Cell]]:
    """The groups that these cells form by their sides, each starting with its first cell in reading order."""
    left, groups = set(cells), []
    for first in sorted(left):
        if first in left:
            left.remove(first)
            group = [first]
            for cell in group:
                joined = [other for other in beside(cell) if other in left]
                left.difference_update(joined)
                group += joined
            groups.append(group)
    return groups


def check_connected(cells: Iterable[Cell], what: str) -> None:
    """Refuse cells that form several groups. `what` names them, as in "shaded cells"."""
    groups = connected_groups(cells)
    if len(groups) > 1:
        raise WrongAnswer(f"the {what} at {at(*groups[0][0])} and {at(*groups[1][0])} are not connected")


def check_apart(cells: Set[Cell], what: str) -> None:
    """Refuse two cells that share a side."""
    for cell in sorted(cells):
        for other in beside(cell):
            if other in cells:
                raise WrongAnswer(f"the {what} at {at(*cell)} and {at(*other)} touch")


def check_no_square(cells: Set[Cell], what: str) -> None:
    """Refuse four cells that fill a square of 2x2."""
    for r, c in sorted(cells):
        if {(r, c + 1), (r + 1, c), (r + 1, c + 1)} <= cells:
            raise WrongAnswer(f"the {what} fill the 2x2 square at {at(r, c)}")
