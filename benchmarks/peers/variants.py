"""A CP-SAT model of a variant sudoku: a Boolean for each cell and digit, and an integer where a rule does arithmetic.

The puzzle is read by dlx's reader, so both solvers pay the same for that.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, groupby, pairwise

import encoders
from encoders import variants as v

from .digits import _sets
from .model import Model
from .text import Cell


class _Sudoku(Model):
    def __init__(self, puzzle: v.Variant) -> None:
        rows, cols = puzzle.shape

        def table(keys: list) -> list[list[int]]:
            digits = dict(keys)
            return [[digits.get((r, c), 0) for c in range(cols)] for r in range(rows)]

        super().__init__(table)
        self.puzzle, self.digits, self.numbers = puzzle, range(1, puzzle.side + 1), {}
        self.holds = {}
        for cell in sorted(puzzle.cells):
            self.holds[cell] = dict(zip(self.digits, self.choose((cell, d) for d in self.digits).values()))
            self.add_exactly_one(self.holds[cell].values())
        for cell, digit in puzzle.givens.items():
            self.add_bool_or([self.holds[cell][digit]])
        for house in (*puzzle.lines, *puzzle.regions):
            self.different(house)

    def number(self, cell: Cell):
        if cell not in self.numbers:
            self.numbers[cell] = self.new_int_var(1, self.puzzle.side, "")
            self.add_map_domain(self.numbers[cell], list(self.holds[cell].values()), 1)
        return self.numbers[cell]

    def total(self, cells: Iterable[Cell]):
        return sum(map(self.number, cells))

    def different(self, cells: Sequence[Cell]) -> None:
        add = self.add_exactly_one if len(cells) == self.puzzle.side else self.add_at_most_one
        for digit in self.digits:
            add([self.holds[cell][digit] for cell in cells])

    def pairs(self, pairs: Iterable[Sequence[Cell]], fits: Callable[[int, int], bool]) -> None:
        """Each digit of either cell needs one that fits in the other."""
        for a, b in pairs:
            for d in self.digits:
                self.add_bool_or([~self.holds[a][d], *(self.holds[b][e] for e in self.digits if fits(d, e))])
                self.add_bool_or([~self.holds[b][d], *(self.holds[a][e] for e in self.digits if fits(e, d))])

    def only(self, cells: Iterable[Cell], allowed: Iterable[int]) -> None:
        for cell in cells:
            self.add_bool_or([self.holds[cell][digit] for digit in allowed])

    def one_set(self, cells: Sequence[Cell], sets: Iterable[Sequence[int]]) -> None:
        """The cells hold exactly the digits of one of the sets."""
        picked = {digits: self.flag() for digits in sets}
        self.add_exactly_one(picked.values())
        for d in self.digits:
            self.add_exactly_one([self.holds[c][d] for c in cells] + [f for some, f in picked.items() if d not in some])

    def ends(self, cells: Sequence[Cell], is_lockout: bool) -> None:
        rises = self.flag()
        first, *inner, last = map(self.number, cells)
        for low, high, case in (first, last, rises), (last, first, ~rises):
            self.add(high - low >= (self.puzzle.side // 2 if is_lockout else 0)).only_enforce_if(case)
            for number in inner:
                if is_lockout:
                    below = self.flag()
                    self.add_implication(below, case)
                    self.add(number < low).only_enforce_if(below)
                    self.add(number > high).only_enforce_if([case, ~below])
                else:
                    self.add(low < number).only_enforce_if(case)
                    self.add(number < high).only_enforce_if(case)

    def sandwich(self, cells: Sequence[Cell], value: int) -> None:
        for (i, a), (j, b) in combinations(enumerate(cells), 2):
            for low, high in (a, b), (b, a):
                crusts = [self.holds[low][1], self.holds[high][self.puzzle.side]]
                self.add(self.total(cells[i + 1 : j]) == value).only_enforce_if(crusts)

    def skyscraper(self, cells: Sequence[Cell], value: int) -> None:
        tallest, seen = self.number(cells[0]), []
        for number in map(self.number, cells[1:]):
            seen.append(self.flag())
            self.add(number > tallest).only_enforce_if(seen[-1])
            self.add(number < tallest).only_enforce_if(~seen[-1])
            before, tallest = tallest, self.new_int_var(1, self.puzzle.side, "")
            self.add_max_equality(tallest, [before, number])
        self.add_total(seen, value - 1)

    def state(self, rule: v.Rule) -> None:
        """A subclass's case stands before that of its base class."""
        cells, puzzle, side = rule.cells, self.puzzle, self.puzzle.side
        mirrored = list(zip(cells[: len(cells) // 2], cells[::-1]))
        near = [*pairwise(cells), *zip(cells, cells[2:])]
        match rule:
            case v.SlowThermometer():
                self.pairs(pairwise(cells), lambda a, b: a <= b)
            case v.Thermometer():
                self.pairs(pairwise(cells), lambda a, b: a < b)
            case v.Palindrome():
                self.pairs(mirrored, lambda a, b: a == b)
            case v.Clone():
                self.pairs(zip(cells, rule.copy), lambda a, b: a == b)
            case v.Renban():
                n = len(set(cells))
                self.one_set(sorted(set(cells)), [range(low, low + n) for low in range(1, side - n + 2)])
            case v.Whispers():
                self.pairs(pairwise(cells), lambda a, b: abs(a - b) >= (rule.gap or side / 2))
            case v.DoubleArrow():
                self.add(self.total([cells[0], cells[-1]]) == self.total(cells[1:-1]))
            case v.BetweenLine() | v.Lockout():
                self.ends(cells, isinstance(rule, v.Lockout))
            case v.RegionSumLine():
                for a, b in pairwise(self.total(some) for _, some in groupby(cells, puzzle.region_of.get)):
                    self.add(a == b)
            case v.EntropicLine():
                self.pairs(near, lambda a, b: (a - 1) * 3 // side != (b - 1) * 3 // side)
            case v.ModularLine():
                self.pairs(near, lambda a, b: a % 3 != b % 3)
            case v.ZipperLine():
                middle = [[cells[len(cells) // 2]]] if len(cells) % 2 else []
                for a, b in pairwise(map(self.total, mirrored + middle)):
                    self.add(a == b)
            case v.Nabner():
                for d in self.digits[:-1]:
                    self.add_at_most_one([self.holds[cell][e] for cell in set(cells) for e in (d, d + 1)])
            case v.Arrow():
                bulb = sum(10**power * self.number(cell) for power, cell in enumerate(rule.bulb[::-1]))
                self.add(bulb == self.total(cells[1:]))
            case v.Odd() | v.Even():
                self.only(cells, self.digits[isinstance(rule, v.Even) :: 2])
            case v.PencilMarks():
                self.only(cells, rule.allowed)
            case v.Maximum():
                marked = {cell for other in puzzle.rules if type(other) is type(rule) for cell in other.cells}
                around = [(a, b) for a, b in puzzle.pairs(encoders.kit.SIDES) if a in cells and b not in marked]
                self.pairs(around, lambda a, b: (a - b) * rule.sign > 0)
            case v.Cage() if rule.total is not None:
                self.one_set(cells, _sets(len(cells), rule.total, side))
            case v.ExtraRegion():
                self.different(cells)
            case v.Quadruple():
                for d in set(rule.values):
                    self.add(sum(self.holds[cell][d] for cell in cells) >= rule.values.count(d))
            case v.Difference():
                self.pairs([cells], lambda a, b: abs(a - b) == rule.value)
            case v.Ratio():
                self.pairs([cells], lambda a, b: max(a, b) == rule.value * min(a, b))
            case v.XV():
                self.pairs([cells], lambda a, b: a + b == rule.value)
            case v.ColumnIndexer():
                for cell in cells:
                    house = rule.house(cell, puzzle)
                    for d, other in enumerate(house, 1):
                        self.add(self.holds[cell][d] == self.holds[other][house.index(cell) + 1])
            case v.LittleKiller():
                self.add(self.total(cells) == rule.value)
            case v.Sandwich():
                self.sandwich(cells, rule.value)
            case v.XSum():
                for d in self.digits:
                    self.add(self.total(cells[:d]) == rule.value).only_enforce_if(self.holds[cells[0]][d])
            case v.Skyscraper():
                self.skyscraper(cells, rule.value)
            case v.Diagonal():
                self.different([(side - 1 - k if rule.rising else k, k) for k in range(side)])
            case v.AntiKnight():
                for a, b in puzzle.pairs(rule.steps):
                    if b not in puzzle.region_of.get(a, ()):
                        self.different((a, b))
            case v.DisjointGroups():
                for group in zip(*puzzle.regions):
                    self.different(group)
            case v.NonConsecutive():
                self.pairs(rule.unmarked(puzzle), lambda a, b: abs(a - b) > 1)
            case v.NegativeRatio():
                ratios = {other.value for other in puzzle.rules if isinstance(other, v.Ratio)} or {2}
                self.pairs(rule.unmarked(puzzle), lambda a, b: a != b and max(a, b) / min(a, b) not in ratios)
            case v.NegativeXV():
                self.pairs(rule.unmarked(puzzle), lambda a, b: a != b and a + b not in (5, 10))
            case _:
                raise ValueError(f"there is no model of {rule}")


def solve(text: str, layout: str | None) -> list:
    """The answers, two at most."""
    puzzle = v.with_rules(encoders.sudoku.parse(text, layout=layout))
    model = _Sudoku(puzzle)
    for rule in puzzle.rules:
        model.state(rule)
    return model.answers(2)
