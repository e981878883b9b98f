"""Cells of a square grid, and shapes made of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from .._answers import Cell
from .._rule_error import RuleError
from .indexing import cell_numbers
from .rule import Flags, Ints

Cells = Collection[Cell] | Ints | Flags  # a list of (row, column), an array of those, or a mask of the grid

SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # the steps up, right, down and left


def numbers_of(cells: Cells, rows: int, cols: int, owner: str) -> Ints:
    """The number of each cell, `row * cols + col`. A set is put in reading order. `owner` is named in an error."""
    if isinstance(cells, np.ndarray) and cells.dtype == bool:
        if cells.shape != (rows, cols):
            raise RuleError(f"{owner} {(rows, cols)}, which a mask of the shape {cells.shape} does not fit")
        return cells.ravel().nonzero()[0]
    ordered = sorted(cells) if isinstance(cells, set | frozenset) else cells
    try:
        return cell_numbers(ordered.tolist() if isinstance(ordered, np.ndarray) else ordered, rows, cols)
    except IndexError as error:
        raise RuleError(f"{owner} {(rows, cols)}, and none is at {error}") from None
    except (TypeError, ValueError):
        raise RuleError(f"{owner} {(rows, cols)}, so each must be given as (row, column)") from None


def mask(rows: int, cols: int, cells: Collection[Cell]) -> Flags:
    """A grid that is true in these cells."""
    flags = np.zeros(rows * cols, bool)
    flags[numbers_of(cells, rows, cols, "the cells have the shape")] = True
    return flags.reshape(rows, cols)


def orientations(shape: Iterable[Cell]) -> list[tuple[Cell, ...]]:
    """The different ways to turn and flip a shape, each moved to the top left and in reading order."""
    found: dict[tuple[Cell, ...], Any] = {}
    cells = list(shape)
    for _ in range(4):
        cells = [(c, -r) for r, c in cells]
        for image in cells, [(c, r) for r, c in cells]:
            top, left = min(r for r, _ in image), min(c for _, c in image)
            found[tuple(sorted((r - top, c - left) for r, c in image))] = None
    return sorted(found)


def placings(shape: Iterable[Cell], region: Iterable[Cell]) -> list[tuple[Cell, ...]]:
    """Every way to put the shape inside the region, turned and flipped at will."""
    inside, found = set(region), []
    for cells in orientations(shape):
        first_row, first_col = cells[0]
        for row, col in sorted(inside):
            moved = tuple((r - first_row + row, c - first_col + col) for r, c in cells)
            if inside.issuperset(moved):
                found.append(moved)
    return found
