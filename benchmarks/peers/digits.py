"""CP-SAT models of the digit puzzles: a Boolean for each digit that a cell may hold."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from math import isqrt

from .model import Model
from .text import Cell, Grid, regions


class _Digits(Model):
    def __init__(self, grid: Grid, candidates: dict[Cell, Iterable[int]]) -> None:
        super().__init__(lambda keys: grid.table(dict(keys)))
        self.holds = {}
        for cell, digits in candidates.items():
            self.holds[cell] = {key[1]: flag for key, flag in self.choose((cell, d) for d in digits).items()}
            self.add_exactly_one(self.holds[cell].values())

    def places(self, cells: Iterable[Cell], digit: int) -> list:
        return [self.holds[cell][digit] for cell in cells if digit in self.holds[cell]]

    def add_house(self, cells: list[Cell]) -> None:
        for digit in range(1, len(cells) + 1):
            self.add_exactly_one(self.places(cells, digit))

    def add_cage(self, cells: list[Cell], total: int, top: int) -> None:
        """Pick a set of digits with this sum. Each digit of the set is in one cell, and the others are in none."""
        picked = {digits: self.flag() for digits in _sets(len(cells), total, top)}
        self.add_exactly_one(picked.values())
        for digit in _usable(len(cells), total, top):
            self.add_exactly_one(self.places(cells, digit) + [f for digits, f in picked.items() if digit not in digits])


@cache
def _sets(size: int, total: int, top: int) -> list[tuple[int, ...]]:
    return [digits for digits in combinations(range(1, top + 1), size) if sum(digits) == total]


@cache
def _usable(size: int, total: int, top: int) -> frozenset[int]:
    return frozenset().union(*_sets(size, total, top))


def _boxes(grid: Grid) -> list[list[Cell]]:
    height = max(k for k in range(1, isqrt(grid.rows) + 1) if grid.rows % k == 0)
    width = grid.rows // height
    return list(regions({(r, c): (r // height, c // width) for r, c in grid.tokens}).values())


def _with_givens(grid: Grid, houses: list[list[Cell]]) -> _Digits:
    candidates = {cell: set(range(1, grid.rows + 1)) for cell in grid.tokens}
    for house in houses:
        given = {int(grid.clues[cell]) for cell in house if cell in grid.clues}
        for cell in house:
            candidates[cell] -= given
    model = _Digits(grid, candidates | {cell: {int(token)} for cell, token in grid.clues.items()})
    for house in houses:
        model.add_house(house)
    return model


def sudoku(text: str) -> Model:
    grid = Grid(text)
    return _with_givens(grid, grid.lines() + _boxes(grid))


def jigsaw_sudoku(text: str) -> Model:
    grid = Grid(text)
    return _with_givens(grid, grid.lines() + list(regions(grid.labels).values()))


def _with_cages(grid: Grid, cages: list[tuple[list[Cell], int]], top: int) -> _Digits:
    candidates: dict = defaultdict(lambda: set(range(1, top + 1)))
    for cells, total in cages:
        for cell in cells:
            candidates[cell] &= _usable(len(cells), total, top)
    model = _Digits(grid, candidates)
    for cells, total in cages:
        model.add_cage(cells, total, top)
    return model


def killer_sudoku(text: str) -> Model:
    grid = Grid(text)
    cages = regions(grid.labels)
    model = _with_cages(grid, [(cages[grid.labels[cell]], int(total)) for cell, total in grid.clues.items()], grid.rows)
    for house in grid.lines() + _boxes(grid):
        model.add_house(house)
    return model


def kakuro(text: str) -> Model:
    grid = Grid(text)
    runs = []
    for cell, token in grid.clues.items():
        for total, step in zip(token.split(","), ((1, 0), (0, 1))):
            if "," in token and total:
                run = []
                for at in grid.ray(cell, step):
                    if grid.tokens[at] != "0":
                        break
                    run.append(at)
                runs.append((run, int(total)))
    return _with_cages(grid, runs, 9)


def blockparty(text: str) -> Model:
    grid = Grid(text)
    blocks = regions(grid.labels)
    candidates = {cell: range(1, len(blocks[label]) + 1) for cell, label in grid.labels.items()}
    model = _Digits(grid, candidates | {cell: [int(token)] for cell, token in grid.clues.items()})
    for block in blocks.values():
        model.add_house(block)
    for (r, c), holds in model.holds.items():
        rings = regions({(y, x): abs(r - y) + abs(c - x) for y, x in grid.tokens})
        for digit, flag in holds.items():
            model.add_bool_or([~flag, *model.places(rings[digit], digit)])
            nearer = [cell for distance in range(1, digit) for cell in rings[distance] if cell > (r, c)]
            model.add_bool_and([~other for other in model.places(nearer, digit)]).only_enforce_if(flag)
    return model
