"""New shakashakas. Few layouts of walls have an answer, so the walls are found together with the triangles."""

from __future__ import annotations

from typing import Any

import numpy as np

from encoders import kit
from encoders.kit import Board, setting

from ..quarters import TRIANGLE, WAYS, state_right_angles
from .walls import numbered

_WALL = TRIANGLE + 1
_WAYS_OR_WALL = [*((*way, 0) for way in WAYS), (0, 0, 0, 0, 0, 1)]


class ShakashakaSetter(kit.Setter[Board[int]]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        inside = np.pad(np.ones((plan.rows, plan.cols), bool), 1)

        def rules(layout: None, model: kit.Model) -> dict[str, kit.Variables]:
            parts = model.variables("white", (*inside.shape, _WALL + 1), where=inside[..., None])
            model.table(parts[inside], _WAYS_OR_WALL, rule="a cell is empty, or has a triangle, or is a wall")
            state_right_angles(parts, model)
            setting.state_symmetry(plan, model, parts[1:-1, 1:-1, _WALL])
            return {"walls": parts[1:-1, 1:-1, _WALL], "triangles": parts[1:-1, 1:-1, TRIANGLE]}

        def clued(layout: None, answer: Any) -> kit.Draft[Board[int]] | None:
            walls, triangles = ([(r, c) for r, c in plan.cells() if answer[key][r][c]] for key in answer)
            if not walls or len(triangles) < 0.35 * (plan.rows - 1) * (plan.cols - 1):
                return None
            return kit.Draft(numbered(plan, walls, triangles))

        return setting.draft_from_rules(plan, None, rules, clued, {"walls": plan.between(0.1, 0.03), "triangles": 0.9})
