"""The `grid` format, as people and spreadsheets really write it."""

from __future__ import annotations

import csv
import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from dlx_core import InputError

from ._answers import at

T = TypeVar("T")

MAX_SIDE = 500
EMPTY = frozenset(["-", ".", "_", ""])  # the ways to write an empty cell

_MAX_TEXT = 16_000_000
_SIZE = re.compile(r"\s*([0-9]{1,9})(?:\s*[x×*, ]\s*([0-9]{1,9}))?\s*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")
_SEPARATORS = ' \t\f,;"'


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
    lines: list[int]  # each row's line number
    headed: bool  # whether there was a header
    packed: bool  # whether cells were single characters with nothing between them

    def cells(self, convert: Callable[[str], T], block: int = 0) -> list[list[T]]:
        """A block's cells. `convert` sees each different token once, in lower case, and may raise ValueError."""
        rows = self.tokens[block * self.rows : (block + 1) * self.rows]
        values: dict[str, T] = {}
        for r, row in enumerate(rows):
            for token in row:
                if token not in values:
                    try:
                        values[token] = convert(token.lower())
                    except ValueError as error:
                        raise self.error(r, row.index(token), f"{error}, not {reprlib.repr(token)}", block) from None
        return [[values[token] for token in row] for row in rows]

    def error(self, row: int, col: int, cause: str, block: int = 0) -> InputError:
        """An error that names a cell and its line."""
        return InputError(f"{at(row, col)}: {cause}", line=self.lines[block * self.rows + row])


class _Row(NamedTuple):
    line: int
    tokens: list[str]


def _delimiter(lines: Sequence[str], commas: bool) -> str | None:
    """What separates the cells of most lines, or None for white space."""
    for mark in "\t;,":
        holding = [line for line in lines if mark in line]
        if 2 * len(holding) >= len(lines):
            spaced = sum(" " in field.strip() for line in holding[-3:] for field in line.split(mark))
            if mark == ";" or not spaced:
                return mark if mark != "," or commas or not any(" " in line.strip() for line in lines[-3:]) else None
    return None


def _split(text: str, commas: bool) -> list[_Row]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(" \f")]
    mark = _delimiter([line for _, line in lines if not _WORD.search(line)] or [line for _, line in lines], commas)
    rows = []
    for n, line in lines:
        if mark is None or mark not in line:
            tokens = line.replace('"', " ").split()
        else:
            try:
                tokens = [field.strip() for field in next(csv.reader([line], delimiter=mark, skipinitialspace=True))]
            except csv.Error as error:
                raise InputError(str(error), line=n) from None
        if tokens:
            rows.append(_Row(n, tokens))
    return rows


def _shape(row: _Row) -> tuple[int, int]:
    return len(row.tokens), len(row.tokens[0]) if len(row.tokens) == 1 else 0


def _without_prose(rows: list[_Row]) -> list[_Row]:
    """Drop titles above the grid and comments anywhere. Both have a word, and another form than the rows have."""
    usual = Counter(map(_shape, rows[::-1])).most_common(1)[0][0]
    plain = next((k for k, row in enumerate(rows) if not _WORD.search(" ".join(row.tokens))), len(rows))
    if plain < len(rows) and (_header(rows[plain], 1) or usual[0] > 1):
        return [row for row in rows[plain:] if not _comment(row)]
    start = 0
    while start < len(rows) - 1 and start < plain and _shape(rows[start]) != usual:
        start += 1
    return [row for row in rows[start:] if _shape(row) == usual or not _comment(row)]


def _comment(row: _Row) -> bool:
    return row.tokens[0].startswith(("#", "//")) and bool(_WORD.search(" ".join(row.tokens)))


def _header(row: _Row, extra: int) -> list[int] | None:
    """The numbers of a row that has the form of a header."""
    words = re.split(r"\s*[x×X,;]\s*|\s+", " ".join(row.tokens).rstrip())
    if 2 <= len(words) <= 2 + extra and all(re.fullmatch(r"[0-9]{1,18}(\.0+)?", word) for word in words):
        return [int(word.partition(".")[0]) for word in words]
    return None


def _fits(size: Sequence[int], body: Sequence[_Row], blocks: int) -> bool:
    return size[0] * blocks in (len(body), sum(any(row.tokens) for row in body)) and all(
        len(row.tokens) >= size[1] and not any(row.tokens[size[1] :]) for row in body if any(row.tokens)
    )


