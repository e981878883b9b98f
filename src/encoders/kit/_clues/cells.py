"""Clues that stand in cells."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from .._answers import Cell, at
from .._board import Board, ClueError, by_cell
from .._codec import NUMBERS, UNKNOWN, Code
from .._grid import EMPTY, Grid, number
from .._picture import Picture
from ..puzzlink import Link
from .base import ClueType

T = TypeVar("T")


class CellClues(ClueType, Generic[T]):
    """At most one clue in each cell. A subclass says how one is read, and may say how it is written and drawn."""

    place = "cell"
    blocks = 1
    code: Code = NUMBERS  # how a puzz.link URL spells the cells
    saved_sizes = 2  # how many numbers give the size in a file that puzz.link saved: 1 if the grid is always square
    is_saved_by_cell = True  # whether such a file has a token for each cell, as `read_saved` expects
    _field = "clues"

    @abstractmethod
    def parse(self, token: str) -> T | None:
        """The clue that a cell's text stands for, or None. The text is in lower case, and is not one of `EMPTY`.

        For bad text it raises a ValueError that says what was expected.
        """

    def parse_saved(self, token: str) -> T | None:
        """The same for a file that puzz.link saved, in which `.` is empty and `-` is a hidden number."""
        return self.parse("?" if token == "-" else token)

    def from_link(self, value: Any) -> T | None:
        """The clue for what `code` has read. It may raise ValueError too. A hidden number is read as a `?` is."""
        return self.parse("?") if value == UNKNOWN else value

    def spell(self, value: T) -> str:
        """What `parse` reads."""
        return str(value)

    def spell_saved(self, value: T) -> str:
        """What `parse_saved` reads."""
        return "-" if value == UNKNOWN else self.spell(value).replace("?", "-")

    def paint(self, picture: Picture, cell: Cell, value: T) -> None:
        """Draw one clue."""
        picture.write(*cell, self.spell(value), given=True)

    def describe(self, board: Board[Any], cell: Cell, value: T) -> str:
        return f"the {self.spell(value)} at {at(*cell)}"

    def places(self, board: Board[Any]) -> list[Cell]:
        return list(product(range(board.rows), range(board.cols)))

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        for cell, value in board.clues.items():
            self.paint(picture, cell, value)

    def token(self, token: str) -> T | None:
        """What `parse` gives, or None for any way to write an empty cell."""
        return None if token in EMPTY else self.parse(token)

    def from_text(self, board: Board[Any], text: str) -> T | None:
        return self.token(text.lower())

    def to_text(self, board: Board[Any], value: T) -> str:
        return self.spell(value)

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        return replace(board, clues=by_cell(grid.cells(self.token, block)))

    def read_saved(self, grid: Grid) -> Board[Any]:
        """The board of a file that puzz.link saved."""
        return Board.of(grid.cells(lambda token: None if token == "." else self.parse_saved(token)))

    def write(self, board: Board[Any]) -> list[list[object]]:
        return board.table({cell: self.spell(value) for cell, value in board.clues.items()})

    def write_saved(self, board: Board[Any]) -> list[list[object]]:
        """The rows that `read_saved` reads."""
        return board.table({cell: self.spell_saved(value) for cell, value in board.clues.items()})

    def from_link_at(self, cells: Sequence[Cell], link: Link) -> dict[Cell, T]:
        """The clues of these cells, which come next in the URL."""
        clues = {}
        for cell, value in zip(cells, link.read(self.code, len(cells))):
            try:
                if value is not None and (clue := self.from_link(value)) is not None:
                    clues[cell] = clue
            except ValueError as error:
                raise ClueError.at(cell, f"{error}, not {'?' if value == UNKNOWN else value}") from None
        return clues

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        return replace(board, clues=self.from_link_at(self.places(board), link))

    def write_link(self, board: Board[Any]) -> str:
        return self.code.write(board.cells())


class Numbers(CellClues[int]):
    """Whole numbers from `low` to `high`.

    `hidden` says what a `?` is: "refused", "empty", or "kept" as the value `UNKNOWN`, where it marks a clue's cell.
    """

    name = "number"

    def __init__(
        self, low: int, high: int, *, hidden: Literal["refused", "empty", "kept"] = "refused", code: Code = NUMBERS
    ) -> None:
        self.low, self.high, self.hidden, self.code = low, high, hidden, code
        self.values = range(low, high + 1)
        self.removed = UNKNOWN if hidden == "kept" else None

    def parse(self, token: str) -> int | None:
        if token == "?" and self.hidden != "refused":
            return self.removed
        return number(token, self.low, self.high)

    def choices(self, board: Board[Any]) -> Sequence[int]:
        """Few numbers count anything but cells, but the smallest grids are allowed any digit."""
        return range(self.low, min(self.high, max(board.rows * board.cols, 9)) + 1)

    def from_link(self, value: int) -> int | None:
        return value if value in self.values else self.parse(self.spell(value))

    def spell(self, value: int) -> str:
        return "?" if value == UNKNOWN else str(value)


class Symbol(NamedTuple):
    name: str  # "white pearl"
    spellings: Sequence[str]  # in the `grid` format, in lower case; the first is the one that is written
    look: Literal["white circle", "black circle", "black", "grey"]
    saved: str = ""  # in a file that puzz.link saved, if it is not among the spellings


class Symbols(CellClues[int]):
    """A few symbols, such as pearls or walls. Their values count from 1, as `puzzlink.packed` spells them."""

    def __init__(self, name: str, symbols: Mapping[int, Symbol], *, code: Code = NUMBERS) -> None:
        self.name, self.symbols, self.code = name, symbols, code
        self.values = list(symbols)

    def parse(self, token: str) -> int:
        token = re.sub(r"(?<=\d)\.0+$", "", token)  # a spreadsheet's 1.0 is 1
        for value, symbol in self.symbols.items():
            if token in symbol.spellings:
                return value
        ways = (f"{' or '.join(symbol.spellings[:2])} for a {symbol.name}" for symbol in self.symbols.values())
        raise ValueError(f"expected {', '.join(ways)}, or - for an empty cell")

    def parse_saved(self, token: str) -> int:
        spellings = {symbol.saved or str(value): value for value, symbol in self.symbols.items()}
        if token not in spellings:
            raise ValueError(f"expected {', '.join(spellings)} or .")
        return spellings[token]

    def from_link(self, value: int) -> int:
        if value not in self.symbols:
            raise ValueError(f"expected the number of a {self.name}")
        return value

    def spell(self, value: int) -> str:
        return self.symbols[value].spellings[0]

    def spell_saved(self, value: int) -> str:
        return self.symbols[value].saved or str(value)

    def describe(self, board: Board[Any], cell: Cell, value: int) -> str:
        return f"the {self.symbols[value].name} at {at(*cell)}"

    def paint(self, picture: Picture, cell: Cell, value: int) -> None:
        look = self.symbols[value].look
        if look == "black" or look == "grey":
            picture.fill(*cell, look)
        else:
            picture.circle(*cell, black=look == "black circle")
