"""Killer sudoku: a sudoku in which the digits of each cage are different and add up to its sum."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, tatham

from .clues import CAGES, MAX_SIDE_WITH_SUMS, summed_cages
from .family import BOX, DIAGONALS, state_cages
from .formats import links, solo
from .implied import implied_cages
from .puzzle import Sudoku, box_shape, square_side
from .setters.sudokus import KillerSetter


def _read_id(text: str, box: str | None, diagonals: bool) -> Sudoku:
    return solo.read_solo(text, "killer-sudoku", box, diagonals, MAX_SIDE_WITH_SUMS)


class KillerSudoku(KillerSetter):
    name = "killer-sudoku"
    rules = "A sudoku in which the digits of each dashed cage are different and add up to its sum."
    full_rules = (
        "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a box. The digits of each dashed "
        "cage are different, and add up to its sum."
    )
    example = "2x3k:zj,_aa__aa_aa__aa___b_ba__aa___a____a___b_a_,3_9a8a9a7_7c9a8a7b13_7_7a7c8_11a6e"
    flags = (BOX, DIAGONALS)
    clue_types = (CAGES,)
    more_formats = (
        kit.Format("tatham", _read_id, tatham.recognise, one_line=True, write=solo.write_solo),
        links.fpuzzles_format(name),
    )
    level_limits = (25, 27.5, 39.6)

    def assemble(self, board: Board[int], **flags: Any) -> Sudoku:
        side = square_side(board.rows, board.cols, MAX_SIDE_WITH_SUMS)
        box = box_shape(side, flags["box"])
        return Sudoku(side, (0,) * side * side, box, flags["diagonals"], cages=summed_cages(board))

    def revise(self, puzzle: Sudoku, board: Board[int], **flags: Any) -> Sudoku:
        return replace(puzzle, cages=summed_cages(board))

    def write_grid(self, puzzle: Sudoku) -> str:
        if any(puzzle.givens) or puzzle.regions:
            raise InputError("this format cannot hold a killer sudoku with givens or with regions of its own")
        return super().write_grid(puzzle)

    def state_rules(self, puzzle: Sudoku, model: kit.Model) -> kit.Variables:
        digits = super().state_rules(puzzle, model)
        state_cages(puzzle.cages, digits, model)
        if not model.switching:  # each implied cage follows from several clues
            state_cages(implied_cages(puzzle), digits, model)
        return digits


KIND = KillerSudoku()
