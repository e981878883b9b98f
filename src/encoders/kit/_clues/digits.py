"""Given digits, as people write them in sudokus and other Latin squares."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

from dlx_core import InputError

from .._answers import Cell, at
from .._board import Board
from .._grid import Grid, number
from ..puzzlink import Link
from .cells import Numbers
from .digit_symbols import BLANKS, Symbols, mark_of, symbols_from_one, symbols_from_zero

MOST_DIGITS = 64


@dataclass(frozen=True)
class DigitBoard(Board[int]):
    """A board that remembers how its digits were written."""

    symbols: Symbols = ()  # for the digits 1, 2 and so on, if the text counted from 0


class Digits(Numbers):
    """Given digits from 1 to `top`. An empty cell may also be written as 0, `*`, `?` or `x`.

    Without a `top`, the grid is square and its side is the highest digit. Digits above 9 may then be letters too.
    """

    name = "digit"
    saved_sizes = 1

    def __init__(self, top: int | None = None) -> None:
        super().__init__(1, top or MOST_DIGITS, hidden="empty")
        self.top = top

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        if self.top is None and not grid.rows == grid.cols <= MOST_DIGITS:
            size = f"{grid.rows} rows and {grid.cols} columns"
            raise InputError(f"the grid must be square, with at most {MOST_DIGITS} rows, but this has {size}")
        digits, symbols = read_digits(grid, self.top or grid.rows, letters=self.top is None)
        clues = {divmod(cell, grid.cols): digit for cell, digit in enumerate(digits) if digit}
        return DigitBoard(grid.rows, grid.cols, clues, outside=board.outside, symbols=symbols)

    def write(self, board: Board[Any]) -> list[list[object]]:
        if isinstance(board, DigitBoard) and board.symbols:
            return board.table({cell: board.symbols[digit - 1] for cell, digit in board.clues.items()})
        return super().write(board)

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        return Numbers(1, self.top or board.rows, hidden="empty").read_link(link, board)

    def read_saved(self, grid: Grid) -> Board[Any]:
        return Numbers(1, self.top or grid.rows, hidden="empty").read_saved(grid)

    def describe(self, board: Board[Any], cell: Cell, value: int) -> str:
        return f"the {self.to_text(board, value)} at {at(*cell)}"

    def choices(self, board: Board[Any]) -> Sequence[int]:
        return range(1, (self.top or board.rows) + 1)

    def from_text(self, board: Board[Any], text: str) -> int | None:
        if isinstance(board, DigitBoard) and board.symbols:
            if text.upper() not in board.symbols:
                raise ValueError(f"expected one of {', '.join(board.symbols)}")
            return board.symbols.index(text.upper()) + 1
        return None if text in BLANKS else number(text, 1, self.top or board.rows)

    def to_text(self, board: Board[Any], value: int) -> str:
        return board.symbols[value - 1] if isinstance(board, DigitBoard) and board.symbols else str(value)


@cache
def _usual_tokens(top: int) -> dict[str, int]:
    return {"-": 0, ".": 0} | {str(digit): digit for digit in range(1, top + 1)}


def read_digits(grid: Grid, top: int, letters: bool = True) -> tuple[tuple[int, ...], Symbols]:
    """Return the first block's digits, 1 to `top` with 0 for empty, and their symbols if those start at 0.

    Without `letters`, a digit can only be written as its number.
    """
    tokens = list(chain.from_iterable(grid.tokens[: grid.rows]))
    with suppress(KeyError):  # the quick way
        return tuple(map(_usual_tokens(top).__getitem__, tokens)), ()

    marks = {token: mark_of(token) for token in set(tokens)}
    from_zero = symbols_from_zero(grid, [marks[token] for token in tokens], top) if letters else ()
    symbols = from_zero
    if letters and top > 9 and not from_zero:
        symbols = symbols_from_one(set(marks.values()), top)
    values = dict.fromkeys(BLANKS, 0) | {symbol.lower(): k for k, symbol in enumerate(symbols, 1)}

    def digit(token: str) -> int:
        mark = mark_of(token)
        return values[mark] if mark in values else number(mark, 1, top)

    return tuple(chain.from_iterable(grid.cells(digit))), from_zero
