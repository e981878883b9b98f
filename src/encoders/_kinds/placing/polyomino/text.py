"""Boards and pieces as words and drawings:

board           or `board 6x10`, `board 3x3x3`
####
#..#
OO##            a letter marks a piece that is placed already
OO##
pieces pentominoes + O4 optional
piece corner x2
## | #.         layers stand side by side
#. | ..
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain, pairwise, product
from math import prod

from dlx_core import InputError
from encoders.kit import split_before

from .area import warn_of_wrong_area
from .drawing import CELL, read_drawing
from .named import SETS, named, set_name
from .placed import with_placed
from .shapes import MAX_CELLS, MAX_PIECES, MIRROR, PLANE, SPACE, STAY, Piece, Puzzle, Shape, orientations

MAX_TEXT = 2_000_000

_SIZE = r"([0-9]{1,9})\s*[x×*]\s*([0-9]{1,9})(?:\s*[x×*]\s*([0-9]{1,9}))?"
_ONE_LINE = re.compile(rf"\s*{_SIZE}(?:[ \t,;]+([^\n]*))?\s*", re.IGNORECASE)
_KEYWORD = re.compile(r'[ \t,;"]*(board|pieces?)\b:?(.*)', re.IGNORECASE)
_COUNT = re.compile(r"[x×]([0-9]{1,9})(?:-([0-9]{1,9}))?")
_WORD = re.compile(r"[^\W\d_]{3}")
_ROW = re.compile(r'[ \t,;"]*[#.0-9A-Za-z]+(?:\s*\|\s*[#.0-9A-Za-z]+)*[ \t,;"]*')  # of a board, without spaces
_SIDES = ("one-sided", "two-sided", "fixed")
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
    lines = _without_title([(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t\f,;"')])
    return _puzzle(_sections(lines), pieces, up_to_symmetry)


def _sections(lines: list[tuple[int, str]]) -> list[_Section]:
    """Group numbered lines, none of them blank, under their keywords. Titles and comments are dropped."""
    double_spaced = all(later - earlier > 1 for (earlier, _), (later, _) in pairwise(lines))
    widths = {_width(line) for _, line in lines if (CELL in line and not _WORD.search(line)) or _has_run(line)}
    sections: list[_Section] = []
    for k, (number, line) in enumerate(lines):
        follows_blank_line = k > 0 and lines[k - 1][0] < number - 1
        if keyword := _KEYWORD.fullmatch(line):
            sections.append(_Section(keyword[1].lower(), _words(keyword[2]), number))
        elif _WORD.search(line) and not _is_row_of_board(line, sections, widths):
            first = _words(line)[0].lower()
            is_title = not sections and not _is_near_keyword(line)
            if not is_title and not first.startswith(("#", "//")):
                raise InputError(f"expected board, pieces, piece or a drawing, not {reprlib.repr(first)}", line=number)
        elif not sections and is_one_line(line):
            sections.append(_Section("board", _words(line), number))
        elif not sections:
            sections.append(_Section("board", [], number, [(number, line)]))
        elif sections[-1].rows and follows_blank_line and not double_spaced:
            raise InputError(
                "a blank line parts this row from its drawing; start a piece with 'piece NAME', "
                "and put layers side by side with | between them",
                line=number,
            )
        else:
            sections[-1].rows.append((number, line))
    return sections


def split_boards(text: str) -> Iterator[tuple[int, str]]:
    """Yield the first line and the text of each puzzle, for `Format.split`. Each starts with `board` or a title.

    The text stays whole if some boards have pieces below them and others none, as those may be meant for all.
    """
    puzzles = list(split_before(text, r'(?i)[ \t,;"]*board\b'))
    keywords = [
        [match[1].lower() for match in map(_KEYWORD.fullmatch, part.split("\n")) if match] for _, part in puzzles
    ]
    boards_come_first = all(words[:1] == ["board"] for words in keywords)
    all_or_none_have_pieces = len({len(words) > 1 for words in keywords}) == 1
    return iter(puzzles if boards_come_first and all_or_none_have_pieces else [(1, text)])


def _without_title(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines from the first keyword on. Without the keyword `board`, from the first that may be the board."""
    keywords = {k: match[1].lower() for k, (_, line) in enumerate(lines) if (match := _KEYWORD.fullmatch(line))}
    above = [line for _, line in lines[: min(keywords, default=len(lines))]]
    if any(map(_is_near_keyword, above)):
        return lines
    if "board" in keywords.values():
        is_second_board = len(above) > 1 and all(re.fullmatch(r"[#.|\s]+", line) for line in above)
        return lines if is_second_board else lines[len(above) :]
    starts = [k for k, line in enumerate(above) if CELL in line or is_one_line(line)]
    if not starts:
        return lines
    # The board may begin higher up, with rows that hold only gaps and placed pieces.
    start = starts[0]
    width = _width(above[start])
    for k in range(start):
        if _width(above[k]) == width or "." in above[k]:
            return lines[k:]
    return lines[start:]


