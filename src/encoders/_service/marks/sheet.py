"""A puzzle's worksheet with its variables numbered, and its marks in words, in JSON and in a picture."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from dlx_core import InputError
from dlx_core._questions.forcing import solution_with
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.run import Run

from ...kit import Cell, Clue, Kind, Picture, at
from ...kit._worksheet import Layer, Worksheet
from ..search import Search

Candidates = list[set[int]]  # by variable: the indices of the values that it may still have


class Variable(NamedTuple):
    layer: Layer
    spot: Any
    literals: tuple[int, ...]


class Mark(NamedTuple):
    """That a variable has a value, or that it does not. A variable with the values 0 and 1 has only the first sort."""

    variable: int
    choice: int  # the index of the value
    holds: bool = True
    exactly: int | None = None  # the number that a person wrote, if the value is a range such as ">6"


def key_of(spot: Any) -> str:
    """An edge is the same from either end."""
    return json.dumps(sorted(spot) if is_edge(spot) else spot, sort_keys=True)


def is_cell(spot: Any) -> bool:
    return isinstance(spot, list | tuple) and len(spot) == 2 and all(type(number) is int for number in spot)


def is_edge(spot: Any) -> bool:
    return isinstance(spot, list | tuple) and len(spot) == 2 and all(map(is_cell, spot))


class Sheet:
    def __init__(
        self, kind: Kind[Any], puzzle: Any, search: Search, switching: bool, worksheet: Worksheet | None = None
    ) -> None:
        worksheet = worksheet or kind.worksheet(puzzle, switching)
        if worksheet is None:
            raise InputError(f"{kind.name} has no marks to make, so it has no forced marks, hints or grades")
        self.kind, self.puzzle, self.worksheet, self.layers = kind, puzzle, worksheet, worksheet.layers
        self.variables = [
            Variable(layer, spot, tuple(literals))
            for layer in self.layers
            for spot, literals in zip(layer.spots, layer.literals)
        ]
        encoding = worksheet.encoding
        cache = encoding.problem._engine_cache()
        assumed = {"engine": "learn", "chosen": encoding.chosen, "forbidden": encoding.forbidden}
        self.run = Run(cache, Arguments(assumed, cache.model.n_options), search.budget)

    def literal(self, mark: Mark) -> int:
        return self.variables[mark.variable].literals[mark.choice] ^ (not mark.holds)

    def assumptions(self) -> list[tuple[int, Clue | None]]:
        """The literals that the kind itself assumes, and then those that switch on each clue, with that clue."""
        own = [*(2 * k for k in self.run.arguments.chosen), *(2 * k + 1 for k in self.run.arguments.forbidden)]
        switches = [(2 * k + 1, Clue(clue.name, clue.cell)) for clue in self.worksheet.clues for k in clue.disagree]
        return [*((literal, None) for literal in own), *switches]

    def allows(self, marks: Sequence[Mark], assumed: Iterable[int]) -> bool:
        """Whether some solution has the assumed literals, and agrees with all these marks."""
        if any(mark.holds and self.literal(mark) < 0 for mark in marks):
            return False
        literals = (literal for literal in map(self.literal, marks) if literal >= 0)
        return solution_with(self.run, [*assumed, *literals]) is not None

    def candidates(self, marks: Iterable[Mark] = ()) -> Candidates:
        """What the problem's options and these marks leave."""
        left = [{index for index, literal in enumerate(each.literals) if literal >= 0} for each in self.variables]
        for variable, index, holds, _ in marks:
            left[variable] = {index} if holds else left[variable] - {index}
        return left

    def values_in(self, true_atoms: set[int]) -> list[int]:
        """By variable: the index of its value in a solution."""
        return [
            next(
                k
                for k, literal in enumerate(each.literals)
                if literal >= 0 and (literal >> 1 in true_atoms) ^ literal & 1
            )
            for each in self.variables
        ]

    def value(self, variable: int, index: int) -> Any:
        return self._values[id(self.variables[variable].layer)][index]

    @cached_property
    def _values(self) -> Mapping[int, list[Any]]:
        return {id(layer): list(layer.notation.words) for layer in self.layers}

    @cached_property
    def bare(self) -> Picture:
        return self.kind.render(self.puzzle)

    def as_json(self, mark: Mark) -> dict[str, Any]:
        layer, spot, _ = self.variables[mark.variable]
        where = "cell" if is_cell(spot) else "edge" if is_edge(spot) else "spot"
        data = {where: spot, "value" if mark.holds else "not": mark.exactly or self.value(mark.variable, mark.choice)}
        return data if layer.key is None else {"layer": layer.key, **data}

    def in_words(self, mark: Mark) -> str:
        layer, spot, _ = self.variables[mark.variable]
        words = layer.notation.words[self.value(mark.variable, mark.choice)]
        if mark.exactly is not None:
            words = f"is {mark.exactly}"
        if not mark.holds:
            verb, _, rest = words.partition(" ")
            words = {"is": f"is not {rest}", "has": f"does not have {rest}"}.get(verb, f"is not such that it {words}")
        return f"{self.name_of(layer, spot)} {words}"

    def name_of(self, layer: Layer, spot: Any) -> str:
        if layer.notation.name is not None:
            return layer.notation.name(spot)
        if not is_edge(spot):
            return at(*spot)
        (r, c), (y, x) = spot
        if self.bare.style != "dots":
            return f"the way from {at(r, c)} to {at(y, x)}"
        if r == y:
            return f"the top of {at(r, c)}" if r < self.bare.rows else f"the bottom of {at(r - 1, c)}"
        return f"the left of {at(r, c)}" if c < self.bare.cols else f"the right of {at(r, c - 1)}"

    def picture(self, candidates: Candidates, pencilled: Iterable[int] = (), marks: Iterable[Mark] = ()) -> Picture:
        """The puzzle with the values that are settled, and with the candidates of the `pencilled` variables.

        A range is drawn as its number, if one of the `marks` has that.
        """
        picture = self.kind.render(self.puzzle)
        exact = {mark.variable: mark.exactly for mark in marks if mark.exactly is not None}
        for number, ((layer, spot, _), left) in enumerate(zip(self.variables, candidates)):
            if len(left) == 1:
                layer.notation.draw(picture, spot, exact.get(number) or self.value(number, *left))
        for number in pencilled:
            layer, spot, _ = self.variables[number]
            if len(candidates[number]) > 1 and is_cell(spot) and len(layer.notation.words) > 2:
                values = (self.value(number, k) for k in sorted(candidates[number]))
                picture.candidates(spot[0], spot[1], [layer.notation.symbol(each) if each else "-" for each in values])
        return picture

    def point_out(self, picture: Picture, mark: Mark) -> None:
        spot = self.variables[mark.variable].spot
        if is_edge(spot):
            picture.marked_lines.add((tuple(spot[0]), tuple(spot[1])))
        for cell in self.cells(mark.variable):
            picture.mark(*cell)

    def cells(self, variable: int) -> Iterable[Cell]:
        layer, spot, _ = self.variables[variable]
        if layer.notation.cells is not None:
            return layer.notation.cells(spot)
        return [tuple(spot)] if is_cell(spot) else []
