"""Cells of a square grid, and shapes made of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from .._answers import Cell
from .rule import Flags, Ints

Cells = Collection[Cell] | Ints | Flags  # a list of (row, column), an array of those, or a mask of the grid

SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # the steps up, right, down and left


def cell_array(cells: Cells) -> Ints:
    """The cells as an array with a row (row, column) for each. A set is put in reading order."""
    if isinstance(cells, np.ndarray):
        return np.argwhere(cells) if cells.dtype == bool else cells.reshape(-1, 2)  # type: ignore[return-value]
    ordered = sorted(cells) if isinstance(cells, set | frozenset) else cells
    return np.fromiter(chain.from_iterable(ordered), np.intp).reshape(len(cells), 2)


def mask(rows: int, cols: int, cells: Collection[Cell]) -> Flags:
    """A grid that is true in these cells."""
    flags = np.zeros((rows, cols), bool)
    flags[tuple(cell_array(cells).T)] = True
    return flags


def look_around(plan: Ints, cells: Ints, steps: Sequence[Cell]) -> Ints:
    """For each cell and each step from it, the plan's entry there, or -1 outside the plan."""
    margin = 1 + max((abs(distance) for step in steps for distance in step), default=0)
    rows, cols = plan.shape
    width = cols + 2 * margin
    padded = np.full((rows + 2 * margin, width), -1, plan.dtype)
    padded[margin:-margin, margin:-margin] = plan
    offsets = np.array([(down + margin) * width + right + margin for down, right in steps], np.intp)
    return padded.take((cells[:, 0] * width + cells[:, 1])[:, None] + offsets)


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
