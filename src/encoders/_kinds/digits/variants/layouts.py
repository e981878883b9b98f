"""Several 9x9 sudokus that share boxes, such as the samurai."""

from __future__ import annotations

import warnings
from dataclasses import replace

from dlx_core import InputError, ProblemWarning
from encoders import kit

from ..puzzle import Sudoku
from .puzzle import Variant, boxes, givens_by_cell

# The top left cell of each sudoku.
LAYOUTS = {
    "samurai": ((0, 0), (0, 12), (6, 6), (12, 0), (12, 12)),
    "windmill": ((0, 3), (3, 12), (6, 6), (9, 0), (12, 9)),
    "sohei": ((0, 6), (6, 0), (6, 12), (12, 6)),
    "gattai8": ((0, 0), (0, 12), (0, 24), (6, 6), (6, 18), (12, 0), (12, 12), (12, 24)),
}


def warn_if_overlapping(sudoku: Sudoku) -> None:
    """Warn of a single 21x21 sudoku whose givens would fit a layout, since the text does not name its layout."""
    givens = givens_by_cell(sudoku)
    if not givens or max(givens.values()) > 9:
        return
    for name, corners in LAYOUTS.items():
        blank = Variant(9, {}, (), corners=corners)
        if blank.shape == (sudoku.side, sudoku.side) and blank.cells.issuperset(givens):
            advice = f"if it is several that overlap, give --layout {name}"
            warnings.warn(f"this grid is read as one sudoku with the digits 1 to 21; {advice}", ProblemWarning, 2)
            return


def read_overlapping(text: str, layout: str, box: str | None, diagonals: bool) -> Variant:
    """The `grid` format, in which the gaps between the sudokus are written as empty cells."""
    if not isinstance(layout, str) or layout not in LAYOUTS:
        raise InputError(f"there is no layout {layout!r}; the layouts are {', '.join(LAYOUTS)}")
    if diagonals or box not in (None, "3x3"):
        raise InputError("overlapping grids have 3x3 boxes and no diagonals")
    regions = dict.fromkeys(region for corner in LAYOUTS[layout] for region in boxes(9, (3, 3), corner))
    blank, grid = Variant(9, {}, tuple(regions), corners=LAYOUTS[layout]), kit.read_grid(text)
    if (grid.rows, grid.cols) != blank.shape:
        rows, cols = blank.shape
        raise InputError(f"the layout {layout} is {rows}x{cols}, but this grid is {grid.rows}x{grid.cols}")
    digits, _ = kit.read_digits(grid, 9, letters=False)
    givens = {divmod(cell, grid.cols): digit for cell, digit in enumerate(digits) if digit}
    if in_gaps := givens.keys() - blank.cells:
        raise grid.error(*min(in_gaps), f"the layout {layout} has a gap here")
    return replace(blank, givens=givens)
