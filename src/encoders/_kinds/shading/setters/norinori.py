"""New norinoris. A room grows round each domino, and the borders are then redrawn, which splits many dominoes."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, setting


def _suits(room: frozenset[Cell], shaded: frozenset[Cell]) -> bool:
    return len(room & shaded) == 2


class NorinoriSetter(kit.GridKind[Board[Any]], kit.Setter[Board[Any]]):
    usual_side = 10
    symmetries = ("none", "rotate", "mirror", "quarter", "full")  # no domino is symmetric about a diagonal

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[Any]] | None:
        def rules(model: kit.Model) -> Any:
            cells: Any = self.state_rules(Board(plan.rows, plan.cols), model)
            setting.state_symmetry(plan, model, cells)
            return cells

        found = setting.sketch(plan, rules, share=0.9)
        if found is None:
            return None
        shaded = frozenset((r, c) for r, c in found.answer)
        rooms = setting.grown_rooms(plan, kit.connected_groups(shaded))
        if rooms is None:
            return None
        rooms = setting.mixed_rooms(plan, rooms, lambda room: _suits(room, shaded))
        return setting.draft_from_borders(
            plan, rooms, shaded, _suits, lambda rooms: Board(plan.rows, plan.cols, rooms=rooms)
        )
