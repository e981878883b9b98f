"""New galaxies. Each grows from its dot by pairs of opposite cells."""

from __future__ import annotations

from collections.abc import Collection, Sequence, Set

from encoders import kit
from encoders.kit import Board, Cell, setting

_MOST_DOTS = 0.3  # for each cell


def _dot(galaxy: Collection[Cell]) -> Cell:
    """Its position in half cells."""
    (top, left), (bottom, right) = min(galaxy), max(galaxy)
    return top + bottom, left + right


def _is_galaxy(cells: frozenset[Cell]) -> bool:
    y, x = _dot(cells)
    return cells.issuperset(kit.Dots.touched((y, x))) and all((y - r, x - c) in cells for r, c in cells)


class GalaxiesSetter(kit.Setter[Board[int]]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        random = plan.random

        def grown(start: Cell, free: Set[Cell]) -> list[Cell]:
            """From a dot nearby, so that the galaxy may not reach the start."""
            y, x = 2 * start[0] + random.randint(-3, 3), 2 * start[1] + random.randint(-3, 3)
            galaxy, size = kit.Dots.touched((y, x)), random.uniform(2, 6 + 24 * plan.boldness**2)
            if not free >= set(galaxy):
                return []
            while len(galaxy) < size:
                rim = [other for cell in galaxy for other in kit.beside(cell) if other in free and other not in galaxy]
                rim = [(r, c) for r, c in rim if (y - r, x - c) in free]
                if not rim:
                    break
                r, c = random.choice(rim[-4:] if random.random() < 0.8 else rim)  # which makes it grow arms
                galaxy += [(r, c), (y - r, x - c)]
            return galaxy

        def shape(start: Cell, free: Set[Cell]) -> list[Cell]:
            galaxies = (grown(start, free) for _ in range(30))
            return max((galaxy for galaxy in galaxies if start in galaxy), key=len, default=[start])

        def clued(rooms: Sequence[Collection[Cell]]) -> kit.Draft[Board[int]] | None:
            if len(rooms) > _MOST_DOTS * plan.rows * plan.cols + 3:
                return None
            return kit.Draft(kit.Dots.board(plan.rows, plan.cols, list(map(_dot, rooms))), thinning="none")

        return setting.draft_from_rooms(setting.Cutter(plan, shape, _is_galaxy), clued)
