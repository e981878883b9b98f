"""New heyawakes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from encoders import kit
from encoders.kit import Board, setting


class HeyawakeSetter(kit.GridSetter[Board[Any]]):
    usual_side = 10
    share = 0.5

    def cutter(self, plan: kit.Plan) -> setting.Cutter:
        def weight(height: int, width: int) -> float:
            return (1 if min(height, width) > 1 else 0.1) * 0.8 ** abs(height * width - 7)

        return setting.rectangles(plan, weight, longest=5)

    def with_clues(self, board: Board[Any], answer: Any, plan: kit.Plan) -> Board[Any] | None:
        shaded = set(map(tuple, answer))
        counts = {room[0]: len(shaded.intersection(room)) for room in board.rooms}
        return replace(board, room_clues=counts) if shaded else None
