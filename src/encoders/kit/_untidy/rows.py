"""Splits the lines of a grid into tokens, and tells rows of cells from titles and comments."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dlx_core import InputError
from dlx_core.polling import poll

from .headings import is_numbered_header, is_numbering

_WORD = re.compile(r"[^\W\d_]{2}")
_QUOTED_FIELD = re.compile(r', ?"[0-9]*,[0-9]*",')  # a kakuro's clue, between the commas of CSV
_EXCEL_HINT = re.compile(r'"?sep=."?\s*')  # a first line that tells Excel the separator


class Row(NamedTuple):
    line: int
    tokens: list[str]

    @property
    def blank(self) -> bool:
        """Whether it has separators only: a spreadsheet's blank line, or its row of empty cells."""
        return not any(self.tokens)

    @property
    def wordy(self) -> bool:
        return _WORD.search(" ".join(self.tokens)) is not None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.tokens), len(self.tokens[0]) if len(self.tokens) == 1 else 0

    def numbers(self, most: int) -> list[int] | None:
        """Its numbers, if it has the form of a header with up to this many."""
        words = re.split(r"\s*[x×X,;]\s*|\s+", " ".join(self.tokens).rstrip())
        if 2 <= len(words) <= most and all(re.fullmatch(r"[0-9]{1,18}(\.0+)?", word) for word in words):
            return [int(word.partition(".")[0]) for word in words]
        return None


def _delimiter(lines: Sequence[str], commas: bool) -> str | None:
    """What separates the cells of most lines, or None for white space."""
    if not commas and any(_QUOTED_FIELD.search(line) for line in lines):
        return ","
    for mark in "\t;,":
        holding = [line for line in lines if mark in line]
        if 2 * len(holding) >= len(lines):
            spaced = sum(" " in field.strip() for line in holding[-3:] for field in line.split(mark))
            if mark == ";" or not spaced:
                return mark if mark != "," or commas or not any(" " in line.strip() for line in lines[-3:]) else None
    return None


def _starts_with_number(lines: Sequence[str]) -> bool:
    """Whether the first of three lines is the puzzle's number. A bare one is that only above a header."""
    if len(lines) < 3 or lines[0] != lines[0].strip(",;\t"):  # a spreadsheet's row may have a single clue
        return False
    first, second, third = lines
    is_marked = first.strip()[-1] in ".):]"
    return is_numbered_header(first, second, third) or (is_marked and is_numbering(first, second))


def _split(text: str, commas: bool) -> list[Row]:
    lines = [
        (n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(" \f") and not line.startswith("```")
    ]
    if lines and _EXCEL_HINT.fullmatch(lines[0][1]):
        del lines[0]
    if _starts_with_number([line for _, line in lines[:3]]):
        del lines[0]
    mark = _delimiter([line for _, line in lines if not _WORD.search(line)] or [line for _, line in lines], commas)
    rows = []
    for n, line in lines:
        poll()
        if mark is None or mark not in line:
            tokens = line.replace('"', " ").split()
        else:
            try:
                tokens = [field.strip() for field in next(csv.reader([line], delimiter=mark, skipinitialspace=True))]
            except csv.Error as error:
                raise InputError(str(error), line=n) from None
        if tokens:
            rows.append(Row(n, tokens))
    return rows


def _letters(rows: Sequence[Row]) -> set[str]:
    return set(filter(str.isalpha, set("".join("".join(row.tokens) for row in rows).lower())))


def _is_title(row: Row, cells: Sequence[Row]) -> bool:
    """Whether a row above these is prose. A row with a slip in it must not pass for that, or it would be lost."""
    foreign = len(_letters([row]) - _letters(cells))
    words = " ".join(row.tokens).split()
    mostly_words = 2 * sum(len(word) > 1 and word.strip(":,!'\"()[]").isalpha() for word in words) >= len(words)
    if row.shape != Counter(cell.shape for cell in cells).most_common(1)[0][0]:
        numbered = re.fullmatch(r"[A-Z][a-z]{2,} #?[0-9]+:?", " ".join(words)) is not None
        return numbered or foreign >= 2 or (mostly_words and len(words) > 1 and not cells[-1].wordy)
    return foreign >= 3 and mostly_words and not all(cell.wordy for cell in cells)


def _is_comment(row: Row, shape: tuple[int, int]) -> bool:
    """`#` may be a cell too, but then the row has the usual shape."""
    padded = not any(row.tokens[1:]) and len(row.tokens) > 1
    no_cells = row.wordy or row.tokens[0].startswith("//") or (len(row.tokens) <= 2 and shape[0] >= 5)
    return row.tokens[0].startswith(("#", "//")) and (row.shape != shape or padded) and no_cells


def rows_of(text: str, commas: bool) -> list[Row]:
    """The rows of cells, after the header if there is one."""
    rows = _split(text, commas)
    if not rows:
        return rows
    shape = Counter(row.shape for row in reversed(rows)).most_common(1)[0][0]
    rows = [row for row in rows if not _is_comment(row, shape)]
    plain = next((k for k, row in enumerate(rows) if not row.wordy and not row.blank), len(rows))
    if plain < len(rows) and rows[plain].numbers(3) and any(row.wordy for row in rows[:plain]):
        last = max(k for k in range(plain) if rows[k].wordy)
        return rows[last + 1 :]
    cells = rows[min(plain, max(len(rows) // 2, 1)) :]
    titles = [
        k for k, row in enumerate(rows[: len(rows) - len(cells)]) if cells and row.wordy and _is_title(row, cells)
    ]
    return rows[max(titles, default=-1) + 1 :]
