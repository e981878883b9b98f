"""New tapas."""

from __future__ import annotations

from typing import Any, cast

from encoders import kit
from encoders.kit import Board


class TapaSetter(kit.GridSetter[Board[Any]]):
    usual_side = 10
    share = 0.7

    def with_clues(self, board: Board[Any], answer: Any, plan: kit.Plan) -> Board[Any] | None:
        shaded, runs = set(map(tuple, answer)), cast(kit.CellClues[Any], self.clue_types[0])
        if 5 * len(shaded) < 2 * len(plan.cells()):
            return None
        clues = {}
        for cell in plan.cells():
            if cell not in shaded:
                groups = kit.connected_groups(shaded.intersection(plan.around([cell])))
                clues[cell] = runs.parse(",".join(str(len(group)) for group in groups) or "0")
        return Board(board.rows, board.cols, clues)
