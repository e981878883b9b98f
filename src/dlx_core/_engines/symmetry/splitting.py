"""Splits a symmetric problem into cases, by the options of one item.

If a symmetry takes one option to another, the two are in equally many solutions, and they are said to share an *orbit*.
There are three ways to use that, and each takes the orbits of the item's options in turn.

- To refute: choose one option of the orbit, and forbid the earlier orbits.
- To count, if the orbits are small: forbid the earlier orbits, and say exactly which options of this orbit a solution
  has. Of the sets of options that symmetries take to each other, one stands for all.
- To count otherwise: choose one option of the orbit, which stands for the item's other options in that orbit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from dlx_core._engines.scout import Steps
from dlx_core._engines.symmetry.cases import Case
from dlx_core._engines.symmetry.group import Generators
from dlx_core._model import Model

MOST_SETS = 300  # of the options of one orbit


class Split(NamedTuple):
    cases: list[Case]
    share: float  # the estimated part of the search that they leave
    mirrors: Sequence[int] = ()  # when refuting: options without which there is still a solution, if there is any


class Item(NamedTuple):
    lower: int
    upper: int
    by_orbit: list[list[int]]  # its options

    @property
    def share(self) -> float:
        """The part of the search that is left by one option from each orbit, if all lead to equal work."""
        return len(self.by_orbit) * self.lower / sum(map(len, self.by_orbit))


class Splitter:
    """Its cases are in terms of the model's own options."""

    def __init__(self, model: Model, generators: Generators, orbits: Sequence[int]) -> None:
        """`orbits` has the lowest option of each option's orbit."""
        self._model, self._generators, self._bounds = model, generators, model.bounds()
        self._orbit_of: list[list[int]] = []
        for option, lowest in enumerate(orbits):
            self._orbit_of.append([] if option == lowest else self._orbit_of[lowest])
            self._orbit_of[option].append(option)
        # The item with the fewest orbits is as good a start as links would make, and sometimes much better.
        self._items = sorted(self._needed_items(orbits), key=lambda item: (len(item.by_orbit) * item.lower, item.share))

    def to_refute(self) -> Split | None:
        if not self._items:
            return None
        item, cases = self._items[0], []
        forbidden: list[int] = []
        for first, *_ in item.by_orbit:
            cases.append(Case([first], forbidden, 1))
            forbidden = forbidden + self._orbit_of[first]
        mirrors = [option for options in item.by_orbit for option in options[1:]] if item.upper == 1 else []
        return Split(cases, self._share_with_forbidding(item), mirrors)

    def to_count(self, weight: int, most_cases: int) -> Steps[Split | None]:
        """The cases' weights are multiples of `weight`, but for an item that is used several times."""
        if not self._items:
            return None
        cases = yield from self._by_sets(self._items[0], weight)
        if cases is not None and len(cases) <= most_cases:
            return Split(cases, self._share_with_forbidding(self._items[0]))
        for item in self._items:
            # A solution is met once for each of its options of the item. The weights must stay whole numbers.
            weights = [divmod(weight * len(options), item.lower) for options in item.by_orbit]
            if item.upper == 1 or (item.lower == item.upper and item.share < 1 and not any(r for _, r in weights)):
                cases = [Case(options[:1], [], each) for options, (each, _) in zip(item.by_orbit, weights)]
                return Split(cases, item.share)
        return None

    def _needed_items(self, orbits: Sequence[int]) -> Iterator[Item]:
        for item in range(self._model.n_primary):
            lower, upper = self._bounds.get(item, (1, 1))
            options = self._model.options_of(item)
            if 0 < lower < len(options):
                by_orbit: dict[int, list[int]] = {}
                for option in options:
                    by_orbit.setdefault(orbits[option], []).append(option)
                yield Item(lower, upper, list(by_orbit.values()))

    def _share_with_forbidding(self, item: Item) -> float:
        """Forbidding saves more than the item's own share. At best, it leaves one solution of each orbit."""
        best = len(item.by_orbit) / sum(len(self._orbit_of[options[0]]) for options in item.by_orbit)
        return sqrt(min(item.share, 1) * max(best, item.share / 16))

    def _by_sets(self, item: Item, weight: int) -> Steps[list[Case] | None]:
        cases: list[Case] = []
        forbidden: list[int] = []
        for options in item.by_orbit:
            orbit = self._orbit_of[options[0]]
            if item.upper == 1 and len(options) == len(orbit):  # they exclude each other
                classes: dict[frozenset[int], int] | None = {frozenset(orbit[:1]): len(orbit)}
            else:
                classes = yield from self._classes_of_sets(orbit)
            if classes is None:
                return None
            for chosen, size in classes.items():
                others = [option for option in orbit if option not in chosen]
                cases.append(Case(sorted(chosen), forbidden + others, weight * size))
            forbidden += orbit
        return cases

    def _classes_of_sets(self, orbit: list[int]) -> Steps[dict[frozenset[int], int] | None]:
        """One of each class of sets that a solution may have, with the size of its class. None if there are many."""
        if len(orbit) > MOST_SETS // 4:
            return None
        classes: dict[frozenset[int], int] = {}
        seen: set[frozenset[int]] = set()
        waiting = [frozenset(orbit[:1])]
        for chosen in waiting:
            if chosen in seen or not self._can_go_together(chosen):
                continue
            seen.add(chosen)
            images = [chosen]
            for image in images:
                moved = {frozenset(generator[option] for option in image) for generator in self._generators} - seen
                seen |= moved
                images += moved
                yield 500 + 700 * len(self._generators)
                if len(seen) > MOST_SETS:
                    return None
            classes[chosen] = len(images)
            waiting += (chosen | {option} for option in orbit if option not in chosen)
            yield 4000 * len(orbit)
        return classes

    def _can_go_together(self, options: frozenset[int]) -> bool:
        uses = Counter(entry for option in options for entry in self._model.entries(option))
        if len({item for item, _ in uses}) < len(uses):  # an item has two colours
            return False
        return all(n <= self._bounds.get(item, (1, 1))[1] for (item, colour), n in uses.items() if colour < 0)
