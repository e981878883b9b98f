"""States equations about the digits.

The cells of an equation are cut into *parts*, which each have one weight and lie in one house, so that their digits
differ. A part of several cells has a helper for its sum, and an option for each set of digits or, with two cells, for
each two digits. A chain of small tables then adds the parts up.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations
from math import comb
from typing import NamedTuple

import numpy as np

from dlx_core import InputError
from dlx_core.polling import poll

from ..clues import MAX_SIDE_WITH_SUMS
from .network import NO_HELPER, Ints, Network

_MOST_SETS = 600  # for a part whose sum is open
_MOST_MOVES = 500_000  # from one running sum to the next, in one equation

Part = tuple[int, ...]  # the numbers of its cells, in order
Values = tuple[int, ...]


class Linear(NamedTuple):
    """An equation about numbered cells."""

    weights: Mapping[int, int]  # by cell, and never 0
    total: int


@cache
def _sets_by_sum(side: int, size: int) -> dict[int, list[int]]:
    sets = defaultdict(list)
    for digits in combinations(range(side), size):
        sets[sum(digits) + size].append(sum(1 << digit for digit in digits))
    return dict(sets)


@cache
def _largest_part(side: int) -> int:
    """The most cells in a part whose sum is open."""
    return next((size - 1 for size in range(2, side) if comb(side, size) > _MOST_SETS), side)


@lru_cache(256)
def _chain(terms: tuple[tuple[int, Values], ...], total: int) -> tuple[list[Ints], list[Values]]:
    """For terms that are a weight and some values: the rows of the tables, and the values that each term can keep.

    With three terms or fewer there is one table. Otherwise each table has a running sum, a term and the next running
    sum, except that the first term stands for the first running sum, and the last term for the last.
    """
    reached, size = [{0}], 0
    for weight, values in terms[:-1]:
        poll()
        size += len(reached[-1]) * len(values)
        if size > _MOST_MOVES:
            raise InputError(
                f"a sum has too many cells: the limit is {_MOST_MOVES:,} ways to add a part to those before"
            )
        reached.append({so_far + weight * value for so_far in reached[-1] for value in values})
    moves: list[list[tuple[int, int, int]]] = []  # for each term: the sum before, its value and the sum after
    wanted = [total]
    for (weight, values), before in zip(terms[::-1], reached[::-1]):
        own = [(start, value, end) for end in wanted for value in values if (start := end - weight * value) in before]
        moves.insert(0, own)
        wanted = sorted({start for start, _, _ in own})
    kept = [tuple(sorted({value for _, value, _ in own})) for own in moves]
    if len(terms) == 1 or not wanted:
        return [np.array(kept[0], np.int32).reshape(-1, 1)], kept
    steps = [np.array(own, np.int32) for own in moves[1:]]
    steps[0][:, 0] //= terms[0][0]
    if len(terms) == 2:
        return [steps[0][:, :2]], kept
    steps.pop()
    steps[-1][:, 2] = (total - steps[-1][:, 2]) // terms[-1][0]
    for step, following in pairwise(steps):  # a colour cannot be negative
        least = step[:, 2].min()
        step[:, 2] -= least
        following[:, 0] -= least
    return steps, kept


@lru_cache(256)
def _pairs(side: int, sums: Values) -> Ints:
    """Rows of two different digits and their sum."""
    rows = [(a, b, a + b) for a, b in permutations(range(1, side + 1), 2) if a + b in sums]
    return np.array(rows, np.int32).reshape(-1, 3)


class Sums:
    """Takes the equations of a puzzle, which share their parts."""

    def __init__(self, network: Network, houses: Sequence[int], givens: Mapping[int, int]) -> None:
        """Each house is a bit mask of cells whose digits differ."""
        self.network, self.houses, self.side = network, houses, network.side
        self.values: dict[Part, Values] = {(cell,): (digit,) for cell, digit in givens.items()}  # that a sum can have
        self.helpers: dict[Part, int] = {}

    def _split(self, cells: Iterable[int], is_all: bool) -> Iterator[Part]:
        """The parts of some cells, from the largest. If they are all of their equation, then their sum is known."""
        left = sorted(cells)
        while len(left) > 1:
            mask = sum(1 << cell for cell in left)
            shared = max([mask & house for house in self.houses], key=int.bit_count)
            is_cage = is_all and shared == mask and self.side <= MAX_SIDE_WITH_SUMS
            part = [cell for cell in left if shared >> cell & 1][: None if is_cage else _largest_part(self.side)]
            if len(part) < 2:
                break
            yield tuple(part)
            left, is_all = [cell for cell in left if cell not in part], False
        yield from zip(left)

    def _values(self, part: Part) -> Values:
        if part not in self.values:
            least = len(part) * (len(part) + 1) // 2
            self.values[part] = tuple(range(least, len(part) * (self.side + 1) - least + 1))
        return self.values[part]

    def _variable(self, part: Part) -> int:
        if len(part) > 1 and part not in self.helpers:
            self.helpers[part] = self.network.helper()
        return self.helpers.get(part, part[0])

    def add(self, equation: Linear) -> None:
        by_weight = defaultdict(list)
        for cell, weight in equation.weights.items():
            by_weight[weight].append(cell)
        terms = [(w, part) for w, cells in by_weight.items() for part in self._split(cells, len(by_weight) == 1)]
        terms.sort(key=lambda term: -len(term[1]))
        if len(terms) > 2:  # the tables are smallest with the two largest parts at the ends
            terms.append(terms.pop(1))
        tables, kept = _chain(tuple((weight, self._values(part)) for weight, part in terms), equation.total)
        self.values.update(zip([part for _, part in terms], kept))
        if len(terms) == 1 and len(terms[0][1]) > 1:  # the sets see to that
            return
        variables = [self._variable(part) for _, part in terms]
        if len(tables) == 1:
            self.network.table([variables[: tables[0].shape[1]]], tables[0])
            return
        running = [variables[0], *(self.network.helper() for _ in tables[1:]), variables[-1]]
        for rows, scope in zip(tables, zip(running, variables[1:], running[1:])):
            self.network.table([scope], rows)

    def finish(self) -> set[Part]:
        """State the sets of the parts, and return the parts."""
        for part, values in self.values.items():
            if len(part) == 2 and part in self.helpers:
                self.network.table([(*part, self.helpers[part])], _pairs(self.side, values))
            elif len(part) > 1:
                by_sum = _sets_by_sum(self.side, len(part))
                sets = [mask for value in values for mask in by_sum.get(value, ())]
                self.network.one_set(part, sets, self.helpers.get(part, NO_HELPER))
        return set(self.values)
