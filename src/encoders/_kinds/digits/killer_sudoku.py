"""Killer sudoku: a sudoku in which the digits of each cage are different and add up to its sum.

Items: each cell; each row, column, box and cage with each digit; each cage's sum.
Options: a digit in a cell; and a set of digits that makes a cage's sum, which uses up the cage's other digits.
Further cages, which follow from the sums of whole rows, columns and boxes, shorten the search.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from encoders.kit import EMPTY, Clue, Encoding, Format, Kind, Picture, number, read_grid, split_grids, tatham

from . import sums
from .flags import BOX, DIAGONALS
from .implied import implied_cages
from .puzzle import Sudoku, box_shape, square_side
from .rules import draw_sudoku, verify_sudoku
from .solo import read_solo
from .tokens import read_regions, sum_cages


def _read_grid(text: str, box: str | None, diagonals: bool) -> Sudoku:
    grid = read_grid(text, blocks=2, boxed=True)
    side = square_side(grid.rows, grid.cols, sums.MAX_DIGIT)
    totals = grid.cells(lambda token: None if token in EMPTY else number(token, 0, side * (side + 1) // 2) or None)
    cages = read_regions(grid, "cage", partial=True)
    summed = sum_cages(cages, [total for row in totals for total in row], side, grid.lines)
    return Sudoku(side, (0,) * side * side, box_shape(side, box), diagonals, cages=summed)


def _read_id(text: str, box: str | None, diagonals: bool) -> Sudoku:
    return read_solo(text, "killer-sudoku", box, diagonals, sums.MAX_DIGIT)


class KillerSudoku(Kind[Sudoku]):
    name = "killer-sudoku"
    rules = "A sudoku in which the digits of each dashed cage are different and add up to its sum."
    example = "2x3k:zj,_aa__aa_aa__aa___b_ba__aa___a____a___b_a_,3_9a8a9a7_7c9a8a7b13_7_7a7c8_11a6e"
    flags = (BOX, DIAGONALS)
    formats = (
        Format("tatham", _read_id, tatham.recognise, one_line=True),
        Format("grid", _read_grid, split=partial(split_grids, blocks=2)),
    )

    def encode(self, puzzle: Sudoku) -> Encoding:
        groups = puzzle.groups() + implied_cages(puzzle)
        return sums.encode(sums.Sums(puzzle.side, puzzle.side, puzzle.givens, groups))

    def switches(self, puzzle: Sudoku) -> tuple[Encoding, list[Clue]]:
        grid = sums.Sums(puzzle.side, puzzle.side, puzzle.givens, puzzle.groups())
        return sums.switches(grid, [cage.cells[0] for cage in puzzle.cages])

    def verify(self, puzzle: Sudoku, answer: Any) -> None:
        verify_sudoku(puzzle, answer)

    def draw(self, puzzle: Sudoku, answer: Any | None) -> Picture:
        return draw_sudoku(puzzle, answer)


KIND = KillerSudoku()
