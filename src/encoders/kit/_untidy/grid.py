"""Reads one grid that has titles, separators, a frame or no header."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from dlx_core import InputError, ProblemWarning

from .._answers import counted
from .._grid import EMPTY, Grid, check_size
from .further_words import check_skipped_lines, header_in, variant_error
from .rows import Row, rows_of
from .runs import runs_of
from .several import split_grids
from .sheets import column_before_gutter, side_of_squares
from .tables import Table, read_table, without_rules

_ADD_HEADER = "add a header, ROWS COLS"
_ONE_GRID = "give each a title or a header, and read them as a batch"


def read_untidy_grid(text: str, blocks: int, extra: int, commas: bool, boxed: bool, limit: int) -> Grid:
    """What `read_grid` does for any text but a tidy one. A block has at most `limit` rows and columns."""
    if table := read_table(text, blocks, extra):
        grid = _from_table(table, blocks, limit)
        if not (table.size or table.listed):
            _check_single_frame(text, grid, blocks)
            _check_sheet(text, grid, boxed)
        check_skipped_lines(text, grid)
        return grid
    text = without_rules(text)
    rows = rows_of(text, commas) if re.search(r'[^\s,;"]', text) else []
    if not rows:
        raise InputError("there is no grid: the input has no cells")
    size = _take_header(rows, blocks, extra, limit)
    rows = rows and _unpadded(rows, size, blocks)
    if not rows:
        raise InputError("there are no rows of cells", line=text.rstrip().count("\n") + 1)
    packed = not (size and size[1] == 1) and _is_packed(rows)
    if packed:
        rows = [Row(row.line, list(row.tokens[0])) for row in rows]
    grid = _shaped(rows, size, blocks, limit, packed)
    if not size:
        _check_single(text, grid, blocks)
        _check_sheet(text, grid, boxed)
    check_skipped_lines(text, grid)
    return grid


def _fits(size: Sequence[int], body: Sequence[Row], blocks: int) -> bool:
    filled = [row for row in body if not row.blank]
    wide = all(len(row.tokens) >= size[1] and not any(row.tokens[size[1] :]) for row in filled)
    return wide and len(filled) <= size[0] * blocks <= len(body)


def _side(head: Row, body: Sequence[Row], blocks: int) -> list[int] | None:
    """The size, if the first row is one number and a square of that side follows."""
    side = len(body) // blocks
    if side < 2 or len(body) % blocks or head.tokens != [str(side)]:
        return None
    return [side, side] if all(row.shape in ((side, 0), (1, side)) for row in body) else None


def _refuse_long_header(head: Row, body: Sequence[Row], extra: int) -> None:
    """Refuse a first row that is unlike the others, and has further words after the size of their cells or points."""
    header = header_in(" ".join(head.tokens))
    if header is None or not header.words[extra:] or any(row.shape == head.shape for row in body):
        return
    filled = [row for row in body if not row.blank]
    for more in 0, 1:
        rows, cols = header.rows + more, header.cols + more
        if filled and len(filled) in (rows, 2 * rows) and all(row.shape in ((cols, 0), (1, cols)) for row in filled):
            raise variant_error(header.words[extra:], head.line)


def _take_header(rows: list[Row], blocks: int, extra: int, limit: int) -> list[int] | None:
    """Remove and return the header, unless the first row is better read as cells."""
    first = next((k for k, row in enumerate(rows) if not row.blank), 0)
    head, body = rows[first], rows[first + 1 :]
    size, width = head.numbers(2 + extra), len(head.tokens)
    if size is None:
        _refuse_long_header(head, body, extra)
        size = _side(head, body, blocks)
        if size is not None:
            del rows[: first + 1]
        return size
    if body and width > 1 and all(len(row.tokens) == width for row in body) and not _fits(size, body, blocks):
        if size[1] != width or (size[0] != width > 2 and len(rows) == width * blocks):
            return None
        raise InputError(
            f"this is either a header for {counted(size[0], 'row')}, which is not how many follow, or a row of cells; "
            "start with a right header, ROWS COLS",
            line=head.line,
        )
    check_size(size[0], size[1], head.line, limit)
    del rows[: first + 1]
    return size


def _unpadded(rows: list[Row], size: Sequence[int] | None, blocks: int) -> list[Row]:
    """The rows without the empty fields and lines that a spreadsheet adds."""
    if size:
        rows = [row if any(row.tokens[size[1] :]) else Row(row.line, row.tokens[: size[1]]) for row in rows]
    filled = [row for row in rows if not row.blank]
    if size and len(filled) < size[0] * blocks:
        height, blanks = size[0], [row.blank for row in rows]
        if all(blanks[height * blocks :]):
            return rows[: height * blocks]
        if blocks == 2 and len(rows) == 2 * height + 1 and blanks[height]:
            return rows[:height] + rows[height + 1 :]
        return rows
    if not size and filled and all(row.tokens[-1] == "" and all(row.tokens[:-1]) for row in filled):
        filled = [Row(row.line, row.tokens[:-1]) for row in filled]
    if size or (filled and all(all(row.tokens) for row in filled)):  # empty cells are spelt out
        return filled
    if blocks == 2 and len(rows) % 2 and rows[len(rows) // 2].blank:
        rows = rows[: len(rows) // 2] + rows[len(rows) // 2 + 1 :]
    if len(rows) != blocks * len(rows[0].tokens):  # a square is taken at its word
        for row in rows[0], rows[-1]:
            if row.blank:
                raise InputError(f"this is either a blank line or a row of empty cells; {_ADD_HEADER}", line=row.line)
        if not any(row.tokens[-1] for row in rows):
            raise InputError(
                f"lines end either in a spare separator or an empty cell; {_ADD_HEADER}", line=rows[0].line
            )
    return rows


def _from_table(table: Table, blocks: int, limit: int) -> Grid:
    if table.size:
        check_size(table.size[0], table.size[1], table.rows[0].line, limit)
    grid = _shaped(table.rows, table.size, blocks, limit, packed=False)
    grid.zeros = table.listed and all(EMPTY.isdisjoint(row) for row in grid.tokens[: grid.rows])
    return grid


def _shaped(rows: Sequence[Row], size: Sequence[int] | None, blocks: int, limit: int, packed: bool) -> Grid:
    """The rows as a grid, if they have the header's size or, without a header, equally many cells."""
    height, width = (
        size[:2] if size else (len(rows) // blocks, Counter(len(row.tokens) for row in rows).most_common(1)[0][0])
    )
    _check_shape(rows, height, width, blocks, size is not None)
    if not size:
        _check_unlabelled(rows)
    check_size(height, width, rows[0].line, limit)
    extras = tuple(size[2:]) if size else ()
    return Grid(height, width, extras, [row.tokens for row in rows], [row.line for row in rows], bool(size), packed)


def _is_packed(rows: Sequence[Row]) -> bool:
    """Whether each character is a cell."""
    odd = [row for row in rows if len(row.tokens) != 1]
    if odd and 2 * sum(row.shape[1] > 2 for row in rows) > len(rows):
        cause = "this line has spaces or separators, but the other rows have none"
        raise InputError(f"{cause}; if there are several grids, {_ONE_GRID}", line=odd[0].line)
    return not odd


def _check_shape(rows: Sequence[Row], height: int, width: int, blocks: int, headed: bool) -> None:
    if headed and height != width and len(rows) == width * blocks and all(len(row.tokens) == height for row in rows):
        said = f"{counted(height, 'row')} of {counted(width, 'cell')}"
        cause = f"the header says {said}, but there {_are_rows(width)} of {height}; rows come first"
        raise InputError(cause, line=rows[0].line - 1)
    for k, row in enumerate(rows[: height * blocks]):
        if len(row.tokens) != width:
            found = len(row.tokens)
            where = f"column {found + 1} is missing" if found < width else f"column {width + 1} is one too many"
            raise InputError(f"row {k % height + 1} has {counted(found, 'cell')}, not {width}: {where}", line=row.line)
    if len(rows) != height * blocks:
        wanted = (
            f"{counted(height, 'row')}"
            if blocks == 1
            else f"{blocks} blocks of {height if headed else 'equally many'} rows"
        )
        line = rows[min(height * blocks, len(rows) - 1)].line
        several = f"; if these are several grids, {_ONE_GRID}" if len(rows) >= 2 * height * blocks > 2 else ""
        raise InputError(f"expected {wanted}, but there {_are_rows(len(rows))}{several}", line=line)


def _are_rows(number: int) -> str:
    return "is 1 row" if number == 1 else f"are {number} rows"


def _check_unlabelled(rows: Sequence[Row]) -> None:
    """Refuse a table with numbered rows and columns, as data frames are saved."""
    labels = rows[0].tokens[1:], [row.tokens[0] for row in rows[1:]]
    numbered = all(len(run) > 1 and run in ([str(k + k0) for k in range(len(run))] for k0 in (0, 1)) for run in labels)
    if numbered and not rows[0].tokens[0]:
        raise InputError(
            f"the first row and column look like labels: remove them or, if they are cells, {_ADD_HEADER}",
            line=rows[0].line,
        )


def _check_single(text: str, grid: Grid, blocks: int) -> None:
    """Refuse what a batch would take for several grids. A square is taken at its word."""
    if grid.rows == grid.cols or grid.lines[-1] - grid.lines[0] < len(grid.lines):
        return
    _refuse_second_grid(text, blocks)
    gaps = [line for above, line in pairwise(grid.lines) if line > above + 1]
    if blocks == 1 and 2 * len(gaps) < grid.rows and not text.split("\n")[gaps[0] - 2].strip():
        _warn_of_gap(gaps[0])


def _check_single_frame(text: str, grid: Grid, blocks: int) -> None:
    """The same for a frame, in which a rule is no gap. Its reader skips titles, so a square is checked too."""
    _refuse_second_grid(text, blocks)
    if blocks == 1 and grid.rows != grid.cols:
        later_runs = [run.rows[0][0] for run in runs_of(text) if grid.lines[0] < run.rows[0][0] <= grid.lines[-1]]
        if later_runs and 2 * len(later_runs) < grid.rows:
            _warn_of_gap(later_runs[0])


def _check_sheet(text: str, grid: Grid, boxed: bool) -> None:
    """Warn if a grid without a header looks like several that stand side by side, or around empty rows."""
    if grid.packed or (boxed and grid.rows == grid.cols):
        return
    lines = text.split("\n")
    if side := side_of_squares(grid.tokens):
        sign = f"empty rows or columns part it into squares of {side}x{side}"
    elif column := column_before_gutter([lines[n - 1] for n in grid.lines], grid.tokens):
        sign = f"a wide gap follows column {column}"
    else:
        return
    cause = (
        f"read as one {grid.rows}x{grid.cols} grid, though {sign}; if it is one, add the header "
        f"'{grid.rows} {grid.cols}'; if these are several, put them below one another, each with a header"
    )
    warnings.warn(str(InputError(cause, line=grid.lines[0])), ProblemWarning, stacklevel=3)


def _refuse_second_grid(text: str, blocks: int) -> None:
    for line, _ in islice(split_grids(text, blocks), 1, 2):
        raise InputError(f"a gap comes before this line: several grids are a batch; for one, {_ADD_HEADER}", line=line)


def _warn_of_gap(line: int) -> None:
    cause = f"read as one grid in spite of the gap before this line; if these are several grids, {_ONE_GRID}"
    warnings.warn(str(InputError(cause, line=line)), ProblemWarning, stacklevel=5)
