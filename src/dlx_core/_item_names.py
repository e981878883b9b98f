"""The names of a Builder's items, which are made only when somebody asks for one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Block(NamedTuple):
    """Items that were declared together."""

    first: int
    size: int
    primary: bool
    stem: str
    shape: tuple[int, ...]
    places: NDArray[np.intp] | None  # the flat index of each item, unless every place has one
    name: Callable[..., Hashable] | None

    def name_of(self, item: int) -> Hashable:
        flat = item - self.first if self.places is None else int(self.places[item - self.first])
        index: list[int] = []
        for size in reversed(self.shape):
            flat, place = divmod(flat, size)
            index.insert(0, place)
        return self.name(*index) if self.name else self.stem + ",".join(map(str, index))


class ItemNames:
    """Gives the name of an item from its id. No two items have the same name."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []

    def declare(self, block: Block) -> None:
        self.blocks.append(block)
        vars(self).pop("_listed", None)  # the cached names are now out of date

    def __call__(self, item: int) -> Hashable:
        if self._listed is not None:
            return self._listed[item]
        next_block = bisect_right(self.blocks, item, key=lambda block: block.first)
        return self.blocks[next_block - 1].name_of(item)

    @cached_property
    def _listed(self) -> list[Hashable] | None:
        """All the names, or None if no two can be equal.

        Two can be equal because the stems `p` and `p1` both make `p10`, or because a function may make any name.
        """
        letters = {block.stem.rstrip("0123456789,") for block in self.blocks if block.name is None}
        if len(letters) == len(self.blocks):
            return None
        return _distinct(block.name_of(block.first + k) for block in self.blocks for k in range(block.size))


def _distinct(names: Iterable[Hashable]) -> list[Hashable]:
    """The first item of a name keeps it, and later ones get `~2`, `~3` and so on after it."""
    listed = list(names)
    taken = set(listed)
    if len(taken) == len(listed):
        return listed
    next_ending: dict[Hashable, int] = {}
    for item, name in enumerate(listed):
        if name not in next_ending:
            next_ending[name] = 2
            continue
        while f"{name}~{next_ending[name]}" in taken:
            next_ending[name] += 1
        listed[item] = f"{name}~{next_ending[name]}"
        taken.add(listed[item])
    return listed
