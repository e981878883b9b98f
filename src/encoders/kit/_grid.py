"""The `grid` format: its tokens, its sizes, and how it is written."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from dlx_core import InputError

from ._answers import at

T = TypeVar("T")

MAX_SIDE = 500
EMPTY = frozenset(["-", ".", "_", ""])  # the ways to write an empty cell

_SIZE = re.compile(r"\s*([0-9]{1,9})(?:\s*[x×*, ]\s*([0-9]{1,9}))?\s*", re.IGNORECASE)


class VariantError(InputError):
    """A header marks a variant, so that no other way to read the text is worth trying."""


def check_size(rows: int, cols: int, line: int | None = None, limit: int = MAX_SIDE) -> None:
    """Refuse an empty or an enormous grid."""
    if not (1 <= rows <= limit and 1 <= cols <= limit):
        raise InputError(f"a grid has 1 to {limit} rows and columns, not {rows}x{cols}", line=line)


def read_size(text: str) -> tuple[int, int] | None:
    """The rows and columns of `7x8`, or of `7` for a square; None for other text."""
    match = _SIZE.fullmatch(text)
    return (int(match[1]), int(match[2] or match[1])) if match else None


def number(token: str, low: int, high: int) -> int:
    """The token as a whole number within bounds, for `Grid.cells`. A spreadsheet's `3.0` is 3."""
    match = re.fullmatch(r"([0-9]{1,18})(?:\.0+)?", token)
    if not match or not low <= int(match[1]) <= high:
        raise ValueError(f"expected a number from {low} to {high}")
    return int(match[1])


@dataclass
class Grid:
    """The tokens of a `grid` file."""

    rows: int
    cols: int
    extra: tuple[int, ...]  # the header's further numbers; none if it has none
    tokens: list[list[str]]  # the rows of all blocks, as written
    lines: Sequence[int]  # each row's line number
    headed: bool  # whether there was a header
    packed: bool  # whether cells were single characters with nothing between them
    zeros: bool = False  # whether 0 is an empty cell wherever it is no clue, as in a program's list

    def cells(self, convert: Callable[[str], T], block: int = 0) -> list[list[T]]:
        """A block's cells. `convert` sees each different token once, in lower case, and may raise ValueError."""
        rows = self.tokens[block * self.rows : (block + 1) * self.rows]
        values: dict[str, T] = {}
        for token in dict.fromkeys(chain.from_iterable(rows)):
            try:
                values[token] = convert(token.lower())
            except ValueError as error:
                if token == "0" and self.zeros:
                    with suppress(ValueError):
                        values[token] = convert("")
                        continue
                r = next(r for r, row in enumerate(rows) if token in row)
                raise self.error(r, rows[r].index(token), f"{error}, not {reprlib.repr(token)}", block) from None
        return [list(map(values.__getitem__, row)) for row in rows]

    def error(self, row: int, col: int, cause: str, block: int = 0) -> InputError:
        """An error that names a cell and its line."""
        return InputError(f"{at(row, col)}: {cause}", line=self.lines[block * self.rows + row])


def write_grid(*blocks: Sequence[Iterable[object]], extra: Sequence[int] = ()) -> str:
    """The `grid` text of blocks of cells; None is an empty cell."""
    rows = [["-" if cell is None else str(cell) for cell in row] for block in blocks for row in block]
    header = [str(n) for n in (len(blocks[0]), len(rows[0]), *extra)]
    return "".join(" ".join(row) + "\n" for row in [header, *rows])
