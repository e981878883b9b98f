"""A model seen item by item: the options that use each, which are all that a symmetry can know it by."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint
from dlx_core.polling import poll


class Fact(NamedTuple):
    column: int
    colour: int
    options: list[int]


class Item(NamedTuple):
    bounds: tuple[int, int] | None  # None for a secondary item
    plain: list[int]  # the options that use it without a colour
    facts: list[Fact]  # without those that only dropped options give
    watched: bool  # by a constraint

    @property
    def most_uses(self) -> int:
        """How many of the `plain` options a solution may have."""
        return self.bounds[1] if self.bounds else 1

    def likeness(self, image: Sequence[int]) -> Hashable:
        """Its bounds and options, with each option replaced by its image. Items that are equal in this are *twins*."""

        def moved(options: list[int]) -> tuple[int, ...]:
            return tuple(sorted(map(image.__getitem__, options)))

        return self.bounds, moved(self.plain), tuple(sorted(moved(fact.options) for fact in self.facts))


def items_of(model: Model, rules: Sequence[AttachedConstraint]) -> list[Item]:
    watched = {column for _, columns in rules for column in columns}
    bounds, items, first_column = model.bounds(), [], model.n_items
    for item in range(model.n_items):
        poll()
        colours = model.colours_of(item)
        facts = [Fact(column, colour, model.options_of(column)) for column, colour in enumerate(colours, first_column)]
        facts = [fact for fact in facts if fact.options]
        first_column += len(colours)
        limits = bounds.get(item, (1, 1)) if item < model.n_primary else None
        items.append(Item(limits, model.options_of(item), facts, any(fact.column in watched for fact in facts)))
    return items


def columns_of(items: Iterable[Item]) -> Iterator[tuple[int, list[int]]]:
    """The number and the options of each column of these items."""
    for number, item in enumerate(items):
        yield number, item.plain
        yield from ((fact.column, fact.options) for fact in item.facts)
