"""A variant sudoku as data, and the base class of its further rules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from operator import index
from typing import ClassVar

from dlx_core import InputError
from encoders import kit
from encoders.kit import Cell

from ..puzzle import Box, Sudoku

Region = tuple[Cell, ...]  # in reading order
Answer = Mapping[Cell, int]

NO_CELL = (-1, -1)  # the place of a clue that is about the whole grid


@dataclass(frozen=True)
class Rule(ABC):
    """A further rule about some cells, each a (row, column) from 0. A subclass writes `state` and `holds`."""

    cells: Sequence[Cell] = ()

    name: ClassVar[str] = "rule"  # what a person calls one, such as "thermometer"
    words: ClassVar[str] = "it must hold"  # the rule, as a rule sheet would put it
    legend: ClassVar[str] = ""  # for the picture's caption, if the drawing does not explain itself
    least_cells: ClassVar[int] = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", self._as_cells(self.cells))
        if len(self.cells) < self.least_cells:
            has = kit.counted(len(self.cells), "cell")
            raise InputError(f"the {self.name} has {has}, but needs at least {self.least_cells}")

    def _as_cells(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        try:
            return tuple((index(row), index(col)) for row, col in cells)
        except (TypeError, ValueError):
            raise InputError(f"the {self.name} takes a list of cells, each a (row, column)") from None

    @abstractmethod
    def state(self, model: kit.Model, digits: kit.Variables, puzzle: Variant) -> None:
        """State the rule in the model, with `clues=self.clue`."""

    @abstractmethod
    def holds(self, answer: Answer, puzzle: Variant) -> bool:
        """Whether an answer, which maps each cell to its digit, obeys the rule. It shares no logic with `state`."""

    def draw(self, picture: kit.Picture) -> None:  # noqa: B027
        """Add the rule to a picture. By default nothing is drawn."""

    def validate(self, puzzle: Variant) -> None:
        """Raise `InputError` if the rule makes no sense in this puzzle."""
        for cell in self.cells:
            if cell not in puzzle.cells:
                raise InputError(f"the {self.name} has a cell outside the grid, at {kit.at(*cell)}")

    @property
    def clue(self) -> kit.Clue:
        """The rule as a clue, by which an explanation names it."""
        if not self.cells:
            return kit.Clue(f"the {self.name}", NO_CELL)
        first, last = self.cells[0], self.cells[-1]
        place = f"at {kit.at(*first)}" if first == last else f"from {kit.at(*first)} to {kit.at(*last)}"
        return kit.Clue(f"the {self.name} {place}", first)

    def held(self, answer: Answer) -> list[int]:
        """The digits in the rule's cells."""
        return [answer[cell] for cell in self.cells]


@dataclass(frozen=True)
class Variant:
    """One or more squares to fill with 1 to `side`, so that no digit repeats in their rows, columns or regions."""

    side: int
    givens: Mapping[Cell, int]
    regions: tuple[Region, ...]
    rules: tuple[Rule, ...] = ()
    corners: tuple[Cell, ...] = ((0, 0),)  # the top left cell of each square

    def __post_init__(self) -> None:
        for rule in self.rules:
            if not isinstance(rule, Rule):
                raise TypeError(f"a sudoku's rule is an instance of encoders.variants.Rule, unlike {rule!r}")
            rule.validate(self)

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the whole grid."""
        return max(r for r, _ in self.corners) + self.side, max(c for _, c in self.corners) + self.side

    @cached_property
    def lines(self) -> tuple[Region, ...]:
        """The rows of each square, and then their columns."""
        return _lines(self.side, self.corners)

    @cached_property
    def cells(self) -> frozenset[Cell]:
        """The cells that take a digit."""
        return _cells(self.side, self.corners)

    @cached_property
    def region_of(self) -> dict[Cell, Region]:
        return {cell: region for region in self.regions for cell in region}

    @property
    def is_boxless(self) -> bool:
        """Whether the regions only repeat the rows or the columns."""
        return all(region in self.lines for region in self.regions)

    def pairs(self, steps: Iterable[Cell]) -> list[tuple[Cell, Cell]]:
        """Each two cells that are one of these steps apart."""
        return list(_pairs(self.cells, tuple(steps)))

    def adding(self, rules: Iterable[Rule]) -> Variant:
        return replace(self, rules=(*self.rules, *rules))


@lru_cache(128)
def boxes(side: int, box: Box, corner: Cell = (0, 0)) -> tuple[Region, ...]:
    """The boxes of one square."""
    starts = product(range(corner[0], corner[0] + side, box[0]), range(corner[1], corner[1] + side, box[1]))
    return tuple(tuple(product(range(r, r + box[0]), range(c, c + box[1]))) for r, c in starts)


@lru_cache(32)
def _lines(side: int, corners: tuple[Cell, ...]) -> tuple[Region, ...]:
    return tuple(line for shape in ((1, side), (side, 1)) for corner in corners for line in boxes(side, shape, corner))


@lru_cache(32)
def _cells(side: int, corners: tuple[Cell, ...]) -> frozenset[Cell]:
    return frozenset().union(*_lines(side, corners))


@lru_cache(32)
def _pairs(cells: frozenset[Cell], steps: tuple[Cell, ...]) -> list[tuple[Cell, Cell]]:
    pairs = [((r, c), (r + down, c + right)) for down, right in steps for r, c in sorted(cells)]
    return [pair for pair in pairs if pair[1] in cells]


def givens_by_cell(sudoku: Sudoku) -> dict[Cell, int]:
    return {divmod(cell, sudoku.side): digit for cell, digit in enumerate(sudoku.givens) if digit}
