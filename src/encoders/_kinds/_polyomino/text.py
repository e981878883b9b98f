"""Boards and pieces as words and drawings:

board           or `board 6x10`, `board 3x3x3`
####
#..#
pieces pentominoes + O4 optional
piece corner x2
## | #.         layers stand side by side
#. | ..
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import pairwise, product
from math import prod

from dlx_core import InputError

from ...kit import at
from .named import SETS, named
from .shapes import MAX_CELLS, MAX_PIECES, MIRROR, PLANE, STAY, Piece, Puzzle, Shape, drawn, orientations

MAX_TEXT = 2_000_000

_SIZE = r"([0-9]{1,9})\s*[x×*]\s*([0-9]{1,9})(?:\s*[x×*]\s*([0-9]{1,9}))?"
_ONE_LINE = re.compile(rf"\s*{_SIZE}(?:[ \t,;]+([^\n]*))?\s*", re.IGNORECASE)
_KEYWORD = re.compile(r'[ \t,;"]*(board|pieces?)\b:?(.*)', re.IGNORECASE)
_COUNT = re.compile(r"[x×]([0-9]{1,9})(?:-([0-9]{1,9}))?")
_WORD = re.compile(r"[^\W\d_]{3}")
_NAME = re.compile(r"[^\s|:]{1,16}")
_USUAL = {(60, False): "pentominoes", (60, True): "pentominoes", (27, True): "soma"}  # by cells, and whether solid


@dataclass
class _Section:
    keyword: str
    words: list[str]
    line: int | None
    rows: list[tuple[int, str]] = field(default_factory=list)


def is_one_line(text: str) -> bool:
    """Whether the text is a size, perhaps followed by names of pieces."""
    return len(text) < 10_000 and _ONE_LINE.fullmatch(text) is not None


def read_one_line(text: str, pieces: str | None, up_to_symmetry: bool) -> Puzzle:
    if not is_one_line(text) or not (match := _ONE_LINE.fullmatch(text)):
        raise InputError("expected a size and pieces, such as '6x10 pentominoes'")
    sections = [_Section("board", ["x".join(filter(None, match.groups()[:3]))], None)]
    if words := _words(match[4] or ""):
        sections.append(_Section("pieces", words, None))
    return _puzzle(sections, pieces, up_to_symmetry)


def read_text(text: str, pieces: str | None, up_to_symmetry: bool) -> Puzzle:
    if len(text) > MAX_TEXT:
        raise InputError(f"a board and its pieces may take at most {MAX_TEXT} characters")
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t\f,;"')]
    double_spaced = all(b - a > 1 for (a, _), (b, _) in pairwise(lines))
    sections: list[_Section] = []
    for k, (n, line) in enumerate(lines):
        if keyword := _KEYWORD.fullmatch(line):
            sections.append(_Section(keyword[1].lower(), _words(keyword[2]), n))
        elif _WORD.search(line):
            first = _words(line)[0].lower()
            titles = not sections and not get_close_matches(first, ["board", "piece", "pieces"], 1, 0.75)
            if not titles and not first.startswith(("#", "//")):
                raise InputError(f"expected board, pieces, piece or a drawing, not {reprlib.repr(first)}", line=n)
        elif not sections:
            sections.append(
                _Section("board", _words(line), n) if is_one_line(line) else _Section("board", [], n, [(n, line)])
            )
        elif sections[-1].rows and lines[k - 1][0] < n - 1 and not double_spaced:
            raise InputError(
                "a blank line parts this row from its drawing; start a piece with 'piece NAME', "
                "and put layers side by side with | between them",
                line=n,
            )
        else:
            sections[-1].rows.append((n, line))
    return _puzzle(sections, pieces, up_to_symmetry)


def _words(text: str) -> list[str]:
    return re.findall(r'\+|[^\s,;"+]+', text)


def _puzzle(sections: Sequence[_Section], more: str | None, up_to_symmetry: bool) -> Puzzle:
    boards = [section for section in sections if section.keyword == "board"]
    if len(boards) != 1:
        cause = "there is already a board" if boards else "there is no board: start with 'board 6x10' or a drawing"
        raise InputError(cause, line=boards[1].line if boards else 1)
    board, solid = _board(boards[0])
    rest = [section for section in sections if section.keyword != "board"]
    if not rest and more is None:
        if (len(board), solid) not in _USUAL:
            raise InputError(f"there are no pieces: name some, such as {SETS[4]}, in the input or with --pieces")
        more = _USUAL[len(board), solid]
    if more is not None:
        rest.append(_Section("pieces", _words(more), None))
    pieces: dict[str, Piece] = {}
    for section in rest:
        try:
            for piece in _drawn_piece(section, solid, len(pieces)) if section.rows else _named_pieces(section, solid):
                if pieces.setdefault(piece.name, piece) is not piece:
                    raise InputError(f"there is already a piece {piece.name}; for two of it, write x2 after it once")
                if not solid and any(cell[0] for cell in piece.shapes[0]):
                    raise InputError(f"the piece {piece.name} has several layers, but the board is flat")
                if len(pieces) > MAX_PIECES:
                    raise InputError(f"a puzzle has at most {MAX_PIECES} different pieces")
        except InputError as error:
            raise InputError(error.cause, line=error.line or section.line) from None
    return Puzzle(board, tuple(pieces.values()), solid, up_to_symmetry)


def _board(section: _Section) -> tuple[Shape, bool]:
    """The cells, and whether they are in space."""
    if section.rows and not section.words:
        return _drawing(section.rows), "|" in section.rows[0][1]
    size = re.fullmatch(_SIZE, " ".join(section.words), re.IGNORECASE)
    if not size or section.rows:
        raise InputError(
            "a board is either a size, such as 6x10 or 3x3x3, or a drawing below 'board'", line=section.line
        )
    sides = [int(side) for side in size.groups() if side]
    if not 1 <= prod(sides) <= MAX_CELLS:
        raise InputError(f"a board has 1 to {MAX_CELLS} cells, not {prod(sides)}", line=section.line)
    layers, rows, cols = [1, *sides][-3:]
    return tuple(product(range(layers), range(rows), range(cols), [""])), len(sides) == 3


def _drawing(rows: Sequence[tuple[int, str]]) -> Shape:
    texts = [line.replace('"', "") for _, line in rows]
    if any(re.search("[#.].*[\t,;]|[,;]", text) for text in texts):  # from a spreadsheet, where a gap may be empty
        table = [re.split("[\t,;]", text.replace(" ", "")) for text in texts]
        width = max(k for row in table for k, cell in enumerate(row, 1) if cell)
        texts = ["".join(cell or "." for cell in (row + [""] * width)[:width]) for row in table]
    layers = ["".join(text.split()).split("|") for text in texts]
    height, width = len(layers[0]), len(layers[0][0])
    if len(rows) * height * width > MAX_CELLS:
        raise InputError(f"a drawing has at most {MAX_CELLS} cells", line=rows[0][0])
    columns = [[mark.start() for mark in re.finditer(r"\S", text)] for text in texts]
    for r, (n, _) in enumerate(rows):
        if len(layers[r]) != height:
            raise InputError(f"row {r + 1} has {len(layers[r])} layers, not {height}", line=n)
        for row in layers[r]:
            if stray := re.search("[^#.]", row):
                raise InputError(
                    f"{at(r, stray.start())}: expected # for a cell or . for a gap, not {stray[0]!r}", line=n
                )
            if len(row) != width:
                where = (
                    f"column {len(row) + 1} is missing" if len(row) < width else f"column {width + 1} is one too many"
                )
                raise InputError(f"row {r + 1} has {len(row)} cells, not {width}: {where}; write . for a gap", line=n)
        if columns[r] != columns[0] and not any("." in text for text in texts):
            raise InputError(f"row {r + 1} does not line up with row 1; write . for a gap, not a space", line=n)
    if not (shape := drawn(*zip(*layers))):
        raise InputError("this drawing has no cells: write # for each", line=rows[0][0])
    return shape


def _described(words: Sequence[str], solid: bool) -> tuple[Piece, list[str]]:
    """A piece, without name or shape, with the number and the sides that the words give; and the other words."""
    counts, sides, others = [], [], []
    for word in words:
        if count := _COUNT.fullmatch(word.lower()):
            counts.append((int(count[1]), int(count[2] or count[1])))
        elif word.lower() in ("one-sided", "two-sided"):
            sides.append(word.lower() == "two-sided")
        elif word.lower() not in ("optional", "any"):
            others.append(word)
    flags = {word.lower() for word in words}
    if len(counts) + ("any" in flags) > 1 or len(sides) > 1:
        raise InputError("these words hold for all pieces up to the next +, so they must not disagree")
    fewest, most = counts[0] if counts else (0, None) if "any" in flags else (1, 1)
    if most is not None and not max(fewest, 1) <= most:
        raise InputError("a number of copies is at least x1, and a range goes upwards, as in x0-2")
    return Piece("", (), 0 if "optional" in flags else fewest, most, sides[0] if sides else not solid), others


def _drawn_piece(section: _Section, solid: bool, earlier: int) -> Iterator[Piece]:
    if section.keyword == "pieces":
        raise InputError("put 'piece NAME' above each drawing", line=section.rows[0][0])
    piece, names = _described(section.words, solid)
    if len(names) > 1:
        raise InputError(f"expected x2, x0-2, optional, any, one-sided or two-sided, not {reprlib.repr(names[1])}")
    name = names[0].rstrip(":") if names else f"#{earlier + 1}"
    if not _NAME.fullmatch(name):
        raise InputError("the name of a piece has 1 to 16 characters, and no | or :")
    yield replace(piece, name=name, shapes=(tuple(STAY(_drawing(section.rows))),))


def _named_pieces(section: _Section, solid: bool) -> Iterator[Piece]:
    """A one-sided set has both mirror images of each piece, as is usual: there are 18 one-sided pentominoes."""
    for group in " ".join(section.words).split("+"):
        piece, names = _described(group.split(), solid)
        if not names:
            raise InputError("expected a drawing below, or the name of a piece or a set")
        for word in names:
            if (shapes := named(word)) is None:
                close = get_close_matches(word.lower(), [*SETS, "optional", "one-sided", "two-sided"], 1)
                hint = f"did you mean {close[0]}?" if close else f"the sets are {', '.join(SETS)}; for copies write x2"
                raise InputError(f"{reprlib.repr(word)} has no drawing and names no piece or set; {hint}")
            for name, shape in shapes.items():
                yield replace(piece, name=name, shapes=(shape,))
                if len(shapes) > 1 and not (piece.mirrors or solid):
                    mirrored = tuple(sorted(MIRROR(shape)))
                    if mirrored not in orientations([shape], PLANE, mirrors=False):
                        yield replace(piece, name=name + "'", shapes=(mirrored,))
