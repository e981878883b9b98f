"""Jigsaw sudoku: fill the grid with 1 to N, so that no digit repeats in a row, a column or a region."""

from __future__ import annotations

from typing import Any

from dlx_core import InputError
from encoders.kit import Board, Format, tatham

from .clues import GIVENS, REGIONS, givens_of, jigsaw_regions
from .family import DIAGONALS
from .formats import files, links, solo
from .puzzle import Sudoku, square_side
from .setters.sudokus import JigsawSetter


def _read_id(text: str, diagonals: bool) -> Sudoku:
    return solo.read_solo(text, "jigsaw-sudoku", None, diagonals)


class JigsawSudoku(JigsawSetter):
    name = "jigsaw-sudoku"
    rules = "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a region."
    example = "5j:b4a2_1_2k4_3_3a1b,c___c_cda_a___a___ac_"
    flags = (DIAGONALS,)
    clue_types = (GIVENS, REGIONS)
    more_formats = (
        Format("tatham", _read_id, tatham.recognise, one_line=True, write=solo.write_solo),
        links.fpuzzles_format(name),
        Format("knuth", files.read_general, write=files.write_general),
    )

    def assemble(self, board: Board[int], **flags: Any) -> Sudoku:
        side, symbols = square_side(board.rows, board.cols), getattr(board, "symbols", ())
        return Sudoku(side, givens_of(board), None, flags["diagonals"], jigsaw_regions(board), symbols=symbols)

    def revise(self, puzzle: Sudoku, board: Board[int], **flags: Any) -> Sudoku:
        return self.assemble(board, diagonals=puzzle.diagonals)

    def write_grid(self, puzzle: Sudoku) -> str:
        sizes, cells = {len(region.cells) for region in puzzle.regions}, {c for r in puzzle.regions for c in r.cells}
        if sizes != {puzzle.side} or not len(cells) == len(puzzle.givens) == len(puzzle.regions) * puzzle.side:
            raise InputError("this format can hold only regions that divide the whole grid equally")
        return super().write_grid(puzzle)


KIND = JigsawSudoku()
