"""Finds out how a grid writes its digits: from 1, from 0 or from A. This decides whether a 0 is an empty cell."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence, Set

from dlx_core import ProblemWarning

from .._grid import EMPTY, Grid

Symbols = tuple[str, ...]  # how the digits 1, 2 and so on are written

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # a digit as one character
BLANKS = EMPTY | {"0", "-1", "*", "?", "x"}  # what may stand for an empty cell

_LETTERS = SYMBOLS[9:]
_DOUBT = "0 may be a digit or an empty cell here"


def mark_of(token: str) -> str:
    """Return one spelling for `07`, `7.0` and `7`, for `A` and `a`, and for `__` and `_`."""
    if digits := re.fullmatch(r"0*([0-9]+?)(?:\.0+)?", token):
        return digits[1]
    token = token.lower()
    is_repeated_blank = len(set(token)) == 1 and token[0] in BLANKS
    return token[0] if is_repeated_blank else token


def symbols_from_one(used: Set[str], side: int) -> Symbols:
    """Return the digits of a grid above 9x9 with these marks. Letters go on from 9, or start at A if they are alone."""
    has_numeral = any(mark[:1].isdigit() for mark in used - BLANKS)
    if side <= len(_LETTERS) and not has_numeral:
        return tuple(_LETTERS[:side])
    symbols = SYMBOLS[:side]
    unused = set(symbols.lower()) - used - BLANKS
    if unused == {symbols[-1].lower()} and "0" not in used:
        cause = f"the digits are taken to be 1 to {symbols[-1]}; if they start at 0, read {symbols[-1]} or {side} as 0"
        warnings.warn(cause, ProblemWarning, stacklevel=3)
    return tuple(symbols)


def symbols_from_zero(grid: Grid, marks: Sequence[str], side: int) -> Symbols:
    """Return the digits of a grid if they start at 0, and none if they do not. A grid that leaves doubt is refused."""
    zeros = [divmod(cell, side) for cell, mark in enumerate(marks) if mark == "0"]
    if not zeros:
        return ()
    used = set(marks)
    zero_repeats = len({row for row, _ in zeros}) < len(zeros) or len({col for _, col in zeros}) < len(zeros)
    has_other_blank = used & BLANKS != {"0"}

    if side <= 9:
        may_be_0_to_8 = side == 9 and "9" not in used and len(zeros) > 1 and not zero_repeats
        if may_be_0_to_8 and has_other_blank:
            raise grid.error(*zeros[0], f"{_DOUBT}; write 9 for a digit 0, or one mark for all empty cells")
        return ()

    zero_acts_as_digit = not zero_repeats and (has_other_blank or len(zeros) == side)
    if zero_acts_as_digit:
        as_characters = tuple(f"0{SYMBOLS}"[:side])
        as_numbers = tuple(map(str, range(side)))
        for symbols in as_characters, as_numbers:
            if len(symbols) == side and used - BLANKS <= {symbol.lower() for symbol in symbols}:
                return symbols

    # From 24x24 up, an x is not surely an empty cell. A grid that has its highest digit counts from 1.
    may_count_from_zero = side < 24 and used.isdisjoint((str(side), SYMBOLS[side - 1].lower()))
    if used & EMPTY or (has_other_blank and may_count_from_zero):
        why = "it is repeated in a row or column" if zero_repeats else f"with it there are more than {side} digits"
        raise grid.error(*zeros[0], f"{_DOUBT}, and {why}; use one mark for all empty cells")
    return ()
