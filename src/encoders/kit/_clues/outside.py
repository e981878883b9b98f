"""Clues that stand outside the grid, at an end of a row or a column."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from dlx_core import InputError
from dlx_core.polling import poll

from .._answers import Cell
from .._board import Board
from .._grid import EMPTY, MAX_SIDE, check_size
from .._picture import Picture
from .._reading import split_at_blank_lines
from ..puzzlink import Link
from .base import ClueType
from .cells import Numbers

Side = Literal["top", "bottom", "left", "right"]

# The step away from the grid on each side, in the order of a URL.
_OUTWARDS: dict[Side, Cell] = {"top": (-1, 0), "bottom": (1, 0), "left": (0, -1), "right": (0, 1)}
_SEPARATOR = re.compile(r" *[,;\t] *| +")
_HEADER = re.compile(r"([0-9]{1,9})[ xX×,;\t]+([0-9]{1,9})((?:[ ,;\t].*)?)")


class Outside(ClueType):
    """A number at the end of a row or column, on some sides of the grid. With `lists`, a tuple of numbers.

    In the `grid` format they come straight after the header, which is required: a line for each side or, with `lists`,
    a line for each row and column, with 0 for an empty list.
    """

    place = "outside"
    _field = "outside"

    def __init__(self, sides: Sequence[Side], number: Numbers, *, lists: bool = False) -> None:
        if isinstance(sides, str) or not set(sides) <= _OUTWARDS.keys():
            raise TypeError(f"the sides are a list of some of {', '.join(_OUTWARDS)}, not {sides!r}")
        self.sides, self.number, self.lists = sides, number, lists
        self.name, self.values = number.name, () if lists else number.values

    def places(self, board: Board[Any]) -> list[Cell]:
        return [place for side in self.sides for place in _along(board, side)]

    def line(self, board: Board[Any], place: Cell) -> list[Cell]:
        """The cells of the row or column that a clue is about, from the clue's end to the other."""
        (r, c), (down, right) = place, _OUTWARDS[_side_of(board, place)]
        return [(r - k * down, c - k * right) for k in range(1, (board.rows if down else board.cols) + 1)]

    def describe(self, board: Board[Any], cell: Cell, value: Any) -> str:
        return f"the {self.to_text(board, value)} {self._place_in_words(board, cell)}"

    def _place_in_words(self, board: Board[Any], cell: Cell) -> str:
        (r, c), side = cell, _side_of(board, cell)
        where = {"top": "above", "bottom": "below", "left": "left of", "right": "right of"}[side]
        line = f"column {c + 1}" if side in ("top", "bottom") else f"row {r + 1}"
        return f"{where} {line}"

    def _spelt(self, value: Any) -> list[str]:
        return [self.number.spell(number) for number in (value or [0] if self.lists else [value])]

    def choices(self, board: Board[Any]) -> Sequence[Any]:
        return () if self.lists else self.number.choices(board)

    def from_text(self, board: Board[Any], text: str) -> Any:
        return self._clues_in(text, [(0, 0)]).get((0, 0))

    def to_text(self, board: Board[Any], value: Any) -> str:
        return " ".join(self._spelt(value))

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        if self.lists:
            picture.guides = 5
        for (r, c), value in board.outside.items():
            down, right = _OUTWARDS[_side_of(board, (r, c))]
            texts = self._spelt(value)
            for k, text in enumerate(reversed(texts) if down + right < 0 else texts):
                picture.write(r + k * down, c + k * right, text, given=True)

    def split(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield the first line and the text of each puzzle. A blank line ends one that has all its outside clues.

        It ends any other only if such a puzzle follows, so that a blank line among the clues is one fault.
        """
        first, puzzle, is_short = 1, "", False
        for line, passage in split_at_blank_lines(text):
            missing = self._missing_lines(passage)
            if is_short and (missing is None or missing > 0):
                puzzle += "\n" * (line - first - puzzle.count("\n")) + passage
                is_short = (self._missing_lines(puzzle) or 0) > 0
                continue
            if puzzle:
                yield first, puzzle
            first, puzzle, is_short = line, passage, (missing or 0) > 0
        if puzzle:
            yield first, puzzle

    def _missing_lines(self, text: str) -> int | None:
        """How many more lines of outside clues the text needs, or None if it has no header."""
        poll()
        lines = text.split("\n")
        filled = _from_header(lines)
        if not filled:
            return None
        rows, cols, _ = _header_parts(lines[filled[0]])
        needed = (
            sum(cols if side in ("top", "bottom") else rows for side in self.sides) if self.lists else len(self.sides)
        )
        return needed - len(filled[1:]) if max(rows, cols) <= MAX_SIDE else None

    def read_lines(self, text: str) -> tuple[Board[Any], str, dict[Cell, int]]:
        """The board with its outside clues, the text with their lines made blank, and the line of each place."""
        lines = text.split("\n")
        filled = _from_header(lines)
        if not filled:
            line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
            raise InputError("a puzzle with clues outside its grid starts with a header, ROWS COLS", line=line)
        header, *rest = filled
        board = self._read_header(lines[header], header + 1)
        places = [[place] for place in self.places(board)] if self.lists else [_along(board, s) for s in self.sides]
        if len(rest) < len(places):
            cause = f"expected {len(places)} lines of outside clues, not {len(rest)}"
            if not self.lists:
                raise InputError(cause, line=filled[-1] + 1)
            at_fault = next((above + 1 for above, k in pairwise(filled) if k > above + 1), filled[-1])
            raise InputError(f"{cause}; write 0, not a blank line, for an empty row or column", line=at_fault + 1)
        for k, some in zip(rest, places):
            try:
                board.outside.update(self._clues_in(lines[k], some))
            except ValueError as error:
                raise InputError(f"{error}, in {reprlib.repr(lines[k].strip())}", line=k + 1) from None
            lines[k] = ""
        lines[header] = f"{board.rows} {board.cols}"
        return board, "\n".join(lines), {place: k + 1 for k, some in zip(rest, places) for place in some}

    def _read_header(self, text: str, line: int) -> Board[Any]:
        """An empty board. Where the clues are single numbers, a square's header may give its side a third time."""
        rows, cols, words = _header_parts(text)
        check_size(rows, cols, line)
        board: Board[Any] = Board(rows, cols)
        if not self.lists and rows == cols and words[:1] == [str(rows)]:
            del words[0]
        if words:
            from .._untidy.further_words import variant_error

            raise variant_error(words, line, self.variant(board, words))
        return board

    def variant(self, board: Board[Any], words: Sequence[str]) -> str | None:
        """For the error that refuses these further words of a header: what they mean, as in "with diagonals"."""
        return None

    def _clues_in(self, line: str, places: Sequence[Cell]) -> dict[Cell, Any]:
        tokens = _SEPARATOR.split(line.strip(" ").lower())
        if self.lists:
            tokens = list(filter(None, tokens))
            if len(tokens) == 1 and tokens[0] in EMPTY | {"0"}:
                return {places[0]: ()} if tokens == ["0"] else {}
            return {places[0]: tuple(map(self.number.parse, tokens))}
        if len(tokens) < len(places) or any(tokens[len(places) :]):
            raise ValueError(f"expected {len(places)} clues, with - for none")
        clues = dict(zip(places, map(self.number.token, tokens)))
        return {place: clue for place, clue in clues.items() if clue is not None}

    def write(self, board: Board[Any]) -> list[list[object]]:
        clues = board.outside
        if self.lists:
            return [[*self._spelt(clues[place])] if place in clues else [None] for place in self.places(board)]
        return [[clues.get(place) for place in _along(board, side)] for side in self.sides]

    def _slots(self, board: Board[Any]) -> list[Cell]:
        """The place of each number of a URL. A list has room for as many as its line could need, the last first."""
        places = [place for side in _OUTWARDS if side in self.sides for place in _along(board, side)]
        if not self.lists:
            return places
        return [place for place in places for _ in range((len(self.line(board, place)) + 1) // 2)]

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        slots = self._slots(board)
        clues: dict[Cell, Any] = dict.fromkeys(slots, ()) if self.lists else {}
        for place, value in zip(slots, link.read(self.number.code, len(slots))):
            if value is None or (self.lists and value == 0):
                continue
            try:
                number = self.number.from_link(value)
            except ValueError as error:
                raise InputError(f"{self.describe(board, place, (value,) if self.lists else value)}: {error}") from None
            if number is not None:
                clues[place] = (number, *clues[place]) if self.lists else number
        return replace(board, outside=clues)

    def write_link(self, board: Board[Any]) -> str:
        if not self.lists:
            return self.number.code.write([board.outside.get(place) for place in self._slots(board)])
        waiting = {place: list(numbers) for place, numbers in board.outside.items()}
        if len(waiting) < len(self.places(board)):
            raise InputError("a URL cannot hold a row or column that has no clue")
        numbers = [waiting[place].pop() if waiting[place] else None for place in self._slots(board)]
        if any(waiting.values()):
            raise InputError("a URL cannot hold a clue with more numbers than its row or column has room for")
        return self.number.code.write(numbers)


def _from_header(lines: Sequence[str]) -> list[int]:
    """The indices of the header and of the filled lines below it. There are none unless only titles stand above it."""
    filled = [k for k, line in enumerate(lines) if line.strip()]
    start = next((place for place, k in enumerate(filled) if re.match(r"\s*[0-9]", lines[k])), None)
    return filled[start:] if start is not None and _HEADER.fullmatch(lines[filled[start]].strip()) else []


def _header_parts(header: str) -> tuple[int, int, list[str]]:
    """The rows, the columns and the further words of a header that `_from_header` has found."""
    match = _HEADER.fullmatch(header.strip())
    assert match is not None
    return int(match[1]), int(match[2]), re.findall(r"[^\s,;]+", match[3])


def _along(board: Board[Any], side: Side) -> list[Cell]:
    if side in ("top", "bottom"):
        return [(-1 if side == "top" else board.rows, c) for c in range(board.cols)]
    return [(r, -1 if side == "left" else board.cols) for r in range(board.rows)]


def _side_of(board: Board[Any], place: Cell) -> Side:
    r, c = place
    return "top" if r < 0 else "bottom" if r == board.rows else "left" if c < 0 else "right"
