"""Reads grids that are written as the nested lists of JSON, Python, NumPy or C."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dlx_core import InputError
from dlx_core.polling import poll

_START = re.compile(
    r"""
    (?: ^ | = | : | array\( ) [ \t\n]*  # A list starts a line, or follows a name.
    (?P<bracket> [\[{(] )
    (?=
        \s* (?: (?://|\#) [^\n]* \s* )? [\[{("']          # It holds a list or a string, perhaps after a comment;
      | \s* [\w.-]+ [ ,]+ [\w."'-] [^\n]* \n \s* [\[{(]   # or it holds cells, and the next line is a list too.
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
_TOKEN = re.compile(
    r"""
      \n
    | (?P<plain>                               # simple cells that open a list
        (?<=[\[{(])
        (?: (?: [\w.-]+ | "[\w.-]*" | '[\w.-]*' ) (?: ,[ ]* | [ ]+ ) )+
        (?: [\w.-]+ | "[\w.-]*" | '[\w.-]*' ) (?=[,\s\]})])
      )
    | " (?: [^"\\\n] | \\. )* " | ' [^'\n]* '  # a string
    | (?: \#[ \w] | // ) [^\n]*                # a comment
    | [\[\]{}(),]
    | [^\s,\[\]{}()]+                          # a bare cell
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"[^\W\d_]{2}|[=\]})]")  # a word, an assignment, or the end of a list
_ASSIGNMENT = re.compile(r"\w+ *=")
_OPENING = frozenset("[{(")
_CLOSING = frozenset("]})")
_NOTHING = frozenset(["none", "null", "nan", "-1", "-1.0"])  # how programs write an empty cell
_MAX_DEPTH = 5
_HEAD = 10_000  # characters within which the first list starts


class Nested(NamedTuple):
    """A list, and where it stands in the text."""

    line: int
    start: int
    end: int
    items: list[Nested | str]

    @property
    def lists(self) -> list[Nested]:
        return [item for item in self.items if isinstance(item, Nested)]

    @property
    def cells(self) -> list[str]:
        return [item for item in self.items if isinstance(item, str)]


def listed_grids(text: str) -> list[Nested]:
    """Return each list of rows in the text. There are none if it is not written in lists."""
    if not any(bracket in text for bracket in _OPENING):
        return []
    start = _START.search(text, 0, _HEAD)
    if start is None:
        return []
    # A list of one cell outside all others is a size or a remark, as in `int grid[9][9]` or `Puzzle 2 (hard)`.
    outermost = [node for node in _outermost_lists(text, start.start("bracket")) if node.lists or len(node.items) > 1]
    if len(outermost) > 1 and all(map(_is_row, outermost)):
        return _grids_of_loose_rows(outermost, text)
    return [grid for node in outermost for grid in _grids_in(node)]


def listed_rows(grid: Nested, text: str) -> list[tuple[int, list[str]]]:
    """Return the line and the cells of each row of one of the `listed_grids`."""
    if not grid.lists:
        return list(_rows_of_strings(grid, text))
    for row in grid.lists:
        poll()
        if row.lists:
            raise InputError("a cell is a number or a string, not another list", line=row.lists[0].line)
    return [(row.line, [cell.strip() for cell in row.cells]) for row in grid.lists]


def _outermost_lists(text: str, start: int) -> list[Nested]:
    """Parse the lists from `start` on. If cells stand outside them, the brackets were a title's, and there are none."""
    line = text.count("\n", 0, start) + 1
    outside = Nested(line, start, 0, [])
    unclosed = [outside]
    previous = ""
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token == "\n":
            line += 1
            continue
        if _is_comment(token):
            continue
        if token in _OPENING:
            poll()
            if len(unclosed) > _MAX_DEPTH:
                raise InputError("these lists are nested too deeply for a grid", line=line)
            unclosed.append(Nested(line, match.start(), 0, []))
        elif unclosed[-1] is outside:
            if not _is_code(text, match):
                return []
        elif token in _CLOSING:
            closed = unclosed.pop()._replace(end=match.end())
            unclosed[-1].items.append(closed)
        elif match["plain"]:  # taking a row at once is many times faster than cell by cell
            words = token.replace(",", " ").split()
            cells = {word: _cell(word) for word in set(words)}
            unclosed[-1].items.extend(map(cells.__getitem__, words))
        elif token != ",":
            unclosed[-1].items.append(_cell(token))
        elif previous in (",", "["):  # nothing stands before this comma
            unclosed[-1].items.append("")
        previous = token
    if unclosed[-1] is not outside:
        raise InputError("the list that starts here is never closed", line=unclosed[-1].line)
    return outside.lists


def _is_comment(token: str) -> bool:
    """Tell a comment from a lone `#`, which is a cell."""
    return token != "#" and token.startswith(("#", "//"))


def _is_code(text: str, token: re.Match[str]) -> bool:
    """Tell whether a token outside all lists belongs to a title or to the program around them."""
    line_so_far = text[max(token.start() - 200, 0) : token.end()].rpartition("\n")[2]
    return bool(_CODE.search(line_so_far) or _ASSIGNMENT.match(text, token.start(), token.start() + 80))


def _cell(token: str) -> str:
    """Return a token as a grid would have it: without quotes or a trailing `.0`, and as "" if it is empty."""
    if token[0] in "\"'" and token[-1] == token[0]:
        return token[1:-1].replace("\\\\", "\\")
    if token.lower() in _NOTHING:
        return ""
    return re.sub(r"(?<=[0-9])\.0*$", "", token)


def _is_row(node: Nested) -> bool:
    """Tell whether a list holds cells, rather than lists or rows that are written as strings."""
    if node.lists:
        return False
    strings = node.cells
    if strings and all(" " in string.strip() for string in strings):
        return False
    equally_long = len(strings) > 2 and len(set(map(len, strings))) == 1 and len(strings[0]) > 3
    has_kakuro_clue = any("," in string or "\\" in string for string in strings)
    return has_kakuro_clue or not equally_long


def _grids_in(node: Nested) -> Iterator[Nested]:
    """Yield the list itself if it is a grid, and otherwise the grids that it holds."""
    if node.lists and node.cells:
        raise InputError("this list holds both cells and lists, but a grid is a list of rows", line=node.line)
    if not node.lists or any(map(_is_row, node.lists)):
        yield node
    else:
        for inner in node.lists:
            yield from _grids_in(inner)


def _grids_of_loose_rows(rows: list[Nested], text: str) -> list[Nested]:
    """Gather rows that have no list around them. A blank line or a title parts two grids, but not a square's bands."""
    groups = [[rows[0]]]
    for above, row in pairwise(rows):
        if text.count("\n", above.end, row.start) > 1:
            groups.append([])
        groups[-1].append(row)
    one_square = all(len(row.items) == len(rows) for row in rows)
    if one_square or any(len(group) == 1 for group in groups):
        groups = [rows]
    return [Nested(group[0].line, group[0].start, group[-1].end, list(group)) for group in groups]


def _rows_of_strings(grid: Nested, text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of a list such as `["1.3", "..2"]` or `["1 . 3", ". . 2"]`."""
    strings = grid.cells
    all_have_spaces = all(" " in string.strip() for string in strings)
    spaces_part_cells = all_have_spaces and len({len(string.split()) for string in strings}) == 1
    place = grid.start
    for string in strings:
        poll()
        place = max(text.find(string, place + 1), place)  # a string with an escape is not found
        line = grid.line + text.count("\n", grid.start, place)
        yield line, string.split() if spaces_part_cells else [mark.strip() for mark in string]
