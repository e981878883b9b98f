"""Kurodoko: shade cells so that none touch, the rest are connected, and each number counts the cells that it sees."""

from __future__ import annotations

from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, tatham

from .setters.views import KurodokoSetter
from .views import check_views

NUMBERS = kit.Numbers(1, 2 * kit.MAX_SIDE - 1, hidden="kept")


def _read_game_id(text: str) -> Board[int]:
    rows, cols, description = tatham.sized(text, "Range", "")
    marks = tatham.cells(description, rows * cols, "[0-9]{1,9}")
    clues = {divmod(k, cols): int(mark) for k, mark in enumerate(marks) if mark}
    for cell, number in clues.items():
        if not 1 <= number < rows + cols:
            raise InputError(f"{kit.at(*cell)}: expected a number from 1 to {rows + cols - 1}, not {number}")
    return Board(rows, cols, clues)


def _write_game_id(puzzle: Board[int]) -> str:
    marks = tatham.marks_of(puzzle.cells(), {str(number): number for number in range(1, puzzle.rows + puzzle.cols)})
    return tatham.write(puzzle.rows, puzzle.cols, tatham.write_cells(marks, "_"))


class Kurodoko(KurodokoSetter):
    name = "kurodoko"
    rules = "Shade cells so that none touch, the rest are connected, and a number counts the cells that it sees."
    full_rules = (
        "Shade some cells without a number, of which no two share a side, so that the others are connected. A number "
        "counts the cells that it sees in its row and column, up to a shaded cell and including its own."
    )
    example = "https://puzz.link/p?kurodoko/7/7/i6h8q4q4j5k6g6k"
    clue_types = (NUMBERS,)
    genres = ("kurodoko",)
    aliases = ("range",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (14.5, 19, 48)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Shading:
        size, numbers = (puzzle.rows, puzzle.cols), NUMBERS.on(puzzle)
        shaded = model.shading(size, where=~kit.mask(*size, list(puzzle.clues)))
        model.table(shaded.dominoes(), kit.not_both, rule="shaded cells do not touch")
        model.connected(shaded, value=0, rule="the unshaded cells are connected")
        model.sight(shaded, numbers.cells, numbers.values, rule="a number counts the cells it sees", clues=numbers)
        return shaded

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        unshaded = kit.all_cells(puzzle.rows, puzzle.cols) - shaded
        kit.check_apart(shaded, "shaded cells")
        kit.check_connected(unshaded, "unshaded cells")
        check_views(puzzle, unshaded)


KIND = Kurodoko()
