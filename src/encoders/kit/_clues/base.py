"""What every declaration of clues offers, and the clues of one puzzle as its rules take them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from .._answers import Cell, at
from .._board import Board
from .._encoding import Clue
from .._grid import Grid
from .._overlays import Point
from .._picture import Picture
from ..puzzlink import Link

Place = Literal["cell", "room", "outside"]


class Clues(Sequence[Clue]):
    """Some clues of a puzzle, in reading order. A rule takes their `cells` and `values`, and them as its `clues`."""

    def __init__(self, clues: Mapping[Cell, Any], name: Callable[[Cell, Any], str]) -> None:
        self.cells: list[Cell] = sorted(clues)
        self.values: list[Any] = [clues[cell] for cell in self.cells]
        self._name = name  # names are made only when they are needed, which is seldom

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return Clue(self._name(self.cells[index], self.values[index]), self.cells[index])

    def items(self) -> Iterator[tuple[Cell, Any]]:
        """Each clue's cell and value."""
        return zip(self.cells, self.values)


class ClueType(ABC):
    """One sort of clue that a kind has. An editor can tell from `place`, `places` and `values` what may go where."""

    name = "clue"  # of one clue: "number", "pearl"
    place: Place
    values: Sequence[Any] = ()  # that a clue can have, for an editor; none if they cannot be listed
    removed: Any = None  # what is left where a clue is removed: a wall stays a wall when it loses its number
    blocks = 0  # how many blocks of rows it takes in the `grid` format
    at_points = False  # whether those rows have a token for each corner of a cell
    margin = 0  # how many rows and columns, at the top and the left, puzz.link leaves out of the grid's size
    has_commas = False  # whether a clue's text may hold commas, which then do not separate cells

    _field: str  # of a Board, where the clues are

    def on(self, board: Board[Any]) -> Clues:
        """The clues of this type that a puzzle has."""
        clues = getattr(board, self._field)
        if self.removed is not None:
            clues = {cell: value for cell, value in clues.items() if value != self.removed}
        return Clues(clues, lambda cell, value: self.describe(board, cell, value))

    def describe(self, board: Board[Any], cell: Cell, value: Any) -> str:
        """One clue in words, as an explanation names it."""
        return f"the {value} at {at(*cell)}"

    def extents(self, board: Board[Any]) -> Mapping[str, Sequence[Cell]]:
        """By name, the cells that a hint lights up for each clue that is not just in one cell."""
        return {}

    def put(self, board: Board[Any], cell: Cell, value: Any) -> Board[Any]:
        """The board with this clue in one of `places`, or with None, with nothing there."""
        return self._with(board, {**getattr(board, self._field), cell: value})

    def keep(self, board: Board[Any], cells: Collection[Cell]) -> Board[Any]:
        """The board with all clues of this type removed, except those at these cells."""
        clues = {cell: value if cell in cells else self.removed for cell, value in getattr(board, self._field).items()}
        return self._with(board, clues)

    def _with(self, board: Board[Any], clues: Mapping[Cell, Any]) -> Board[Any]:
        changes: dict[str, Any] = {
            self._field: {cell: clues[cell] for cell in sorted(clues) if clues[cell] is not None}
        }
        return replace(board, **changes)

    def check(self, board: Board[Any]) -> None:  # noqa: B027
        """Raise `ClueError` for what an editor can put on a board, but `read` would refuse."""

    def choices(self, board: Board[Any]) -> Sequence[Any]:
        """The `values` that are worth offering on this board."""
        return self.values

    def centre(self, cell: Cell, value: Any) -> Point:
        """Where a clue is drawn. The centres of cells are at whole numbers."""
        return cell

    def from_text(self, board: Board[Any], text: str) -> Any:
        """The clue that someone typed in an editor, or None. Bad text raises a ValueError, as in `CellClues.parse`."""
        raise ValueError(f"a {self.name} cannot be typed")

    def to_text(self, board: Board[Any], value: Any) -> str:
        """What `from_text` reads."""
        return str(value)

    @abstractmethod
    def places(self, board: Board[Any]) -> list[Cell]:
        """Where such a clue can stand."""

    @abstractmethod
    def draw(self, picture: Picture, board: Board[Any]) -> None:
        """Add the clues to a picture."""

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        """The board with the clues that the grid has from this block on."""
        return board

    @abstractmethod
    def write(self, board: Board[Any]) -> list[list[object]]:
        """The rows of the `grid` format that hold the clues, with None for an empty cell."""

    @abstractmethod
    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        """The board with the clues that come next in a puzz.link URL."""

    @abstractmethod
    def write_link(self, board: Board[Any]) -> str:
        """What `read_link` reads."""
