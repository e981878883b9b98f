"""Random places for clues that are part of the grid, such as walls and islands."""

from __future__ import annotations

from .._answers import Cell
from .._plan import Plan

Places = frozenset[Cell]


def _are_apart(plan: Plan, new: Places, places: Places) -> bool:
    return not any(other in places or other in new for cell in new for other in plan.beside(cell))


def scattered(plan: Plan, density: float, apart: bool = False) -> Places:
    """About this share of the cells, with the plan's symmetry. With `apart`, no two of them share a side."""
    cells, places = plan.cells(), frozenset[Cell]()
    wanted = density * len(cells) + plan.random.uniform(-1, 1)
    for cell in plan.random.sample(cells, len(cells)):
        if len(places) >= wanted:
            break
        if not apart or _are_apart(plan, plan.images(cell), places):
            places |= plan.images(cell)
    return places


def shifted(plan: Plan, places: Places, cell: Cell, density: float, apart: bool = False) -> Places:
    """The places, with one more at or next to this cell. One nearby is likely to go if there are then too many."""
    random, new = plan.random, plan.images(plan.random.choice([cell, *plan.around([cell])]))
    nearby = [other for other in plan.around([cell], 2) if other in places]
    is_crowded = len(places) > density * plan.rows * plan.cols
    if nearby and random.random() < (0.85 if is_crowded else 0.3):
        places -= plan.images(random.choice(nearby))
    return places | new if not apart or _are_apart(plan, new, places) else places
