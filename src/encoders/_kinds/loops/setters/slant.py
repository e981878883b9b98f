"""New slants."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board


class SlantSetter(kit.GridSetter[Board[int]]):
    usual_side = 10

    def with_clues(self, board: Board[int], answer: Any, plan: kit.Plan) -> Board[int]:
        numbers = dict.fromkeys(self.clue_types[0].places(board), 0)
        for r, c in plan.cells():
            is_rising = answer[r][c] == "/"
            numbers[r, c + is_rising] += 1
            numbers[r + 1, c + 1 - is_rising] += 1
        return Board(board.rows, board.cols, numbers)
