"""New Star Battles. The rows are regions that suit any answer, so they are the start from which borders are redrawn."""

from __future__ import annotations

from typing import Any, TypeVar

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, setting

P = TypeVar("P")

_SMALLEST_WITH_TWO_STARS, _SMALLEST_WITH_THREE = 9, 14


class StarBattleSetter(kit.BoardKind[P], kit.Setter[P]):
    usual_side = 10
    symmetries = ("none", "rotate")  # the one answer shares the symmetry, and in a mirror image stars would touch

    def draft(self, plan: kit.Plan) -> kit.Draft[P] | None:
        side, count = plan.rows, plan.flags["stars"]
        if count is None:
            count = 1 + (side >= _SMALLEST_WITH_TWO_STARS) + (side >= _SMALLEST_WITH_THREE)

        def puzzle_of(rooms: Any) -> P:
            return self.assemble(Board(side, plan.cols, rooms=rooms), stars=count)

        def rules(model: kit.Model) -> kit.Shading:
            cells = model.shading((side, side))
            for lines in cells.rows(), cells.columns():
                model.count(lines, count, rule="a line has its stars")
            model.count(cells.windows(2, 2), at_most=1, rule="stars do not touch")
            setting.state_symmetry(plan, model, cells)
            return cells

        rows = tuple(map(tuple, kit.rows_and_columns(side, plan.cols)[:side]))
        puzzle_of(rows)  # which refuses a bad size or number of stars
        found = setting.sketch(plan, rules, share=count / side) if side >= 4 * count or side == 1 else None
        if found is None:
            raise InputError(f"found no way to put {count} in each line of a {side}x{side} grid; give it fewer stars")
        stars = frozenset((r, c) for r, c in found.answer)

        def suits(room: frozenset[Cell], stars: frozenset[Cell]) -> bool:
            return len(room & stars) == count and min(2 * count + 1, side) <= len(room) <= 2.2 * side

        regions = setting.mixed_rooms(plan, rows, lambda room: suits(room, stars))
        return setting.draft_from_borders(plan, regions, stars, suits, puzzle_of)
