"""Norinori: shade two cells in each room, so that each shaded cell touches exactly one other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from encoders import kit
from encoders.kit import Board

from .family import ShadedRoomsKind
from .setters.norinori import NorinoriSetter


class _RoomsBelowEmptyCells(kit.Rooms):
    """The published text has a block of empty cells before the labels. People who type one leave that out."""

    def __init__(self) -> None:
        super().__init__("room", connected=True)
        self.blocks = 2

    def read(self, grid: kit.Grid, block: int, board: Board[Any]) -> Board[Any]:
        grid.cells(_empty, block)
        return super().read(grid, block, board)

    def write(self, board: Board[Any]) -> list[list[object]]:
        return board.table({}) + super().write(board)


def _empty(token: str) -> None:
    if token not in kit.EMPTY:
        raise ValueError("expected -, since the block before the labels has only empty cells")


ROOMS = _RoomsBelowEmptyCells()


@kit.Relation
def _touches_one_other(shaded: int, neighbours: Sequence[int]) -> bool:
    return not shaded or sum(neighbours) == 1


class Norinori(ShadedRoomsKind, NorinoriSetter):
    name = "norinori"
    rules = "Shade two cells in each room, so that each shaded cell touches exactly one other."
    example = "https://puzz.link/p?norinori/6/6/4cdjdl4cepog"
    clue_types = (ROOMS,)
    clues_can_go = False
    genres = ("norinori",)
    engine = "learn"
    level_limits = (16.7, 28.6, 38.5)

    def grid_of(self, text: str) -> kit.Grid:
        return kit.read_grid(text, blocks=2, first_is_optional=True)

    def state_rules(self, puzzle: Board[Any], model: kit.Model) -> kit.Shading:
        shaded = model.shading((puzzle.rows, puzzle.cols))
        model.table((shaded.reshape(-1), shaded.around()), _touches_one_other, rule="a shaded cell touches one other")
        rooms = [kit.Clue(ROOMS.called(room), room[0]) for room in puzzle.rooms]
        model.count(shaded.groups(puzzle.rooms), 2, rule="a room has two shaded cells", clues=rooms)
        return shaded

    def verify(self, puzzle: Board[Any], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        for group in kit.connected_groups(shaded):
            if len(group) != 2:
                raise kit.WrongAnswer(f"the shaded group at {kit.at(*group[0])} is not a domino")
        for room in puzzle.rooms:
            if (found := len(shaded.intersection(room))) != 2:
                raise kit.WrongAnswer(f"the room at {kit.at(*room[0])} has {found} shaded cells, not 2")


KIND = Norinori()
