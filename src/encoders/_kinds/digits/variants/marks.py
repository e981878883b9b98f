"""The rules that are marks in cells, on their borders or round them."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean
from typing import ClassVar

from dlx_core import InputError
from encoders.kit import SIDES, Cell, Picture, Relation, beside, counted

from .demands import Alike, BuiltIn, Demands, Distinct, Present, Related, adding_up
from .lines import equal, rising
from .puzzle import Answer, Variant

_odd = Relation(lambda digit: digit % 2 == 1)
_even = Relation(lambda digit: digit % 2 == 0)


@lru_cache(1024)
def _among(allowed: frozenset[int]) -> Relation:
    return Relation(lambda digit: digit in allowed)


def _middle(cells: Sequence[Cell]) -> tuple[float, float]:
    return fmean(r for r, _ in cells), fmean(c for _, c in cells)


class Odd(BuiltIn):
    name, words, least_cells = "odd mark", "the digit is odd", 1

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(zip(self.cells), _odd)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return set(self.held(answer)) <= set(range(1, puzzle.side + 1, 2))

    def draw(self, picture: Picture) -> None:
        for cell in self.cells:
            picture.badge(cell, "circle", 0.75, "#dddddd", outlined=False)


class Even(BuiltIn):
    name, words, least_cells = "even mark", "the digit is even", 1

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(zip(self.cells), _even)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return set(self.held(answer)) <= set(range(2, puzzle.side + 1, 2))

    def draw(self, picture: Picture) -> None:
        for cell in self.cells:
            picture.badge(cell, "square", 0.7, "#dddddd", outlined=False)


@dataclass(frozen=True)
class PencilMarks(BuiltIn):
    allowed: Sequence[int] = ()

    name, words, least_cells = "list of candidates", "the digit is one of those listed", 1

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "allowed", self.as_digits(self.allowed))

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        for digit in self.allowed:
            self.check_number("digit", digit, 1, puzzle.side)

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(zip(self.cells), _among(frozenset(self.allowed)))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return set(self.held(answer)).issubset(self.allowed)

    def draw(self, picture: Picture) -> None:
        for cell in self.cells:
            picture.note(*cell, ("," if max(self.allowed, default=0) > 9 else "").join(map(str, self.allowed)))


class Maximum(BuiltIn):
    name, words, least_cells = "maximum", "the digit is above each neighbour without the same mark", 1
    sign: ClassVar[int] = 1

    def _marked(self, puzzle: Variant) -> set[Cell]:
        return {cell for rule in puzzle.rules if type(rule) is type(self) for cell in rule.cells}

    def demands(self, puzzle: Variant) -> Demands:
        unmarked = puzzle.cells - self._marked(puzzle)
        pairs = [((r + down, c + right), (r, c)) for r, c in self.cells for down, right in SIDES]
        yield self.related([pair[:: self.sign] for pair in pairs if pair[0] in unmarked], rising)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        marked = self._marked(puzzle)
        return all(
            (answer[cell] - answer[other]) * self.sign > 0
            for cell in self.cells
            for other in beside(cell)
            if other in answer and other not in marked
        )

    def draw(self, picture: Picture) -> None:
        """Arrowheads point from the higher digit to the lower."""
        tip, base = (0.44, 0.35)[:: self.sign]
        for r, c in self.cells:
            picture.fill(r, c, 9)
            for down, right in SIDES:
                if picture.has((r + down, c + right)):
                    picture.stroke([(r + down * k, c + right * k) for k in (base, tip)], "#555555", 0.035, arrow=True)


class Minimum(Maximum):
    name, words, sign = "minimum", "the digit is below each neighbour without the same mark", -1


class ExtraRegion(BuiltIn):
    name, words, least_cells = "extra region", "no digit repeats in it", 1
    legend = "tinted: extra region"

    def demands(self, puzzle: Variant) -> Demands:
        yield Distinct([self.cells])

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return len(set(self.held(answer))) == len(self.cells)

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        self.check_no_cell_twice([self.cells])
        if len(self.cells) > puzzle.side:
            raise InputError(
                f"{self.clue.name} has {len(self.cells)} cells, but the digits only go up to {puzzle.side}"
            )

    def draw(self, picture: Picture) -> None:
        _tint(picture, self.cells)


def _tint(picture: Picture, cells: Sequence[Cell]) -> None:
    """Give the cells the next pale colour."""
    colour = len(set(picture.fills.values()))
    for cell in cells:
        picture.fill(*cell, colour)


@dataclass(frozen=True)
class Cage(ExtraRegion):
    total: int | None = None

    name, words, legend = "cage", "its digits are different, and add up to its sum if it has one", ""

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if self.total is not None:
            least = sum(range(len(self.cells) + 1))
            self.check_number("sum", self.total, least, len(self.cells) * (puzzle.side + 1) - least)

    def demands(self, puzzle: Variant) -> Demands:
        yield Distinct([self.cells])
        if self.total is not None:
            yield adding_up(self.cells, self.total)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return super().holds(answer, puzzle) and self.total in (None, sum(self.held(answer)))

    def draw(self, picture: Picture) -> None:
        old = picture.cages or [[None] * picture.cols] * picture.rows
        labels = [[self.cells if (r, c) in self.cells else x for c, x in enumerate(row)] for r, row in enumerate(old)]
        picture.regions(labels, dashed=True)
        if self.total is not None:
            picture.note(*min(self.cells), self.total)


@dataclass(frozen=True)
class Clone(BuiltIn):
    copy: Sequence[Cell] = ()

    name, words, least_cells = "clone", "its two areas have the same digits in the same order", 1
    legend = "same tint: clones"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "copy", self._as_cells(self.copy))

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if len(self.copy) != len(self.cells) or not puzzle.cells.issuperset(self.copy):
            raise InputError(f"the copy of {self.clue.name} must be {counted(len(self.cells), 'cell')} of the grid")

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related([(a, b) for a, b in zip(self.cells, self.copy) if a != b], equal)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return self.held(answer) == [answer[cell] for cell in self.copy]

    def draw(self, picture: Picture) -> None:
        _tint(picture, [*self.cells, *self.copy])


@dataclass(frozen=True)
class Quadruple(BuiltIn):
    values: Sequence[int] = ()

    name, words, least_cells = "quadruple", "each of its digits is in the cells round it", 1

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "values", self.as_digits(self.values))

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        self.check_no_cell_twice([self.cells])
        for digit in self.values:
            self.check_number("digit", digit, 1, puzzle.side)
        if len(self.values) > len(self.cells):
            raise InputError(f"{self.clue.name} has {len(self.values)} digits for {counted(len(self.cells), 'cell')}")

    def demands(self, puzzle: Variant) -> Demands:
        for value, times in Counter(self.values).items():
            yield Present(self.cells, value, times)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(self.held(answer).count(value) >= self.values.count(value) for value in self.values)

    def draw(self, picture: Picture) -> None:
        text = ("," if max(self.values, default=0) > 9 else "").join(map(str, self.values))
        picture.badge(_middle(self.cells), size=0.62, text=text)


@cache
def _differing_by(gap: int) -> Relation:
    return Relation(lambda a, b: abs(a - b) == gap)


@cache
def _in_ratio(factor: int) -> Relation:
    return Relation(lambda a, b: a == b * factor or b == a * factor)


@cache
def _adding_to(total: int) -> Relation:
    return Relation(lambda a, b: a + b == total)


@dataclass(frozen=True)
class Dot(BuiltIn):
    """A mark between two cells."""

    value: int = 1

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if len(self.cells) != 2 or self.cells[0] == self.cells[1]:
            raise InputError(f"{self.clue.name} must be between two cells")
        (r, c), (other_r, other_c) = self.cells
        self.check_number("value", self.value, *self.limits(puzzle.side, int(r == other_r or c == other_c)))

    @abstractmethod
    def limits(self, side: int, gap: int) -> tuple[int, int]:
        """The lowest and the highest value, for two digits that differ by at least the gap, which is 0 or 1."""


class Difference(Dot):
    name, words = "white dot", "its two digits differ by its number, or else by 1"

    def limits(self, side: int, gap: int) -> tuple[int, int]:
        return gap, side - 1

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related([self.cells], _differing_by(self.value))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return min(self.held(answer)) + self.value == max(self.held(answer))

    def draw(self, picture: Picture) -> None:
        picture.badge(_middle(self.cells), size=0.3, text="" if self.value == 1 else self.value)


@dataclass(frozen=True)
class Ratio(Dot):
    value: int = 2

    name, words = "black dot", "one of its digits is the other times its number, or else times 2"

    def limits(self, side: int, gap: int) -> tuple[int, int]:
        return 1 + gap, side

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related([self.cells], _in_ratio(self.value))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return divmod(max(self.held(answer)), min(self.held(answer))) == (self.value, 0)

    def draw(self, picture: Picture) -> None:
        picture.badge(_middle(self.cells), size=0.3, colour="black", text="" if self.value == 2 else self.value)


@dataclass(frozen=True)
class XV(Dot):
    value: int = 10

    name, words = "X or V", "the digits at an X add up to 10, and those at a V to 5"

    def limits(self, side: int, gap: int) -> tuple[int, int]:
        return 2 + gap, 2 * side - gap

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related([self.cells], _adding_to(self.value))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return sum(self.held(answer)) == self.value

    def draw(self, picture: Picture) -> None:
        text = {5: "V", 10: "X"}.get(self.value, self.value)
        picture.badge(_middle(self.cells), size=0.34, outlined=False, text=text)


@cache
def _is(wanted: int) -> Relation:
    return Relation(lambda digit: int(digit == wanted))


@cache
def _both_or_neither(first: int, second: int) -> Relation:
    return Relation(lambda a, b: (a == first) == (b == second))


class ColumnIndexer(BuiltIn):
    name, words, least_cells = "column indexer", "its digit is the column in which its row has its column's number", 1
    legend = "red cell: column indexer"
    tint: ClassVar[int] = 7

    def house(self, cell: Cell, puzzle: Variant) -> Sequence[Cell]:
        """The cells among which the digit of this one points."""
        return [(cell[0], col) for col in range(puzzle.side)]

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if len(puzzle.corners) > 1 or any(len(self.house(cell, puzzle)) != puzzle.side for cell in self.cells):
            raise InputError(f"{self.clue.name} needs a single grid, with regions of {puzzle.side} cells")

    def demands(self, puzzle: Variant) -> Demands:
        for cell in self.cells:
            house = list(self.house(cell, puzzle))
            own = house.index(cell) + 1
            for place, other in enumerate(house, 1):
                if other != cell:
                    plain = Related([(cell, other)], _both_or_neither(place, own))
                    yield Alike([[([cell], _is(place)), ([other], _is(own))]], plain)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        for cell in self.cells:
            number = {other: k for k, other in enumerate(self.house(cell, puzzle), 1)}
            if (answer[cell], number[cell]) not in {(k, answer[other]) for other, k in number.items()}:
                return False
        return True

    def draw(self, picture: Picture) -> None:
        for cell in self.cells:
            picture.fill(*cell, self.tint)


class RowIndexer(ColumnIndexer):
    name, words = "row indexer", "its digit is the row in which its column has its row's number"
    legend, tint = "blue cell: row indexer", 0

    def house(self, cell: Cell, puzzle: Variant) -> Sequence[Cell]:
        return [(row, cell[1]) for row in range(puzzle.side)]


class BoxIndexer(ColumnIndexer):
    name, words = "box indexer", "its digit is the place in which its box has the number of its own place"
    legend, tint = "green cell: box indexer", 2

    def house(self, cell: Cell, puzzle: Variant) -> Sequence[Cell]:
        return puzzle.region_of.get(cell, ())
