"""The rules that are drawn as lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, groupby, pairwise
from typing import ClassVar

from dlx_core import InputError
from encoders.kit import Cell, Picture, Relation

from ..clues import MAX_SIDE_WITH_SUMS
from .demands import Alike, BuiltIn, Demands, Equation, OneSet, balancing
from .puzzle import Answer, Variant

rising = Relation(lambda low, high: low < high)
equal = Relation(lambda a, b: a == b)
_not_falling = Relation(lambda low, high: low <= high)
_between = Relation(lambda a, b, inner: a < inner < b or b < inner < a)
_modulo_3 = Relation(lambda digit: digit % 3)


@cache
def _apart(gap: int) -> Relation:
    return Relation(lambda a, b: abs(a - b) >= gap)


@cache
def _locked_out(gap: int) -> Relation:
    return Relation(lambda a, b, inner: abs(a - b) >= gap and (inner - a) * (inner - b) > 0)


@cache
def _rises(side: int, inner: int) -> Relation:
    """Whether two digits rise. One is inside a between line, and so is neither the lowest nor the highest."""
    return Relation(lambda *pair: int(pair[0] < pair[1]) if pair[0] != pair[1] and 1 < pair[inner] < side else None)


@cache
def _third(side: int) -> Relation:
    return Relation(lambda digit: (digit - 1) * 3 // side)


@cache
def _unlike(sort: Relation) -> Relation:
    return Relation(lambda a, b: sort(a) != sort(b))


class Line(BuiltIn):
    least_cells = 1
    colour: ClassVar[str] = "#cfcfcf"
    tag: ClassVar[str] = ""  # for a line that only its colour would tell from others
    has_ends: ClassVar[bool] = False  # whether its rule needs them, so that it cannot be closed
    has_sums: ClassVar[bool] = False  # whether it adds digits, so that a cell that it passes twice would be in doubt

    @property
    def is_closed(self) -> bool:
        """Whether it ends in its first cell."""
        return len(self.cells) > 1 and self.cells[0] == self.cells[-1]

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if self.has_ends and self.is_closed:
            raise InputError(f"{self.clue.name} has the same cell twice: it is closed, but its rule needs two ends")
        if self.has_sums:
            self.check_no_cell_twice([self.cells[self.is_closed :]])

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, self.colour, tag=self.tag)

    def cycling(self, sort: Relation) -> Demands:
        """Three successive digits are of three different sorts, so the sorts repeat with every third cell."""
        plain = self.related([*pairwise(self.cells), *zip(self.cells, self.cells[2:])], _unlike(sort))
        yield self.related(combinations(self.cells[:3], 2), _unlike(sort))
        yield Alike([[([cell], sort) for cell in self.cells[start::3]] for start in range(3)], plain)


class Thermometer(Line):
    name, words = "thermometer", "digits rise from the bulb"
    has_ends = True

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(pairwise(self.cells), rising)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return self.held(answer) == sorted(set(self.held(answer)))

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        picture.badge(self.cells[0], colour=self.colour, outlined=False)


class SlowThermometer(Thermometer):
    name, words = "slow thermometer", "digits never fall from the bulb"
    colour, tag, legend = "#dfcdb4", "T", "brown (T): slow thermometer"

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related(pairwise(self.cells), _not_falling)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return self.held(answer) == sorted(self.held(answer))


class Palindrome(Line):
    name, words, legend = "palindrome", "it reads the same both ways", "thin grey line: palindrome"
    has_ends = True

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, "#b4b4b4", 0.14)

    def demands(self, puzzle: Variant) -> Demands:
        yield self.related([(a, b) for a, b in zip(self.cells, self.cells[::-1]) if a < b], equal)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return self.held(answer) == self.held(answer)[::-1]


class Renban(Line):
    name, words = "renban line", "its digits are different and consecutive, in any order"
    colour, tag, legend = "#f2b8f2", "R", "pink (R): renban"

    def demands(self, puzzle: Variant) -> Demands:
        cells = list(dict.fromkeys(self.cells))  # a closed line ends in its first cell
        runs = (range(low, low + len(cells)) for low in range(1, puzzle.side - len(cells) + 2))
        yield OneSet(cells, runs, lambda a, b: 0 < abs(a - b) < len(cells))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = sorted(answer[cell] for cell in set(self.cells))
        return held == list(range(held[0], held[0] + len(held)))


@dataclass(frozen=True)
class Whispers(Line):
    gap: int | None = None  # by default half the highest digit, rounded up

    name, words = "whispers line", "neighbours on it differ by at least its gap"
    colour, tag, legend = "#9fe39f", "W", "green (W): whispers"

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if self.gap is not None:
            self.check_number("gap", self.gap, 0, puzzle.side - 1)

    def demands(self, puzzle: Variant) -> Demands:
        gap = (puzzle.side + 1) // 2 if self.gap is None else self.gap
        yield self.related(pairwise(self.cells), _apart(gap))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        least = puzzle.side / 2 if self.gap is None else self.gap
        return all(max(pair) - min(pair) >= least for pair in pairwise(self.held(answer)))

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        if self.gap is not None:
            picture.note(*self.cells[0], self.gap)


class BetweenLine(Line):
    name, words, least_cells = "between line", "its inner digits lie strictly between its ends", 2
    has_ends = True

    def demands(self, puzzle: Variant) -> Demands:
        first, *inner, last = self.cells
        views = [([first, cell], _rises(puzzle.side, 1)) for cell in inner]
        views += [([cell, last], _rises(puzzle.side, 0)) for cell in inner]
        yield Alike([views], self.related([(first, last, cell) for cell in inner], _between))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        first, *inner, last = self.held(answer)
        return set(inner) <= set(range(min(first, last) + 1, max(first, last)))

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, "#999999", 0.08)
        picture.badge(self.cells[0])
        picture.badge(self.cells[-1])


class Lockout(Line):
    name, words, least_cells = "lockout line", "its ends are far apart, and its inner digits lie outside them", 2
    has_ends = True

    def demands(self, puzzle: Variant) -> Demands:
        first, *inner, last = self.cells
        yield self.related([(first, last)], _apart(puzzle.side // 2))
        yield self.related([(first, last, cell) for cell in inner], _locked_out(puzzle.side // 2))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        first, *inner, last = self.held(answer)
        locked = range(min(first, last), max(first, last) + 1)
        return len(locked) > puzzle.side // 2 and set(inner).isdisjoint(locked)

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, "#9db7e8", 0.1)
        picture.badge(self.cells[0], "diamond", 0.95, "#e7eefc")
        picture.badge(self.cells[-1], "diamond", 0.95, "#e7eefc")


class RegionSumLine(Line):
    name, words = "region sum line", "its stretches within one region have equal sums"
    colour, tag, legend = "#a8dcf7", "S", "blue (S): region sums"
    has_sums = True

    def demands(self, puzzle: Variant) -> Demands:
        stretches = [list(cells) for _, cells in groupby(self.cells, puzzle.region_of.get)]
        if self.is_closed and len(stretches) > 1:  # the last stretch runs on into the first
            stretches[0] += stretches.pop()[:-1]
        shortest, *others = sorted(stretches, key=len)
        for stretch in others:
            yield balancing(shortest, stretch)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        sums = [answer[self.cells[0]]]
        for before, cell in pairwise(self.cells):
            if puzzle.region_of.get(before) != puzzle.region_of.get(cell):
                sums.append(0)
            sums[-1] += answer[cell]
        if self.is_closed:
            sums = [*sums[1:-1], sums[0] + sums[-1] - answer[self.cells[0]]]
        return len(set(sums)) == 1


class EntropicLine(Line):
    name, words = "entropic line", "three successive cells hold a low, a middle and a high digit"
    colour, tag, legend = "#ffd0a8", "E", "orange (E): entropic"

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if puzzle.side % 3:
            raise InputError(f"an entropic line needs three equal groups of digits, which 1 to {puzzle.side} are not")

    def demands(self, puzzle: Variant) -> Demands:
        return self.cycling(_third(puzzle.side))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        third = puzzle.side / 3
        return _cycles([(digit > third) + (digit > 2 * third) for digit in self.held(answer)])


class ModularLine(Line):
    name, words = "modular line", "three successive digits differ modulo 3"
    colour, tag, legend = "#8fd9cf", "M", "teal (M): modular"

    def demands(self, puzzle: Variant) -> Demands:
        return self.cycling(_modulo_3)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return _cycles([digit % 3 for digit in self.held(answer)])


def _cycles(groups: list[int]) -> bool:
    """Whether each entry differs from the next two."""
    return all(group not in groups[k + 1 : k + 3] for k, group in enumerate(groups))


class ZipperLine(Line):
    name, words = "zipper line", "pairs equally far from its middle have one sum, which a middle cell holds"
    colour, tag, legend = "#cdbcf5", "Z", "violet (Z): zipper"
    has_ends = has_sums = True

    def demands(self, puzzle: Variant) -> Demands:
        half, has_middle = divmod(len(self.cells), 2)
        pairs = list(zip(self.cells[:half], self.cells[::-1]))
        if has_middle:
            yield from (balancing(pair, [self.cells[half]]) for pair in pairs)
        else:
            for pair in pairs[:-1]:
                yield balancing(pair, pairs[-1])

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        return len({sum(held[place] for place in {k, len(held) - 1 - k}) for k in range(len(held))}) == 1


class DoubleArrow(BetweenLine):
    name, words = "double arrow", "its ends have the same sum as its inner digits"
    legend = "red: double arrow"
    has_sums = True

    def demands(self, puzzle: Variant) -> Demands:
        first, *inner, last = self.cells
        yield balancing([first, last], inner)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        return sum(held) == 2 * (held[0] + held[-1])

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, "#e88a80", 0.08)
        picture.badge(self.cells[0], colour="#fde9e7")
        picture.badge(self.cells[-1], colour="#fde9e7")


class Nabner(Line):
    name, words = "nabner line", "no two of its digits are equal or consecutive"
    colour, tag, legend = "#f0dc78", "N", "yellow (N): nabner"

    def demands(self, puzzle: Variant) -> Demands:
        cells = list(dict.fromkeys(self.cells))
        if puzzle.side > MAX_SIDE_WITH_SUMS:
            yield self.related(combinations(cells, 2), _apart(2))
        else:
            packed = combinations(range(1, puzzle.side - len(cells) + 2), len(cells))
            yield OneSet(cells, ([digit + k for k, digit in enumerate(some)] for some in packed), _apart(2))

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return all(low + 1 < high for low, high in pairwise(sorted(answer[cell] for cell in set(self.cells))))


@dataclass(frozen=True)
class Arrow(Line):
    """`cells` is the line, which starts in the bulb. A `bulb` of several cells is one number, read in their order."""

    bulb: Sequence[Cell] = ()  # by default the line's first cell

    name, words, least_cells = "arrow", "its digits add up to the number in its bulb", 2
    has_ends = has_sums = True

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "bulb", self._as_cells(self.bulb) or self.cells[:1])

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        if not puzzle.cells.issuperset(self.bulb) or len(self.bulb) > 3:
            raise InputError(f"the bulb of {self.clue.name} must be one to three cells of the grid")
        if len(self.bulb) > 1 and puzzle.side > 9:
            raise InputError("a bulb of several cells has no agreed meaning where digits go above 9")

    def demands(self, puzzle: Variant) -> Demands:
        shaft = self.cells[1:]
        weights = [10**power for power in reversed(range(len(self.bulb)))] + [-1] * len(shaft)
        yield Equation([*self.bulb, *shaft], weights, 0)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return "".join(str(answer[cell]) for cell in self.bulb) == str(sum(self.held(answer)[1:]))

    def draw(self, picture: Picture) -> None:
        picture.stroke(self.cells, "#999999", 0.06, arrow=True)
        if len(self.bulb) == 1:
            picture.badge(self.bulb[0])
        else:
            picture.stroke(self.bulb, "#555555", 0.83)
            picture.stroke(self.bulb, "white", 0.77)
