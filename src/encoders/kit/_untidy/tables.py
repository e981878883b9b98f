"""Grids whose cells are all set off, by a frame or by brackets, so that an empty cell needs no mark."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from dlx_core import InputError
from dlx_core.polling import poll

from .frames import barred, framed_cells
from .lists import listed_grids, listed_rows
from .rows import Row
from .ruled_lines import Line, plain_bars, rules_among

_DRAWN = re.compile(r"[|=+\u2500-\u257f]|---")
_PROSE = re.compile(r"[^\W\d_][a-z]{2}|^\s*(?:# |//|```)")


class Table(NamedTuple):
    rows: list[Row]
    size: list[int] | None  # the header's numbers
    listed: bool  # whether it is written as a program's lists


def _numbered(text: str) -> list[Line]:
    return [(n, line) for n, line in enumerate(plain_bars(text).split("\n"), 1) if line.strip()]


def _header(above: Sequence[Line], extra: int) -> list[int] | None:
    sizes = (Row(n, line.split()).numbers(2 + extra) for n, line in reversed(above))
    return next(filter(None, sizes), None)


def without_rules(text: str) -> str:
    """The text with a blank line for each rule, as one between bands or below a title."""
    rules = rules_among(_numbered(text)) if _DRAWN.search(text) else set()
    return "\n".join("" if n in rules else line for n, line in enumerate(text.split("\n"), 1)) if rules else text


def read_table(text: str, blocks: int, extra: int) -> Table | None:
    """The rows of a frame or of nested lists; None for any other text."""
    if grids := listed_grids(text):
        if len(grids) > blocks:
            raise InputError("a second grid starts here: several grids are a batch", line=grids[blocks].line)
        rows = [Row(line, cells) for grid in grids for line, cells in listed_rows(grid, text)]
        if not rows:
            raise InputError("there is no grid: this list is empty", line=grids[0].line)
        return Table(rows, _header(_numbered(text[: grids[0].start]), extra), listed=True)
    return _read_frame(_numbered(text), blocks, extra) if "|" in plain_bars(text) else None


def _read_frame(lines: list[Line], blocks: int, extra: int) -> Table | None:
    rules = rules_among(lines)
    lines = [(n, line) for n, line in lines if n not in rules and not (_PROSE.search(line) and line.count("|") < 2)]
    poll()
    drawn = barred(lines)
    if not drawn:
        return None
    above = [(n, line) for n, line in lines if n < drawn[0][0]]
    size = _header(above, extra)
    in_frame = dict(drawn)
    # Above the frame only a whole block counts as rows. Below it, every line does.
    others = [(n, line) for n, line in lines if n not in in_frame and (n > drawn[0][0] or len(above) >= len(drawn))]
    others = [(n, line) for n, line in others if not size or Row(n, line.split()).numbers(2 + extra) != size]
    if rules == {drawn[0][0] + 1} and len(drawn) > 2 and _is_heading(drawn, size, blocks):
        drawn = drawn[1:]
    if _is_spread(drawn, rules):
        drawn = [(n, line) for n, line in drawn if (n - drawn[0][0]) % 2 == 0]
    width = size[1] if size else (len(drawn) + len(others)) // blocks
    if blocks == 2 and not size and not others:
        width = _width_of_labels(drawn[len(drawn) // 2 :], width)
    parts = [drawn[: len(drawn) // 2], drawn[len(drawn) // 2 :]] if blocks == 2 and not others else [drawn]
    rows = [Row(n, cells) for part in parts for (n, _), cells in zip(part, framed_cells(part, width))]
    rows += [Row(n, words if len(words := line.split()) > 1 else list(words[0])) for n, line in others]
    return Table(sorted(rows), size, listed=False)


def _width_of_labels(labels: Sequence[Line], height: int) -> int:
    """How many cells a row has, which a block of labels shows as it has no empty cell. In doubt the grid is square."""
    rows = [line.replace("|", " ").split() for _, line in labels]
    counts = set(map(len, rows))
    is_packed_square = all(len("".join(words)) == height for words in rows)
    return height if is_packed_square or len(counts) > 1 or max(counts) < 2 else max(counts)


def _is_spread(drawn: Sequence[Line], rules: set[int]) -> bool:
    """Whether a rule or a line of bars alone stands between each two rows, as in the pictures that dlx draws."""
    first, last = drawn[0][0], drawn[-1][0]
    between = [line for n, line in drawn if (n - first) % 2]
    spaced = all(re.fullmatch(r"(?:\| ?[^|]{2}(?: [^|]{3})*)+\|", line.strip()) for _, line in drawn)
    some_rule = any(first < n < last for n in rules)
    return spaced and some_rule and (last - first) % 2 == 0 and not any(line.strip("| ") for line in between)


def _is_heading(drawn: Sequence[Line], size: Sequence[int] | None, blocks: int) -> bool:
    """Whether the first row of a Markdown table, which must have a heading, is one rather than a row of cells."""
    heading, *body = (
        [field.strip() for field in line.strip().removeprefix("|").removesuffix("|").split("|")] for _, line in drawn
    )
    if size:
        return len(body) == size[0] * blocks
    counted = [re.sub(r"^[A-Za-z]+ ?(?=[0-9])", "", label) for label in heading if label]
    in_order = len(counted) >= max(len(heading) - 1, 2) and any(
        counted == [spell(first + k) for k in range(len(counted))]
        for spell, first in ((str, 0), (str, 1), (chr, 65), (chr, 97))
    )
    if in_order and not heading[0]:
        raise InputError("the first row and column look like labels: remove them", line=drawn[0][0])
    if len(drawn) == len(heading) * blocks or not (in_order or not counted):  # a square is taken at its word
        return False
    if len(body) == len(heading) * blocks or (not counted and all(map(all, body))) or heading[0][:1].isalpha():
        return True
    raise InputError("this is either the table's heading or a row of cells; add a header, ROWS COLS", line=drawn[0][0])
