"""What the Latin squares without boxes share: each row and column holds 1 to N once."""

from __future__ import annotations

from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board

MOST_ROWS = 16


def check_square(rows: int, cols: int) -> None:
    if not rows == cols <= MOST_ROWS:
        raise InputError(f"the grid must be square, with at most {MOST_ROWS} rows, not {rows}x{cols}")


def latin_square(model: kit.Model, side: int) -> kit.Variables:
    digits = model.digits((side, side), side)
    model.all_different(digits.rows(), rule="a row holds each digit once")
    model.all_different(digits.columns(), rule="a column holds each digit once")
    return digits


def verify_latin(puzzle: Board[Any], answer: Any) -> list[list[int]]:
    """The answer's rows, if it is a Latin square that keeps the givens."""
    rows = kit.answer_rows(answer, puzzle.rows, puzzle.cols)
    for (r, c), given in puzzle.clues.items():
        if rows[r][c] != given:
            raise kit.WrongAnswer(f"{kit.at(r, c)} is given as {given}, not {rows[r][c]}")
    for what, lines in ("row", rows), ("column", list(zip(*rows))):
        for number, line in enumerate(lines, 1):
            if sorted(line) != list(range(1, puzzle.rows + 1)):
                raise kit.WrongAnswer(f"{what} {number} does not hold each of 1 to {puzzle.rows} once")
    return rows
