"""Rooms and cages: groups of cells, each of which may have one clue."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from dlx_core import InputError

from .._answers import Cell, at
from .._board import Board, ClueError, Room, by_cell, rooms_of
from .._grid import EMPTY, Grid
from .._picture import Picture
from ..puzzlink import Link, write_regions
from .base import Clues, ClueType
from .cells import CellClues


class Rooms(ClueType):
    """A division of the grid into rooms, with heavy borders. `clue` is the type of what a room may have in it.

    In the `grid` format, a block with the rooms' clues, if they can have any, is followed by one with a label for each
    cell. A room's clue may stand in any of its cells.
    """

    place = "room"
    _field = "room_clues"
    _cover_the_grid = True

    def __init__(self, name: str = "room", clue: CellClues[Any] | None = None) -> None:
        self.name, self.clue = name, clue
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

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        picture.regions(board.table(board.room_numbers()), dashed=not self._cover_the_grid)
        for cell, value in board.room_clues.items():
            assert self.clue is not None
            picture.note(*cell, self.clue.spell(value))

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        first_row = (block + self.blocks - 1) * grid.rows
        rows = grid.tokens[first_row : first_row + grid.rows]
        # Labels keep their case. A spreadsheet's 3.0 is 3.
        labels = {token: re.sub(r"\.0+$", "", token) if "." in token else token for token in set().union(*rows) - EMPTY}
        table = [list(map(labels.get, row)) for row in rows]
        if self._cover_the_grid:
            for r, row in enumerate(table):
                if None in row:
                    raise ClueError.at((r, row.index(None)), f"this cell has no {self.name} label", in_rooms=True)
        clues = {} if self.clue is None else by_cell(grid.cells(self.clue.token, block))
        return self.with_clues(replace(board, rooms=rooms_of(table)), clues)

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
        labels = board.table({cell: number + 1 for cell, number in board.room_numbers().items()})
        if self.clue is None:
            return labels
        return board.table({cell: self.clue.spell(value) for cell, value in board.room_clues.items()}) + labels

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        board = replace(board, rooms=rooms_of(link.regions()))
        if self.clue is None:
            return board
        return replace(board, room_clues=self.clue.from_link_at(self.places(board), link))

    def write_link(self, board: Board[Any]) -> str:
        """A URL has only the borders, so it cannot hold a room that is in several pieces."""
        labels = board.table(board.room_numbers())
        borders = write_regions(labels)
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
