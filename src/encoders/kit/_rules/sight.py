"""How many cells are seen from a cell, along its row and its column.

Each of the four *arms* of a view has an option for each length that it can have. A table for each axis adds up two
arms, and a last one adds up the two axes.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .._rule_error import RuleError
from .geometry import Cells
from .rule import ANY, ClueList, Flags, Ints, Rule, switch
from .variables import Variables

_MOST_CASES = 20_000_000  # of two arms' lengths, over all views
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # the arms of one axis are next to each other


class Sight(Rule):
    """The view from `cells[k]` has `totals[k]` cells. A view with a clue also has the options that break the rule."""

    def __init__(self, words: str, grid: Variables, cells: Cells, totals: Ints, clues: ClueList | None) -> None:
        self.words, self.grid, self.clues = words, grid, clues
        rows, cols = grid._grid().shape
        self.origins = grid._numbers(cells)
        r, c = np.divmod(self.origins, cols)
        self.to_border = np.column_stack([r, rows - 1 - r, c, cols - 1 - c])
        self.wanted = totals - 1  # of the four arms together
        self.switched = np.array([clue is not None for clue in clues or [None] * len(totals)], bool)
        # An arm that is too long by itself is followed no further.
        self.longest = np.minimum(self.to_border, (self.wanted + self.switched)[:, None])
        self.depth = int(self.longest.max()) + 1
        if len(totals) * self.depth**2 > _MOST_CASES:
            raise RuleError.of(words, f"it is too large to build: the limit is {_MOST_CASES:,} cases")
        self.rays = grid.around(cells, [(dr * k, dc * k) for dr, dc in _STEPS for k in range(1, self.depth + 1)])

    def prepare(self) -> None:
        self.grid.use_colours()

    def declare(self, builder: Builder) -> None:
        n = len(self.origins)
        self.arms, self.lengths = builder.primary("arm", (n, 4)), builder.secondary("length", (n, 4))
        self.axes, self.spans = builder.primary("axis", (n, 2)), builder.secondary("span", (n, 2))
        self.views = builder.primary("view", n)

    def add_options(self, builder: Builder) -> None:
        possible = self._add_arms(builder)
        lengths = np.arange(self.depth)
        most = np.where(self.switched, 4 * self.depth, self.wanted)
        pairs = possible[0::2, :, None] & possible[1::2, None, :]
        pairs &= lengths[:, None] + lengths <= most.repeat(2)[:, None, None]
        axis, first, second = pairs.nonzero()

        has_span = np.zeros((len(pairs), 2 * self.depth), bool)
        has_span[axis, first + second] = True
        spans = np.arange(2 * self.depth)
        agrees = spans[:, None] + spans == self.wanted[:, None, None]
        kept = has_span[0::2, :, None] & has_span[1::2, None, :] & (agrees | self.switched[:, None, None])
        self.view_of, upright, level = kept.nonzero()
        self.agrees = agrees[kept]

        is_used = np.stack([kept.any(axis=2), kept.any(axis=1)], axis=1).reshape(has_span.shape)[axis, first + second]
        axis, first, second = axis[is_used], first[is_used], second[is_used]
        items = np.column_stack([self.axes.ravel(), self.lengths.reshape(-1, 2), self.spans.ravel()])
        builder.add(items[axis], np.column_stack([np.full(len(axis), Builder.PLAIN), first, second, first + second]))
        colours = np.column_stack([np.full(len(level), Builder.PLAIN), upright, level])
        self.options = builder.add(np.column_stack([self.views, self.spans])[self.view_of], colours)

    def _add_arms(self, builder: Builder) -> Flags:
        """Add the options of the arms, and return whether each arm can have each length."""
        lengths = np.arange(self.depth)
        is_followed = lengths <= self.longest.reshape(-1, 1)
        is_open = (lengths == self.to_border.reshape(-1, 1)) | (lengths > self.wanted.repeat(4)[:, None])
        open_ended = np.where(lengths < lengths[:, None], 0, ANY)
        blocked = np.where(lengths == lengths[:, None], 1, open_ended)
        heads = np.column_stack([np.full(self.depth, Builder.PLAIN), lengths])
        items = np.column_stack([self.arms.ravel(), self.lengths.ravel(), self.rays.items().reshape(-1, self.depth)])
        patterns = np.vstack([np.hstack([heads, blocked]), np.hstack([heads, open_ended])])
        options = builder.stamp(items, patterns, np.hstack([is_followed & ~is_open, is_followed & is_open]))
        return (options[:, : self.depth] >= 0) | (options[:, self.depth :] >= 0)

    def switches(self) -> Iterator[Clue]:
        for view, clue in enumerate(self.clues or ()):
            if clue is not None:
                own: Ints = np.arange(*self.view_of.searchsorted([view, view + 1]))
                yield switch(clue, own + self.options.start, self.agrees[own])

    def describe(self, item: int) -> str:
        view = (np.column_stack([self.arms, self.axes, self.views]) == item).any(axis=1).argmax()
        return f"{self.words} at {self.grid._block.place_in_words(int(self.grid._places.take(self.origins[view])))}"
