"""Sudoku: fill the grid with 1 to N, so that no digit repeats in a row, a column or a box."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any

from dlx_core import InputError
from encoders.kit import Board, Format, Setter, tatham

from .clues import GIVENS, givens_of
from .family import BOX, DIAGONALS, SharedProblem, without_givens
from .formats import collections, files, lines
from .formats.solo import read_solo
from .puzzle import Sudoku, box_shape, square_side
from .quick import line_solver

_LINK_SIDES = (4, 6, 9, 16, 25)


def _read_id(text: str, box: str | None, diagonals: bool) -> Sudoku:
    return read_solo(text, "sudoku", box, diagonals)


def _check_boxed(puzzle: Sudoku) -> None:
    if puzzle.box is None or puzzle.regions or puzzle.holes:
        raise InputError("this format cannot hold a sudoku with holes or with boxes of its own")


def _write_line(puzzle: Sudoku) -> str:
    _check_boxed(puzzle)
    square_side(puzzle.side, puzzle.side, len(lines.SYMBOLS))
    return lines.spell(puzzle.givens) + "\n"


class SudokuKind(SharedProblem, Setter[Sudoku]):
    name = "sudoku"
    rules = "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a box."
    example = ".76.3.8....14.9......6...2..98..4..3.2.....8.3..7..59..3...6......9.13....5.2.14."
    flags = (BOX, DIAGONALS)
    aliases = ("solo",)
    clue_types = (GIVENS,)
    genres = ("sudoku",)
    more_formats = (
        Format("tatham", _read_id, tatham.recognise, one_line=True),
        Format("line81", lines.read_line, lines.is_line, one_line=True, write=_write_line),
        Format(
            "opensudoku", collections.read_opensudoku, collections.is_opensudoku, split=collections.split_opensudoku
        ),
        Format("qqwing", collections.read_qqwing, collections.is_qqwing, split=collections.split_qqwing),
        Format("knuth", files.read_knuth, files.is_knuth),
        Format("knuth-general", files.read_general, files.is_general, split=lambda text: [(1, text)]),
        Format("sdk", files.read_sdk, files.is_sdk, split=files.split_sdk),
        Format("ss", files.read_ss, files.is_ss),
    )

    def read_grid(self, text: str, **flags: Any) -> Sudoku:
        return files.read_plain(text, **flags)

    def assemble(self, board: Board[int], **flags: Any) -> Sudoku:
        side = square_side(board.rows, board.cols)
        return Sudoku(side, givens_of(board), box_shape(side, flags["box"]), flags["diagonals"])

    def write_grid(self, puzzle: Sudoku) -> str:
        _check_boxed(puzzle)
        return super().write_grid(puzzle)

    def write_link(self, puzzle: Sudoku) -> str:
        if not puzzle.plain or puzzle.side not in _LINK_SIDES or puzzle.box != box_shape(puzzle.side, None):
            raise InputError("puzz.link has only plain sudokus of the sizes 4, 6, 9, 16 and 25, with the usual boxes")
        return super().write_link(puzzle)

    def shortcut(
        self, limit: int, flags: Mapping[str, Any], search: Mapping[str, Any]
    ) -> Callable[[str], list[Any] | None] | None:
        if flags["box"] is not None:
            return None
        blank, _ = without_givens(Sudoku(9, (), (3, 3), flags["diagonals"]))
        return line_solver(blank.solver(), limit, search)

    def brief(self, answer: Any) -> str | None:
        return lines.spell(chain.from_iterable(answer)) if len(answer) <= len(lines.SYMBOLS) else None

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Sudoku:
        side = square_side(rows, cols)
        blank = Sudoku(side, (0,) * side * side, box_shape(side, flags["box"]), flags["diagonals"])
        (encoding,) = self.parts(blank)
        solution = encoding.problem.first(seed=random.getrandbits(31))
        if solution is None:
            raise InputError(f"no {side}x{side} grid obeys these rules")
        return replace(blank, givens=tuple(digit for row in encoding.decode(solution) for digit in row))


KIND = SudokuKind()