def _is_near_keyword(line: str) -> bool:
    """Whether the line's first word looks like a misspelt keyword."""
    words = _words(line)
    if not words:
        return False
    return bool(get_close_matches(words[0].lower(), ["board", "piece", "pieces"], n=1, cutoff=0.75))


def _width(line: str) -> int:
    return len(re.sub(r'[\s,;"]', "", line))


def _has_run(line: str) -> bool:
    """Whether a line is in capitals and repeats a mark, as a row with placed pieces does and a word seldom."""
    return line.isupper() and _ROW.fullmatch(line) is not None and re.search(r"([#0-9A-Z])\1", line) is not None


def _is_row_of_board(line: str, sections: Sequence[_Section], widths: Collection[int]) -> bool:
    """Whether a line with three letters in a row shows placed pieces, and is no title or comment.

    `widths` are those of the lines that are plainly rows.
    """
    may_be_in_board = not sections or (sections[-1].keyword == "board" and not sections[-1].words)
    if not may_be_in_board or not _ROW.fullmatch(line):
        return False
    return _width(line) in widths and (bool(sections) or CELL in line or line.isupper())


def _words(text: str) -> list[str]:
    return re.findall(r'\+|[^\s,;"+]+', text)


def _puzzle(sections: Sequence[_Section], more: str | None, up_to_symmetry: bool) -> Puzzle:
    boards = [section for section in sections if section.keyword == "board"]
    if not boards:
        raise InputError("there is no board: start with 'board 6x10' or a drawing", line=1)
    if len(boards) > 1:
        raise InputError("there is already a board", line=boards[1].line)
    marked, solid = _board(boards[0])
    board = tuple(sorted(chain(*marked.values())))
    rest = [section for section in sections if section.keyword != "board"]
    if not rest and more is None:
        if (len(board), solid) not in _USUAL:
            raise InputError("there are no pieces: name some, such as pentominoes, in the input or with --pieces")
        more = _USUAL[len(board), solid]
    if more is not None:
        rest.append(_Section("pieces", _words(more), None))
    marked.pop(CELL, None)
    puzzle = Puzzle(board, _pieces(rest, solid), solid, up_to_symmetry)
    puzzle = with_placed(puzzle, marked, [n for n, _ in boards[0].rows])
    warn_of_wrong_area(puzzle, "add monominoes to stand for them, as in '+ I1 any'", "mark them 'optional'")
    return puzzle


def _pieces(sections: Sequence[_Section], solid: bool) -> tuple[Piece, ...]:
    """The pieces that the sections draw or name. An error that has no line gets that of its section."""
    pieces: dict[str, Piece] = {}
    for section in sections:
        try:
            found = [_drawn_piece(section, solid, len(pieces))] if section.rows else _named_pieces(section, solid)
            for piece in found:
                if piece.name in pieces:
                    raise InputError(f"there is already a piece {piece.name}; for two of it, write x2 after it once")
                pieces[piece.name] = piece
                if not solid and any(layer > 0 for layer, _, _, _ in piece.shapes[0]):
                    raise InputError(f"the piece {piece.name} has several layers, but the board is flat")
                if len(pieces) > MAX_PIECES:
                    raise InputError(f"a puzzle has at most {MAX_PIECES} different pieces")
        except InputError as error:
            raise InputError(error.cause, line=error.line or section.line) from None
    return tuple(pieces.values())


