"""Reads a matrix of 0 and 1, as people type it and as programs and spreadsheets write it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from dlx_core._errors import InputError
from dlx_core.polling import poll

# A spreadsheet's error before further entries, as in `#REF!,1,0`, starts no comment.
_COMMENT = re.compile(r"^[ \t]*(?:[|%]|//|```|#(?![^\s\d,;][^\s,;]*[ \t,;][01]\b)).*", re.MULTILINE)
_BRACKET = re.compile(r"[][(){}]")
_PARTNERS = {"[": "]", "(": ")", "{": "}"}
# Python's or MATLAB's words round a matrix: `A = np.array(` before it, and `, dtype=int8);` after it.
_BEFORE = re.compile(r"\s*(?:\w+ *=\s*)?(?:(?:\w+\.)?(?:array|matrix)\(\s*)?(?=[\[({])")
_AFTER = re.compile(r"(?:,\s*dtype=[\w.]+)?[\s);]*")
_NUMBER = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
_ZERO = re.compile(r"0(?:\.0*)?(?:e\+?0+)?|false", re.IGNORECASE)
_ONE = re.compile(r"1(?:\.0*)?(?:e\+?0+)?|true", re.IGNORECASE)
_SHOWN = 40  # characters of a cell in a message


class Matrix(NamedTuple):
    columns: list[str] | range  # their names, or else their numbers
    rows: list[list[int]]  # the columns that hold a 1
    lines: list[int]  # where each row starts


def read_matrix(text: str) -> Matrix:
    """Reads the text of a matrix. Its errors name a line, and the caller adds the file."""
    heading: list[str] = []
    rows: list[list[int]] = []
    lines: list[int] = []
    width = margin = 0
    for line, row in _rows(text):
        poll()
        indent, cells = _cells(row)
        if not cells:
            continue
        if not rows:
            if _is_heading(cells):
                heading = cells
                continue
            width, margin = len(cells), indent
        if indent != margin:
            raise InputError(f"this row or the one on line {lines[0]} starts with an empty cell: write 0", line=line)
        rows.append(_ones(cells, line))
        lines.append(line)
        if len(cells) != width:
            entries = "1 entry" if len(cells) == 1 else f"{len(cells)} entries"
            raise InputError(f"this row has {entries}, but the one on line {lines[0]} has {width}", line=line)
    if not rows:
        raise InputError("there is no row of 0 and 1", line=1)
    # Row numbers that pass for entries start with a 0, and go on with a 1.
    if len(heading) == width - 1 and 0 not in rows[0] and all(0 in row for row in rows[1:]):
        raise InputError("the first column has no name and seems to number the rows: leave it out", line=lines[0])
    named = len(heading) == len(set(heading) - {""}) == width
    return Matrix(heading if named else range(width), rows, lines)


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """The text of each row, with its line. A row is a line, unless brackets say otherwise."""
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    text = "\n".join("" if _COMMENT.match(line) else line for line in text.rstrip("\x1a").split("\n"))
    before = _BEFORE.match(text)
    if before is None:
        yield from enumerate(text.split("\n"), 1)
        return
    groups = list(_innermost(text, before.end()))
    if [depth for _, depth, _ in groups] == [1]:  # one pair of brackets holds all rows, as in MATLAB's [1 0; 0 1]
        first_line, _, inside = groups[0]
        for line, part in enumerate(inside.split("\n"), first_line):
            yield from ((line, row.strip()) for row in part.split(";"))
    else:
        yield from ((line, " ".join(inside.split())) for line, _, inside in groups)


def _innermost(text: str, start: int) -> Iterator[tuple[int, int, str]]:
    """The line, the depth and the text of each pair of brackets that holds no other."""
    line = text.count("\n", 0, start) + 1
    unclosed: list[str] = []
    just_opened = False
    for bracket in _BRACKET.finditer(text, start):
        poll()
        between, opens = text[start : bracket.start()], bracket[0] in _PARTNERS
        if just_opened and not opens:
            if not between.strip():
                raise InputError("this row is empty", line=line)
            yield line, len(unclosed), between
        elif stray := between.strip(" \t\n,;"):
            line += between.count("\n", 0, between.index(stray))
            raise InputError(f"{stray[:_SHOWN]!r} stands outside the brackets of a row", line=line)
        line += between.count("\n")
        start = bracket.end()
        if opens:
            unclosed.append(bracket[0])
            if len(unclosed) > 2:
                raise InputError("the brackets are three deep, but a matrix has two dimensions", line=line)
        elif not unclosed or _PARTNERS[unclosed.pop()] != bracket[0]:
            raise InputError(f"this {bracket[0]!r} closes no bracket", line=line)
        elif not unclosed and _AFTER.fullmatch(text, start):
            return
        elif not unclosed and not just_opened:
            raise InputError("the matrix ends here, but more follows it", line=line)
        just_opened = opens
    if unclosed:
        raise InputError(f"the file ends before a {unclosed[-1]!r} is closed", line=line)
    if stray := text[start:].strip(" \t\n,;"):
        line += text.count("\n", start, text.index(stray, start))
        raise InputError(f"{stray[:_SHOWN]!r} stands outside the brackets of a row", line=line)


def _cells(row: str) -> tuple[int, list[str]]:
    """How many empty cells the row starts with, and the cells from there to the last that is not empty."""
    row = row.rstrip(" \t,;")
    separator = next((mark for mark in ";\t," if mark in row.lstrip()), None)
    if separator:
        cells = row.split(separator)
    else:
        empty_cells = [""] * row.count("\t")  # any tabs stand before the first entry
        cells = empty_cells + row.split()
    if not set(cells) <= {"0", "1"}:
        cells = [cell.strip().strip("\"'") for cell in cells]
    filled = [place for place, cell in enumerate(cells) if cell]
    if not filled:
        return 0, []
    cells = cells[filled[0] : filled[-1] + 1]
    if len(cells) == 1 and not cells[0].strip("01"):  # without separators, each digit is a cell
        cells = list(cells[0])
    return filled[0], cells


def _is_heading(cells: list[str]) -> bool:
    """Whether this is a title or the names of the columns, and not a row with a slip in it, such as `1O01`."""
    if len(cells) == 1 and 2 * (cells[0].count("0") + cells[0].count("1")) >= len(cells[0]):
        return False
    return not any(_NUMBER.fullmatch(cell) or _ZERO.fullmatch(cell) or _ONE.fullmatch(cell) for cell in cells)


def _ones(cells: list[str], line: int) -> list[int]:
    ones = set()
    for cell in dict.fromkeys(cells):
        if _ONE.fullmatch(cell):
            ones.add(cell)
        elif not _ZERO.fullmatch(cell):
            found = repr(cell[:_SHOWN]) if cell else "empty"
            raise InputError(f"entry {cells.index(cell) + 1} of this row is {found}, but must be 0 or 1", line=line)
    return [place for place, cell in enumerate(cells) if cell in ones]
