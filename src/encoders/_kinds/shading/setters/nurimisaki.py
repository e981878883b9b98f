"""New nurimisakis. The circles follow from the answer, so that is found under rules that have none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from encoders import kit
from encoders.kit import Board, setting

from .views import views


@kit.Relation
def _is_dead_end(shaded: int, *neighbours: int) -> int:
    return int(not shaded and sum(neighbours) == 3)


@kit.Relation
def _has_both_colours(square: Sequence[int]) -> bool:
    return 0 < sum(square) < 4


class NurimisakiSetter(kit.Setter[Board[int]]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        is_frame = np.pad(np.zeros((plan.rows, plan.cols), bool), 1, constant_values=True)

        def rules(layout: None, model: kit.Model) -> dict[str, kit.Variables]:
            framed, ends = model.variables("shade", is_frame.shape), model.variables("end", (plan.rows, plan.cols))
            shaded = framed[1:-1, 1:-1]
            model.given(framed[is_frame], 1)
            model.connected(framed, value=0, rule="the unshaded cells are connected")
            model.table((shaded.windows(2, 2),), _has_both_colours, rule="no 2x2 square has one colour")
            crosses = framed.around(~is_frame, [(0, 0), *kit.SIDES])
            model.define(ends.reshape(-1), crosses, _is_dead_end, rule="the circles are the dead ends")
            setting.state_symmetry(plan, model, ends)
            return {"ends": ends, "shaded": shaded}

        def clued(layout: None, answer: Any) -> kit.Draft[Board[int]] | None:
            unshaded = {(r, c) for r, c in plan.cells() if not answer["shaded"][r][c]}
            ends = [(r, c) for r, c in plan.cells() if answer["ends"][r][c]]
            return kit.Draft(Board(plan.rows, plan.cols, views(ends, unshaded))) if ends else None

        return setting.draft_from_rules(plan, None, rules, clued, {"ends": plan.between(0.5, 0.1), "shaded": 0.5})
