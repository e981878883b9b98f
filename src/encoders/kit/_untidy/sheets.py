"""Notices that what was read as one grid may be several, laid out on one sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from dlx_core.polling import poll

Cells = Sequence[Sequence[str]]

_MIN_SIDE = 2
_WORD = re.compile(r"\S+")


def side_of_squares(cells: Cells) -> int | None:
    """Return the side of the equal squares that rows or columns with nothing in them part the cells into, if any."""
    filled_rows = [any(row) for row in cells]
    filled_cols = [any(column) for column in zip(*cells)]
    if all(filled_rows) and all(filled_cols):
        return None
    is_square = len(filled_rows) == len(filled_cols)
    smallest = _MIN_SIDE + 1 if is_square else _MIN_SIDE  # many a 5x5 has nothing in its middle row and column
    largest = min(len(filled_rows), len(filled_cols)) - (1 if is_square else 0)
    for side in range(largest, smallest - 1, -1):
        if _falls_into_parts(filled_rows, side) and _falls_into_parts(filled_cols, side):
            return side
    return None


def _falls_into_parts(filled: Sequence[bool], side: int) -> bool:
    """Tell whether rows or columns are one part of this length, or several with equally many empty ones between."""
    if len(filled) == side:
        return True
    for gap in range(1, side + 1):
        pitch = side + gap
        if (len(filled) + gap) % pitch == 0:
            starts = range(0, len(filled), pitch)
            if all(any(filled[k : k + side]) and not any(filled[k + side : k + pitch]) for k in starts):
                return True
    return False


def column_before_gutter(lines: Sequence[str], cells: Cells) -> int | None:
    """Return the number, from 1, of the first column after which every line has a clearly wider space than usual."""
    if len(lines) < _MIN_SIDE or not all("  " in line or "\t" in line for line in lines):
        return None
    spaces, starts, ends = [], [], []
    for line, row in zip(lines, cells):
        poll()
        if line.split() != row:
            return None
        neighbours = list(pairwise(_WORD.finditer(line.replace("\t", "    "))))
        spaces.append([right.start() - left.end() for left, right in neighbours])
        starts.append([right.start() - left.start() for left, right in neighbours])
        ends.append([right.end() - left.end() for left, right in neighbours])
    # Padding widens the space beside a column of short cells too, but leaves the cells' starts or ends evenly apart.
    wide = _wider_than_usual(spaces) & _wider_than_usual(starts) & _wider_than_usual(ends)
    return min((column for column in wide if _MIN_SIDE <= column <= len(cells[0]) - _MIN_SIDE), default=None)


def _wider_than_usual(distances: Sequence[Sequence[int]]) -> set[int]:
    """Return the columns, from 1, whose distance to the next is at least two more than usual in every row."""
    least = [min(column) for column in zip(*distances)]
    usual = median_low(least or [0])
    return {column for column, distance in enumerate(least, 1) if distance >= usual + 2}