def _board(section: _Section) -> tuple[dict[str, Shape], bool]:
    """The cells that have each mark, and whether they are in space."""
    if section.rows and not section.words:
        return read_drawing(section.rows, letters=True), "|" in section.rows[0][1]
    size = re.fullmatch(_SIZE, " ".join(section.words), re.IGNORECASE)
    if not size or section.rows:
        raise InputError(
            "a board is either a size, such as 6x10 or 3x3x3, or a drawing below 'board'", line=section.line
        )
    sides = [int(side) for side in size.groups() if side]
    if not 1 <= prod(sides) <= MAX_CELLS:
        raise InputError(f"a board has 1 to {MAX_CELLS} cells, not {prod(sides)}", line=section.line)
    solid = len(sides) == 3
    layers, rows, cols = sides if solid else (1, *sides)
    return {CELL: tuple(product(range(layers), range(rows), range(cols), [""]))}, solid


def _described(words: Sequence[str], solid: bool) -> tuple[Piece, list[str]]:
    """A piece, without name or shape, with the number and the sides that the words give; and the other words."""
    counts: list[tuple[int, int | None]] = []
    sides = []
    others = []
    for word in words:
        if count := _COUNT.fullmatch(word.lower()):
            counts.append((int(count[1]), int(count[2] or count[1])))
        elif word.lower() in _SIDES:
            sides.append(word.lower())
        elif word.lower() not in ("optional", "any"):
            others.append(word)
    flags = {word.lower() for word in words}
    if "any" in flags:
        counts.append((0, None))
    if "fixed" in sides and "one-sided" in sides:  # a fixed piece is one-sided anyway
        sides.remove("one-sided")
    if len(counts) > 1 or len(sides) > 1:
        raise InputError("these words hold for all pieces up to the next +, so they must not disagree")
    fewest, most = counts[0] if counts else (1, 1)
    if most is not None and (most < 1 or most < fewest):
        raise InputError("a number of copies is at least x1, and a range goes upwards, as in x0-2")
    if "optional" in flags:
        fewest = 0
    mirrors = "two-sided" in sides if sides else not solid
    return Piece("", (), fewest, most, mirrors, turns="fixed" not in sides), others


def _drawn_piece(section: _Section, solid: bool, earlier: int) -> Piece:
    if section.keyword == "pieces":
        raise InputError("put 'piece NAME' above each drawing", line=section.rows[0][0])
    piece, names = _described(section.words, solid)
    if len(names) > 1:
        raise InputError(
            f"expected x2, x0-2, optional, any, one-sided, two-sided or fixed, not {reprlib.repr(names[1])}"
        )
    name = names[0].rstrip(":") if names else f"#{earlier + 1}"
    if not _NAME.fullmatch(name):
        raise InputError("the name of a piece has 1 to 16 characters, and no | or :")
    shape = tuple(STAY(read_drawing(section.rows)[CELL]))
    return replace(piece, name=name, shapes=(shape,))


def _named_pieces(section: _Section, solid: bool) -> Iterator[Piece]:
    for group in " ".join(section.words).split("+"):
        piece, names = _described(group.split(), solid)
        if not names:
            raise InputError("expected a drawing below, or the name of a piece or a set")
        for word in names:
            if (shapes := named(word)) is None:
                close = get_close_matches(word.lower(), [*SETS, "optional", *_SIDES], 1)
                hint = f"did you mean {close[0]}?" if close else f"the sets are {', '.join(SETS)}; for copies write x2"
                raise InputError(f"{reprlib.repr(word)} has no drawing and names no piece or set; {hint}")
            for name, shape in shapes.items():
                forms = _members(name, shape, piece, solid) if set_name(word) else {name: shape}
                for form_name, form in forms.items():
                    yield replace(piece, name=form_name, shapes=(form,))


def _members(name: str, shape: Shape, piece: Piece, solid: bool) -> dict[str, Shape]:
    """The pieces that one shape gives a set, where fixed or one-sided forms count as different pieces.

    As is usual, there are thus 18 one-sided pentominoes and 63 fixed ones.
    """
    if not piece.turns:
        forms = orientations([shape], SPACE if solid else PLANE, mirrors=not solid)
        return {f"{name}.{k}": form for k, form in enumerate(forms, 1)} if len(forms) > 1 else {name: shape}
    if not (piece.mirrors or solid):
        mirrored = tuple(sorted(MIRROR(shape)))
        if mirrored not in orientations([shape], PLANE, mirrors=False):
            return {name: shape, name + "'": mirrored}
    return {name: shape}
