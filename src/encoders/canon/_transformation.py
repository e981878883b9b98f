"""The symmetries of sudoku."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple


class Transformation(NamedTuple):
    """Transpose if `transposed`; then row i is the old row `rows[i]`, and so for columns; d becomes `digits[d - 1]`."""

    transposed: bool
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    digits: tuple[int, ...]

    def apply(self, cells: Sequence[int]) -> tuple[int, ...]:
        """The image of a grid's cells, in reading order with 0 for empty."""
        side, names = len(self.rows), (0, *self.digits)
        if len(cells) != side * side:
            raise ValueError(f"expected {side * side} cells, not {len(cells)}")
        lines = [cells[r::side] if self.transposed else cells[r * side : (r + 1) * side] for r in self.rows]
        return tuple([names[line[c]] for line in lines for c in self.columns])

    def inverse(self) -> Transformation:
        """The transformation that undoes this one."""
        rows, columns = (self.columns, self.rows) if self.transposed else (self.rows, self.columns)
        return Transformation(self.transposed, _inverse(rows), _inverse(columns), _inverse(self.digits, 1))

    def then(self, other: Transformation) -> Transformation:
        """This one followed by the other."""
        rows, columns = (self.columns, self.rows) if other.transposed else (self.rows, self.columns)
        return Transformation(
            self.transposed != other.transposed,
            tuple(rows[r] for r in other.rows),
            tuple(columns[c] for c in other.columns),
            tuple(other.digits[digit - 1] for digit in self.digits),
        )


def _inverse(order: Sequence[int], first: int = 0) -> tuple[int, ...]:
    return tuple(order.index(k + first) + first for k in range(len(order)))


def random_transformation(height: int, width: int, random: Random) -> Transformation:
    """A uniformly random symmetry of grids with such boxes. Square boxes survive transposing, and so do mere rows."""

    def shuffled(blocks: int, size: int) -> tuple[int, ...]:
        order = random.sample(range(blocks), blocks)
        return tuple(block * size + k for block in order for k in random.sample(range(size), size))

    side = height * width
    transposed = height in (1, width) and random.random() < 0.5
    digits = tuple(random.sample(range(1, side + 1), side))
    return Transformation(transposed, shuffled(width, height), shuffled(height, width), digits)
