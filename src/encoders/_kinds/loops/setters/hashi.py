"""New hashis. The islands get their places first, and the bridges are then built at random."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board


class HashiSetter(kit.GridSetter[Board[int]]):
    density, apart = (0.25, 0.35), True
    thinning = "none"

    def with_clues(self, board: Board[int], answer: Any, plan: kit.Plan) -> Board[int] | None:
        numbers = dict.fromkeys(board.clues, 0)
        for start, end, bridges in answer:
            numbers[tuple(start)] += bridges
            numbers[tuple(end)] += bridges
        return Board(board.rows, board.cols, numbers) if answer else None
