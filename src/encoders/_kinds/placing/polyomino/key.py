"""The picture of the pieces, which a printed puzzle has below its board."""

from __future__ import annotations

from itertools import product
from math import isqrt
from typing import Any

from encoders.kit import Cell, Picture

from .shapes import STAY, Puzzle, Shape
from .writing import words_for

_LETTERS_A_CELL = 2


def _figure(shape: Shape) -> dict[Cell, bool]:
    """Whether each cell of a piece's figure is part of it. Layers stand side by side, each in a frame of one size."""
    cells = {cell[:3] for cell in STAY(cell for cell in shape if not cell[3])}
    layers, rows, cols = (max(axis) + 1 for axis in zip(*cells))
    shown = product(range(layers), range(rows), range(cols)) if layers > 1 else cells
    return {(row, layer * (cols + 1) + col): (layer, row, col) in cells for layer, row, col in shown}


def pieces_key(puzzle: Puzzle, least_cols: int) -> Picture:
    """The pieces in rows, each under its name."""
    cols = max(least_cols, 4 * isqrt(len(puzzle.pieces)))
    key, shown = Picture(0, 0), dict[Cell, Any]()
    top, left = 1, 0
    for k, piece in enumerate(puzzle.pieces):
        name = " ".join([piece.name, *words_for(piece, puzzle.solid)])
        for figure in map(_figure, piece.shapes):
            width = max(max(col for _, col in figure) + 1, len(name) // _LETTERS_A_CELL)
            if left and left + width > cols:
                top, left = key.rows + 2, 0
            key.headings[top, left] = name
            shown |= {(top + row, left + col): k if is_part else None for (row, col), is_part in figure.items()}
            key.rows = max(key.rows, top + max(row for row, _ in figure) + 1)
            key.cols = max(key.cols, left + width)
            left += width + 1
    for cell in product(range(key.rows), range(key.cols)):
        if (shade := shown.get(cell, "hole")) is not None:
            key.fills[cell] = shade
    return key
