"""New kenkens."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod
from random import Random
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, setting

from ..latin import check_square


def _target(digits: Sequence[int], random: Random) -> str:
    """A random clue that is true of a cage's digits. Division is seldom possible, so it is favoured where it is."""
    low, high = min(digits), max(digits)
    if len(digits) == 1:
        return str(low)
    weights = {f"{sum(digits)}+": 2, f"{prod(digits)}x": 2}
    if len(digits) == 2:
        weights |= {f"{high - low}-": 3, f"{high // low}/": 0 if high % low else 5}
    return random.choices(list(weights), list(weights.values()))[0]


class KenKenSetter(kit.Setter[Board[Any]]):
    usual_side = 6
    clue_types: Sequence[Any]

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[Any]] | None:
        check_square(plan.rows, plan.cols)
        square = setting.latin_square(plan.rows, plan.random)

        @cache
        def target(cage: tuple[Cell, ...]) -> Any:
            return self.clue_types[0].clue.parse(_target([square[r][c] for r, c in cage], plan.random))

        def clued(cages: tuple[tuple[Cell, ...], ...]) -> kit.Draft[Board[Any]] | None:
            if sum(len(cage) == 1 for cage in cages) > 1 + (0.05 + 0.45 * (1 - plan.boldness) ** 2) * len(cages):
                return None
            board: Board[Any] = Board(plan.rows, plan.cols, {}, cages, {cage[0]: target(cage) for cage in cages})
            return kit.Draft(board, thinning="none", max_nodes=50_000)

        sizes = 5 * (1 - plan.boldness) ** 2, plan.between(8, 3), plan.between(0, 5), 2 * plan.boldness**2
        return setting.draft_from_rooms(setting.blobs(plan, sizes), clued)
