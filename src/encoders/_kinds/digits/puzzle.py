"""A sudoku and its relatives, as data."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from math import isqrt
from typing import NamedTuple

from dlx_core import InputError
from encoders.kit import at, counted, read_size

MAX_SIDE = 64

Box = tuple[int, int]  # rows, columns
Cells = tuple[int, ...]
Symbols = tuple[str, ...]  # how the digits 1, 2 and so on are written


class Group(NamedTuple):
    """Cells in which no digit repeats."""

    name: str  # for people: "row 3"
    cells: Cells
    total: int | None = None  # what the digits add up to, if that is given


@dataclass(frozen=True)
class Sudoku:
    """A square to fill with 1 to `side`, so that no digit repeats in a row, a column or any other group."""

    side: int
    givens: Cells  # a digit a cell, or 0
    box: Box | None
    diagonals: bool = False
    regions: tuple[Group, ...] = ()
    cages: tuple[Group, ...] = ()
    holes: frozenset[int] = frozenset()  # cells that take no digit
    symbols: Symbols = field(default=(), compare=False, repr=False)  # only if they start at 0

    def groups(self) -> list[Group]:
        """Rows, columns, boxes, diagonals, regions and cages, without the holes."""
        groups = [*_houses(self.side, self.box, self.diagonals), *self.regions, *self.cages]
        if self.holes:
            return [group._replace(cells=tuple(c for c in group.cells if c not in self.holes)) for group in groups]
        return groups

    def rooms(self) -> tuple[Group, ...]:
        """The boxes and the regions, without the holes."""
        return tuple(replace(self, diagonals=False, cages=()).groups()[2 * self.side :])

    def boxed(self) -> Sudoku:
        """The same puzzle, with boxes in place of regions that are boxes."""
        if self.box is None and not self.holes:
            regions = {region.cells for region in self.regions}
            for height in (k for k in range(1, self.side + 1) if self.side % k == 0):
                boxed = replace(self, box=(height, self.side // height), regions=())
                if {box.cells for box in boxed.rooms()} == regions:
                    return boxed
        return self

    @property
    def plain(self) -> bool:
        """Whether it has rows, columns and boxes, and no other rule."""
        return self.box is not None and not (self.diagonals or self.regions or self.cages or self.holes)


@lru_cache(32)
def _houses(side: int, box: Box | None, diagonals: bool) -> list[Group]:
    cells = range(side * side)
    houses = [Group(f"row {k + 1}", tuple(cells[k * side : (k + 1) * side])) for k in range(side)]
    houses += [Group(f"column {k + 1}", tuple(cells[k::side])) for k in range(side)]
    if box is not None:
        for top, left in product(range(0, side, box[0]), range(0, side, box[1])):
            members = tuple((top + r) * side + left + c for r, c in product(*map(range, box)))
            houses.append(Group(f"the box at {at(top, left)}", members))
    if diagonals:
        houses.append(Group("the falling diagonal", tuple(k * side + k for k in range(side))))
        houses.append(Group("the rising diagonal", tuple(k * side + side - 1 - k for k in range(side))))
    return houses


@lru_cache(1 << 14)
def name_at(words: str, cell: int, cols: int) -> str:
    return f"{words} {at(*divmod(cell, cols))}"


def square_side(rows: int, cols: int, limit: int = MAX_SIDE) -> int:
    """The side of a grid that must be square."""
    if rows != cols:
        raise InputError(f"a sudoku is square, but this has {counted(rows, 'row')} and {counted(cols, 'column')}")
    if not 1 <= rows <= limit:
        raise InputError(f"this kind of sudoku has 1 to {limit} rows, not {rows}")
    return rows


def box_shape(side: int, flag: str | None, stated: Box | None = None) -> Box:
    """The boxes that the text states, or the `box` flag; otherwise the squarest, lying flat."""
    if flag is not None:
        box = read_size(flag) if isinstance(flag, str) else None
        if box is None:
            raise InputError(f"a box is given as ROWSxCOLS, such as 2x3, not {flag!r}")
        if box[0] * box[1] != side:
            raise InputError(f"a {side}x{side} sudoku has boxes of {counted(side, 'cell')}, not {box[0]}x{box[1]}")
        if stated not in (None, box):
            raise InputError(f"this puzzle states its own boxes, and they are not {box[0]}x{box[1]}")
        return box
    if stated is not None:
        return stated
    height = max(k for k in range(1, isqrt(side) + 1) if side % k == 0)
    if height == 1 < side:
        raise InputError(f"no boxes fit a {side}x{side} sudoku; for a Latin square, give --box 1x{side}")
    return height, side // height
