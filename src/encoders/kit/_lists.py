"""Grids that are written as the nested lists of JSON, Python, NumPy or C."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from dlx_core import InputError

_START = re.compile(
    r"""(?:^|=|:|array\()[ \t\n]*([\[{(])(?=\s*(?:(?://|\#)[^\n]*\s*)?[\[{("']|\s*[\w.-]+[ ,]+[\w."'-][^\n]*\n\s*[\[{(])""",
    re.MULTILINE,
)
_TOKEN = re.compile(r"""\n|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:\#[ \w]|//)[^\n]*|[\[\]{}()]|,|[^\s,\[\]{}()]+""")
_NOTHING = frozenset(["none", "null", "nan", "-1", "-1.0"])
_MAX_DEPTH = 5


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


def _cell(token: str) -> str:
    if token[0] in "\"'" and token[-1] == token[0]:
        return token[1:-1].replace("\\\\", "\\")
    return "" if token.lower() in _NOTHING else re.sub(r"(?<=[0-9])\.0*$", "", token)


def _outermost(text: str, start: int) -> list[Nested] | None:
    """The lists from `start` on. None if there are cells outside them, so that the brackets belong to a title."""
    line = text.count("\n", 0, start) + 1
    stack, previous = [Nested(line, start, 0, [])], ""
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token == "\n":
            line += 1
            continue
        if token[1:] and token.startswith(("#", "//")):
            continue
        if token in ("[", "{", "("):
            stack.append(Nested(line, match.start(), 0, []))
            if len(stack) > _MAX_DEPTH + 1:
                raise InputError("these lists are nested too deeply for a grid", line=line)
        elif len(stack) == 1:
            before = text[max(match.start() - 200, 0) : match.end()].rpartition("\n")[2]
            if not re.search(r"[^\W\d_]{2}|[=\]})]", before) and not re.match(r"\w+ *=", text[match.start() :][:80]):
                return None
        elif token in ("]", "}", ")"):
            closed = stack.pop()._replace(end=match.end())
            stack[-1].items.append(closed)
        elif token != ",":
            stack[-1].items.append(_cell(token))
        elif previous in (",", "["):
            stack[-1].items.append("")
        previous = token
    if len(stack) > 1:
        raise InputError("the list that starts here is never closed", line=stack[-1].line)
    return stack[0].lists


def _is_row(node: Nested) -> bool:
    """Whether its items are cells, rather than rows that are written as strings."""
    strings = node.cells
    packed = len(strings) > 2 and min(map(len, strings)) > 3 and not any(re.search(r"[,\\]", cell) for cell in strings)
    spaced = bool(strings) and all(" " in cell.strip() for cell in strings)
    return not (node.lists or spaced or (packed and len(set(map(len, strings))) == 1))


def _grids(node: Nested) -> Iterator[Nested]:
    if node.lists and node.cells:
        raise InputError("this list holds both cells and lists, but a grid is a list of rows", line=node.line)
    if not node.lists or any(map(_is_row, node.lists)):
        yield node
    else:
        for inner in node.lists:
            yield from _grids(inner)


def listed_grids(text: str) -> list[Nested] | None:
    """Each list of rows in the text; None if it is not written in lists."""
    start = _START.search(text, 0, 10_000) if "[" in text or "{" in text or "(" in text else None
    found = _outermost(text, start.start(1)) if start else None
    if not found:
        return None
    if len(found) > 1 and all(map(_is_row, found)):  # a row on each line, with no list round them
        return [Nested(found[0].line, found[0].start, found[-1].end, list(found))]
    return [grid for node in found if node.lists or len(node.items) > 1 for grid in _grids(node)] or None


def listed_rows(grid: Nested, text: str) -> list[tuple[int, list[str]]]:
    """The line and the cells of each row of one of `listed_grids`."""
    for row in grid.lists:
        if row.lists:
            raise InputError("a cell is a number or a string, not another list", line=row.lists[0].line)
    if grid.lists:
        return [(row.line, [cell.strip() for cell in row.cells]) for row in grid.lists]
    rows, place = [], grid.start
    spaced = all(" " in row.strip() for row in grid.cells) and len({len(row.split()) for row in grid.cells}) == 1
    for row in grid.cells:
        place = max(text.find(row, place + 1), place)
        cells = row.split() if spaced else [cell.strip() for cell in row]
        rows.append((grid.line + text.count("\n", grid.start, place), cells))
    return rows
