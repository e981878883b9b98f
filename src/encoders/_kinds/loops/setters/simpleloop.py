"""New simple loops. Cells are blocked where two loops differ, until one loop is left."""

from __future__ import annotations

from collections.abc import Sequence

from encoders import kit
from encoders.kit import Board, Cell, setting

_DENSITY = 0.15
_TRIES = 200


def _may_have_a_loop(plan: kit.Plan, blocks: frozenset[Cell]) -> bool:
    """A loop alternates between the colours of a chessboard, and needs two ways out of each cell."""
    if sum(1 - (r + c) % 2 * 2 for r, c in blocks) != plan.rows * plan.cols % 2:
        return False
    cells = (cell for cell in plan.around(blocks) if cell not in blocks)
    return all(sum(other not in blocks for other in plan.beside(cell)) >= 2 for cell in cells)


def _changed(plan: kit.Plan, blocks: frozenset[Cell], cells: Sequence[Cell]) -> kit.Draft[Board[int]] | None:
    """A draft in which one or two blocks are added or moved near these cells."""
    for _ in range(_TRIES):
        changed = blocks
        for cell in plan.random.choices(cells, k=plan.random.randint(1, 3)):
            changed = setting.shifted(plan, changed, cell, _DENSITY * plan.between(1.4, 0.6))
        if changed != blocks and _may_have_a_loop(plan, changed):
            board = Board(plan.rows, plan.cols, dict.fromkeys(sorted(changed), 1))
            return kit.Draft(board, lambda doubt: _changed(plan, changed, doubt.cells), "none")  # noqa: B023
    return None


class SimpleLoopSetter(kit.Setter[Board[int]]):
    usual_side = 10
    symmetries = ("none", "rotate", "mirror", "quarter", "full")  # "diagonal" would block nearly all of the diagonal

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        return _changed(plan, frozenset(), plan.cells())
