"""The rules that are numbers outside the grid. The `cells` of each run from the number into the grid."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate

from dlx_core import InputError
from encoders.kit import Cell, Clue, Model, Picture, Variables

from .puzzle import Answer, Rule, Variant

_BEFORE, _AFTER = -1, -2  # the states of a sandwich outside its crusts; between them, the state is the sum so far


@dataclass(frozen=True)
class OutsideClue(Rule):
    value: int = 0

    least_cells = 2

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
        return Clue(super().clue.name.replace(self.name, f"{self.name} {self.value}", 1), self.place)

    def draw(self, picture: Picture) -> None:
        earlier = picture.texts.get(self.place)
        picture.write(*self.place, f"{earlier.text}/{self.value}" if earlier else self.value, given=True)


class LineClue(OutsideClue):
    def validate(self, puzzle: Variant) -> None:
        if self.cells not in puzzle.lines and self.cells[::-1] not in puzzle.lines:
            raise InputError(f"{self.clue.name} must be about a whole row or column")


@dataclass(frozen=True)
class LittleKiller(OutsideClue):
    direction: Cell | None = None  # the step along the diagonal, which only one of a single cell needs

    name, words, least_cells = "little killer sum", "the digits of its diagonal add up to it", 1

    @property
    def step(self) -> Cell:
        return self.direction or (super().step if len(self.cells) > 1 else (1, 1))

    def state(self, model: Model, digits: Variables, puzzle: Variant) -> None:
        model.sum(digits.groups([self.cells]), self.value, rule=self.words, clues=self.clue)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return sum(self.held(answer)) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        (r, c), (down, right) = self.place, self.step
        picture.stroke([(r + down * k, c + right * k) for k in (0.28, 0.47)], "#555555", 0.035, arrow=True)


class Sandwich(LineClue):
    name, words = "sandwich sum", "the digits between the lowest and the highest add up to it"
    legend = "bare number: sandwich"

    def state(self, model: Model, digits: Variables, puzzle: Variant) -> None:
        def step(state: int, digit: int) -> int | None:
            is_crust = digit in (1, puzzle.side)
            if state == _BEFORE:
                return 0 if is_crust else _BEFORE
            if state == _AFTER:
                return None if is_crust else _AFTER
            if is_crust:
                return _AFTER if state == self.value else None
            return state + digit if state + digit <= self.value else None

        line = digits.groups([self.cells])
        model.scan(line, _BEFORE, step, lambda state: state == _AFTER, rule=self.words, clues=self.clue)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        start, end = sorted([held.index(1), held.index(puzzle.side)])
        return sum(held[start + 1 : end]) == self.value


class XSum(LineClue):
    name, words = "X-sum", "the first X digits add up to it, where X is the first"
    legend = "circled: X-sum"

    def state(self, model: Model, digits: Variables, puzzle: Variant) -> None:
        def step(state: tuple[int | None, int], digit: int) -> tuple[int, int] | None:
            cells_left, sum_left = digit if state[0] is None else state[0], state[1]
            if cells_left == 0:
                return 0, 0
            cells_left, sum_left = cells_left - 1, sum_left - digit
            least = cells_left * (cells_left + 1) // 2  # of so many different digits
            most = cells_left * (puzzle.side + 1) - least
            return (cells_left, sum_left) if least <= sum_left <= most else None

        line = digits.groups([self.cells])
        model.scan(line, (None, self.value), step, lambda state: state == (0, 0), rule=self.words, clues=self.clue)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        held = self.held(answer)
        return sum(held[: held[0]]) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        picture.badge(self.place, size=0.88)


class Skyscraper(LineClue):
    name, words = "skyscraper clue", "so many digits are higher than all before them"
    legend = "boxed: skyscrapers"

    def state(self, model: Model, digits: Variables, puzzle: Variant) -> None:
        def look(state: tuple[int, int], height: int) -> tuple[int, int] | None:
            tallest, seen = state
            if height > tallest:
                return (height, seen + 1) if 0 < self.value - seen <= puzzle.side - height + 1 else None
            return state if height < tallest else None

        line, last = digits.groups([self.cells]), (puzzle.side, self.value)
        model.scan(line, (0, 0), look, lambda state: state == last, rule=self.words, clues=self.clue)

    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        return len(set(accumulate(self.held(answer), max))) == self.value

    def draw(self, picture: Picture) -> None:
        super().draw(picture)
        picture.badge(self.place, "square", 0.72)
