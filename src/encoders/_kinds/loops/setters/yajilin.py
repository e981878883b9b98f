"""New yajilins. The arrows get their places first. Every one of them has a number, as in published puzzles."""

from __future__ import annotations

from typing import Any, cast

from encoders import kit
from encoders.kit import Board, Cell


def _rays(plan: kit.Plan, cell: Cell) -> dict[str, list[Cell]]:
    r, c = cell
    return {
        "n": [(y, c) for y in range(r)],
        "e": [(r, x) for x in range(c + 1, plan.cols)],
        "s": [(y, c) for y in range(r + 1, plan.rows)],
        "w": [(r, x) for x in range(c)],
    }


class YajilinSetter(kit.GridSetter[Board[Any]]):
    usual_side = 10
    share = {"shaded": 0.8}  # noqa: RUF012
    density, apart = (0.16, 0.08), True
    thinning = "none"

    def with_clues(self, board: Board[Any], answer: Any, plan: kit.Plan) -> Board[Any] | None:
        """Each arrow points where it tells most: at many shaded cells, or at cells that no other arrow counts.

        There is no chance in this, so that a change in one part of the grid seldom turns the arrows of another.
        """
        shaded, arrows = set(map(tuple, answer["shaded"])), cast(kit.CellClues[Any], self.clue_types[0])
        uncounted, clues = set(plan.cells()).difference(board.clues), {}
        for cell in board.clues:
            rays = _rays(plan, cell)
            worth = {way: sum(1 + 3 * (seen in shaded) for seen in uncounted & set(ray)) for way, ray in rays.items()}
            way = max(rays, key=lambda way: (worth[way], len(rays[way])))
            clues[cell] = arrows.parse(f"{len(shaded.intersection(rays[way]))}{way}")
            uncounted.difference_update(rays[way])
        return Board(board.rows, board.cols, clues)
