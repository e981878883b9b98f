"""Sudoku: fill the grid with 1 to N, so that no digit repeats in a row, a column or a box.

Items: each cell; each row, column and box (and diagonal, if asked for) with each digit.
Options: a digit in a cell. The givens are assumptions, so that all grids of one shape share a problem.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any

from dlx_core import InputError
from encoders.kit import Clue, Encoding, Format, Picture, Setter, at, puzzlink, pzprv3, tatham, write_grid

from . import collections, files, latin, lines
from .flags import BOX, DIAGONALS
from .puzzle import Sudoku, box_shape, square_side
from .rules import draw_sudoku, verify_sudoku
from .solo import read_solo

_LINK_SIDES = (4, 6, 9, 16, 25)


def _read_link(text: str, box: str | None, diagonals: bool) -> Sudoku:
    link = puzzlink.read(text, "sudoku")
    side = square_side(link.rows, link.cols)
    values = link.numbers(side * side)
    link.end()
    for cell, value in enumerate(values):
        if value is not None and not (1 <= value <= side or value == puzzlink.UNKNOWN):
            raise InputError(f"{at(*divmod(cell, side))}: expected a number from 1 to {side}, not {value}")
    return Sudoku(side, tuple(max(value or 0, 0) for value in values), box_shape(side, box), diagonals)


def _read_saved(text: str, box: str | None, diagonals: bool) -> Sudoku:
    grid = pzprv3.read(text, "sudoku", numbers=1)
    side = square_side(grid.rows, grid.cols)
    values = chain.from_iterable(grid.cells(lambda token: pzprv3.clue(token, 1, side)))
    return Sudoku(side, tuple(max(value or 0, 0) for value in values), box_shape(side, box), diagonals)


def _read_id(text: str, box: str | None, diagonals: bool) -> Sudoku:
    return read_solo(text, "sudoku", box, diagonals)


def _boxed(puzzle: Sudoku) -> tuple[int, int]:
    if puzzle.box is None or puzzle.regions or puzzle.holes:
        raise InputError("this format cannot hold a sudoku with holes or with boxes of its own")
    return puzzle.box


def _write_grid(puzzle: Sudoku) -> str:
    _boxed(puzzle)
    side = puzzle.side
    return write_grid([[given or None for given in puzzle.givens[r * side : (r + 1) * side]] for r in range(side)])


def _write_line(puzzle: Sudoku) -> str:
    _boxed(puzzle)
    square_side(puzzle.side, puzzle.side, len(lines.SYMBOLS))
    return lines.spell(puzzle.givens) + "\n"


def _write_link(puzzle: Sudoku) -> str:
    side = puzzle.side
    if not puzzle.plain or side not in _LINK_SIDES or puzzle.box != box_shape(side, None):
        raise InputError("puzz.link has only plain sudokus of the sizes 4, 6, 9, 16 and 25, with the usual boxes")
    return puzzlink.write("sudoku", side, side, puzzlink.write_numbers([given or None for given in puzzle.givens]))


class SudokuKind(Setter[Sudoku]):
    name = "sudoku"
    rules = "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a box."
    example = ".76.3.8....14.9......6...2..98..4..3.2.....8.3..7..59..3...6......9.13....5.2.14."
    flags = (BOX, DIAGONALS)
    aliases = ("solo",)
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_link, puzzlink.recognise, one_line=True, write=_write_link),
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
        Format("grid", files.read_plain, write=_write_grid),
    )

    def encode(self, puzzle: Sudoku) -> Encoding:
        return latin.encode(puzzle)

    def parts(self, puzzle: Sudoku) -> list[Encoding]:
        return [latin.assuming_givens(puzzle)]

    def switches(self, puzzle: Sudoku) -> tuple[Encoding, list[Clue]]:
        return latin.switches(puzzle)

    def shortcut(
        self, limit: int, flags: Mapping[str, Any], search: Mapping[str, Any]
    ) -> Callable[[str], list[Any] | None] | None:
        if flags["box"] is not None:
            return None
        return latin.line_solver(Sudoku(9, (), (3, 3), flags["diagonals"]), limit, search)

    def verify(self, puzzle: Sudoku, answer: Any) -> None:
        verify_sudoku(puzzle, answer)

    def draw(self, puzzle: Sudoku, answer: Any | None) -> Picture:
        return draw_sudoku(puzzle, answer)

    def extras(self, puzzle: Sudoku, answer: Any) -> dict[str, Any]:
        return {"symbols": list(puzzle.symbols)} if puzzle.symbols else {}

    def brief(self, answer: Any) -> str | None:
        return lines.spell(chain.from_iterable(answer)) if len(answer) <= len(lines.SYMBOLS) else None

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Sudoku:
        side = square_side(rows, cols)
        blank = Sudoku(side, (0,) * side * side, box_shape(side, flags["box"]), flags["diagonals"])
        encoding = latin.assuming_givens(blank)
        solution = encoding.problem.first(seed=random.getrandbits(31))
        if solution is None:
            raise InputError(f"no {side}x{side} grid obeys these rules")
        return replace(blank, givens=tuple(digit for row in encoding.decode(solution) for digit in row))

    def keep(self, puzzle: Sudoku, cells: Iterable[tuple[int, int]]) -> Sudoku:
        kept = {r * puzzle.side + c for r, c in cells}
        return replace(puzzle, givens=tuple(given * (cell in kept) for cell, given in enumerate(puzzle.givens)))


KIND = SudokuKind()
