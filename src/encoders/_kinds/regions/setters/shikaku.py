"""New shikakus. The grid is cut into rectangles, and each gets its number in a random cell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

from dlx_core import Problem
from dlx_core.polling import poll
from encoders import kit
from encoders.kit import Board, Cell, setting

P = TypeVar("P")

Room = tuple[Cell, ...]

_TRIES = 100


def _places(plan: kit.Plan, rooms: Sequence[Room], preferred: Mapping[Cell, int]) -> list[Cell] | None:
    """A cell in each room, such that they have the symmetry. That is an exact cover of the rooms by orbits."""
    room_at = {cell: number for number, room in enumerate(rooms) for cell in room}
    orbits = sorted({tuple(sorted(plan.images(cell))) for cell in room_at})
    orbits = [orbit for orbit in orbits if len({room_at[cell] for cell in orbit}) == len(orbit)]
    plan.random.shuffle(orbits)
    orbits.sort(key=lambda orbit: orbit[0] not in preferred)
    if len({room_at[cell] for orbit in orbits for cell in orbit}) < len(rooms):
        return None
    problem = Problem([[room_at[cell] for cell in orbit] for orbit in orbits])
    solution = problem.first(engine="links", progress=lambda stats: poll())
    return None if solution is None else sorted(cell for option in solution for cell in orbits[option])


class ShikakuSetter(kit.BoardKind[P], kit.Setter[P]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[P] | None:
        def weight(height: int, width: int) -> float:
            area = height * width
            return 0.001 if area == 1 else 0.65 ** abs(height - width) * 0.8 ** abs(area - plan.between(2, 8))

        # Random rectangles seldom have places with a fourfold symmetry, unless they have that symmetry themselves.
        is_fourfold = plan.symmetry in ("quarter", "full")
        cutter = setting.rectangles(plan if is_fourfold else plan.without_symmetry(), weight, longest=8)

        def drafted(rooms: tuple[Room, ...], preferred: Mapping[Cell, int]) -> kit.Draft[P] | None:
            areas = {cell: len(room) for room in rooms for cell in room}
            if list(areas.values()).count(1) > len(areas) // 150 + (len(areas) == 1):
                return None
            places = _places(plan, rooms, preferred)
            if places is None:
                return None
            clues = {cell: areas[cell] for cell in places}

            def mend(doubt: kit.Doubt) -> kit.Draft[P] | None:
                for cell in plan.random.choices(doubt.cells, k=_TRIES):
                    near = plan.around(plan.images(cell))
                    staying = {place: area for place, area in clues.items() if place not in near}
                    if changed := drafted(cutter.recut(rooms, cell), staying):
                        return changed
                return None

            return kit.Draft(self.assemble(Board(plan.rows, plan.cols, clues), **plan.flags), mend, "none")

        return drafted(cutter.cut(), {})
