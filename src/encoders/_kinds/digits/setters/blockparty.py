"""New block parties. Few layouts of regions have an answer, so the search picks them from a pool, with the digits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from encoders import kit
from encoders.kit import Board, Cell, setting

P = TypeVar("P")

Region = tuple[Cell, ...]

_SIZES = (0, 1, 2, 3, 3, 2)
_LARGE = 4  # regions of this size or more are placed first
_CUTS = 20  # divisions of the grid whose regions make up the pool


def _state_party(plan: kit.Plan, pool: Sequence[Region], model: kit.Model) -> dict[str, kit.Variables]:
    """A region's variable is 1 if it is unused. The pool has the largest first, and ends with each cell on its own."""
    cells, top = plan.cells(), len(_SIZES)
    size = len(cells) * top
    flags = model.variables("flag", 2 * size + len(pool))
    has, lacks, unused = flags[:size], flags[size : 2 * size], flags[2 * size :]

    def number(cell: Cell, digit: int) -> int:
        return (cell[0] * plan.cols + cell[1]) * top + digit - 1

    model.count(has.reshape(-1, top), 1, rule="a cell has one digit")
    model.count(kit.side_by_side([has, lacks]), 1, rule="a cell has a digit or lacks it")
    covers: dict[Cell, list[int]] = {cell: [] for cell in cells}
    needs, clashes = [], []
    for k, region in enumerate(pool):
        for digit, cell in enumerate(region, 1):
            covers[cell].append(k)
            needs.append([2 * size + k, *(number(member, digit) for member in region)])
    for cell in cells:
        away = {other: abs(other[0] - cell[0]) + abs(other[1] - cell[1]) for other in plan.around([cell], top)}
        for digit in range(1, top + 1):
            own = number(cell, digit)
            needs.append([size + own, *(number(other, digit) for other in away if away[other] == digit)])
            clashes += [(own, number(other, digit)) for other in away if away[other] < digit and other > cell]
    model.count(unused.groups(covers.values()), 1, value=0, rule="a cell is in one region")
    model.count(flags.groups(needs), at_least=1, rule="a region has each of its digits, and a K has a K at distance K")
    model.count(has.groups(clashes), at_most=1, rule="no K is nearer than K to another")
    large = sum(len(region) >= _LARGE for region in pool)
    return {"large": unused[:large], "small": unused[large : -len(cells)], "digits": has.reshape(plan.rows, -1, top)}


class BlockPartySetter(kit.BoardKind[P], kit.Setter[P]):
    usual_side = 6

    def draft(self, plan: kit.Plan) -> kit.Draft[P] | None:
        self.assemble(Board(plan.rows, plan.cols))  # which refuses a grid that is too large
        cutter = setting.blobs(plan.without_symmetry(), _SIZES)
        shapes = {region for _ in range(_CUTS) for region in cutter.cut() if len(region) > 1}
        shapes |= {(cell, other) for cell in plan.cells() for other in plan.beside(cell) if other > cell}
        pool = sorted(shapes, key=lambda region: (-len(region), region)) + [(cell,) for cell in plan.cells()]
        found = setting.sketch(
            plan, lambda model: _state_party(plan, pool, model), {"large": plan.between(0.95, 0.5), "small": 0.0}
        )
        if found is None:
            return None
        regions = [region for region, unused in zip(pool, found.answer["large"] + found.answer["small"]) if not unused]
        singles = set(plan.cells()).difference(*regions)
        if len(singles) > 2 + len(regions) / 2:
            return None
        digits: Any = {(r, c): found.answer["digits"][r][c].index(1) + 1 for r, c in plan.cells()}
        rooms = tuple(sorted(regions + [(cell,) for cell in singles]))
        return kit.Draft(self.assemble(Board(plan.rows, plan.cols, digits, rooms)))
