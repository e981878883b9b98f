"""New numberlinks. The grid is filled with short paths, which then take cells from each other until few are left.

No path runs beside itself, since it could then take a short cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import exp
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell

Path = tuple[Cell, ...]

_SHORTEST = 3
_STEPS_FOR_A_CELL = 150


class _Paths:
    """Paths that fill the grid. A change is made by Metropolis's rule, which seeks the least `_cost`."""

    def __init__(self, plan: kit.Plan, paths: Sequence[Path]) -> None:
        self.plan, self.paths = plan, list(paths)
        self.images = cache(plan.images)
        self.wanted = (plan.rows * plan.cols) ** 0.5 * (0.6 + 1.4 * (1 - plan.boldness) ** 2)
        self.path_at = {cell: path for path in paths for cell in path}

    def strays(self, paths: Sequence[Path]) -> int:
        """How many images of the ends of paths are not ends themselves."""
        ends = {end for path in paths for end in (path[0], path[-1])}
        return len(ends.union(*map(self.images, ends))) - len(ends)

    def _cost(self, paths: Sequence[Path]) -> float:
        short = sum(len(path) == _SHORTEST for path in paths)
        if self.plan.symmetry == "none":
            return 1.5 * abs(len(paths) - self.wanted) + short
        return 0.5 * (abs(len(paths) - self.wanted) + short) + 2 * self.strays(paths) / len(self.plan.copies([(0, 1)]))

    def shake(self, steps: int, coldness: float, near: Sequence[Cell] = ()) -> None:
        """Try so many changes: to any paths, or to those that pass through some cells."""
        random, cost = self.plan.random, self._cost(self.paths)
        for _ in range(steps):
            kit.poll()
            path = self.path_at[random.choice(near)] if near else random.choice(self.paths)
            old, new = self._split(path) if random.random() < 0.1 else self._extended(path)
            if new and min(map(len, new)) >= _SHORTEST:
                paths = [other for other in self.paths if other not in old] + new
                new_cost = self._cost(paths)
                if random.random() < exp(min(coldness * (cost - new_cost), 0)):
                    self.paths, cost = paths, new_cost
                    self.path_at.update({cell: path for path in new for cell in path})

    def _split(self, path: Path) -> tuple[list[Path], list[Path]]:
        cut = self.plan.random.randrange(len(path))
        return [path], [path[:cut], path[cut:]]

    def _extended(self, path: Path) -> tuple[list[Path], list[Path]]:
        """One end of the path steps onto another path, and follows that to one of its ends."""
        random = self.plan.random
        own = path[:: random.choice((1, -1))]
        step = random.choice(self.plan.beside(own[-1]))
        other = self.path_at[step]
        if other is path:
            return [], []
        turned = other[:: random.choice((1, -1))]
        rest, taken = turned[: turned.index(step)], turned[turned.index(step) :]
        if sum(self.path_at.get(beside) is path for cell in taken for beside in kit.beside(cell)) > 1:
            return [], []
        return [path, other], [own + taken, rest] if rest else [own + taken]


def _short_paths(plan: kit.Plan) -> list[Path]:
    """The pieces of a line that snakes through the rows."""
    snake = tuple((r, plan.cols - 1 - c if r % 2 else c) for r, c in plan.cells())
    starts = range(0, len(snake) - _SHORTEST + 1, _SHORTEST)
    return [snake[start : None if start == starts[-1] else start + _SHORTEST] for start in starts]


class NumberlinkSetter(kit.BoardKind[Board[Any]], kit.Setter[Board[Any]]):
    def draft(self, plan: kit.Plan) -> kit.Draft[Board[Any]] | None:
        def drafted(paths: _Paths) -> kit.Draft[Board[Any]]:
            def mend(doubt: kit.Doubt) -> kit.Draft[Board[Any]] | None:
                for _ in range(_STEPS_FOR_A_CELL):
                    changed = _Paths(plan, paths.paths)
                    changed.shake(40, 0.8, near=plan.around([plan.random.choice(doubt.cells)]))
                    if changed.paths != paths.paths and not changed.strays(changed.paths):
                        return drafted(changed)
                return None

            ends = sorted(sorted((path[0], path[-1])) for path in paths.paths)
            labels = {cell: label for label, pair in enumerate(ends, 1) for cell in pair}
            board = Board(plan.rows, plan.cols, dict(sorted(labels.items())))
            return kit.Draft(self.assemble(board, **plan.flags), mend, "none", climbs=False, max_nodes=30_000)

        paths = _Paths(plan, _short_paths(plan))
        if not paths.paths:
            return None
        for coldness in 0.7, 1.2, 2:
            paths.shake(_STEPS_FOR_A_CELL * plan.rows * plan.cols // 3, coldness)
        for _ in range(_STEPS_FOR_A_CELL * plan.rows * plan.cols // 4):
            if paths.strays(paths.paths):
                paths.shake(20, 3)
        return None if paths.strays(paths.paths) else drafted(paths)
