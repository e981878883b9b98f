"""Groups of variables in which no value repeats, perhaps with given sums.

There is an item, a *slot*, for each group and value, and the option that gives a variable a value also covers that
value's slot in each of its groups. A slot is primary if its group must use every value, and otherwise secondary.

If any group has a sum, each group also gets an item with an option for each *set* of values that it could hold. That
option covers the slots of the other values, which leaves just the set to the variables. Sets are bit masks.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .._rule_error import RuleError
from .block import Block
from .groups import Groups, joined, seating
from .pencil import bits, pencil_in
from .rule import ClueList, Flags, Ints, Rule, switch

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
        self.stated: list[Groups] = []
        self.totals: list[int | None] = []
        self.clues: list[Clue | None] = []  # those that can switch a sum off
        self.statements: list[str] = []  # the words for each group
        self.has_sums = self.pencil_marks = False
        self.slot_name: Callable[[int, int], Hashable] | None = None

    def extend(self, words: str, groups: Groups, totals: Sequence[int | None] | None, clues: ClueList | None) -> None:
        if totals is not None and len(self.block.values) > MOST_VALUES_WITH_SUMS:
            cause = f"sums of different values are too large to build for more than {MOST_VALUES_WITH_SUMS} values"
            raise RuleError.of(words, cause)
        self.stated.append(groups)
        nothing = [None] * len(groups)
        self.totals += nothing if totals is None else totals
        self.clues += nothing if clues is None else clues
        self.statements += [words] * len(nothing)
        self.has_sums |= totals is not None

    def prepare(self) -> None:
        block, self.groups = self.block, joined(self.stated)
        self.seating = seating(self.groups, self.statements)
        block.attachments.append(self._slots_of)
        self.has_sums &= len(self.groups) > 0
        if not self.has_sums:
            return
        totals = [total if clue is None else None for total, clue in zip(self.totals, self.clues)]
        sets = [_sets(block.values, size, total) for size, total in zip(self.seating.sizes.tolist(), totals)]
        self.owners: Ints = np.arange(len(sets)).repeat([len(some) for some in sets])
        self.sets: Ints = np.concatenate(sets)
        if self.pencil_marks:
            block.restricted, self.owners, self.sets = pencil_in(block.allowed(), self.seating, self.owners, self.sets)

    def _available(self) -> Flags | None:
        """For each group and value, whether any of its variables was declared with that value. None if all were."""
        if self.block.declared is None or self.has_sums:
            return None
        available = np.zeros((len(self.groups) + 1, len(self.block.values)), bool)
        places, indices = self.block.declared.nonzero()
        available[self.seating.groups[places], indices[:, None]] = True
        return available[:-1]

    def declare(self, builder: Builder) -> None:
        values, available = self.block.values, self._available()
        name = self.slot_name or (lambda group, index: f"g{group},{values[index]}")
        shape = len(self.groups), len(values)
        self.slots = np.full((shape[0] + 1, shape[1]), -1, np.int32)  # the last row is for the padding
        has_room = self.seating.sizes < (len(values) if available is None else available.sum(axis=1))
        if self.has_sums or not has_room.any():
            self.slots[:-1] = builder.primary("g", shape, name=name, where=available)
        else:
            exists = np.True_ if available is None else available
            primary = builder.primary("g", shape, name=name, where=exists & ~has_room[:, None])
            secondary = builder.secondary("g", shape, name=name, where=exists & has_room[:, None])
            self.slots[:-1] = np.maximum(primary, secondary)
            self.block.rules_without_items += dict.fromkeys(compress(self.statements, has_room))
        if self.has_sums:
            self.items = builder.primary("s", len(self.groups))
        by_variable = self.slots.take(self.seating.groups, axis=0).swapaxes(1, 2)  # [place, value, layer]
        self._slots_by_value = by_variable.reshape(self.block.size * len(values), by_variable.shape[2])

    def _slots_of(self, places: Ints, indices: Ints) -> tuple[Ints, None]:
        return self._slots_by_value.take(places * len(self.block.values) + indices, axis=0), None

    def add_options(self, builder: Builder) -> None:
        if self.has_sums:
            in_set = bits(len(self.block.values)).take(self.sets, axis=0)
            other_slots = np.where(in_set, np.int32(-1), self.slots.take(self.owners, axis=0))
            self.options = builder.add(np.concatenate([self.items.take(self.owners)[:, None], other_slots], axis=1))

    def switches(self) -> Iterator[Clue]:
        if self.has_sums:
            sums = bits(len(self.block.values))[self.sets] @ np.array(self.block.values)
            starts = self.owners.searchsorted(np.arange(len(self.groups) + 1))
            for group, (clue, total) in enumerate(zip(self.clues, self.totals)):
                if clue is not None and total is not None:
                    own = np.arange(starts[group], starts[group + 1])
                    yield switch(clue, own + self.options.start, sums[own] == total)

    def _group_of(self, item: int) -> int:
        owned = (self.slots[:-1] == item).any(axis=1)
        return int(owned.argmax() if owned.any() else (self.items == item).argmax())

    def describe(self, item: int) -> str:
        group = self._group_of(item)
        return self.groups._in_words(self.statements[group], group)

    def describe_need(self, item: int) -> str:
        """A group that has a cell for each value needs each."""
        group, values = self._group_of(item), self.block.values
        (indices,) = (self.slots[group] == item).nonzero()
        if not len(indices) or self.seating.sizes[group] < len(values):
            return self.describe(item)
        first, *_, last = (self.block.place_in_words(place) for place in self.groups._members[group] * 2)
        symbol = self.block.symbol(values[indices[0]])
        article = "an" if symbol in ("8", "11", "18", "A", "E", "F") else "a"
        return f"{self.statements[group]}, so the one from {first} to {last} needs {article} {symbol}"

    def rule_of(self, item: int) -> str:
        return self.statements[self._group_of(item)]
