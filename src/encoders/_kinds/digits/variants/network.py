"""The items and options for all the tables and sets of digits in a puzzle, which are made in a few NumPy calls.

A *variable* is a number: a cell's in reading order or, above those, a helper's. A set of digits is a bit mask, in which
the lowest bit stands for 1.

A *group* of cells has an item, a *slot*, for each digit, which the option that puts that digit in one of the cells
covers. The option for a set covers the slots of the digits that the set lacks. The search thus sees which digits must
occur, as well as which cannot.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder
from encoders import kit

Ints = NDArray[np.int32]

NO_HELPER = -1


class Network(kit.Rule):
    words = "the further rules hold"

    def __init__(self, digits: kit.Variables, is_alone: bool) -> None:
        """If no other rule needs the digits' colours, it `is_alone`, and only the cells in its tables get colours."""
        self.is_alone = is_alone
        self.digits, self.side = digits, len(digits.values)
        self.n_cells = self.n_variables = digits.shape[0] * digits.shape[1]
        self.tables: dict[int, tuple[list[Sequence[int]], list[Ints]]] = defaultdict(lambda: ([], []))  # by width
        self.groups: list[tuple[Sequence[int], Sequence[int], int]] = []  # the arguments of `one_set`
        self.counts: list[tuple[Sequence[int], int, int]] = []  # those of `at_least`

    def helper(self) -> int:
        """A new variable, whose value must follow from the digits."""
        self.n_variables += 1
        return self.n_variables - 1

    def table(self, scopes: Sequence[Sequence[int]], rows: Ints) -> None:
        """The variables of each scope have the values of one of the rows."""
        all_scopes, all_rows = self.tables[rows.shape[1]]
        all_scopes += scopes
        all_rows += [rows] * len(scopes)

    def one_set(self, cells: Sequence[int], sets: Sequence[int], helper: int = NO_HELPER) -> None:
        """The cells hold one of the sets, in any order. The helper is its sum."""
        self.groups.append((cells, sets, helper))

    def at_least(self, cells: Sequence[int], digit: int, times: int) -> None:
        """So many of the cells hold the digit, or more."""
        self.counts.append((cells, digit, times))

    def prepare(self) -> None:
        if self.tables and self.is_alone:
            self.digits.attach(self._colours_of)
        elif self.tables:
            self.digits.use_colours()
        if self.groups or self.counts:
            self.digits.attach(self._slots_of)

    def declare(self, builder: Builder) -> None:
        if self.tables:
            self.scopes = {width: np.array(scopes) for width, (scopes, _) in self.tables.items()}
            needs_item = np.zeros(self.n_variables + 1, bool)  # the last is NO_HELPER
            for scopes in self.scopes.values():
                needs_item[scopes] = True
            needs_item[: self.n_cells] &= self.is_alone
            needs_item[self.n_cells : -1] = True
            self.items = builder.secondary("v", len(needs_item), where=needs_item)
            self.table_items = {width: builder.primary("table", len(some)) for width, (some, _) in self.tables.items()}
        if not self.groups and not self.counts:
            return
        # A count is a group with only one slot. The last row is for padding.
        n_groups = len(self.groups)
        self.slots = np.full((n_groups + len(self.counts) + 1, self.side), -1, np.int32)
        if self.groups:
            self.set_items = builder.primary("set", n_groups)
            self.slots[:n_groups] = builder.primary("digit", (n_groups, self.side))
        if self.counts:
            low = [times for _, _, times in self.counts]
            high = [max(len(cells), times) for cells, _, times in self.counts]
            places = range(n_groups, len(self.slots) - 1), [digit - 1 for _, digit, _ in self.counts]
            self.slots[places] = builder.primary("present", len(low), bounds=(low, high))
        groups_of: dict[int, list[int]] = defaultdict(list)
        for number, (cells, _, _) in enumerate(chain(self.groups, self.counts)):
            for cell in cells:
                groups_of[cell].append(number)
        depth = max(map(len, groups_of.values()))
        self.groups_of = np.full((self.n_cells, depth), -1)
        self.groups_of[list(groups_of)] = [some + [-1] * (depth - len(some)) for some in groups_of.values()]

    def _slots_of(self, cells: NDArray[np.integer], indices: NDArray[np.integer]) -> tuple[Ints, None]:
        return self.slots.take(self.groups_of.take(cells, axis=0) * self.side + indices[:, None]), None

    def _colours_of(self, cells: NDArray[np.integer], indices: NDArray[np.integer]) -> tuple[Ints, Ints]:
        return self.items.take(cells)[:, None], (indices + 1).astype(np.int32)[:, None]

    def add_options(self, builder: Builder) -> None:
        if self.tables and not self.is_alone:
            self.items[: self.n_cells] = self.digits.items().ravel()
        for width, (scopes, rows) in self.tables.items():
            items = np.empty((len(scopes), 1 + width), np.int32)
            items[:, 0], items[:, 1:] = self.table_items[width], self.items.take(self.scopes[width])
            items = items.repeat(list(map(len, rows)), axis=0)
            colours = np.full(items.shape, Builder.PLAIN, np.int32)
            np.concatenate(rows, out=colours[:, 1:])
            builder.add(items, colours)
        if self.groups:
            self._add_sets(builder)

    def _add_sets(self, builder: Builder) -> None:
        _, sets, helpers = zip(*self.groups)
        owners = np.arange(len(sets)).repeat(list(map(len, sets)))
        masks = np.fromiter(chain.from_iterable(sets), np.uint64, len(owners))
        has = (masks[:, None] >> np.arange(self.side, dtype=np.uint64) & np.uint64(1)).astype(bool)
        items = np.full((len(owners), self.side + 2), -1, np.int32)
        colours = np.full(items.shape, Builder.PLAIN, np.int32)
        items[:, 0], items[:, 1:-1] = self.set_items.take(owners), np.where(has, -1, self.slots.take(owners, axis=0))
        if self.tables:
            items[:, -1], colours[:, -1] = self.items.take(helpers).take(owners), has @ np.arange(1, self.side + 1)
        builder.add(items, colours)
