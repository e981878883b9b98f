"""The solutions that one symmetry leaves as they are, as the solutions of a smaller problem, the *quotient*.

Such a solution has all options of a cycle of the symmetry or none. So each cycle becomes one option, unless its own
options clash. The items of a cycle then have the same options, and only one of them is kept. Those that a constraint
watches all stay.
"""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count, pairwise
from math import gcd
from typing import NamedTuple

from dlx_core._drafts import ObjectDraft
from dlx_core._engines.symmetry.items import Item
from dlx_core._entries import Coloured
from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint
from dlx_core.polling import poll


class Quotient(NamedTuple):
    model: Model
    rules: Sequence[AttachedConstraint]
    chosen: Sequence[int]
    cycles: Sequence[int]  # those that its first options stand for; the other options only help

    def added_up(self, values: Sequence[int], cycle: Sequence[int]) -> list[int]:
        """A value for each of its options, from one for each of the problem's. A cycle's options have equal values."""
        lengths = Counter(cycle)
        return [lengths[each] * values[each] for each in self.cycles] + [0] * (self.model.n_options - len(self.cycles))


def quotient(
    items: Sequence[Item],
    rules: Sequence[AttachedConstraint],
    cycle: Sequence[int],
    chosen: Iterable[int],
    forbidden: Iterable[int],
    queues: Iterable[Sequence[int]],
) -> Quotient | None:
    """None if it plainly has no solution. `cycle` has the lowest option of each option's cycle.

    An option of one of the `queues` may be in a solution only together with all those before it.
    """
    distinct: dict[Hashable, int] = {}
    for number, item in enumerate(items):
        poll()
        distinct.setdefault(number if item.watched else item.likeness(cycle), number)
    kept = {number: items[number] for number in distinct.values()}
    dead = {cycle[option] for option in forbidden}.union(*(_clashing(item, cycle) for item in kept.values()))
    needed = {cycle[option] for option in chosen}
    if needed & dead:
        return None

    writer = _Writer(first_new_item=len(items))
    for number, item in kept.items():
        poll()
        uses = Counter(cycle[option] for option in item.plain if cycle[option] not in dead)
        if item.bounds is None:
            writer.add_secondary(number, uses)
            for fact in item.facts:
                writer.add_entry(Coloured(number, fact.colour), {cycle[option] for option in fact.options} - dead)
        elif not writer.add_weighted(number, uses, *item.bounds):
            return None
    for earlier, later in sorted({(cycle[a], cycle[b]) for queue in queues for a, b in pairwise(queue)}):
        if later not in dead:
            writer.add_implication(later, earlier)
    return writer.finish(items, rules, needed)


def _clashing(item: Item, cycle: Sequence[int]) -> set[int]:
    """The cycles that use the item too often, or in two ways."""
    uses = Counter(map(cycle.__getitem__, item.plain))
    ways = Counter(uses.keys())
    for fact in item.facts:
        ways.update({cycle[option] for option in fact.options})
    return {each for each, n in uses.items() if n > item.most_uses} | {each for each, n in ways.items() if n > 1}


class _Writer:
    """Collects the quotient item by item. Helping options are added so that each solution has just one set of them."""

    def __init__(self, first_new_item: int) -> None:
        self._cycles: defaultdict[int, list[Hashable]] = defaultdict(list)  # the entries of each
        self._helpers: list[list[int]] = []
        self._primary: dict[int, tuple[int, int]] = {}  # with their bounds
        self._secondary: list[int] = []
        self._new_items = count(first_new_item)

    def add_entry(self, entry: Hashable, cycles: Iterable[int]) -> None:
        for cycle in cycles:
            self._cycles[cycle].append(entry)

    def add_secondary(self, item: int, cycles: Iterable[int] = ()) -> int:
        self._secondary.append(item)
        self.add_entry(item, cycles)
        return item

    def add_primary(self, item: int, cycles: Iterable[int] = (), lower: int = 1, upper: int = 1) -> int:
        self._primary[item] = lower, upper
        self.add_entry(item, cycles)
        return item

    def add_weighted(self, item: int, uses: Counter[int], lower: int, upper: int) -> bool:
        """Adds a primary item that a cycle may use several times. It returns False if the bounds cannot be met."""
        total = sum(uses.values())
        if not lower and total <= upper:  # the bounds say nothing, but an option needs a primary item
            self.add_primary(item, uses, 0, max(len(uses), 1))
            return True
        unit = gcd(*uses.values()) or 1
        lower, upper = -(-lower // unit), min(upper, total) // unit
        if lower > upper:
            return False
        by_weight = defaultdict(list)
        for cycle, n in uses.items():
            by_weight[n // unit].append(cycle)
        self.add_primary(item, by_weight.pop(1, ()), lower, upper)
        for weight, cycles in by_weight.items():
            self._add_tally(item, weight, cycles, min(len(cycles), upper // weight))
        return True

    def add_implication(self, cycle: int, implied: int) -> None:
        """A helper stands in for the implied cycle, and clashes with the other."""
        either = self.add_primary(next(self._new_items), [implied])
        self._helpers.append([either, self.add_secondary(next(self._new_items), [cycle])])

    def _add_tally(self, item: int, weight: int, cycles: list[int], most: int) -> None:
        """Makes each of these cycles count `weight` times for the item, although an option can name it only once.

        There are `most` slots, and each is filled by one of the cycles or by a blank. A slot without its blank needs
        `weight` helpers, which all use the item. The blanks must fill the last slots.
        """
        slots = self.add_primary(next(self._new_items), cycles, most, most)
        blank_before: list[int] = []
        for _ in range(most):
            first, *others = parts = [self.add_primary(next(self._new_items)) for _ in range(weight)]
            is_blank = self.add_secondary(next(self._new_items))
            self._helpers += [[slots, is_blank, *parts], [item, first, *blank_before], *([item, x] for x in others)]
            blank_before = [is_blank]

    def finish(self, items: Sequence[Item], rules: Sequence[AttachedConstraint], needed: set[int]) -> Quotient:
        numbers: dict[Hashable, int] = {item: k for k, item in enumerate([*self._primary, *self._secondary])}
        cycles = sorted(self._cycles)
        draft = ObjectDraft(numbers, len(numbers), True)  # any item may have a colour, until finish() says otherwise
        draft.extend([*map(self._cycles.get, cycles), *self._helpers])
        model = draft.finish(len(self._primary), len(numbers), dict(enumerate(self._primary.values())))
        places = {
            fact.column: (numbers[number], draft.palette[fact.colour])
            for number, item in enumerate(items)
            for fact in item.facts
            if item.watched and fact.colour in draft.palette
        }

        def renumbered(columns: Sequence[int]) -> array[int]:
            facts = [places.get(column, (-1, -1)) for column in columns]
            return model.columns(array("i", [item for item, _ in facts]), array("i", [colour for _, colour in facts]))

        chosen = [number for number, cycle in enumerate(cycles) if cycle in needed]
        return Quotient(model, [(rule, renumbered(columns)) for rule, columns in rules], chosen, cycles)
