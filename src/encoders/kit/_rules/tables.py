"""A table: in each place where it holds, a primary item with an option for each allowed row of values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .._rule_error import RuleError
from .groups import Groups
from .relations import Argument, Rows, outside, rows_of
from .rule import ClueList, Flags, Ints, Rule, switch
from .variables import Variables, n_rows

Scope = Variables | Groups | Sequence[Variables]
Name = str | Callable[[int], Hashable]  # of a table's items: a stem, or a function of the number of the place

MOST_ENTRIES = 400_000_000  # in the options of one table


def parts_of(scope: Scope, words: str) -> tuple[list[Variables], list[Argument]]:
    """The scope as arrays [place, column], which stand side by side, and the arguments of the table's function."""
    if isinstance(scope, Groups):
        sizes = set(np.diff(scope._starts).tolist())
        if len(sizes) > 1:
            raise RuleError.of(words, f"the groups of a table have one size, not {min(sizes)} to {max(sizes)}")
        scope = Variables(scope._block, scope._places.reshape(len(scope), max(sizes, default=0)))
    if isinstance(scope, Variables):
        places = scope._places.reshape(n_rows(scope._places), scope.shape[-1] if scope.shape else 1)
        part = Variables(scope._block, places, scope._sites)
        return [part], [Argument(_values_of(part), None)] * part.shape[1]
    if not isinstance(scope, tuple | list) or not scope or not all(isinstance(part, Variables) for part in scope):
        raise RuleError.of(words, "a table is about an array of variables, or a tuple of such arrays")
    shapes = [part.shape for part in scope]
    if any(len(shape) not in (1, 2) or shape[0] != shapes[0][0] for shape in shapes):
        cause = "each array needs a variable, or a row of variables, for each place"
        raise RuleError.of(words, f"{cause}, but their shapes are {' and '.join(map(str, shapes))}")
    arguments = [Argument(_values_of(part), part.shape[1] if len(part.shape) == 2 else None) for part in scope]
    return [part if len(part.shape) == 2 else part.reshape(len(part), 1) for part in scope], arguments


def _values_of(part: Variables) -> tuple[int, ...]:
    """A missing variable is 0, so the table needs rows for that even if no real variable can be 0."""
    if 0 in part.values or part._block.exists[part._places].all():
        return part.values
    return (0, *part.values)


