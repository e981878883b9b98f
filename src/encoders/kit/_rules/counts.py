"""How many variables of each group have some value, as primary items with bounds.

Each variable that is counted gets a primary item, its *tally*, with an option for each value. The option for the
counted value also covers the items of the variable's groups.
"""

from __future__ import annotations

import numpy as np

from dlx_core import Builder

from .rule import Ints, Rule, RuleError
from .variables import Groups


class Count(Rule):
    def __init__(self, words: str, groups: Groups, value: int, low: Ints, high: Ints) -> None:
        self.words, self.groups, self.value, self.low, self.high = words, groups, value, low, high
        self.block = block = groups._block
        if value == 0:  # which is what missing variables are
            missing = np.array([len(group) - block.exists[list(group)].sum() for group in groups._members], np.int64)
            self.low, self.high = np.maximum(low - missing, 0), high - missing

    def prepare(self) -> None:
        self.labels = self.groups._labels()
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
        own = np.column_stack([self.tallies.ravel()[self.counted], self.block.items[:-1][self.counted]])
        for value in self.block.values:
            if value != self.value:
                builder.add(own, [Builder.PLAIN, value])
                continue
            groups = np.append(self.items, -1)[labels]
            wanted = ((groups >= 0) | (labels < 0)).all(axis=1)
            colours = [Builder.PLAIN, value] + [Builder.PLAIN] * labels.shape[1]
            builder.add(np.column_stack([own, groups])[wanted], colours)

    def describe(self, item: int) -> str | None:
        for group in np.flatnonzero(self.items == item):
            return group_in_words(self.words, self.groups, int(group))
        return None


def group_in_words(words: str, groups: Groups, number: int) -> str:
    """A rule, and the first variable of one of its groups."""
    inside = [place for place in groups._members[number] if place >= 0]
    return f"{words}, from {groups._block.place_in_words(inside[0])}" if inside else words


def check_distinct(words: str, groups: Groups) -> None:
    """Refuse a group that has one variable twice, which an item could not count twice."""
    for group in groups._members:
        if len(set(group)) < len(group):
            present = [place for place in group if groups._block.exists[place]]
            if len(set(present)) < len(present):
                raise RuleError.of(words, "it names one variable twice in the same group")
