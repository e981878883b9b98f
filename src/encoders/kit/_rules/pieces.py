"""One piece in each region of a grid: a primary item for each region, with an option for each placing of a shape.

Where pieces of one shape may not touch, each shape has a secondary item for each side between two regions. A placing
takes those along its outline, so two that touch would take the same one.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from dlx_core import Builder

from .._answers import Cell
from .._encoding import Clue
from .._rule_error import RuleError
from .._worksheet import Need
from .geometry import SIDES, orientations
from .groups import Groups, seating
from .indexing import look_around
from .rule import Ints, Rule
from .tables import MOST_ENTRIES
from .variables import Variables


class Pieces(Rule):
    def __init__(
        self,
        words: str,
        grid: Variables,
        regions: Groups,
        shapes: Sequence[Collection[Cell]],
        alike_may_touch: bool,
        walls: Groups,
        needs: Sequence[Need] = (),
    ) -> None:
        """`grid` is all the variables of one declaration, so a cell's number is its place."""
        self.words, self.grid, self.regions, self.alike_may_touch = words, grid, regions, alike_may_touch
        self.needs = needs
        seated = seating(regions, [words] * len(regions))
        if (seated.groups[:, 1:] >= 0).any():
            raise RuleError.of(words, "its regions overlap")
        # For each cell, and then for the outside: its region, or -1.
        self.labels = np.append(seated.groups.max(axis=1, initial=-1), -1)
        self.seats = seated.seats.max(axis=1, initial=-1)
        self.placings = [self._placings(shape, walls) for shape in shapes]
        self.width = int(seated.sizes.max(initial=0))
        if sum(map(len, self.placings)) * self.width > MOST_ENTRIES // 10:
            raise RuleError.of(words, f"it is too large to build: a region has {self.width:,} cells")

    def _placings(self, shape: Collection[Cell], walls: Groups) -> Ints:
        """A row of cells for each way to put the shape inside a region."""
        plan, ways = self.grid._grid(), orientations(shape)
        steps = [(r - way[0][0], c - way[0][1]) for way in ways for r, c in way]
        cells = look_around(plan, np.arange(plan.size), steps).reshape(-1, len(ways[0]))
        labels = self.labels[cells]
        cells = cells[(labels == labels[:, :1]).all(axis=1) & (labels[:, 0] >= 0)]
        for first, second in walls._members:
            cells = cells[~((cells == first).any(axis=1) & (cells == second).any(axis=1))]
        return cells

    def prepare(self) -> None:
        self.grid._block.colour(self.regions._places)

    def declare(self, builder: Builder) -> None:
        self.items = builder.primary("piece", len(self.regions))
        plan = self.grid._grid()
        beyond = look_around(plan, np.arange(plan.size), SIDES)
        here, there = self.labels[:-1, None], self.labels[beyond]
        is_border = (here != there) & (here >= 0) & (there >= 0) & (not self.alike_may_touch)
        shape = (len(self.placings), plan.size, 2)
        forward = builder.secondary("side", shape, where=np.broadcast_to(is_border[:, 1:3], shape))  # right and down
        backward = np.where(is_border[:, [0, 3]], forward[:, beyond[:, [0, 3]], [1, 0]], -1)
        self.sides = np.concatenate([forward, backward], axis=2)  # [shape, cell, side]

    def add_options(self, builder: Builder) -> None:
        inside = (self.labels >= 0).nonzero()[0]
        members = np.full((len(self.regions), self.width), -1, np.int32)
        members[self.labels[inside], self.seats[inside]] = self.grid.items().take(inside)
        for sides, cells in zip(self.sides, self.placings):
            regions, outline = self.labels[cells[:, 0]], sides[cells].reshape(len(cells), 4 * cells.shape[1])
            items = np.column_stack([self.items[regions], members[regions], outline])
            colours = np.full(items.shape, Builder.PLAIN, np.int32)
            colours[:, 1 : 1 + self.width] = 0
            colours[np.arange(len(cells))[:, None], 1 + self.seats[cells]] = 1
            builder.add(items, colours)

    def describe(self, item: int) -> str:
        return self.regions._in_words(self.words, int((self.items == item).argmax()))

    def describe_need(self, item: int) -> str:
        return self.needs[int((self.items == item).argmax())].words if self.needs else self.describe(item)

    def clues_of(self, item: int) -> Sequence[Clue]:
        return self.needs[int((self.items == item).argmax())].clues if self.needs else ()
