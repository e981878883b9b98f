"""A statement that some cells hold one of a few sets of digits, in any order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from dlx_core import Builder
from encoders import kit
from encoders.kit import Cell


class OneSet(kit.Rule):
    """There is an item for each digit. Either one of the cells covers it, or the option of a set that lacks it does.

    The search thus sees which digits must occur, as well as which cannot. It cannot be switched off.
    """

    def __init__(
        self, words: str, digits: kit.Variables, cells: Sequence[Cell], sets: Iterable[Collection[int]]
    ) -> None:
        self.words, self.digits = words, digits
        self.is_member = kit.mask(digits.shape[0], digits.shape[1], cells).ravel()
        self.lacks = np.array([[digit not in some for digit in digits.values] for some in sets], bool)

    def prepare(self) -> None:
        self.digits.attach(self._slots_of)

    def declare(self, builder: Builder) -> None:
        self.item, self.slots = builder.primary("set", 1), builder.primary("digit", len(self.digits.values))

    def _slots_of(self, places: Any, indices: Any) -> tuple[Any, None]:
        return np.where(self.is_member[places], self.slots[indices], np.int32(-1))[:, None], None

    def add_options(self, builder: Builder) -> None:
        if len(self.lacks):
            slots = np.where(self.lacks, self.slots, np.int32(-1))
            builder.add(np.column_stack([self.item.repeat(len(slots)), slots]))
