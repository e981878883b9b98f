"""The rules that hold all over the grid, and so take no cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import ClassVar

from dlx_core import InputError
from encoders.kit import Cell, Clue, Picture, Relation, beside

from .demands import BuiltIn, Demands, Distinct
from .marks import XV, Difference, Dot, Ratio
from .puzzle import NO_CELL, Answer, Variant

# Neighbours differ anyway. Without those rows, a table for nine digits is small enough for the search's fastest form.
_not_consecutive = Relation(lambda a, b: abs(a - b) > 1)
_not_5_or_10 = Relation(lambda a, b: a != b and a + b not in (5, 10))


@lru_cache(32)
def _in_no_ratio(ratios: frozenset[int]) -> Relation:
    return Relation(lambda a, b: max(a, b) / min(a, b) not in ratios)


def _equal_digits(answer: Answer) -> Iterator[tuple[Cell, Cell]]:
    for digit in set(answer.values()):
        yield from combinations([cell for cell in answer if answer[cell] == digit], 2)


class WholeGrid(BuiltIn):
    def __post_init__(self) -> None:
        if self.cells != ():
            raise InputError(f"the {self.name} takes no cells, but was given {self.cells!r}")


@dataclass(frozen=True)
class Diagonal(WholeGrid):
    rising: bool = False  # from the bottom left, and not from the top left

    name, words = "diagonal", "no digit repeats on it"

    @property
    def clue(self) -> Clue:
        return Clue(f"the {'rising' if self.rising else 'falling'} diagonal", NO_CELL)

    def validate(self, puzzle: Variant) -> None:
        if len(puzzle.corners) > 1:
            raise InputError("overlapping grids cannot have diagonals")

    def demands(self, puzzle: Variant) -> Demands:
        yield Distinct([list(zip(range(puzzle.side)[:: -1 if self.rising else 1], range(puzzle.side)))])

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        on_it = [digit for (r, c), digit in answer.items() if r == (puzzle.side - 1 - c if self.rising else c)]
        return len(set(on_it)) == puzzle.side

    def draw(self, picture: Picture) -> None:
        rows = range(picture.rows)[:: -1 if self.rising else 1]
        picture.stroke(list(zip(rows, range(picture.cols))), "#7fb2e5", 0.04)


class AntiKnight(WholeGrid):
    name, words, legend = "anti-knight rule", "equal digits are not a knight's move apart", "anti-knight"
    steps: ClassVar[tuple[Cell, ...]] = ((1, 2), (2, 1), (1, -2), (2, -1))

    def demands(self, puzzle: Variant) -> Demands:
        pairs = [(a, b) for a, b in puzzle.pairs(self.steps) if b not in puzzle.region_of.get(a, ())]
        yield Distinct(pairs)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(abs((a[0] - b[0]) * (a[1] - b[1])) != 2 for a, b in _equal_digits(answer))


class AntiKing(AntiKnight):
    name, words, legend = "anti-king rule", "equal digits are not a king's move apart", "anti-king"
    steps = ((1, 1), (1, -1))  # its other moves stay in a row or a column

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1 for a, b in _equal_digits(answer))


class DisjointGroups(WholeGrid):
    name, words = "rule of disjoint groups", "no digit repeats at the same place in the boxes"
    legend = "disjoint groups"

    def validate(self, puzzle: Variant) -> None:
        if [len(region) for region in puzzle.regions] != [puzzle.side] * puzzle.side:
            raise InputError(f"disjoint groups need {puzzle.side} regions of {puzzle.side} cells")

    def demands(self, puzzle: Variant) -> Demands:
        yield Distinct(list(zip(*puzzle.regions)))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return len({(k, answer[cell]) for box in puzzle.regions for k, cell in enumerate(box)}) == len(answer)


class Negative(WholeGrid):
    """A rule about the neighbours that have no mark between them."""

    exempting: ClassVar[tuple[type[Dot], ...]] = (Difference, Ratio)

    def unmarked(self, puzzle: Variant) -> list[tuple[Cell, Cell]]:
        marked = {tuple(sorted(rule.cells)) for rule in puzzle.rules if isinstance(rule, self.exempting)}
        return [pair for pair in puzzle.pairs([(0, 1), (1, 0)]) if pair not in marked]

    def unmarked_digits(self, answer: Answer, puzzle: Variant) -> set[tuple[int, int]]:
        """For the check: the digits of such neighbours, in both orders."""
        marks = [set(rule.cells) for rule in puzzle.rules if isinstance(rule, self.exempting)]
        return {(answer[a], answer[b]) for a in answer for b in beside(a) if b in answer and {a, b} not in marks}


class NonConsecutive(Negative):
    name, words = "non-consecutive rule", "neighbours without a dot do not differ by 1"
    legend = "non-consecutive"

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(self.unmarked(puzzle), _not_consecutive)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(a + 1 != b for a, b in self.unmarked_digits(answer, puzzle))


class NegativeRatio(Negative):
    name, words = "rule that all black dots are shown", "neighbours without a dot are in no black dot's ratio"
    legend = "all black dots shown"

    def _ratios(self, puzzle: Variant) -> set[int]:
        return {rule.value for rule in puzzle.rules if isinstance(rule, Ratio)} or {2}

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(self.unmarked(puzzle), _in_no_ratio(frozenset({1, *self._ratios(puzzle)})))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(a * ratio != b for ratio in self._ratios(puzzle) for a, b in self.unmarked_digits(answer, puzzle))


class NegativeXV(Negative):
    name, words = "rule that every X and V is shown", "neighbours without an X or a V add up to neither 5 nor 10"
    legend, exempting = "every X and V shown", (XV,)

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(self.unmarked(puzzle), _not_5_or_10)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return {5, 10}.isdisjoint(map(sum, self.unmarked_digits(answer, puzzle)))
