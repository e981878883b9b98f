"""Jigsaw sudoku: fill the grid with 1 to N, so that no digit repeats in a row, a column or a region.

Items: each cell; each row, column and region (and diagonal, if asked for) with each digit.
Options: a digit in a cell. The givens are assumptions.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from encoders.kit import Clue, Encoding, Format, Kind, Picture, read_grid, split_grids, tatham

from . import files, latin
from .flags import DIAGONALS
from .puzzle import Sudoku, square_side
from .rules import draw_sudoku, verify_sudoku
from .solo import read_solo
from .tokens import check_jigsaw, read_givens, read_regions


def _read_grid(text: str, diagonals: bool) -> Sudoku:
    grid = read_grid(text, blocks=2, boxed=True)
    side = square_side(grid.rows, grid.cols)
    (givens, symbols), regions = read_givens(grid, side), read_regions(grid, "region")
    check_jigsaw(regions, side, grid.lines[side:])
    return Sudoku(side, givens, None, diagonals, tuple(regions), symbols=symbols)


def _read_id(text: str, diagonals: bool) -> Sudoku:
    return read_solo(text, "jigsaw-sudoku", None, diagonals)


class JigsawSudoku(Kind[Sudoku]):
    name = "jigsaw-sudoku"
    rules = "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a region."
    example = "5j:b4a2_1_2k4_3_3a1b,c___c_cda_a___a___ac_"
    flags = (DIAGONALS,)
    formats = (
        Format("tatham", _read_id, tatham.recognise, one_line=True),
        Format("grid", _read_grid, split=partial(split_grids, blocks=2)),
        Format("knuth", files.read_general),
    )

    def encode(self, puzzle: Sudoku) -> Encoding:
        return latin.encode(puzzle)

    def parts(self, puzzle: Sudoku) -> list[Encoding]:
        return [latin.assuming_givens(puzzle)]

    def switches(self, puzzle: Sudoku) -> tuple[Encoding, list[Clue]]:
        return latin.switches(puzzle)

    def verify(self, puzzle: Sudoku, answer: Any) -> None:
        verify_sudoku(puzzle, answer)

    def draw(self, puzzle: Sudoku, answer: Any | None) -> Picture:
        return draw_sudoku(puzzle, answer)

    def extras(self, puzzle: Sudoku, answer: Any) -> dict[str, Any]:
        return {"symbols": list(puzzle.symbols)} if puzzle.symbols else {}


KIND = JigsawSudoku()
