"""New kurodokos and caves, whose numbers count the cells in view."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell


def views(cells: Iterable[Cell], unshaded: Set[Cell]) -> dict[Cell, int]:
    """How many unshaded cells each of these sees, itself included."""
    seen = dict.fromkeys(sorted(cells), 1)
    for r, c in seen:
        for down, right in kit.SIDES:
            cell = r + down, c + right
            while cell in unshaded:
                seen[r, c] += 1
                cell = cell[0] + down, cell[1] + right
    return seen


class ViewSetter(kit.GridSetter[Board[int]]):
    usual_side = 10
    least_shade: float  # as a share of the grid
    thinning = "erase"  # switching a number off would leave a `?`

    def with_clues(self, board: Board[int], answer: Any, plan: kit.Plan) -> Board[int] | None:
        unshaded = set(plan.cells()).difference(map(tuple, answer))
        if len(answer) < self.least_shade * len(plan.cells()) - 1 or len(answer) > len(unshaded):
            return None
        return Board(board.rows, board.cols, views(unshaded, unshaded))


class KurodokoSetter(ViewSetter):
    share, least_shade = 0.35, 0.15


class CaveSetter(ViewSetter):
    share, least_shade = 0.45, 0.3
