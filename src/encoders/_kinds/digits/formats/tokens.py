"""Turns the tokens of a grid into givens."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from itertools import chain

from encoders.kit import Grid, number

from ..puzzle import Cells, Symbols
from .symbols import BLANKS, mark_of, symbols_from_one, symbols_from_zero


@cache
def _usual_tokens(top: int) -> dict[str, int]:
    return {"-": 0, ".": 0} | {str(digit): digit for digit in range(1, top + 1)}


def read_givens(grid: Grid, top: int, letters: bool = True) -> tuple[Cells, Symbols]:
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
