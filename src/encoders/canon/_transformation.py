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
        side = len(self.rows)
        new_digit = (0, *self.digits)
        if len(cells) != side * side:
            raise ValueError(f"expected {side * side} cells, not {len(cells)}")
        if self.transposed:
            lines = [cells[r::side] for r in self.rows]
        else:
            lines = [cells[r * side : (r + 1) * side] for r in self.rows]
        return tuple([new_digit[line[c]] for line in lines for c in self.columns])

    def inverse(self) -> Transformation:
        """The transformation that undoes this one."""
        rows, columns = (self.columns, self.rows) if self.transposed else (self.rows, self.columns)
        return Transformation(self.transposed, _inverse(rows), _inverse(columns), _inverse(self.digits, first=1))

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
    """The inverse of a permutation of the numbers from `first` on."""
    return tuple(order.index(k + first) + first for k in range(len(order)))


def random_transformation(height: int, width: int, random: Random) -> Transformation:
    """A uniformly random symmetry of grids whose boxes have this height and width."""

    def shuffled(blocks: int, size: int) -> tuple[int, ...]:
        order = random.sample(range(blocks), blocks)
        return tuple(block * size + k for block in order for k in random.sample(range(size), size))

    side = height * width
    can_transpose = height == width or height == 1  # boxes of one row make a Latin square
    transposed = can_transpose and random.random() < 0.5
    digits = tuple(random.sample(range(1, side + 1), side))
    return Transformation(transposed, shuffled(width, height), shuffled(height, width), digits)