class Table(Rule):
    """`allowed[place, row]` limits the rows in each place. With `clues`, it does so only while they are switched on."""

    items: Ints  # the primary item of each place

    def __init__(
        self,
        words: str,
        parts: list[Variables],
        rows: Rows,
        allowed: Flags | None = None,
        clues: ClueList | None = None,
        name: Name = "table",
    ) -> None:
        self.words, self.parts, self.rows = words, parts, rows
        self.allowed, self.clues, self.name = allowed, clues, name
        self.has_own_items = True  # or else another rule sets `items`
        n_options = len(parts[0]) * len(rows.results) if allowed is None or clues else np.count_nonzero(allowed)
        if n_options * (1 + rows.patterns.shape[1]) > MOST_ENTRIES:
            raise RuleError.of(words, f"its table is too large to build: it would have {n_options:,} options")

    def _columns(self) -> Iterator[tuple[Variables, slice]]:
        """Each part of the scope, with its columns of the rows."""
        start = 0
        for part in self.parts:
            yield part, slice(start, start + part.shape[1])
            start += part.shape[1]

    def prepare(self) -> None:
        for part, columns in self._columns():
            stated = self.rows.always_stated[columns]
            part._block.colour(part._places if all(stated) else part._places.compress(stated, axis=1))

    def declare(self, builder: Builder) -> None:
        sites = self.parts[0]._sites
        if self.has_own_items and callable(self.name):
            self.items = builder.primary("", len(self.parts[0]), name=self.name)
        elif self.has_own_items:
            self.items = builder.primary(str(self.name), len(self.parts[0]), name=sites and sites.name)

    def add_options(self, builder: Builder) -> None:
        places = np.concatenate(
            [self.items[:, None], *(part._block.items.take(part._places) for part in self.parts)], 1
        )
        allowed = self.allowed
        if allowed is not None and self.clues is not None:
            allowed = allowed | np.array([clue is not None for clue in self.clues], bool)[:, None]
        for part, columns in self._columns():
            if 0 not in part.values and (is_zero := self.rows.patterns[:, columns] == 0).any():
                fits = ~(part._block.exists[part._places] @ is_zero.T)  # those rows are only for missing variables
                allowed = fits if allowed is None else allowed & fits
        try:
            self.options = builder.stamp(places, self.rows.colours, allowed)
        except ValueError as error:
            if "twice" not in str(error):
                raise
            raise RuleError.of(self.words, "it names one variable twice in the same place") from None

    def switches(self) -> Iterator[Clue]:
        if self.clues is not None and self.allowed is not None:
            for clue, options, agrees in zip(self.clues, self.options, self.allowed):
                if clue is not None:
                    yield switch(clue, options, agrees)

    def describe(self, item: int) -> str:
        (place,) = np.flatnonzero(self.items == item)
        first = self.parts[0]
        if first._sites is not None:
            return f"{self.words} at {first._sites.words(int(place))}"
        inside = [int(k) for k in first._places[place] if k >= 0]
        return f"{self.words} at {first._block.place_in_words(inside[0])}" if inside else self.words

    def describe_need(self, item: int) -> str:
        """A clue says better which place is meant than the first variable does, which may lie beside the clue."""
        (place,) = np.flatnonzero(self.items == item)
        clue = None if self.clues is None or self.parts[0]._sites is not None else self.clues[int(place)]
        if clue is not None:
            return f"{self.words}, for {clue.name}"
        first, *others = self.parts
        span = None if others or first._sites is not None else first._block.span_in_words(first._places[place])
        return self.describe(item) if span is None else f"{self.words}, {span}"


def choose_rows(
    rows: Rows, equals: Sequence[Hashable] | None, n_places: int, switched: bool
) -> tuple[Rows, Flags | None]:
    """The rows of a table and, unless all are allowed everywhere, which of them are allowed in each place.

    A table that can be switched off keeps the rows that break it.
    """
    if equals is not None:
        return rows.possible(), rows.possible().giving(equals)
    if switched:
        return rows, np.tile(np.array([bool(result) for result in rows.results], bool), (n_places, 1))
    return rows.true(), None


class Definition(Table):
    """Helper variables as a function of others.

    If an earlier table is about just those others, its rows get the helpers' values as further columns, and the
    definition needs no items of its own.
    """

    def __init__(
        self, words: str, helpers: Variables, scope: Variables, function: Callable[..., Any], tables: list[Table]
    ) -> None:
        (inputs,), arguments = parts_of(scope, words)
        rows = rows_of(function, tuple(arguments), words)
        outputs = {result if isinstance(result, tuple) else (result,) for result in rows.results}
        width = len(next(iter(outputs)))
        if helpers._places.size != len(inputs) * width or any(len(output) != width for output in outputs):
            cause = f"helpers of the shape {helpers.shape} do not fit {len(inputs)} places with {width} results each"
            raise RuleError.of(words, cause)
        for value in set().union(*outputs).difference(helpers.values):
            raise RuleError.of(words, outside(value, helpers.values))
        super().__init__(words, [inputs, helpers.reshape(len(inputs), width)], rows.with_results, name="define")
        self.earlier_tables = tables

    def prepare(self) -> None:
        inputs, helpers = self.parts
        width = inputs.shape[1]
        for table in self.earlier_tables:
            first = table.parts[0]
            same = first._block is inputs._block and np.array_equal(first._places, inputs._places)
            has_helpers = any(part._block is helpers._block for part in table.parts)
            if same and not has_helpers and all(table.rows.always_stated[:width]):
                table.parts, table.rows = [*table.parts, helpers], table.rows.extended(self.rows, width)
                self.has_own_items = False
                break
        super().prepare()

    def add_options(self, builder: Builder) -> None:
        if self.has_own_items:
            super().add_options(builder)
