"""Random loops for the generator. A loop is the rim of a region of faces, which is reshaped one face at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import exp
from random import Random

from dlx_core.polling import poll

_PAD = 3  # faces round the grid, which stay outside the loop
_FLIPS_BETWEEN_POLLS = 4096


def _keeps_one_loop(ring: tuple[int, ...]) -> bool:
    """Whether a face may change sides, given those of its eight neighbours, clockwise from the one above."""
    changes = [k for k in range(8) if ring[k] != ring[k - 1]]
    return len(changes) == 2 and set(ring[::2]) == {0, 1}  # of those that share a side, some are inside and some not


_FLIPPABLE = frozenset(ring for ring in product((0, 1), repeat=8) if _keeps_one_loop(ring))


class Region:
    """The faces inside a loop. A face has the same place in `inside` as the point at its top left."""

    def __init__(self, rows: int, cols: int, random: Random) -> None:
        self.rows, self.cols, self.random = rows, cols, random
        self.width = cols + 2 * _PAD
        self.inside = [0] * (self.width * (rows + 2 * _PAD))

    def place(self, r: int, c: int) -> int:
        """The index of a face or a point."""
        return (r + _PAD) * self.width + c + _PAD

    def faces(self, near: Iterable[tuple[int, int]] | None = None, reach: int = 2) -> list[int]:
        """All faces, or those near some points."""
        cells: Iterable[tuple[int, int]] = product(range(self.rows), range(self.cols))
        if near is not None:
            cells = sorted({(r + y, c + x) for r, c in near for y, x in product(range(-reach, reach), repeat=2)})
        return [self.place(r, c) for r, c in cells if 0 <= r < self.rows and 0 <= c < self.cols]

    def sides(self, face: int) -> int:
        """How many of a face's sides are on the loop."""
        inside = self.inside
        around = inside[face - self.width] + inside[face + 1] + inside[face + self.width] + inside[face - 1]
        return 4 - around if inside[face] else around

    def shake(self, faces: Sequence[int], sweeps: int, gain: Callable[[int], float], coldness: float) -> None:
        """Flip random faces by Metropolis's rule. `gain` is called after each flip, and again if that is undone."""
        inside, width, chance = self.inside, self.width, self.random.random
        for flips in range(sweeps * len(faces)):
            if flips % _FLIPS_BETWEEN_POLLS == 0:
                poll()
            face = faces[int(chance() * len(faces))]
            up, down = face - width, face + width
            first_half = inside[up], inside[up + 1], inside[face + 1], inside[down + 1]
            second_half = inside[down], inside[down - 1], inside[face - 1], inside[up - 1]
            if first_half + second_half in _FLIPPABLE:
                inside[face] ^= 1
                if chance() >= exp(min(coldness * gain(face), 0)):
                    inside[face] ^= 1
                    gain(face)

    def grow(self, winding: float) -> Region:
        """Spread from one face over the whole grid. Each further edge is worth `winding`."""
        self.inside[self.place(self.random.randrange(self.rows), self.random.randrange(self.cols))] = 1
        faces = self.faces()
        for sweeps, coldness in (2 * (self.rows + self.cols), 2), (10, winding):
            # A flip puts some sides of the face on the loop, and takes its other sides off.
            self.shake(faces, sweeps, lambda face: 2 * self.sides(face) - 4, coldness)
        return self

    def enclose(self, edges: Iterable[Sequence[Sequence[int]]]) -> Region:
        """Become the inside of this loop. Each vertical edge flips all the faces to its right."""
        for (r, c), (_, other_col) in edges:
            if c == other_col:
                for face in range(self.place(r, c), self.place(r, self.cols)):
                    self.inside[face] ^= 1
        return self
