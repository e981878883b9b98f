"""Turns the tokens of a grid into givens, regions and sums."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from dlx_core import InputError
from encoders.kit import EMPTY, Grid, number

from .puzzle import Cells, Group, Symbols, gather, group_at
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


def read_regions(grid: Grid, noun: str, partial: bool = False) -> list[Group]:
    """Return the cells with each label of the second block. With `partial`, an empty cell is in no region."""
    tokens = list(chain.from_iterable(grid.tokens[grid.rows :]))
    labels: list[str | None] = list(tokens)
    if not EMPTY.isdisjoint(tokens) or "." in "".join(tokens):  # a spreadsheet's 3.0 is 3
        labels = [None if token in EMPTY else re.sub(r"\.0+$", "", token) for token in tokens]
    if not partial and None in labels:
        raise grid.error(*divmod(labels.index(None), grid.cols), f"this cell has no {noun} label", 1)
    return [group_at(noun, cells, grid.cols) for cells in gather(labels).values()]


def check_jigsaw(regions: Sequence[Group], side: int, lines: Sequence[int] = ()) -> None:
    """Refuse a region that does not have one cell for each digit. `lines` are those of the labels' rows."""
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
    """Give each cage the total that stands in one of its cells. `lines` are those of the sums' rows."""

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
    for cell, total in enumerate(sums):
        if total is not None and cell not in caged:
            raise InputError(f"{group_at('sum', (cell,), side).name} is in no cage", line=line(cell))
    return tuple(summed)
