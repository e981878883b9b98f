"""How many variables of each group have some value, as primary items with bounds.

Each variable that is counted gets a primary item, its *tally*, with an option for each value. The option for the
counted value also covers the items of the variable's groups.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .._worksheet import Need
from .groups import Groups, seating
from .rule import Flags, Ints, Rule

_LEAST_TO_CHAIN = 7
_MOST_STATES = 5000


def is_worth_a_chain(groups: Groups, low: Ints, high: Ints) -> Flags:
    """Which groups are better counted step by step, along a chain of running totals.

    A search can learn about those totals. With an item alone, it would have to learn about each subset of a group.
    Groups that are given by labels always get items, which the problem of yajilin relies on.
    """
    if groups._layers is not None:
        return np.zeros(len(groups), bool)
    sizes = np.diff(groups._starts)
    return (low >= _LEAST_TO_CHAIN) & (high < sizes) & (sizes * high <= _MOST_STATES)


class Count(Rule):
    def __init__(
        self, words: str, groups: Groups, value: int, low: Ints, high: Ints, needs: Sequence[Need] = ()
    ) -> None:
        self.needs = needs
        self.words, self.groups, self.value, self.low, self.high = words, groups, value, low, high
        self.block = groups._block
        self.labels, _, sizes = seating(groups, [words] * len(groups))
        if groups._layers is not None:
            self.labels = groups._layers
        if value == 0:  # which is what missing variables are
            missing = np.diff(groups._starts) - sizes
            self.low, self.high = np.maximum(low - missing, 0), high - missing

    def prepare(self) -> None:
        self.counted = (self.labels >= 0).any(axis=1) & self.block.exists[:-1]
        self.block.colour(self.counted.nonzero()[0])

    def declare(self, builder: Builder) -> None:
        # A group that must have none needs no item. One that cannot be satisfied asks for more than there are.
        hopeless, too_many = self.low > self.high, self.block.size + 1
        bounds = np.where(hopeless, too_many, self.low), np.where(hopeless, too_many, self.high)
        self.items = builder.primary("count", len(self.groups), bounds=bounds, where=bounds[1] > 0)
        self.tallies = builder.primary("tally", self.block.shape, where=self.counted.reshape(self.block.shape))

    def add_options(self, builder: Builder) -> None:
        labels = self.labels[self.counted]
        items = np.empty((len(labels), 2 + labels.shape[1]), np.int32)
        items[:, 0], items[:, 1] = self.tallies.ravel()[self.counted], self.block.items[:-1][self.counted]
        items[:, 2:] = np.concatenate([self.items, [-1]]).take(labels)
        for value in self.block.values:
            if value != self.value:
                builder.add(items[:, :2], [Builder.PLAIN, value])
                continue
            wanted = ((items[:, 2:] >= 0) | (labels < 0)).all(axis=1)
            colours = [Builder.PLAIN, value] + [Builder.PLAIN] * labels.shape[1]
            builder.add(items[wanted], colours)

    def describe(self, item: int) -> str | None:
        for group in np.flatnonzero(self.items == item):
            return self.groups._in_words(self.words, int(group))
        return None

    def describe_need(self, item: int) -> str | None:
        for group in np.flatnonzero(self.items == item).tolist():
            return self.needs[group].words if self.needs else self.groups._need_in_words(self.words, group)
        return None

    def clues_of(self, item: int) -> Sequence[Clue]:
        groups = np.flatnonzero(self.items == item).tolist() if self.needs else []
        return [clue for group in groups for clue in self.needs[group].clues]