def _take_header(rows: list[_Row], blocks: int, extra: int) -> list[int] | None:
    """Remove and return the header, unless the first row is better read as cells."""
    first = next((k for k, row in enumerate(rows) if any(row.tokens)), 0)
    size = _header(rows[first], extra)
    if size is None:
        return None
    head, body = rows[first], rows[first + 1 :]
    like_cells = body and all(len(row.tokens) == len(head.tokens) > 1 for row in body)
    if like_cells and not _fits(size, body, blocks):
        if size[1] != len(head.tokens):
            return None
        raise InputError(
            f"this is either a header for {size[0]} rows, which is not how many follow, or a row of cells; "
            "start with a right header, ROWS COLS",
            line=head.line,
        )
    check_size(size[0], size[1], head.line)
    del rows[: first + 1]
    return size


def read_grid(text: str, *, blocks: int = 1, extra: int = 0, commas: bool = True) -> Grid:
    """Read an optional header `ROWS COLS` with up to `extra` more numbers, then `blocks` blocks of rows.

    Cells are separated by spaces, tabs, semicolons, commas or nothing. `commas=False` says that tokens may hold commas.
    """
    if len(text) > _MAX_TEXT or text.count("\n") > 20 * MAX_SIDE:
        raise InputError(f"this is too long for one grid, which has at most {MAX_SIDE} rows and columns")
    if not text.strip(_SEPARATORS + "\n"):
        raise InputError("there is no grid: the input has no cells")
    rows = _without_prose(_split(text, commas))
    size = _take_header(rows, blocks, extra)
    if not rows:
        raise InputError("there are no rows of cells", line=text.rstrip().count("\n") + 1)
    packed = all(len(row.tokens) == 1 for row in rows) and not (size and size[1] == 1)
    if packed:
        rows = [_Row(row.line, list(row.tokens[0])) for row in rows]
    if size:
        height, width = size[:2]
        if len(rows) > height * blocks:  # a spreadsheet's blank lines have separators
            filled = [row for row in rows if any(row.tokens)]
            tail = any(any(row.tokens) for row in rows[height * blocks :])
            rows = rows[: height * blocks] if not tail else filled if len(filled) >= height * blocks else rows
        rows = [row if any(row.tokens[width:]) else _Row(row.line, row.tokens[:width]) for row in rows]
    else:
        if not any(row.tokens[-1] or "" in row.tokens[:-1] for row in rows):  # each row ends in a separator
            rows = [_Row(row.line, row.tokens[:-1]) for row in rows]
        if any(any(row.tokens) for row in rows) and not any(any(row.tokens) and "" in row.tokens for row in rows):
            rows = [row for row in rows if any(row.tokens)]  # empty cells are spelt out, so these are blank lines
        height, width = len(rows) // blocks, Counter(len(row.tokens) for row in rows).most_common(1)[0][0]
    _check_shape(rows, height, width, blocks, size is not None)
    check_size(height, width, rows[0].line)
    extras = tuple(size[2:]) if size else ()
    return Grid(height, width, extras, [row.tokens for row in rows], [row.line for row in rows], bool(size), packed)


def _check_shape(rows: Sequence[_Row], height: int, width: int, blocks: int, headed: bool) -> None:
    if headed and height != width and len(rows) == width * blocks and all(len(row.tokens) == height for row in rows):
        raise InputError(
            f"the header says {height} rows of {width} cells, but there are {width} rows of {height}; rows come first",
            line=rows[0].line - 1,
        )
    for k, row in enumerate(rows[: height * blocks]):
        if len(row.tokens) != width:
            found = len(row.tokens)
            where = f"column {found + 1} is missing" if found < width else f"column {width + 1} is one too many"
            raise InputError(f"row {k % height + 1} has {found} cells, not {width}: {where}", line=row.line)
    if len(rows) != height * blocks:
        wanted = f"{height} rows" if blocks == 1 else f"{blocks} blocks of {height if headed else 'equally many'} rows"
        line = rows[min(height * blocks, len(rows) - 1)].line
        raise InputError(f"expected {wanted}, but there are {len(rows)} rows", line=line)


def write_grid(*blocks: Sequence[Iterable[object]], extra: Sequence[int] = ()) -> str:
    """The `grid` text of blocks of cells; None is an empty cell."""
    rows = [["-" if cell is None else str(cell) for cell in row] for block in blocks for row in block]
    header = [str(n) for n in (len(blocks[0]), len(rows[0]), *extra)]
    return "".join(" ".join(row) + "\n" for row in [header, *rows])
