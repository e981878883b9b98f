"""Rooms and cages: groups of cells, each of which may have one clue."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any

from dlx_core import InputError

from .._answers import Cell, Edge, at
from .._board import Board, ClueError, Room, by_cell, labels_between, rooms_of
from .._cell_checks import connected_groups
from .._grid import EMPTY, Grid
from .._picture import Picture
from ..puzzlink import Link, write_packed
from .base import Clues, ClueType
from .cells import CellClues


def _neighbours(board: Board[Any]) -> tuple[list[Edge], list[Edge]]:
    """Each two cells that are side by side, and each two of which one is above the other, in the order of a URL."""
    across = [((r, c), (r, c + 1)) for r in range(board.rows) for c in range(board.cols - 1)]
    return across, [((r, c), (r + 1, c)) for r in range(board.rows - 1) for c in range(board.cols)]


class Rooms(ClueType):
    """A division of the grid into rooms, with heavy borders. `clue` is the type of what a room may have in it.

    In the `grid` format, a block with the rooms' clues, if they can have any, is followed by one with a label for each
    cell. A room's clue may stand in any of its cells.
    """

    place = "room"
    _field = "room_clues"
    _cover_the_grid = True
    connected = False

    def __init__(
        self,
        name: str = "room",
        clue: CellClues[Any] | None = None,
        *,
        inner_borders: bool = False,
        connected: bool = False,
    ) -> None:
        """A URL may have borders inside a room. They are kept, with `inner_borders`, if they matter to the rules.

        With `connected`, a room that is in several pieces is refused.
        """
        self.name, self.clue, self.inner_borders, self.connected = name, clue, inner_borders, connected
        self.values = () if clue is None else clue.values
        self.blocks = 1 if clue is None else 2

    def places(self, board: Board[Any]) -> list[Cell]:
        return [] if self.clue is None else [room[0] for room in board.rooms]

    def rooms_with(self, board: Board[Any], clues: Clues) -> list[Room]:
        """The room of each of these clues."""
        rooms = {room[0]: room for room in board.rooms}
        return [rooms[cell] for cell in clues.cells]

    def called(self, room: Room) -> str:
        """A room in words."""
        return f"the {self.name} at {at(*room[0])}"

    def describe(self, board: Board[Any], cell: Cell, value: Any) -> str:
        assert self.clue is not None
        return f"the {self.clue.name} {self.clue.spell(value)} of {self.called((cell,))}"

    def extents(self, board: Board[Any]) -> dict[str, Room]:
        clues = self.on(board)
        rooms = {self.called(room): room for room in board.rooms}
        return rooms | {clue.name: room for clue, room in zip(clues, self.rooms_with(board, clues))}

    def choices(self, board: Board[Any]) -> Sequence[Any]:
        return () if self.clue is None else self.clue.choices(board)

    def from_text(self, board: Board[Any], text: str) -> Any:
        return super().from_text(board, text) if self.clue is None else self.clue.from_text(board, text)

    def to_text(self, board: Board[Any], value: Any) -> str:
        assert self.clue is not None
        return self.clue.to_text(board, value)

    def check(self, board: Board[Any]) -> None:
        if self._cover_the_grid:
            self._refuse_gaps(board.table(board.room_numbers()))
        self._refuse_pieces(board.rooms)

    def _refuse_pieces(self, rooms: Sequence[Room], labels: list[list[Any]] | None = None) -> None:
        for room in rooms if self.connected else ():
            first, *others = (piece[0] for piece in connected_groups(room))
            if others:
                label = "" if labels is None else f" with the label {reprlib.repr(labels[first[0]][first[1]])}"
                cause = f"the {self.name}{label} is in {len(others) + 1} pieces"
                raise ClueError.at(others[0], f"{cause}; this cell is not joined to {at(*first)}", in_rooms=True)

    def _refuse_gaps(self, labels: list[list[Any]]) -> None:
        for r, row in enumerate(labels):
            if None in row:
                raise ClueError.at((r, row.index(None)), f"this cell has no {self.name} label", in_rooms=True)

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        picture.regions(board.table(board.room_numbers()), dashed=not self._cover_the_grid)
        picture.inner_borders = board.inner_borders
        for cell, value in board.room_clues.items():
            self.paint(picture, cell, value)

    def paint(self, picture: Picture, cell: Cell, value: Any) -> None:
        """Draw one room's clue. It is small and in a corner, which leaves the cell free for a digit."""
        assert self.clue is not None
        picture.note(*cell, self.clue.spell(value))

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        first_row = (block + self.blocks - 1) * grid.rows
        rows = grid.tokens[first_row : first_row + grid.rows]
        # Labels keep their case. A spreadsheet's 3.0 is 3.
        labels = {token: re.sub(r"\.0+$", "", token) if "." in token else token for token in set().union(*rows) - EMPTY}
        table = [list(map(labels.get, row)) for row in rows]
        if self._cover_the_grid:
            self._refuse_gaps(table)
        rooms = rooms_of(table)
        self._refuse_pieces(rooms, table)
        clues = {} if self.clue is None else by_cell(grid.cells(self.clue.token, block))
        return self.with_clues(replace(board, rooms=rooms), clues)

    def with_clues(self, board: Board[Any], clues: dict[Cell, Any]) -> Board[Any]:
        """The board with these clues, each of which may stand anywhere in its room."""
        if self.clue is None:
            return board
        room_clues, strays = {}, dict(clues)
        for room in board.rooms:
            marked = [cell for cell in room if cell in clues]
            if len(marked) > 1:
                raise ClueError(f"{self.called(room)} has {len(marked)} {self.clue.name}s, not one", marked[-1])
            if marked:
                room_clues[room[0]] = strays.pop(marked[0])
        for cell in strays:
            raise ClueError(f"the {self.clue.name} at {at(*cell)} is in no {self.name}", cell)
        return replace(board, room_clues=room_clues)

    def write(self, board: Board[Any]) -> list[list[object]]:
        if board.inner_borders:
            raise InputError(f"this format cannot hold the borders that lie inside a {self.name}")
        labels = board.table({cell: number + 1 for cell, number in board.room_numbers().items()})
        if self.clue is None:
            return labels
        return board.table({cell: self.clue.spell(value) for cell, value in board.room_clues.items()}) + labels

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        right, down = link.borders()
        labels = labels_between(board.rows, board.cols, right, down)
        board = replace(board, rooms=rooms_of(labels))
        if self.inner_borders:
            drawn = compress(chain(*_neighbours(board)), right + down)
            inner = frozenset((a, b) for a, b in drawn if labels[a[0]][a[1]] == labels[b[0]][b[1]])
            board = replace(board, inner_borders=inner)
        if self.clue is None:
            return board
        return replace(board, room_clues=self.clue.from_link_at(self.places(board), link))

    def write_link(self, board: Board[Any]) -> str:
        """A URL has only the borders, so it cannot hold a room that is in several pieces."""
        labels = board.table(board.room_numbers())
        room = board.room_numbers()
        drawn = (
            [int(room.get(a) != room.get(b) or (a, b) in board.inner_borders) for a, b in pairs]
            for pairs in _neighbours(board)
        )
        borders = "".join(write_packed(some, 2, 5) for some in drawn)
        if Link(board.rows, board.cols, "", borders).regions() != labels:
            raise InputError(f"a URL cannot hold a {self.name} that is in several pieces, or a cell that is in none")
        if self.clue is None:
            return borders
        return borders + self.clue.code.write([board.room_clues.get(room[0]) for room in board.rooms])


class Cages(Rooms):
    """Rooms that are drawn with dashed lines, and need not cover the grid."""

    _cover_the_grid = False

    def __init__(self, name: str = "cage", clue: CellClues[Any] | None = None) -> None:
        super().__init__(name, clue)
