"""What the generator and a `Setter` tell each other: the puzzle that is wanted, a draft of it, and what is in doubt."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from ._answers import Cell
from ._cell_checks import beside
from ._symmetries import SYMMETRIES

if TYPE_CHECKING:
    from random import Random

P = TypeVar("P")

Thinning = Literal["switch", "erase", "none"]


@dataclass(frozen=True)
class Plan:
    """The puzzle that is wanted. All chance must come from `random`, so that a seed fixes the puzzle."""

    rows: int
    cols: int
    random: Random
    symmetry: str = "none"
    flags: Mapping[str, Any] = field(default_factory=dict)
    # From 0 to 1. The generator raises it while puzzles come out below the level, and lowers it while they are above.
    boldness: float = 0.5

    def between(self, easy: float, hard: float) -> float:
        """A setting, such as the size of rooms, that goes from one value to the other as the boldness rises."""
        return easy + (hard - easy) * self.boldness

    def without_symmetry(self) -> Plan:
        """The plan for a part of the puzzle to which the symmetry does not apply."""
        return replace(self, symmetry="none")

    def cells(self) -> list[Cell]:
        """All cells, in reading order."""
        return list(product(range(self.rows), range(self.cols)))

    def beside(self, cell: Cell) -> list[Cell]:
        """The cells of the grid that share a side with this one."""
        return [(r, c) for r, c in beside(cell) if 0 <= r < self.rows and 0 <= c < self.cols]

    def around(self, cells: Iterable[Cell], reach: int = 1) -> list[Cell]:
        """The cells of the grid that are at most so many king's moves from one of these, in reading order."""
        steps = list(product(range(-reach, reach + 1), repeat=2))
        near = {(r + down, c + right) for r, c in cells for down, right in steps}
        return sorted((r, c) for r, c in near if 0 <= r < self.rows and 0 <= c < self.cols)

    def images(self, cell: Cell) -> frozenset[Cell]:
        """The cell and those to which the symmetry takes it."""
        return frozenset(self.turned(cell))

    def copies(self, cells: Iterable[Cell]) -> list[frozenset[Cell]]:
        """A set of cells, and then each different set to which the symmetry takes it."""
        return list(dict.fromkeys(map(frozenset, zip(*map(self.turned, cells)))))

    def turned(self, cell: Cell) -> list[Cell]:
        """The cell under each turn or reflection of the symmetry. These come in the same order for every cell."""
        r, c = cell
        return [cell, *SYMMETRIES[self.symmetry](r, c, self.rows - 1 - r, self.cols - 1 - c)]


class Doubt(NamedTuple):
    """Where a draft needs a change."""

    cells: list[Cell]  # those in or beside which two of its answers differ, in reading order
    answer: Any  # the first of the two


@dataclass(frozen=True)
class Draft(Generic[P]):
    """A puzzle with every clue of an answer. The generator mends it until it has one answer, and then thins it."""

    puzzle: P
    mend: Callable[[Doubt], Draft[P] | None] | None = None  # gives a draft that is changed there; None starts afresh
    # How a clue is removed: by `Kind.switches` and `keep`, or by emptying its cell on the board, or not at all.
    thinning: Thinning = "switch"
    climbs: bool = True  # whether a change is undone if it leaves more of the answer in doubt
    max_nodes: int | None = 5_000  # for one question. A clue stays unless that is enough to show that it can go.
    last: Collection[Cell] = ()  # the clues that are removed only after the others
    images: Callable[[Cell], frozenset[Cell]] | None = None  # of a clue's place, if they are not the plan's
