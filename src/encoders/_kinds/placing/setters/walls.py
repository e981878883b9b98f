"""New akaris and shakashakas, whose walls count the things beside them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell


def numbered(plan: kit.Plan, walls: Iterable[Cell], things: Iterable[Cell]) -> Board[int]:
    """The board on which every wall has its number."""
    placed = set(things)
    return Board(plan.rows, plan.cols, {wall: len(placed.intersection(kit.beside(wall))) for wall in sorted(walls)})


class AkariSetter(kit.GridSetter[Board[int]]):
    usual_side = 10
    density = (0.3, 0.14)

    def with_clues(self, board: Board[int], answer: Any, plan: kit.Plan) -> Board[int] | None:
        return numbered(plan, board.clues, map(tuple, answer)) if answer else None
