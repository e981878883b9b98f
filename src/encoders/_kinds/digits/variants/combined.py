"""States the demands of all the built-in rules of a puzzle at once, which is quicker to build and to search."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from encoders.kit import Model, Relation, Variables

from ..clues import MAX_SIDE_WITH_SUMS
from ..implied import implied_cages
from ..puzzle import Group, Sudoku
from .demands import Alike, Cases, Cells, Demand, Distinct, Equation, OneSet, Present, Reader, Reading, Related
from .network import Ints, Network
from .puzzle import Region, Variant
from .sums import Linear, Sums
from .tightest import tightest

_SMALL = 6  # up to this side, the search takes less time than finding implied equations


@lru_cache(256)
def _rows(relation: Relation, side: int, width: int) -> Ints:
    rows = [row for row in product(range(1, side + 1), repeat=width) if relation(*row)]
    return np.array(rows, np.int32).reshape(-1, width)


@lru_cache(256)
def _rows_with_results(function: Relation, side: int, width: int) -> Ints:
    rows = [(*row, function(*row)) for row in product(range(1, side + 1), repeat=width)]
    return np.array([row for row in rows if row[-1] is not None], np.int32).reshape(-1, width + 1)


@lru_cache(32)
def _numbered(houses: tuple[Region, ...], cols: int) -> list[tuple[int, ...]]:
    return [tuple(r * cols + c for r, c in house) for house in houses]


@lru_cache(32)
def _masks(houses: tuple[Region, ...], cols: int) -> list[int]:
    return [sum(1 << r * cols + c for r, c in house) for house in houses]


def _implied(puzzle: Variant, equations: Sequence[Linear]) -> Iterator[Linear]:
    """Further equations, which follow from these because the sum of each full house is known."""
    side, cages, taken = puzzle.side, [], set[int]()
    if len(puzzle.corners) > 1 or not _SMALL < side <= MAX_SIDE_WITH_SUMS:
        return
    houses = _numbered((*puzzle.lines, *(region for region in puzzle.regions if len(region) == side)), side)
    for weights, total in equations:
        if total and set(weights.values()) == {1} and taken.isdisjoint(weights):
            cages.append(Group("a cage", tuple(weights), total))
            taken.update(weights)
    regions = tuple(Group("a region", region) for region in houses[2 * side :])
    for cage in implied_cages(Sudoku(side, (), None, regions=regions, cages=tuple(cages))):
        yield Linear(dict.fromkeys(cage.cells, 1), cage.total or 0)
    if len(puzzle.givens) <= side and 1 < len(equations) <= side * side:  # with more clues, the search is short
        yield from tightest(houses, equations, side)


def state_combined(demands: Sequence[Demand], model: Model, digits: Variables, puzzle: Variant, are_all: bool) -> None:
    """`are_all` says that the puzzle has no rule of a user's own."""
    is_alone = are_all and Reading not in map(type, demands)
    side, cols, network = puzzle.side, puzzle.shape[1], Network(digits, is_alone)
    distinct: list[Cells] = []
    equations: list[Linear] = []
    readings: dict[Reader, list[Reading]] = defaultdict(list)

    def numbers(cells: Cells) -> list[int]:
        return [r * cols + c for r, c in cells]

    for demand in demands:
        match demand:
            case Related(groups, relation) if groups:
                network.table(
                    [[r * cols + c for r, c in group] for group in groups], _rows(relation, side, len(groups[0]))
                )
            case Alike(views, _):
                for alike in filter(None, views):
                    helper = network.helper()
                    for cells, function in alike:
                        network.table([[*numbers(cells), helper]], _rows_with_results(function, side, len(cells)))
            case Cases(cells, cases, _):
                helper, listed = network.helper(), list(cases)
                for k, cell in enumerate(numbers(cells)):
                    rows = [(digit, number) for number, case in enumerate(listed) for digit in case[k]]
                    network.table([[cell, helper]], np.array(rows, np.int32).reshape(-1, 2))
            case Distinct(groups):
                distinct += groups
            case Equation(cells, weights, total):
                by_cell: dict[int, int] = defaultdict(int)
                for cell, weight in zip(numbers(cells), weights):
                    by_cell[cell] += weight
                if any(by_cell.values()):  # or else it balances some cells against themselves
                    equations.append(Linear({cell: weight for cell, weight in by_cell.items() if weight}, total))
            case OneSet(cells, sets, _):
                network.one_set(numbers(cells), [sum(1 << digit - 1 for digit in some) for some in sets])
            case Present(cells, digit, times):
                network.at_least(numbers(cells), digit, times)
            case Reading():
                readings[demand.reader].append(demand)

    if equations:
        houses = _masks((*puzzle.lines, *puzzle.regions), cols) + _masks(tuple(map(tuple, distinct)), cols)
        sums = Sums(network, houses, {r * cols + c: digit for (r, c), digit in puzzle.givens.items()})
        for equation in [*equations, *_implied(puzzle, equations)]:
            sums.add(equation)
        parts = sums.finish()
        distinct = [group for group in distinct if tuple(sorted(numbers(group))) not in parts]
    if distinct:
        model.all_different(digits.groups(distinct), rule="no digit repeats in a further group")
    for reader, some in readings.items():
        lines, values = digits.groups([each.cells for each in some]), [each.value for each in some]
        model.scan(lines, *reader, equals=values, rule="a line gives the number beside it")
    model.add(network)
