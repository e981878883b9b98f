"""Tells the rules of a drawn grid, such as `+---+---+`, from its rows of cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

Line = tuple[int, str]  # a line's number, from 1, and its text

_BARS = str.maketrans(dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"))
_ONLY_RULE_MARKS = re.compile(r"[\s|*+.:'`=\u2500-\u257f-]+")
_STROKE = re.compile(
    r"""
      -- | ==
    | [-=][ ]?\+ | \+[ ]?[-=]  # a line that meets a corner
    | :- | -:                  # the alignment of a Markdown column
    | [\u2500-\u257f]          # a box-drawing character
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_][a-z]{2}")
_HEADING = re.compile(r"\s*[0-9]+[ x×,][0-9]+\s*|[A-Z][a-z]* [^|]*")  # a header, or a title of several words


def plain_bars(text: str) -> str:
    """Return the text with `|` for every kind of bar."""
    return text if text.isascii() else text.translate(_BARS)


def rules_among(lines: Sequence[Line]) -> set[int]:
    """Return the numbers of the lines that are rules."""
    doubtful = {n: line for n, line in lines if _may_be_rule(line)}
    if not doubtful:
        return set()
    others = [line for n, line in lines if n not in doubtful]
    if lines[-1][0] in doubtful and all(map(_HEADING.fullmatch, others)):  # the dashes may be all the cells there are
        doubtful = {n: line for n, line in doubtful.items() if line.strip("- ")}
    without_titles = [line for line in others if not _WORD.search(line)]
    rows = _SureRows(without_titles or others)
    return {n for n, line in doubtful.items() if rows.is_rule(line)}


def _may_be_rule(line: str) -> bool:
    return bool(_ONLY_RULE_MARKS.fullmatch(line) and ("-" in line or _STROKE.search(line)))


def _shape(line: str) -> tuple[int, ...]:
    """Return the lengths of the words between a line's spaces and bars."""
    return tuple(map(len, line.replace("|", " ").split()))


class _SureRows:
    """The lines that are surely rows. As `-` may mark an empty cell, a line of dashes is judged by comparing it."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.exist = bool(rows)
        self.shapes = set(map(_shape, rows))
        self.marks = set("".join(rows))
        self.have_dashes = "-" in self.marks
        self.have_padded_bars = all("| " in row or " |" in row for row in rows)

    def is_rule(self, line: str) -> bool:
        if line.strip("-| \t"):
            return self._is_rule_of_other_marks(line)
        if "|" in line:
            return self._is_rule_of_dashes_and_bars(line)
        return self._is_rule_of_dashes(line)

    def _is_rule_of_other_marks(self, line: str) -> bool:
        """Judge a line such as `+--+--+` or `..--..`."""
        shaped_like_row = _shape(line) in self.shapes
        marked_like_row = "." in line or (self.marks.issuperset(line) and "|" not in line)
        return _STROKE.search(line) is not None and not (shaped_like_row and marked_like_row)

    def _is_rule_of_dashes(self, line: str) -> bool:
        """Judge a line such as `------`. An empty row with a cell too many or too few must not pass for a rule."""
        if "|" in self.marks:
            return True
        shape = _shape(line)
        slip = 1 if self.have_dashes else 0
        nearly_a_row = any(len(row) == len(shape) and abs(sum(row) - sum(shape)) <= slip for row in self.shapes)
        return self.exist and min(shape) >= 3 and not nearly_a_row

    def _is_rule_of_dashes_and_bars(self, line: str) -> bool:
        """Judge a line such as `---|---` or `|-|-|`."""
        shape = _shape(line)
        if max(shape) > 1:
            return not (self.have_dashes and shape in self.shapes)
        if not self.exist:
            return False
        if self.have_padded_bars and " " not in line.strip():
            return True
        empty_has_another_mark = not self.marks.isdisjoint("._")
        as_wide_as_rows = all(len(row) == len(shape) for row in self.shapes)
        return not self.have_dashes and (empty_has_another_mark or not as_wide_as_rows)
