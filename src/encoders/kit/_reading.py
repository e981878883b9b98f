"""Reads the `grid` format. A tidy grid is read here; the readers of all else are imported when they are needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from dlx_core import InputError

from ._grid import EMPTY, MAX_SIDE, Grid, VariantError, check_size

_CLEAN_HEADER = re.compile(r"([0-9]{1,9}) ([0-9]{1,9})(?: ([0-9]{1,9}))? *\n")
_LONE_HEADER = re.compile(r"(?:[ #/]*[^\W\d_].*\n|\n)* *[0-9]+[ xX×,;\t]+[0-9]+[\s,;]*")  # perhaps below titles
_MAX_TEXT = 16_000_000
_BOX_DRAWING = re.compile("[\u2500-\u257f\u00a6]")


def is_one_headed_grid(text: str) -> bool:
    """Whether the text is a header and then exactly one or two blocks of its size, with spaces between the cells."""
    head = _CLEAN_HEADER.match(text)
    if not head or int(head[2]) < 3 or len(text) > _MAX_TEXT:
        return False
    body = text[head.end() :].rstrip()
    n_rows = body.count("\n") + 1
    return n_rows in (int(head[1]), 2 * int(head[1])) and len(body.split()) == n_rows * int(head[2])


def _read_clean(text: str, blocks: int, extra: int, commas: bool, limit: int) -> Grid | None:
    """The quick way, for a header and then exactly its rows, with spaces between the cells."""
    head = _CLEAN_HEADER.match(text)
    if not head or (head[3] and not extra) or any(mark in text for mark in ('\t;"|[,' if commas else '\t;"|[')):
        return None
    rows, cols = int(head[1]), int(head[2])
    tokens = list(map(str.split, text[head.end() :].rstrip().split("\n")))
    if not text.isascii() and _BOX_DRAWING.search(text):
        return None
    if len(tokens) != rows * blocks or set(map(len, tokens)) != {cols} or max(rows, cols) > limit or cols < 3:
        return None
    return Grid(rows, cols, (int(head[3]),) if head[3] else (), tokens, range(2, len(tokens) + 2), True, False)


def _check_length(text: str) -> None:
    if len(text) > _MAX_TEXT or text.count("\n") > 20 * MAX_SIDE:
        raise InputError(f"this is too long for one grid, which has at most {MAX_SIDE} rows and columns")


def _find_header(text: str) -> tuple[int, int, int] | None:
    """The line and the two numbers of the first row after any titles, if it has the form of a header."""
    if (head := _CLEAN_HEADER.match(text)) and not head[3]:
        return 1, int(head[1]), int(head[2])
    from ._untidy.rows import rows_of
    from ._untidy.tables import without_rules

    _check_length(text)
    first = next((row for row in rows_of(without_rules(text), commas=True) if not row.blank), None)
    size = first.numbers(2) if first else None
    return (first.line, size[0], size[1]) if first and size else None


def read_grid(
    text: str,
    *,
    blocks: int = 1,
    extra: int = 0,
    commas: bool = True,
    boxed: bool = False,
    first_is_optional: bool = False,
) -> Grid:
    """Read an optional header `ROWS COLS` with up to `extra` more numbers, then `blocks` blocks of rows.

    Cells are separated by spaces, tabs, semicolons, commas or nothing. `commas=False` says that tokens may hold commas.
    The grid may also be drawn in a frame, or written as nested lists.
    `boxed=True` says that a square may be spaced into boxes, as a sudoku is, which are then not taken for grids.
    `first_is_optional=True` says that the first of several blocks may be left out, and its cells are then empty.
    """
    read = partial(_read, text, extra=extra, commas=commas, boxed=boxed)
    return _with_optional_first(read, blocks) if first_is_optional else read(blocks)


def _read(
    text: str, blocks: int = 1, extra: int = 0, commas: bool = True, boxed: bool = False, limit: int = MAX_SIDE
) -> Grid:
    _check_length(text)
    if clean := _read_clean(text, blocks, extra, commas, limit):
        return clean
    from ._untidy.grid import read_untidy_grid

    return read_untidy_grid(text, blocks, extra, commas, boxed, limit)


def _with_optional_first(read: Callable[[int], Grid], blocks: int) -> Grid:
    """Read all the blocks, or all but the first. If neither can be done, report the attempt that came further."""
    errors: list[InputError] = []
    try:
        grid = read(blocks)
        if grid.headed or any(not EMPTY.isdisjoint(row) for row in grid.tokens[: grid.rows]):
            return grid
    except VariantError:
        raise
    except InputError as error:
        errors.append(error)
    try:
        grid = read(blocks - 1)
    except InputError as error:
        raise max([error, *errors], key=lambda each: each.line or 0) from None
    empty_rows = [["-"] * grid.cols for _ in range(grid.rows)]
    return replace(grid, tokens=empty_rows + grid.tokens, lines=[*grid.lines[: grid.rows], *grid.lines])


def read_points(text: str) -> Grid:
    """A grid with a token for each corner of a cell. Its header, if it has one, counts the cells."""
    header = _find_header(text)
    if header is None:
        grid = _read(text, limit=MAX_SIDE + 1)
        if grid.headed:
            raise InputError("start with a header, ROWS COLS, that counts the cells", line=grid.lines[0] - 1)
        return grid
    line, rows, cols = header
    check_size(rows, cols, line)
    lines, points = text.split("\n", line), f"{rows}x{cols} cells have {rows + 1}x{cols + 1} points"
    lines[line - 1] = f"{rows + 1} {cols + 1}"
    try:
        grid = _read("\n".join(lines), limit=MAX_SIDE + 1)
    except InputError as error:
        raise InputError(f"{points}: {error.cause}", line=error.line) from None
    if not grid.headed:  # the rewritten header was taken for a row of clues
        raise InputError(f"{points}, which is not what follows; start with a right header, ROWS COLS", line=line)
    return grid


def split_at_blank_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the first line and the text of each puzzle. A blank line ends one, unless it follows the header."""
    line, passages = 1, iter(text.split("\n\n"))
    for passage in passages:
        if _LONE_HEADER.fullmatch(passage):
            for following in passages:
                passage += "\n\n" + following
                if following.strip():
                    break
        if passage.strip():
            yield line, passage
        line += passage.count("\n") + 2


def split_grids(text: str, blocks: int = 1) -> Iterator[tuple[int, str]]:
    """Yield the first line and the text of each grid, for `Format.split`. A grid has `blocks` blocks of rows."""
    from ._untidy import several

    return several.split_grids(text, blocks)


def split_before(text: str, opening: str) -> Iterator[tuple[int, str]]:
    """The same for puzzles that each start at a line that the regular expression `opening` matches, or at its title."""
    from ._untidy import several

    return several.split_before(text, opening)
