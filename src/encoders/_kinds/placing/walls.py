"""Black cells, some of which have a number that counts things beside them."""

from __future__ import annotations

from collections.abc import Collection, Container
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, puzzlink

PLAIN = puzzlink.UNKNOWN  # a wall without a number


class Walls(kit.CellClues[int]):
    name = "wall"
    values = (PLAIN, 0, 1, 2, 3, 4)
    removed = PLAIN
    code = puzzlink.SMALL_NUMBERS

    def __init__(self, plain: Collection[str] = (), players_marks: Collection[str] = ()) -> None:
        """`plain` has more spellings of a plain wall. A saved file may have `players_marks` in its white cells."""
        self.plain, self.players_marks = {"x", "#", "?", *plain}, players_marks
        self.saved_plain = "5" if "5" in plain else "-"

    def parse(self, token: str) -> int:
        try:
            return PLAIN if token in self.plain else kit.number(token, 0, 4)
        except ValueError:
            raise ValueError("expected x for a wall, a number from 0 to 4, or - for a white cell") from None

    def parse_saved(self, token: str) -> int | None:
        return None if token in self.players_marks else super().parse_saved(token)

    def spell(self, value: int) -> str:
        return "x" if value == PLAIN else str(value)

    def spell_saved(self, value: int) -> str:
        return self.saved_plain if value == PLAIN else str(value)

    def paint(self, picture: kit.Picture, cell: Cell, value: int) -> None:
        picture.fill(*cell, "black")
        if value != PLAIN:
            picture.write(*cell, value, given=True)


def check_walls(puzzle: Board[Any], placed: Container[Cell], thing: str) -> None:
    """Refuse a thing on a wall, and a number that does not count the things beside it."""
    for cell, number in puzzle.clues.items():
        if cell in placed:
            raise kit.WrongAnswer(f"the {thing} at {kit.at(*cell)} is on a wall")
        found = sum(other in placed for other in kit.beside(cell))
        if number not in (PLAIN, found):
            raise kit.WrongAnswer(f"the wall at {kit.at(*cell)} touches {found} {thing}s, not {number}")
