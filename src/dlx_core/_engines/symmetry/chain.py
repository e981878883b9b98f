"""A group of permutations of the options, as a *stabiliser chain*, which the Schreier-Sims algorithm builds.

Level k of the chain has a *base* option, and holds the permutations that fix the bases of all earlier levels. For each
option to which those can take its base, it keeps one that does. Every member of the group is exactly one product of a
kept permutation from each level, and is known by the images of the bases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core.polling import poll

Permutation = Any  # an array with the image of each option; `a[b]` is b and then a

MOST_KEPT = 100_000_000  # images in all kept permutations together, at 4 bytes each


class TooLarge(Exception):
    """The group is beyond the method. The message says in what way."""


def identity(n_options: int) -> Permutation:
    return np.arange(n_options, dtype=np.int32)


def inverse(permutation: Permutation) -> Permutation:
    result = np.empty_like(permutation)
    result[permutation] = identity(len(permutation))
    return result


class _Level:
    def __init__(self, base: int, n_options: int) -> None:
        self.base = base
        self.generators: list[Permutation] = []
        self.kept = {base: identity(n_options)}  # by the image of the base


class Chain:
    def __init__(self, n_options: int, generators: Sequence[Permutation]) -> None:
        """It is empty until `grow_beyond` builds it."""
        self._identity = identity(n_options)
        self._levels: list[_Level] = []
        self._growth = (step for generator in generators for step in self._add(generator, 0))

    @property
    def order(self) -> int:
        """The size of the group, or a lower bound on it until the chain is complete."""
        return prod(len(level.kept) for level in self._levels)

    def grow_beyond(self, order: int) -> bool:
        """Builds the chain until it shows that the group is larger than that. False if it is complete before then."""
        while self.order <= order:
            if not next(self._growth, False):
                return False
            if sum(len(level.kept) for level in self._levels) * len(self._identity) > MOST_KEPT:
                raise TooLarge(f"its group is too large to hold for {len(self._identity):,} options")
        return True

    def conjugacy_classes(self) -> Iterator[tuple[Permutation, int]]:
        """A member of each class, and the size of the class. It takes time and memory for every member."""
        if not self._levels:
            yield self._identity, 1
            return
        bases = np.array([level.base for level in self._levels])
        in_order = np.lexsort(self._images(bases))

        def conjugation(generator: Permutation) -> list[int]:
            """It permutes the members, so sorting their conjugates too shows which member each has become."""
            poll()
            result = np.empty_like(in_order)
            result[np.lexsort(generator[self._images(inverse(generator)[bases])])] = in_order
            return list(result.tolist())

        lowest = lowest_of_orbits(self.order, map(conjugation, self._levels[0].generators))
        kept = [list(level.kept.values()) for level in self._levels]
        for number, size in zip(*np.unique(lowest, return_counts=True)):
            member = self._identity
            for choices, choice in zip(kept, np.unravel_index(number, [*map(len, kept)])):
                member = member[choices[choice]]
            yield member, int(size)

    def _images(self, options: Any) -> Any:
        """A row for each of these options, with its image under each member of the group."""
        images = options[:, None]
        for level in reversed(self._levels):
            images = np.hstack([permutation[images] for permutation in level.kept.values()])
        return images

    def _has(self, permutation: Permutation, depth: int) -> bool:
        """Whether it is a product of permutations from the levels from `depth` on."""
        for level in self._levels[depth:]:
            image = int(permutation[level.base])
            if image not in level.kept:
                return False
            if image != level.base:
                permutation = inverse(level.kept[image])[permutation]
        return np.array_equal(permutation, self._identity)

    def _add(self, generator: Permutation, depth: int) -> Iterator[bool]:
        """Adds a permutation that fixes the bases before `depth`. It yields whenever the group has grown."""
        poll()
        if self._has(generator, depth):
            return
        if depth == len(self._levels):
            self._levels.append(_Level(int(np.argmax(generator != self._identity)), len(generator)))
        level = self._levels[depth]
        level.generators.append(generator)
        waiting = [(generator, permutation) for permutation in level.kept.values()]
        for second, first in waiting:
            product = second[first]
            image = int(product[level.base])
            if image in level.kept:
                yield from self._add(inverse(level.kept[image])[product], depth + 1)
            else:
                level.kept[image] = product
                waiting += ((each, product) for each in level.generators)
                yield True
