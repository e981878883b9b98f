"""Groups of variables in which no value repeats, perhaps with given sums.

There is an item, a *slot*, for each group and value, and the option that gives a variable a value also covers that
value's slot in each of its groups. A slot is primary if its group must use every value, and otherwise secondary.

If any group has a sum, each group also gets an item with an option for each *set* of values that it could hold. That
option covers the slots of the other values, which leaves just the set to the variables. Sets are bit masks.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .block import Block
from .counts import check_distinct, group_in_words
from .pencil import bits, pencil_in
from .rule import ClueList, Flags, Ints, Rule, RuleError, switch
from .variables import Groups, seat

MOST_VALUES_WITH_SUMS = 16


@cache
def _sets(values: tuple[int, ...], size: int, total: int | None) -> Ints:
    """The sets of `size` of the values with this sum, or with any."""
    holds = bits(len(values))
    fitting = holds.sum(axis=1) == size
    if total is not None:
        fitting &= holds @ np.array(values) == total
    return np.flatnonzero(fitting).astype(np.int32)


class Different(Rule):
    """All such groups of one block, from any number of statements."""

    def __init__(self, block: Block, words: str) -> None:
        self.block, self.words = block, words
        self.members: list[Sequence[int]] = []
        self.totals: list[int | None] = []
        self.clues: list[Clue | None] = []  # those that can switch a sum off
        self.statements: list[str] = []  # the words for each group
        self.has_sums = self.pencil_marks = False
        self.slot_name: Callable[[int, int], Hashable] | None = None

    def extend(self, words: str, groups: Groups, totals: Sequence[int | None] | None, clues: ClueList | None) -> None:
        if totals is not None and len(self.block.values) > MOST_VALUES_WITH_SUMS:
            cause = f"sums of different values are too large to build for more than {MOST_VALUES_WITH_SUMS} values"
            raise RuleError.of(words, cause)
        check_distinct(words, groups)
        exists = self.block.exists.tolist()
        self.members += [list(filter(exists.__getitem__, group)) for group in groups._members]
        self.totals += [None] * len(groups) if totals is None else totals
        self.clues += [None] * len(groups) if clues is None else clues
        self.statements += [words] * len(groups)
        self.has_sums |= totals is not None

    def prepare(self) -> None:
        if not self.members:
            return
        block, n_groups = self.block, len(self.members)
        seats = seat(self.members, block.size)
        self.labels = np.where(seats < 0, -1, seats % n_groups).T
        block.attachments.append(self._slots_of)
        if not self.has_sums:
            return
        totals = [total if clue is None else None for total, clue in zip(self.totals, self.clues)]
        sets = [_sets(block.values, len(group), total) for group, total in zip(self.members, totals)]
        self.owners, self.sets = np.arange(n_groups).repeat([len(some) for some in sets]), np.concatenate(sets)
        if self.pencil_marks:
            allowed, self.owners, self.sets = pencil_in(block.allowed(), seats, n_groups, self.owners, self.sets)
            block.restricted = allowed

    def _available(self) -> Flags:
        """For each group and value, whether any of the group's variables was declared with that value."""
        available = np.ones((len(self.members), len(self.block.values)), bool)
        if self.block.declared is not None and not self.has_sums:
            for row, group in zip(available, self.members):
                row[:] = self.block.declared[list(group)].any(axis=0)
        return available

    def declare(self, builder: Builder) -> None:
        if not self.members:
            return
        values, available = self.block.values, self._available()
        name = self.slot_name or (lambda group, index: f"g{group},{values[index]}")
        self.slots = np.full((len(self.members) + 1, len(values)), -1, np.int32)  # the last row is for the padding
        if self.has_sums:
            self.slots[:-1] = builder.primary("g", available.shape, name=name)
            self.items = builder.primary("s", len(self.members))
            return
        is_full = (np.array([len(group) for group in self.members]) >= available.sum(axis=1))[:, None]
        primary = builder.primary("g", available.shape, name=name, where=available & is_full)
        secondary = builder.secondary("g", available.shape, name=name, where=available & ~is_full)
        self.slots[:-1] = np.maximum(primary, secondary)

    def _slots_of(self, places: Ints, indices: Ints) -> tuple[Ints, None]:
        return self.slots[self.labels[places], indices[:, None]], None

    def add_options(self, builder: Builder) -> None:
        if self.members and self.has_sums:
            other_slots = np.where(bits(len(self.block.values))[self.sets], -1, self.slots[self.owners])
            self.options = builder.add(np.column_stack([self.items[self.owners], other_slots]))

    def switches(self) -> Iterator[Clue]:
        if self.members and self.has_sums:
            sums = bits(len(self.block.values))[self.sets] @ np.array(self.block.values)
            starts = self.owners.searchsorted(np.arange(len(self.members) + 1))
            for group, (clue, total) in enumerate(zip(self.clues, self.totals)):
                if clue is not None and total is not None:
                    own = np.arange(starts[group], starts[group + 1])
                    yield switch(clue, own + self.options.start, sums[own] == total)

    def describe(self, item: int) -> str:
        owned = (self.slots[:-1] == item).any(axis=1)
        group = int(owned.argmax() if owned.any() else (self.items == item).argmax())
        return group_in_words(self.statements[group], Groups(self.block, self.members), group)
