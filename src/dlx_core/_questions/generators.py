"""Reads a caller's generators of a group of symmetries, and says what a wrong one breaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import index
from typing import Any

import numpy as np

from dlx_core._definition import Definition
from dlx_core._engines.symmetry.chain import Permutation
from dlx_core._engines.symmetry.items import Item
from dlx_core._engines.symmetry.whole import WholeGroup
from dlx_core._entries import Coloured
from dlx_core._errors import InputError
from dlx_core.polling import poll


class _Broken(Exception):
    """Its message goes on from "generator 3"."""


class GeneratorReader:
    def __init__(self, problem: Definition, items: Sequence[Item], roles: Sequence[str]) -> None:
        """`roles` says of each option whether it is "free", "dropped", or in what way it is assumed."""
        self._problem, self._items, self._roles = problem, items, roles
        self._options = range(len(roles))
        self._costs = problem.costs or [0] * len(roles)

    def read(self, generators: Iterable[Any]) -> list[Permutation]:
        """Each as a permutation of the options, in which the dropped options stay where they are."""
        if isinstance(generators, Mapping | str) or not isinstance(generators, Iterable):
            raise TypeError("generators= takes a list of permutations; for a single one, write [permutation]")
        permutations = []
        for number, generator in enumerate(generators):
            if isinstance(generator, str | set | frozenset) or not isinstance(generator, Iterable):
                raise TypeError(
                    f"generator {number} is {generator!r}, but each generator is a list with the image of every option,"
                    " or a mapping from items to items"
                )
            try:
                images = self._of_items(generator) if isinstance(generator, Mapping) else self._of_options(generator)
                self._check_options(images)
                images = [option if self._roles[option] == "dropped" else images[option] for option in self._options]
                self._check_items(images)
                permutations.append(np.array(images, dtype=np.int32))
                self._check_constraints(permutations[-1])
            except _Broken as error:
                raise InputError(f"generator {number} {error}") from None
        return permutations

    def _of_options(self, generator: Iterable[Any]) -> list[int]:
        try:
            images = [*map(index, generator)]
        except TypeError:
            raise _Broken("must list the numbers of options; to permute items, give a mapping") from None
        if len(images) != len(self._options):
            raise _Broken(f"has {len(images)} images, but the problem has {len(self._options)} options")
        if missing := set(self._options).difference(images):
            raise _Broken(f"is no permutation: it takes no option to option {min(missing)}")
        return images

    def _of_items(self, generator: Mapping[Any, Any]) -> list[int]:
        """Equal options go to equal options in their order."""
        self._check_renaming(generator)

        def renamed(entry: Hashable) -> Hashable:
            if isinstance(entry, Coloured):
                return colours.get(entry) or Coloured(items.get(entry.item, entry.item), entry.colour)
            return items.get(entry, entry)

        def key(entries: Iterable[Hashable]) -> Hashable:
            return frozenset((isinstance(entry, Coloured), entry) for entry in entries)  # an item may be a pair too

        colours = {old: new for old, new in generator.items() if isinstance(old, Coloured)}
        items = {old: new for old, new in generator.items() if not isinstance(old, Coloured)}
        options, images = list(self._problem.options), list(self._options)
        usable = [option for option in self._options if self._roles[option] != "dropped"]
        usable.sort(key=lambda option: (self._roles[option], self._costs[option]))
        untaken: dict[Hashable, list[int]] = {}
        for option in reversed(usable):
            untaken.setdefault(key(options[option]), []).append(option)
        for option in usable:
            poll()
            image = [*map(renamed, options[option])]
            equal = untaken.get(key(image))
            if not equal:
                cause = "which is no option" if equal is None else "of which there are too few copies"
                raise _Broken(f"takes option {option}, {list(options[option])}, to {image}, {cause}")
            images[option] = equal.pop()
        return images

    def _check_renaming(self, generator: Mapping[Any, Any]) -> None:
        numbers = self._problem._item_numbers()
        for old, new in generator.items():
            if isinstance(old, Coloured) != isinstance(new, Coloured):
                raise _Broken(f"takes {old!r} to {new!r}, but only one of them is a colour")
            one, other = (old.item, new.item) if isinstance(old, Coloured) else (old, new)
            for name in one, other:
                if name not in numbers:
                    raise _Broken(f"names {name!r}, which is no item; to permute options, give a list")
            if other != generator.get(one, one):
                raise _Broken(f"takes {old!r} to {new!r}, but does not take the item {one!r} to {other!r}")
            before, after = (_sort(self._items[numbers[name]]) for name in (one, other))
            if before != after:
                raise _Broken(f"takes {one!r}, which {before}, to {other!r}, which {after}")
        items = {old: new for old, new in generator.items() if not isinstance(old, Coloured)}
        reached = set(items.values())
        for item in items:
            if item not in reached:
                raise _Broken(f"is no permutation: it takes no item to {item!r}")

    def _check_options(self, images: Sequence[int]) -> None:
        for option, image in enumerate(images):
            role, new_role = self._roles[option], self._roles[image]
            if role != new_role:
                raise _Broken(f"takes option {option}, which is {role}, to option {image}, which is {new_role}")
            cost, new_cost = self._costs[option], self._costs[image]
            if cost != new_cost and role != "dropped":
                raise _Broken(f"takes option {option}, which costs {cost}, to option {image}, which costs {new_cost}")

    def _check_items(self, images: Sequence[int]) -> None:
        untaken = Counter(item.likeness(self._options) for item in self._items)
        for name, item in zip(self._problem._names, self._items):
            poll()
            image = item.likeness(images)
            if not untaken[image]:
                options = sorted([*item.plain, *(option for fact in item.facts for option in fact.options)])
                raise _Broken(
                    f"breaks the item {name!r}: it takes its options {_some(options)}"
                    f" to {_some([images[option] for option in options])}, and no"
                    f" {'further ' if image in untaken else ''}item that {_sort(item)} has just those"
                    f"{', coloured alike' if item.facts else ''}"
                )
            untaken[image] -= 1

    def _check_constraints(self, permutation: Permutation) -> None:
        model, rules = self._problem._model, self._problem._rules
        if not rules or WholeGroup(model, rules, self._items).allows(permutation):
            return
        for number, (constraint, _) in enumerate(rules):
            if not WholeGroup(model, rules[: number + 1], self._items).allows(permutation):
                raise _Broken(
                    f"breaks constraint {number}, {type(constraint).__name__}: it moves its facts in a way that the"
                    " constraint's symmetry_pattern() does not allow"
                )


def _sort(item: Item) -> str:
    return "is secondary" if item.bounds is None else f"has the bounds {item.bounds}"


def _some(options: Sequence[int], most: int = 8) -> str:
    return ", ".join(map(str, options[:most])) + (", ..." if len(options) > most else "")
