"""What the built-in rules demand of the digits, as data.

Each demand can be stated alone, as a clue that can be switched off. `combined` states those of a whole puzzle at once.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from numbers import Integral
from operator import index
from typing import Any, NamedTuple

from dlx_core import InputError
from encoders.kit import Cell, Model, Relation, Variables

from .puzzle import Rule, Variant

Cells = Sequence[Cell]


class Related(NamedTuple):
    """The relation is true of the digits of each group. The groups have one size."""

    groups: list[Cells]
    relation: Relation


class Alike(NamedTuple):
    """Another form of `plain`, in smaller tables, with helpers that a search can learn about.

    A view is some cells and a function of their digits, which gives a number, or None if it does not allow them. The
    views in each list must give the same number.
    """

    views: Sequence[Sequence[tuple[Cells, Relation]]]
    plain: Related


class Distinct(NamedTuple):
    """No digit repeats in a group."""

    groups: Sequence[Cells]


class Equation(NamedTuple):
    """The digits, each times its weight, add up to the total."""

    cells: Cells
    weights: Sequence[int]
    total: int


class OneSet(NamedTuple):
    """The cells hold one of the sets of digits, which are just those in which each two digits fit."""

    cells: Cells
    sets: Iterable[Iterable[int]]
    fit: Callable[[int, int], bool]


class Present(NamedTuple):
    """At least so many of the cells hold the digit."""

    cells: Cells
    digit: int
    times: int


class Reader(NamedTuple):
    """The arguments of `Model.scan` that work out a clue from its line."""

    start: Hashable
    step: Callable[[Any, int], Hashable | None]
    result: Callable[[Any], Hashable]


class Reading(NamedTuple):
    """The reader makes this value of the line."""

    cells: Cells
    reader: Reader
    value: int


class Cases(NamedTuple):
    """Another form of `plain`: the cells fit one of the cases. Each lists the digits that each cell may have.

    No filled grid fits two cases.
    """

    cells: Cells
    cases: Iterable[Sequence[Iterable[int]]]
    plain: Reading


Demand = Related | Alike | Cases | Distinct | Equation | OneSet | Present | Reading
Demands = Iterator[Demand]


def adding_up(cells: Cells, total: int) -> Equation:
    return Equation(cells, [1] * len(cells), total)


def balancing(left: Cells, right: Cells) -> Equation:
    """The two lists of cells have the same sum."""
    return Equation([*left, *right], [1] * len(left) + [-1] * len(right), 0)


class BuiltIn(Rule):
    """A rule that writes `demands` in place of `state`."""

    @abstractmethod
    def demands(self, puzzle: Variant) -> Demands:
        """What the rule demands of the digits."""

    def related(self, groups: Iterable[Cells], relation: Relation) -> Related:
        listed = list(groups)
        self.check_no_cell_twice(listed)
        return Related(listed, relation)

    def check_no_cell_twice(self, groups: Iterable[Cells]) -> None:
        for group in groups:
            if len(set(group)) < len(group):
                raise InputError(f"{self.clue.name} has the same cell twice")

    def check_number(self, what: str, number: object, low: int, high: int) -> None:
        """Refuse a number that is missing, or that lies outside the range which the rule's digits can give."""
        if number is None:
            raise InputError(f"{self.clue.name} needs a {what}")
        if not isinstance(number, Integral) or isinstance(number, bool):
            raise InputError(f"the {what} of {self.clue.name} must be a whole number, not {number!r}")
        if not low <= int(number) <= high:
            allowed = low if low == high else f"from {low} to {high}"
            raise InputError(f"the {what} of {self.clue.name} must be {allowed}, not {number}")

    def as_digits(self, digits: Iterable[int]) -> tuple[int, ...]:
        try:
            listed = tuple(map(index, digits))
        except TypeError:
            listed = ()
        if not listed:
            raise InputError(f"{self.clue.name} takes a list of one or more digits, not {digits!r}")
        return listed

    def state(self, model: Model, digits: Variables, puzzle: Variant) -> None:
        common: dict[str, Any] = {"rule": self.words, "clues": self.clue}
        for demand in self.demands(puzzle):
            match demand:
                case Related(groups, relation) | Alike(_, Related(groups, relation)):
                    model.table(digits.groups(groups), relation, **common)
                case Distinct(groups):
                    model.all_different(digits.groups(groups), **common)
                case Equation(cells, weights, total):
                    model.sum(digits.groups([cells]), total, weights=weights, **common)
                case OneSet(cells, _, fit):
                    model.table(digits.groups(combinations(cells, 2)), fit, **common)
                case Present(cells, digit, times):
                    model.count(digits.groups([cells]), at_least=times, value=digit, **common)
                case Reading(cells, reader, value) | Cases(_, _, Reading(cells, reader, value)):
                    model.scan(digits.groups([cells]), *reader, equals=[value], **common)
