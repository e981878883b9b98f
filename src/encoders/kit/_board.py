"""A puzzle on a grid, as plain data."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from dlx_core import InputError

from ._answers import Cell, Edge, at

T = TypeVar("T")
Room = tuple[Cell, ...]  # in reading order


@dataclass(frozen=True)
class Board(Generic[T]):
    """A size in cells, and the clues by (row, column), from 0 at the top left.

    A room's clue is listed under the room's first cell. An outside clue is listed under the place just beyond the end
    of its row or column, such as (-1, 3) above the fourth column.
    """

    rows: int
    cols: int
    clues: dict[Cell, T] = field(default_factory=dict)
    rooms: tuple[Room, ...] = ()  # in the order of their first cells
    room_clues: dict[Cell, Any] = field(default_factory=dict)
    outside: dict[Cell, Any] = field(default_factory=dict)
    inner_borders: frozenset[Edge] = frozenset()  # pairs of cells of one room with a border between them

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may have only the first three fields."""
        vars(self).update({"room_clues": {}, "outside": {}, **state})

    @classmethod
    def of(cls, table: Sequence[Sequence[T | None]]) -> Board[T]:
        """From rows of cells, with None for no clue."""
        return cls(len(table), len(table[0]), by_cell(table))

    def cells(self) -> list[T | None]:
        """What each cell holds, in reading order."""
        return [self.clues.get((r, c)) for r in range(self.rows) for c in range(self.cols)]

    def table(self, values: Mapping[Cell, Any]) -> list[list[Any]]:
        """The rows of the grid, with these values in their cells and None in the others."""
        return [[values.get((r, c)) for c in range(self.cols)] for r in range(self.rows)]

    def room_numbers(self) -> dict[Cell, int]:
        """For each cell that is in a room, the index of that room."""
        return {cell: number for number, room in enumerate(self.rooms) for cell in room}

    def only(self, cells: Iterable[Cell]) -> Board[T]:
        """A board of this size that has just the clues in these cells."""
        return Board(self.rows, self.cols, {cell: self.clues[cell] for cell in sorted(cells)})


def by_cell(table: Sequence[Sequence[T | None]]) -> dict[Cell, T]:
    """The entries of a table that are not None."""
    return {(r, c): value for r, row in enumerate(table) for c, value in enumerate(row) if value is not None}


def rooms_of(labels: Sequence[Sequence[Hashable]]) -> tuple[Room, ...]:
    """The cells that have each label, other than None."""
    rooms: dict[Hashable, list[Cell]] = {}
    for cell, label in by_cell(labels).items():
        rooms.setdefault(label, []).append(cell)
    return tuple(map(tuple, rooms.values()))


def labels_between(rows: int, cols: int, right: Sequence[int], down: Sequence[int]) -> list[list[int]]:
    """Each cell's room, numbered from 0 in the order of their first cells.

    `right` says, in reading order, which cells have a wall on their right, leaving out the last column. `down` says
    which have a wall below.
    """
    labels, count = [-1] * (rows * cols), 0
    for first in range(rows * cols):
        if labels[first] < 0:
            labels[first], region = count, [first]
            for cell in region:
                r, c = divmod(cell, cols)
                for to, joined in (
                    (cell + 1, c + 1 < cols and not right[cell - r]),
                    (cell - 1, c > 0 and not right[cell - r - 1]),
                    (cell + cols, r + 1 < rows and not down[cell]),
                    (cell - cols, r > 0 and not down[cell - cols]),
                ):
                    if joined and labels[to] < 0:
                        labels[to] = count
                        region.append(to)
            count += 1
    return [labels[r * cols : (r + 1) * cols] for r in range(rows)]


class ClueError(InputError):
    """A fault in a board, at one of its cells. The reader of a text adds the line on which that cell stands.

    `in_rooms` says that the fault is in the labels of the rooms, and not among the clues.
    """

    def __init__(self, cause: str, cell: Cell = (0, 0), in_rooms: bool = False) -> None:
        super().__init__(cause)
        self.cell, self.in_rooms = cell, in_rooms

    @classmethod
    def at(cls, cell: Cell, cause: str, in_rooms: bool = False) -> ClueError:
        """An error whose message starts with the cell's row and column."""
        return cls(f"{at(*cell)}: {cause}", cell, in_rooms)
