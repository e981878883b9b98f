"""New nurikabes. The numbers get their places first, and the sea then winds between them."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board


class NurikabeSetter(kit.GridSetter[Board[int]]):
    usual_side = 10
    share = 0.4
    density, apart = (0.2, 0.12), True
    thinning = "none"

    def with_clues(self, board: Board[int], answer: Any, plan: kit.Plan) -> Board[int] | None:
        islands = kit.connected_groups(set(plan.cells()).difference(map(tuple, answer)))
        sizes = {cell: len(island) for island in islands for cell in island if cell in board.clues}
        if not answer or not 0 < max(sizes.values(), default=0) <= plan.between(5, 19):
            return None
        if list(sizes.values()).count(1) > 1 + plan.between(0.45, 0.05) * len(sizes):
            return None
        return Board(board.rows, board.cols, dict(sorted(sizes.items())))
