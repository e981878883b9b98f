"""New nonograms. The picture is smoothed noise, and the symmetry is the picture's."""

from __future__ import annotations

from itertools import groupby
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell


def _picture(plan: kit.Plan) -> frozenset[Cell]:
    """The cells where the noise is highest. A bold picture has less shade and smaller blots."""
    drawn = {cell: plan.random.gauss(0, 1) for cell in plan.cells()}
    noise = {cell: drawn[min(plan.images(cell))] for cell in drawn}
    blur = plan.between(0.7, 0.0)
    height = {cell: noise[cell] + blur * sum(map(noise.__getitem__, plan.beside(cell))) for cell in noise}
    highest = sorted(height, key=height.__getitem__, reverse=True)[: round(plan.between(0.66, 0.38) * len(height))]
    return frozenset[Cell]().union(*map(plan.images, highest))


def _board(plan: kit.Plan, shaded: frozenset[Cell]) -> Board[Any]:
    places = [(r, -1) for r in range(plan.rows)] + [(-1, c) for c in range(plan.cols)]
    runs = {
        place: tuple(len(list(run)) for is_shaded, run in groupby(line, shaded.__contains__) if is_shaded)
        for place, line in zip(places, kit.rows_and_columns(plan.rows, plan.cols))
    }
    return Board(plan.rows, plan.cols, outside=dict(sorted(runs.items())))


class NonogramSetter(kit.Setter[Board[Any]]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[Any]] | None:
        def drafted(shaded: frozenset[Cell]) -> kit.Draft[Board[Any]]:
            def mend(doubt: kit.Doubt) -> kit.Draft[Board[Any]]:
                cell = plan.random.choice([cell for cell in doubt.cells if cell not in shaded] or doubt.cells)
                return drafted(shaded ^ plan.images(cell))

            return kit.Draft(_board(plan, shaded), mend, "none")

        draft = drafted(_picture(plan))
        return draft if all(draft.puzzle.outside.values()) else None
