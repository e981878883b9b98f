"""Tells the lines that may stand above a grid from its rows. The kind is not known here, so only their looks count."""

from __future__ import annotations

import re
from collections.abc import Sequence

_SEPARATORS = re.compile(r'[\s,;"|]+')
_HEADER = re.compile(
    r"""
    (?P<rows> [0-9]{1,3} ) (?:\.0)?  # A spreadsheet may write 9 as 9.0.
    (?:
        [ ]? [ x×X] [ ]? (?P<cols> [0-9]{1,3} ) (?:\.0)?
        (?: [ ] [0-9]{1,3} (?:\.0)? )?  # a further number, such as the stars of Star Battle
    )?
    """,
    re.VERBOSE,
)
_NUMBERING = re.compile(r"[(\[#]? ?[0-9]{1,6}[.):\]]?")  # 12, 12., (12) or #12
_PROSE = re.compile(r"[^\W\d_]{3}|\b[Nn][or]\b")  # three letters in a row, No or Nr
_NAME = re.compile(r"\W*[^\W\d_]{3,}[\W_]*[0-9]*\W*")  # easy, [Easy] or level-3
_NUMBERED_NAME = re.compile(r"[A-Z][a-z]{2,}[#_-]?[0-9]+:?")  # Grid01


def _words(line: str) -> list[str]:
    return _SEPARATORS.sub(" ", line).split()


def apparent_width(row: str) -> int:
    """Return how many cells a row seems to have."""
    fields = re.split("[\t;]" if "\t" in row or ";" in row else ",", row)
    if len(fields) > 1 and not any(" " in field.strip() for field in fields):
        return len(fields)
    between_bars = row.split("|")[1:-1]
    has_blank_cell = not all(field.strip() for field in between_bars)
    if has_blank_cell and len(between_bars) > 3 and all(len(field.split()) <= 1 for field in between_bars):
        return len(between_bars)  # fewer fields than that may be the boxes of a sudoku
    words = row.replace("|", " ").split()
    in_equal_groups = len(set(map(len, words))) == 1 and len(words[0]) > 2  # as in `53. .7. ...`
    if len(words) == 1 or in_equal_groups:
        return sum(map(len, words))
    return len(words)


def rows_in_header(header: str) -> int:
    """Return the number of rows that a header announces."""
    return int(re.findall("[0-9]+", header)[0])


def is_header(line: str, below: str, after_break: bool) -> bool:
    """Tell whether a line gives the size of the grid below it. `after_break` says that no row is right above it."""
    size = _HEADER.fullmatch(" ".join(_words(line)))
    if size is None or not below or "|" in line:
        return False
    width = apparent_width(below)
    if size["cols"] is None:  # the side of a square
        return int(size["rows"]) == width and width > len(size["rows"])
    fits = int(size["cols"]) == width
    words, words_below = len(_words(line)), len(_words(below))
    looks_like_row = apparent_width(line) == width and words == words_below and not re.search("[x×X]", line)
    if looks_like_row:
        return fits and after_break
    return fits or words < words_below or (words > 1 and words_below == 1)


def is_sparse_row(line: str, below: str) -> bool:
    """Tell whether a spreadsheet's line such as `,,4,,` is a row, given that its empty cells have no mark.

    It has as many fields as the row below. So has a header that is filled out, but that starts with the right size.
    """
    width = apparent_width(below)
    if apparent_width(line) != width:
        return False
    return re.fullmatch(rf"[0-9]+[,;\t]{width}([,;\t][0-9]+)?[,;\t]*", line.strip(" ")) is None


def is_comment(line: str, neighbours: Sequence[str]) -> bool:
    """Tell whether a line is a comment. As `#` may be a cell, a comment must not be as wide as its neighbours."""
    if not line.lstrip().startswith(("#", "//")) or _NUMBERING.fullmatch(line):
        return False
    return apparent_width(line) not in map(apparent_width, neighbours)


def is_numbering(line: str, below: str) -> bool:
    """Tell whether a line is only a puzzle's number, and too short for a row of the grid below it."""
    number = line.strip(" \t,;")
    return _NUMBERING.fullmatch(number) is not None and apparent_width(below) > len(number) + 1


def is_numbered_header(line: str, below: str, second_below: str) -> bool:
    """Tell whether a line is only a puzzle's number, and the line below it is that puzzle's header."""
    number = line.strip(" \t,;")
    if _NUMBERING.fullmatch(number) is None:
        return False
    # A bare number may be the side of a square. The line below it must then not look like a row.
    return is_header(below, second_below, after_break=not number.isdigit())


def is_title(line: str, neighbours: Sequence[str]) -> bool:
    """Tell whether a line is prose. A row of letters, or a row with a slip in it, must not pass for that."""
    if not _PROSE.search(line) or line.count("|") > 1:
        return False
    words = _words(line)
    lookalikes = [other for other in map(_words, neighbours) if len(other) == len(words)]
    if len(words) == 1:
        as_long_as_a_row = any(abs(len(other[0]) - len(words[0])) <= 1 for other in lookalikes)
        return bool(_NUMBERED_NAME.fullmatch(words[0]) or (_NAME.fullmatch(words[0]) and not as_long_as_a_row))
    if len(words) == 2 and _NUMBERING.fullmatch(words[1]):
        return _NAME.fullmatch(words[0]) is not None or words[0].lower().startswith(("no", "nr"))
    if any(_resembles(words, other) for other in lookalikes):
        return False
    prose_words = sum(_PROSE.search(word) is not None for word in words)
    return 3 * prose_words > len(words) or (words[0].istitle() and not lookalikes)


def _resembles(words: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether two lines with equally many words may be rows of the same grid."""
    both_lettered = len(words) > 2 and _PROSE.search(" ".join(other)) is not None
    same_lengths = list(map(len, words)) == list(map(len, other))
    return both_lettered or same_lengths or len("".join(words)) == len(other[0])
