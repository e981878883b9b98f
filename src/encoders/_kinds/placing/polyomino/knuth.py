"""The input of Knuth's POLYOMINO-DLX: a line of the board's cells, then a line for each piece."""

from __future__ import annotations

import re
import reprlib
from dataclasses import replace
from itertools import product
from string import ascii_lowercase, ascii_uppercase, digits

from dlx_core import InputError

from .area import warn_of_wrong_area
from .shapes import MAX_CELLS, MAX_PIECES, Cell, Piece, Puzzle, Shape

_DIGITS = digits + ascii_lowercase + ascii_uppercase
_COORDINATE = r"([0-9a-zA-Z]|\[(?:[0-9a-zA-Z](?:-[0-9a-zA-Z])?)+\])"
_CELLS = re.compile(_COORDINATE * 2 + r"([^\[\]|:]{0,6})")
_PIECE = re.compile(r"(?:(?:([0-9]{1,9}):)?([0-9]{1,9})\|)?([^|:]{1,16})")
_START = re.compile(r"\[[0-9a-zA-Z-]+\]|[0-9][0-9a-zA-Z\[]|[a-zA-Z][0-9\[]|[a-zA-Z]{2}$")
_PROSE = re.compile(r"[^\W\d_]{3}")
_KEYWORD_OR_DRAWING = re.compile(
    r'^[ \t,;"]*(board\b|[#.][#.| \t,;"]*$)|^\s*[0-9]+x[0-9]', re.IGNORECASE | re.MULTILINE
)
_MAX_SUFFIXES = 10


def _lines(text: str) -> list[tuple[int, list[str]]]:
    """The words of each line, without comments, and without a title above the board."""
    lines = [(n, re.findall(r'[^\s,;"]+', line)) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, words) for n, words in lines if words and not words[0].startswith("|")]
    for k, (_, words) in enumerate(lines):
        if not _is_title(words):
            return lines[k:]
    return lines


def _is_title(words: list[str]) -> bool:
    """Whether a line has prose, or is one word such as a year. `abs` beside `ab` is no prose, but a suffixed cell."""
    if len(words) == 1 and len(words[0]) > 2 and words[0].isalnum():
        return True
    different = set(words)
    return any(_PROSE.match(word) and word[:2] not in different for word in different)


def is_knuth(text: str) -> bool:
    """Whether the text starts with cells, and has neither keywords nor drawings."""
    head = text[:100_000]
    lines = _lines(head)
    if not lines:
        return False
    _, first_words = lines[0]
    return bool(_START.match(first_words[0])) and not _KEYWORD_OR_DRAWING.search(head)


def read_knuth(text: str, pieces: str | None, up_to_symmetry: bool) -> Puzzle:
    if pieces is not None:
        raise InputError("Knuth's format lists its own pieces, so --pieces cannot be used with it")
    if len(text) > 20 * MAX_CELLS:
        raise InputError(f"a board and its pieces may take at most {20 * MAX_CELLS} characters")
    lines = _lines(text)
    if len(lines) < 2:
        raise InputError("expected a line of the board's cells, then a line for each piece", line=1)
    board = _shape(*lines[0])
    cells = 0
    found: dict[str, Piece] = {}
    for n, (head, *words) in lines[1:]:
        name, fewest, most = _name_and_bounds(n, head)
        piece = found.get(name, Piece(name, (), fewest, most))
        if (piece.fewest, piece.most) != (fewest, most):
            raise InputError(f"the piece {name} had another multiplicity on an earlier line", line=n)
        found[name] = replace(piece, shapes=(*piece.shapes, _shape(n, words)))
        cells += len(found[name].shapes[-1])
        if len(found) > MAX_PIECES or cells > MAX_CELLS:
            raise InputError(f"a puzzle has at most {MAX_PIECES} pieces, of {MAX_CELLS} cells in all", line=n)
    puzzle = Puzzle(board, tuple(found.values()), False, up_to_symmetry)
    warn_of_wrong_area(puzzle, f"add a piece of one cell, as in '0:{len(board)}|empty 00'", "write 0:1| before a name")
    return puzzle


def _name_and_bounds(line: int, word: str) -> tuple[str, int, int]:
    """A piece's name, and its fewest and most copies, from the first word of its line."""
    if not (match := _PIECE.fullmatch(word)):
        raise InputError(f"expected a piece's name, such as L, 2|L or 0:2|L, not {reprlib.repr(word)}", line=line)
    name = match[3]
    most = int(match[2] or 1)
    fewest = int(match[1] or most)
    if most < 1 or most < fewest:
        raise InputError(f"the piece {name} cannot be used from {fewest} to {most} times", line=line)
    return name, fewest, most


def _shape(line: int, words: list[str]) -> Shape:
    cells: set[Cell] = set()
    suffixes = set()
    for word in dict.fromkeys(words):
        if not (match := _CELLS.fullmatch(word)):
            raise InputError(
                f"expected two coordinates and perhaps a suffix, such as 3a or [0-5][0-9], not {reprlib.repr(word)}",
                line=line,
            )
        rows, cols, suffix = match.groups()
        suffixes.add(suffix)
        if len(suffixes - {""}) > _MAX_SUFFIXES:
            raise InputError(f"a line has at most {_MAX_SUFFIXES} different suffixes", line=line)
        cells.update(product([0], _values(line, rows), _values(line, cols), [suffix]))
    if "" not in suffixes:
        raise InputError("expected at least one cell of just two coordinates", line=line)
    return tuple(sorted(cells))


def _values(line: int, coordinate: str) -> set[int]:
    values: set[int] = set()
    for first, last in re.findall(r"(\w)(?:-(\w))?", coordinate):
        low, high = _DIGITS.index(first), _DIGITS.index(last or first)
        if high < low:
            raise InputError(f"the range {first}-{last} goes downwards", line=line)
        values.update(range(low, high + 1))
    return values
