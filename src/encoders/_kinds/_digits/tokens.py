"""From the tokens of a grid to givens, regions and sums."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from dlx_core import InputError, ProblemWarning

from ...kit import EMPTY, Grid, number
from .puzzle import Cells, Group, Symbols, gather, group_at

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # a digit as one character

_BLANKS = EMPTY | {"0", "-1", "*", "?", "x"}


@cache
def _usual_tokens(top: int) -> dict[str, int]:
    return {"-": 0, ".": 0} | {str(digit): digit for digit in range(1, top + 1)}


def read_givens(grid: Grid, top: int, letters: bool = True) -> tuple[Cells, Symbols]:
    """The first block's digits, 1 to `top`, with 0 for empty; and how they are written, if that is from 0.

    Letters go on from 9, or start at A if no digit is 1 to 9.
    """
    tokens = list(chain.from_iterable(grid.tokens[: grid.rows]))
    with suppress(KeyError):
        return tuple(map(_usual_tokens(top).__getitem__, tokens)), ()
    marks = {token: _plain(token) for token in set(tokens)}
    used = set(marks.values())
    from_zero = _from_zero(grid, [marks[token] for token in tokens], top) if letters and "0" in used else ()
    lettered = top <= 26 and not any(mark[:1].isdigit() for mark in used - _BLANKS)
    symbols = from_zero or (SYMBOLS[9 if lettered else 0 :][:top] if letters and top > 9 else "")
    values = dict.fromkeys(_BLANKS, 0) | {symbol.lower(): k for k, symbol in enumerate(symbols, 1)}
    if (
        symbols
        and not (lettered or from_zero)
        and set(values) - used - _BLANKS == {symbols[-1].lower()}
        and "0" not in used
    ):
        cause = f"the digits are taken to be 1 to {symbols[-1]}; if they start at 0, read {symbols[-1]} or {top} as 0"
        warnings.warn(cause, ProblemWarning, stacklevel=2)

    def digit(token: str) -> int:
        mark = _plain(token)
        return values[mark] if mark in values else number(mark, 1, top)

    return tuple(chain.from_iterable(grid.cells(digit))), from_zero


def _plain(token: str) -> str:
    """One spelling for `07`, `7.0` and `7`, and for `__` and `_`."""
    if digits := re.fullmatch(r"0*([0-9]+?)(?:\.0+)?", token):
        return digits[1]
    token = token.lower()
    return token[0] if len(set(token)) == 1 and token[0] in _BLANKS else token


def _from_zero(grid: Grid, marks: Sequence[str], side: int) -> Symbols:
    """The digits of a grid with a 0 in it, if they start at 0; none if 0 is an empty cell."""
    zeros = [divmod(cell, side) for cell, mark in enumerate(marks) if mark == "0"]
    repeated = any(len(set(places)) < len(zeros) for places in zip(*zeros))
    used = set(marks)
    digits = used - _BLANKS
    doubt = "0 may be a digit or an empty cell here"
    if side <= 9:
        if side == 9 and len(zeros) > 1 and not repeated and "9" not in used and used & _BLANKS != {"0"}:
            raise grid.error(*zeros[0], f"{doubt}; write 9 for a digit 0, or one mark for all empty cells")
        return ()
    for symbols in tuple(f"0{SYMBOLS}"[:side]), tuple(map(str, range(side))):
        if not repeated and len(symbols) == side and digits <= {symbol.lower() for symbol in symbols}:
            if used & _BLANKS != {"0"} or len(zeros) == side:
                return symbols
    if used & EMPTY or (
        used & _BLANKS != {"0"} and side < 24 and used.isdisjoint((str(side), SYMBOLS[side - 1].lower()))
    ):
        why = "it is repeated in a row or column" if repeated else f"with it there are more than {side} digits"
        raise grid.error(*zeros[0], f"{doubt}, and {why}; use one mark for all empty cells")
    return ()


def read_regions(grid: Grid, noun: str, partial: bool = False) -> list[Group]:
    """The cells with each label of the second block. With `partial`, an empty cell is in no region."""
    tokens = list(chain.from_iterable(grid.tokens[grid.rows :]))
    labels: list[str | None] = list(tokens)
    if not EMPTY.isdisjoint(tokens) or "." in "".join(tokens):  # a spreadsheet's 3.0 is 3
        labels = [None if token in EMPTY else re.sub(r"\.0+$", "", token) for token in tokens]
    if not partial and None in labels:
        raise grid.error(*divmod(labels.index(None), grid.cols), f"this cell has no {noun} label", 1)
    return [group_at(noun, cells, grid.cols) for cells in gather(labels).values()]


def check_jigsaw(regions: Sequence[Group], side: int, lines: Sequence[int] = ()) -> None:
    """Each region of a jigsaw sudoku has room for every digit once. `lines` are those of the labels' rows."""
    for region in regions:
        if len(region.cells) != side:
            line = lines[region.cells[0] // side] if lines else None
            raise InputError(f"{region.name} has {len(region.cells)} cells, not {side}", line=line)


def check_total(group: Group, top: int, line: int | None = None) -> None:
    """Refuse a group that no set of different digits up to `top` can fill."""
    size = len(group.cells)
    if not size:
        raise InputError(f"{group.name} has the sum {group.total}, but no cells", line=line)
    if size > top:
        raise InputError(f"{group.name} has {size} cells, but there are only {top} digits", line=line)
    low = size * (size + 1) // 2
    high = low + size * (top - size)
    if group.total is not None and not low <= group.total <= high:
        cells = "1 cell" if size == 1 else f"{size} cells"
        raise InputError(f"{group.name} has {cells}, so its sum is from {low} to {high}, not {group.total}", line=line)


def sum_cages(
    cages: Sequence[Group], sums: Sequence[int | None], side: int, lines: Sequence[int] = ()
) -> tuple[Group, ...]:
    """The cages with their totals, each of which stands in one of its cells. `lines` are those of the sums' rows."""

    def line(cell: int) -> int | None:
        return lines[cell // side] if lines else None

    summed = []
    for cage in cages:
        marked = [cell for cell in cage.cells if sums[cell] is not None]
        if len(marked) != 1:
            raise InputError(f"{cage.name} has {len(marked)} sums, not one", line=line((marked or cage.cells)[-1]))
        summed.append(Group(cage.name, cage.cells, sums[marked[0]]))
        check_total(summed[-1], side, line(marked[0]))
    caged = set(chain.from_iterable(cage.cells for cage in cages))
    for cell, total in enumerate(sums if len(caged) < len(sums) else ()):
        if total is not None and cell not in caged:
            raise InputError(f"{group_at('sum', (cell,), side).name} is in no cage", line=line(cell))
    return tuple(summed)
