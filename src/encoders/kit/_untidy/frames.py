"""Cuts the rows of a grid that is drawn with bars into cells.

A *field* is what stands between two bars. It may be one cell, as in a Markdown table, or several, as in a sudoku with
bars between its boxes. Where an empty cell is a space, only the position of a clue tells its column.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dlx_core import InputError
from dlx_core.polling import poll

from .ruled_lines import Line

Fields = list[str]  # the fields of one row
Cells = list[list[str]]  # the cells of all rows

_MAX_PITCH = 6  # characters from one cell to the next
# How a field may differ from a whole number of equally wide cells: the spaces that it lacks at its start, and how many
# characters its length lacks in all. With one too many, a space stands before the closing bar.
_MARGINS = ((0, 0), (0, -1), (0, 1), (1, 1))
_WORD = re.compile(r"\S+")
_EMPTY_MARK = re.compile(r"[._-]+")
_MARK_EMPTY_CELLS = "write . for each empty cell"


def barred(lines: Sequence[Line]) -> list[Line]:
    """Return the rows with bars among lines that are not rules; or nothing, if `|` is just a mark in some cells."""
    rows = [(n, line) for n, line in lines if "|" in line and not line.startswith(("# ", "//"))]
    if len(rows) < 2 or 3 * len(rows) < len(lines):
        return []
    enclosed = all(line.strip().startswith("|") and line.strip().endswith("|") for _, line in rows)
    rows_by_bars = Counter(line.count("|") for _, line in rows)
    most_are_alike = 3 * max(rows_by_bars.values()) >= 2 * len(rows)
    return rows if enclosed or most_are_alike else []


def framed_cells(rows: Sequence[Line], width: int) -> Cells:
    """Return the cells of the `barred` rows. `width` is how many a row should have, and settles what is in doubt."""
    table = _fields([line for _, line in rows])
    words = [" ".join(fields).split() for fields in table]
    misaligned = [n for (n, _), fields in zip(rows, table) if _lengths(fields) != _lengths(table[0])]
    empty_is_marked = any(_EMPTY_MARK.fullmatch(word) for row in words for word in row)
    at_most_a_word_each = all(len(field.split()) <= 1 for fields in table for field in fields)
    no_blank_field = all(field.strip() for fields in table for field in fields)
    poll()

    if at_most_a_word_each and no_blank_field and _is_packed(table, words, width, empty_is_marked):
        return [list("".join(row)) for row in words]

    field_count = len(table[0])
    if at_most_a_word_each and field_count > 1 and (misaligned or field_count == width or _in_columns(table)):
        return [[field.strip() for field in fields] for fields in table]

    if empty_is_marked or all(len(row) == width for row in words):
        return words
    if not misaligned:
        return _by_position(table, width, rows[0][0])
    if no_blank_field or _words_line_up(table):
        return words
    raise InputError(f"the bars of this row are not below those of the first; {_MARK_EMPTY_CELLS}", line=misaligned[0])


def _lengths(texts: Sequence[str]) -> tuple[int, ...]:
    return tuple(map(len, texts))


def _fields(rows: Sequence[str]) -> list[Fields]:
    """Cut the rows at their bars. A field at an open end, whose spaces may be lost, gets the inner fields' width."""
    table = [row.expandtabs().rstrip().split("|") for row in rows]
    closed_left = not any(fields[0].strip() for fields in table)
    closed_right = not any(fields[-1].strip() for fields in table)
    inner = max((len(field) for fields in table for field in fields[1:-1]), default=0)
    for fields in table:
        poll()
        first = fields[0]
        indented = inner > 0 and not first[:-inner].strip()
        fields[0] = (first[-inner:] if indented else first).rjust(inner)
        fields[-1] = fields[-1].ljust(inner or len(first))
    start, end = (1 if closed_left else 0), (-1 if closed_right else None)
    return [fields[start:end] for fields in table]


def _is_packed(table: Sequence[Fields], words: Cells, width: int, empty_is_marked: bool) -> bool:
    """Tell whether each field's one word is several cells with nothing between them, as in `53.|.7.|...`."""
    shapes = Counter(map(_lengths, words))
    usual = shapes.most_common(1)[0][0]
    if min(usual) == 1 or len(usual) == width:
        return False
    if len(shapes) > 1 and not empty_is_marked:
        return False
    inner_fields = [field for fields in table for field in fields[1:-1] or [fields[0].lstrip()[:2]]]
    unpadded = not any(" " in field for field in inner_fields)
    return unpadded or len(usual) == 1 or sum(usual) == width


def _in_columns(table: Sequence[Fields]) -> bool:
    """Tell whether the words between each two bars stand below one another, so that each field is one cell."""
    for column in zip(*table):
        poll()
        words = [word for field in column if (word := _WORD.search(field))]
        if words and max(word.start() for word in words) >= min(word.end() for word in words):
            return False
    return True


def _words_line_up(table: Sequence[Fields]) -> bool:
    """Tell whether the words of every row end at the same places."""
    ends = {tuple(word.end() for word in _WORD.finditer("|".join(fields))) for fields in table}
    return len(ends) == 1


def _by_position(table: Sequence[Fields], width: int, line: int) -> Cells:
    """Return the cells of aligned rows in which spaces are empty cells. Only one reading may be `width` cells wide."""
    readings = list(_spaced_readings(table))
    has_long_word = any(len(word) > 1 for fields in table for word in " ".join(fields).split())
    if has_long_word or not readings:
        readings += _packed_readings(table)
    first, *others = [cells for cells in readings if len(cells[0]) == width] or readings
    if any(other != first for other in others):
        raise InputError(f"the spaces do not show how many cells a row has; {_MARK_EMPTY_CELLS}", line=line)
    return first


def _packed_readings(table: Sequence[Fields]) -> Iterator[Cells]:
    """Yield the readings in which each character is a cell: with the spaces next to the bars, and without them."""
    yield [[mark.strip() for field in fields for mark in field] for fields in table]
    if all(field.startswith(" ") and field.endswith(" ") for fields in table for field in fields):
        yield [[mark.strip() for field in fields for mark in field[1:-1]] for fields in table]


def _spaced_readings(table: Sequence[Fields]) -> Iterator[Cells]:
    """Yield each way to cut the fields into equally wide cells in which the words line up, on the left or right."""
    spans = {word.span() for fields in table for field in fields for word in _WORD.finditer(field)}
    longest = max((end - start for start, end in spans), default=1)
    for pitch in range(longest + 1, _MAX_PITCH + 1):
        flush_left = len({start % pitch for start, _ in spans}) <= 1
        flush_right = len({end % pitch for _, end in spans}) <= 1
        if not (flush_left or flush_right):
            continue
        for indent, lacking in _MARGINS:
            poll()
            widths = [len(field) + lacking for field in table[0]]
            cuts_a_word = any((start + indent) // pitch != (end + indent - 1) // pitch for start, end in spans)
            if cuts_a_word or any(width % pitch for width in widths):
                continue
            indented = [[" " * indent + field for field in fields] for fields in table]
            drops_a_word = any(field[width:].strip() for fields in indented for field, width in zip(fields, widths))
            if not drops_a_word:
                yield [_cut(fields, widths, pitch) for fields in indented]


def _cut(fields: Fields, widths: Sequence[int], pitch: int) -> list[str]:
    poll()
    cells = []
    for field, width in zip(fields, widths):
        cells += [field[start : start + pitch].strip() for start in range(0, width, pitch)]
    return cells
