"""Converts between a kind's board and the editor's draft of it."""

from __future__ import annotations

import re
import reprlib
from dataclasses import replace
from typing import Any

from dlx_core import InputError

from ..kit import Board, BoardKind, Cell, ClueError, ClueType, Kind, Rooms, at, rooms_of
from .messages import Draft


def key_of(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def with_editor(kind: Kind[Any]) -> BoardKind[Any]:
    if not isinstance(kind, BoardKind):
        raise InputError(f"{kind.name} has no grid to edit")
    return kind


def rooms_type(kind: BoardKind[Any]) -> Rooms | None:
    return next((each for each in kind.clue_types if isinstance(each, Rooms)), None)


def places_for(clue_type: ClueType, board: Board[Any]) -> list[Cell]:
    """Where a clue can be typed. A room's can go in any cell, as the rooms may yet change."""
    if isinstance(clue_type, Rooms):
        return [] if clue_type.clue is None else clue_type.clue.places(board)
    return clue_type.places(board)


def empty_board(kind: BoardKind[Any], rows: int, cols: int) -> Board[Any]:
    """If its cells must be in rooms, they are all in one. It has no clues, but for blocks in a margin as in kakuro."""
    rooms = rooms_type(kind)
    board: Board[Any] = Board(
        rows, cols, rooms=rooms_of([[0] * cols] * rows) if rooms and rooms._cover_the_grid else ()
    )
    for each in kind.clue_types:
        if each.margin:
            board = each._with(board, {cell: each.removed for cell in each.places(board) if min(cell) < each.margin})
    return board


def draft_of(kind: BoardKind[Any], board: Board[Any]) -> Draft:
    clues = {
        each.place: {key_of(cell): each.to_text(board, value) for cell, value in getattr(board, each._field).items()}
        for each in kind.clue_types
    }
    rooms = board.table(board.room_numbers()) if rooms_type(kind) else []
    return Draft(rows=board.rows, cols=board.cols, clues=clues, rooms=rooms)


def board_of(kind: BoardKind[Any], draft: Draft, start: Board[Any]) -> tuple[Board[Any], list[InputError]]:
    """The draft's board, made by changing `start`, and the faults of the clues that had to be left out."""
    if not draft.clues.keys() <= {each.place for each in kind.clue_types}:
        raise InputError(f"the draft has a type of clue that {kind.name} does not")
    board, faults = _with_rooms(kind, draft, start), list[InputError]()
    for clue_type in kind.clue_types:
        clues, places = {}, set(places_for(clue_type, board))
        for key, text in draft.clues.get(clue_type.place, {}).items():
            cell = _cell_of(key, places)
            try:
                if (value := clue_type.from_text(board, text.strip())) is not None:
                    clues[cell] = value
            except ValueError as error:
                where = "a clue beside the grid" if clue_type.place == "outside" else at(*cell)
                faults.append(ClueError(f"{where}: {error}, not {reprlib.repr(text)}", cell))
        try:
            board = (
                clue_type.with_clues(board, clues) if isinstance(clue_type, Rooms) else clue_type._with(board, clues)
            )
            clue_type.check(board)
        except InputError as error:
            faults.append(error)
    return board, faults


def _with_rooms(kind: BoardKind[Any], draft: Draft, start: Board[Any]) -> Board[Any]:
    if (draft.rows, draft.cols) != (start.rows, start.cols):
        raise InputError("the draft does not have the size of its puzzle")
    if rooms_type(kind) is None:
        return start
    if [len(row) for row in draft.rooms] != [draft.cols] * draft.rows:
        raise InputError("the draft does not have a room's label for each cell")
    board = replace(start, rooms=rooms_of(draft.rooms), room_clues={})
    room = board.room_numbers()
    return replace(board, inner_borders=frozenset((a, b) for a, b in start.inner_borders if room.get(a) == room.get(b)))


def _cell_of(key: str, places: set[Cell]) -> Cell:
    match = re.fullmatch("(-?[0-9]+),(-?[0-9]+)", key)
    if match is None or (cell := (int(match[1]), int(match[2]))) not in places:
        raise InputError(f"the draft has a clue at {reprlib.repr(key)}, where none can stand")
    return cell
