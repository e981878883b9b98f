"""The rules that are numbers outside the grid. The `cells` of each run from the number into the grid."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, combinations, product

from dlx_core import InputError
from encoders.kit import Cell, Clue, Picture

from .demands import BuiltIn, Cases, Demands, Reader, Reading, adding_up
from .puzzle import Answer, Variant

_MOST_FOR_CASES = 10  # with more digits, an X-sum has too many sets of them


@cache
def _sandwich(side: int) -> Reader:
    """A state is the number of crusts so far, which are the lowest and the highest digit, and the sum between them."""

    def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
        crusts, total = state
        if digit in (1, side):
            return (crusts + 1, total) if crusts < 2 else None
        if crusts != 1:
            return state
        return (1, total + digit) if total + digit < side * (side - 1) // 2 else None

    return Reader((0, 0), step, lambda state: state[1] if state[0] == 2 else None)


def _x_sum(side: int, total: int) -> Reader:
    """A state is the number of digits that are still to be added, and what they must add up to."""

    def step(state: tuple[int | None, int], digit: int) -> tuple[int, int] | None:
        cells_left, sum_left = digit if state[0] is None else state[0], state[1]
        if cells_left == 0:
            return 0, 0
        cells_left, sum_left = cells_left - 1, sum_left - digit
        least = cells_left * (cells_left + 1) // 2  # of so many different digits
        most = cells_left * (side + 1) - least
        return (cells_left, sum_left) if least <= sum_left <= most else None

    return Reader((None, total), step, lambda state: total if state == (0, 0) else None)


def _x_sum_cases(side: int, total: int) -> Iterator[list[Collection[int]]]:
    """A case for each set of digits that has the sum and includes its own size."""
    for size in range(1, side + 1):
        others = [digit for digit in range(1, side + 1) if digit != size]
        for inside in combinations(others, size - 1):
            if size + sum(inside) == total:
                outside = [digit for digit in others if digit not in inside]
                yield [[size], *[inside] * len(inside), *[outside] * len(outside)]


@cache
def _skyline(side: int) -> Reader:
    """A state is the number of digits so far, the highest of them, and the number seen."""

    def step(state: tuple[int, int, int], height: int) -> tuple[int, int, int] | None:
        count, tallest, seen = state
        if height > tallest:
            return count + 1, height, seen + 1
        return (count + 1, tallest, seen) if height < tallest and count < tallest else None

    return Reader((0, 0, 0), step, lambda state: state[2])


@dataclass(frozen=True)
class OutsideClue(BuiltIn):
    value: int = None  # type: ignore[assignment]  # `validate` refuses the default, which it needs since `cells` has one

    least_cells = 2

    @abstractmethod
    def limits(self, side: int) -> tuple[int, int]:
        """The lowest and the highest value."""

    def validate(self, puzzle: Variant) -> None:
        super().validate(puzzle)
        self.check_number("value", self.value, *self.limits(puzzle.side))

    @property
    def step(self) -> Cell:
        (r, c), (next_r, next_c) = self.cells[:2]
        return next_r - r, next_c - c

    @property
    def place(self) -> Cell:
        """Where the number is written."""
        return self.cells[0][0] - self.step[0], self.cells[0][1] - self.step[1]

    @property
    def clue(self) -> Clue:
        name = self.name if self.value is None else f"{self.name} {self.value}"
        return Clue(super().clue.name.replace(self.name, name, 1), self.place)

    def draw(self, picture: Picture) -> None:
        earlier = picture.texts.get(self.place)
        picture.write(*self.place, f"{earlier.text}/{self.value}" if earlier else self.value, given=True)


class LineClue(OutsideClue):
    def validate(self, puzzle: Variant) -> None:
        if self.cells not in puzzle.lines and self.cells[::-1] not in puzzle.lines:
            raise InputError(f"{self.clue.name} must be about a whole row or column")
        super().validate(puzzle)


@dataclass(frozen=True)
class LittleKiller(OutsideClue):
    direction: Cell | None = None  # the step along the diagonal, which only one of a single cell needs

    name, words, least_cells = "little killer sum", "the digits of its diagonal add up to it", 1

    @property
    def step(self) -> Cell:
        return self.direction or (super().step if len(self.cells) > 1 else (1, 1))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.direction not in (None, *product((-1, 1), repeat=2)):
            raise InputError(
                f"the direction of a {self.name} is a diagonal step such as (1, -1), not {self.direction!r}"
            )

    def limits(self, side: int) -> tuple[int, int]:
        return len(self.cells), len(self.cells) * side

    def demands(self, puzzle: Variant) -> Demands:
        yield adding_up(self.cells, self.value)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return sum(self.held(answer)) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        (r, c), (down, right) = self.place, self.step
        picture.stroke([(r + down * k, c + right * k) for k in (0.28, 0.47)], "#555555", 0.035, arrow=True)


class Sandwich(LineClue):
    name, words = "sandwich sum", "the digits between the lowest and the highest add up to it"
    legend = "bare number: sandwich"

    def limits(self, side: int) -> tuple[int, int]:
        return 0, sum(range(2, side))

    def demands(self, puzzle: Variant) -> Demands:
        yield Reading(self.cells, _sandwich(puzzle.side), self.value)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        start, end = sorted([held.index(1), held.index(puzzle.side)])
        return sum(held[start + 1 : end]) == self.value


class XSum(LineClue):
    name, words = "X-sum", "the first X digits add up to it, where X is the first"
    legend = "circled: X-sum"

    def limits(self, side: int) -> tuple[int, int]:
        return 1, sum(range(side + 1))

    def demands(self, puzzle: Variant) -> Demands:
        reading = Reading(self.cells, _x_sum(puzzle.side, self.value), self.value)
        yield (
            Cases(self.cells, _x_sum_cases(puzzle.side, self.value), reading)
            if puzzle.side <= _MOST_FOR_CASES
            else reading
        )

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        return sum(held[: held[0]]) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        picture.badge(self.place, size=0.88)


class Skyscraper(LineClue):
    name, words = "skyscraper clue", "so many digits are higher than all before them"
    legend = "boxed: skyscrapers"

    def limits(self, side: int) -> tuple[int, int]:
        return 1, side

    def demands(self, puzzle: Variant) -> Demands:
        yield Reading(self.cells, _skyline(puzzle.side), self.value)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return len(set(accumulate(self.held(answer), max))) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        picture.badge(self.place, "square", 0.72)
