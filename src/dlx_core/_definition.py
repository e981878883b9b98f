"""The data that define a problem. File formats, the verifier and the questions read it, and it knows none of them."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar

from dlx_core._entries import Coloured, Lazy, NumberedFacts, in_sequence
from dlx_core._errors import ProblemWarning
from dlx_core._model import Model
from dlx_core._option_sets import existing_options
from dlx_core.constraints._base import AttachedConstraint, Constraint
from dlx_core.constraints._inheritance import warn_if_in_doubt

T = TypeVar("T")


class Definition:
    """The base of `Problem`: a model, the names of its items and colours, its labels and its constraints.

    Whoever makes one calls `_adopt`, and then `_constrain` for each constraint. After that it never changes.
    Pickles hold its attributes by name.
    """

    @property
    def options(self) -> Sequence[tuple[Hashable, ...]]:
        """Each option's items and Coloured entries, in the order given."""
        model, names, palette = self._model, self._names, self._palette

        def option(number: int) -> tuple[Hashable, ...]:
            entries = model.entries(number)
            return tuple(
                names[item] if colour < 0 else Coloured(names[item], palette[colour]) for item, colour in entries
            )

        return Lazy(model.n_options, option)

    @property
    def primary(self) -> Sequence[Hashable]:
        return Lazy(self._model.n_primary, self._names.__getitem__)

    @property
    def secondary(self) -> Sequence[Hashable]:
        first, names = self._model.n_primary, self._names
        return Lazy(self._model.n_items - first, lambda k: names[first + k])

    @property
    def bounds(self) -> Mapping[Hashable, tuple[int, int]]:
        """The lower and upper bounds of each primary item that is not needed exactly once."""
        return MappingProxyType({self._names[x]: pair for x, pair in self._model.bounds().items()})

    @property
    def costs(self) -> Sequence[int] | None:
        return self._cached("costs", self._model.costs)

    @property
    def labels(self) -> Sequence[Any] | None:
        return self._labels

    @property
    def constraints(self) -> Sequence[Constraint]:
        return tuple(constraint for constraint, _ in self._rules)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_cache": {}}

    def _adopt(
        self,
        model: Model,
        names: Sequence[Hashable],
        palette: Sequence[Hashable],
        labels: Iterable[Any] | None = None,
        verbatim: dict[int, str] | None = None,
    ) -> None:
        self._model, self._names, self._palette = model, names, palette
        self._labels = None if labels is None else tuple(in_sequence(labels, "labels"))
        # For a problem from a file, this has the text of each option that we would write differently. Otherwise None.
        self._verbatim = verbatim
        self._rules: tuple[AttachedConstraint, ...] = ()
        self._cache: dict[str, Any] = {}
        if self._labels is not None and len(self._labels) != model.n_options:
            raise ValueError(f"there are {model.n_options} options but {len(self._labels)} labels")

    def _constrain(self, constraint: Constraint, builder: object = None, renumbered: Any = None) -> None:
        if not isinstance(constraint, Constraint):
            raise TypeError(f"constraints= takes Constraint objects, not {type(constraint).__name__}")
        facts = constraint.facts
        if isinstance(facts, NumberedFacts) and facts.source is builder:
            items, colours = renumbered[facts.items], facts.colours
        else:
            numbers = self._item_numbers()
            items, colours = array("i"), array("i")
            for item, colour in facts:
                if numbers.get(item, -1) < self._model.n_primary:
                    raise ValueError(f"{type(constraint).__name__} watches {item!r}, which is not a secondary item")
                items.append(numbers[item])
                colours.append(self._colour_number(colour))
        columns = self._model.columns(items, colours)
        # A puzzle's clues may rule out every fact, so those that a Builder made by number are taken on trust.
        if not isinstance(facts, NumberedFacts) and columns and max(columns) < 0:
            self._report_absent_facts(constraint)
        warn_if_in_doubt(constraint)
        self._rules += ((constraint, columns),)

    def _report_absent_facts(self, constraint: Constraint) -> None:
        """No option gives any of the constraint's facts. That is a mistake if a colour has only the wrong type."""
        cause = f"none of the facts of {type(constraint).__name__} occurs in any option"
        for wanted in dict.fromkeys(colour for _, colour in constraint.facts):
            if self._colour_number(wanted) >= 0:
                continue
            if isinstance(self._palette, range):
                alike: list[Hashable] = [int(wanted)] if isinstance(wanted, str) and wanted.isdecimal() else []
            else:
                alike = [colour for colour in self._palette if str(colour) == str(wanted)]
            if alike:
                raise ValueError(f"{cause}: it watches the colour {wanted!r}, but the options use {alike[0]!r}")
        item, colour = constraint.facts[0]
        warnings.warn(f"{cause}: none gives {item!r} the colour {colour!r}, for example", ProblemWarning, stacklevel=4)

    def _existing(self, options: Iterable[int]) -> list[int]:
        return existing_options(options, self._model.n_options)

    def _atoms(self, among: Iterable[Any] | None) -> dict[Hashable, int]:
        """The atom of each of these options and colours, or of all. It is -1 for a colour that no option gives."""
        model, names, palette = self._model, self._names, self._palette
        if among is None:
            secondary = range(model.n_primary, model.n_items)
            facts = (Coloured(names[item], palette[colour]) for item in secondary for colour in model.colours_of(item))
            among = [*range(model.n_options), *facts]
        among = list(among)
        colours = [Coloured(*each) for each in among if isinstance(each, tuple)]
        options = self._existing([each for each in among if not isinstance(each, tuple)])
        items = array("i", [self._item_numbers().get(item, -1) for item, _ in colours])
        for item, (name, _) in zip(items, colours):
            if item < model.n_primary:
                raise ValueError(f"among= has a colour of {name!r}, which is not a secondary item")
        columns = model.columns(items, array("i", [self._colour_number(colour) for _, colour in colours]))
        atoms: dict[Hashable, int] = {option: option for option in options}
        atoms.update((fact, model.n_options + column if column >= 0 else -1) for fact, column in zip(colours, columns))
        return atoms

    def _true_facts(self, solution: Sequence[int]) -> Iterator[tuple[Constraint, frozenset[int]]]:
        if self._rules:
            given = self._model.given(self._existing(solution))
            for constraint, columns in self._rules:
                yield constraint, frozenset(k for k, column in enumerate(columns) if column in given)

    def _cached(self, key: str, make: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = make()
        return self._cache[key]

    def _item_numbers(self) -> dict[Hashable, int]:
        return self._cached("items", lambda: {name: x for x, name in enumerate(self._names)})

    def _colour_number(self, colour: Hashable) -> int:
        """The colour's place in the palette, or -1 if it has none."""
        if isinstance(self._palette, range):  # the colours of a Builder are their own numbers
            if not hasattr(colour, "__index__"):
                return -1
            number = int(colour.__index__())
            return number if number in self._palette else -1
        numbers = self._cached("colours", lambda: {name: number for number, name in enumerate(self._palette)})
        return numbers.get(colour, -1)
