"""A table: in each place where it holds, a primary item with an option for each allowed row of values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from dlx_core import Builder

from .._encoding import Clue
from .relations import Argument, Rows, outside, rows_of
from .rule import ANY, ClueList, Flags, Ints, Rule, RuleError, switch
from .variables import Variables, n_rows

Scope = Variables | Sequence[Variables]
Name = str | Callable[[int], Hashable]  # of a table's items: a stem, or a function of the number of the place

MOST_ENTRIES = 400_000_000  # in the options of one table


def parts_of(scope: Scope, words: str) -> tuple[list[Variables], list[Argument]]:
    """The scope as arrays [place, column], which stand side by side, and the arguments of the table's function."""
    if isinstance(scope, Variables):
        places = np.atleast_1d(scope._places)
        part = Variables(scope._block, places.reshape(n_rows(places), places.shape[-1]), scope._sites)
        return [part], [Argument(_values_of(part), None)] * part.shape[1]
    if not isinstance(scope, tuple | list) or not scope or not all(isinstance(part, Variables) for part in scope):
        raise RuleError.of(words, "a table is about an array of variables, or a tuple of such arrays")
    shapes = [part.shape for part in scope]
    if any(len(shape) not in (1, 2) or shape[0] != shapes[0][0] for shape in shapes):
        cause = "each array needs a variable, or a row of variables, for each place"
        raise RuleError.of(words, f"{cause}, but their shapes are {' and '.join(map(str, shapes))}")
    arguments = [Argument(_values_of(part), part.shape[1] if len(part.shape) == 2 else None) for part in scope]
    return [part if len(part.shape) == 2 else part[:, None] for part in scope], arguments


def _values_of(part: Variables) -> tuple[int, ...]:
    """A missing variable is 0, so the table needs rows for that even if no real variable can be 0."""
    if 0 in part.values or part._block.exists[part._places].all():
        return part.values
    return (0, *part.values)


class Table(Rule):
    """`allowed[place, row]` limits the rows in each place. With `clues`, it does so only while they are switched on."""

    def __init__(
        self,
        words: str,
        parts: list[Variables],
        patterns: Ints,
        allowed: Flags | None = None,
        clues: ClueList | None = None,
        name: Name = "table",
    ) -> None:
        self.words, self.parts, self.patterns = words, parts, patterns
        self.allowed, self.clues, self.name = allowed, clues, name
        self.borrowed_items: Callable[[], Ints] | None = None  # gives another rule's primary items, to use as its own
        n_options = len(parts[0]) * len(patterns) if allowed is None or clues else np.count_nonzero(allowed)
        if n_options * (1 + patterns.shape[1]) > MOST_ENTRIES:
            raise RuleError.of(words, f"its table is too large to build: it would have {n_options:,} options")

    def _columns(self) -> Iterator[tuple[Variables, Ints]]:
        """Each part of the scope, with its columns of the patterns."""
        start = 0
        for part in self.parts:
            yield part, self.patterns[:, start : start + part.shape[1]]
            start += part.shape[1]

    def prepare(self) -> None:
        for part, patterns in self._columns():
            part._block.colour(part._places[:, (patterns != ANY).all(axis=0)])

    def declare(self, builder: Builder) -> None:
        sites = self.parts[0]._sites
        if self.borrowed_items is not None:
            self.items = self.borrowed_items()
        elif callable(self.name):
            self.items = builder.primary("", len(self.parts[0]), name=self.name)
        else:
            self.items = builder.primary(self.name, len(self.parts[0]), name=sites and sites.name)

    def add_options(self, builder: Builder) -> None:
        places = np.concatenate([self.items[:, None], *(part._block.items[part._places] for part in self.parts)], 1)
        patterns = np.empty((len(self.patterns), places.shape[1]), np.int32)
        patterns[:, 0], patterns[:, 1:] = Builder.PLAIN, self.patterns
        allowed = self.allowed
        if allowed is not None and self.clues is not None:
            allowed = allowed | np.array([clue is not None for clue in self.clues], bool)[:, None]
        for part, colours in self._columns():
            if 0 not in part.values and (colours == 0).any():  # those rows are only for missing variables
                fits = ~(part._block.exists[part._places] @ (colours == 0).T)
                allowed = fits if allowed is None else allowed & fits
        try:
            self.options = builder.stamp(places, patterns, allowed)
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


def choose_rows(
    rows: Rows, fit: Flags | None, equals: Sequence[Hashable] | None, n_places: int, switched: bool
) -> tuple[Ints, Flags | None]:
    """The patterns of a table and, unless all are allowed everywhere, which of them are allowed in each place.

    `fit` says which rows another rule leaves. A table that can be switched off keeps the rows that break it.
    """
    if equals is None and not switched:
        return rows.patterns[rows.true if fit is None else rows.true & fit], None
    kept = np.ones(len(rows.results), bool) if equals is None else rows.possible
    if fit is not None:
        kept = kept & fit
    allowed = np.tile(rows.true, (n_places, 1)) if equals is None else rows.giving(equals)
    return rows.patterns[kept], allowed[:, kept]


class Definition(Table):
    """Helper variables as a function of others.

    If an earlier table is about just those others, its rows get the helpers' values as further columns, and the
    definition needs no items of its own.
    """

    def __init__(
        self, words: str, helpers: Variables, scope: Variables, function: Callable[..., Any], tables: list[Table]
    ) -> None:
        (inputs,), arguments = parts_of(scope, words)
        if len(inputs) and (helpers._places.size % len(inputs) or not helpers._places.size):
            raise RuleError.of(words, f"helpers of the shape {helpers.shape} do not fit {len(inputs)} places")
        rows = rows_of(function, tuple(arguments), words)
        outputs = [result if isinstance(result, tuple) else (result,) for result in rows.results]
        width = helpers._places.size // len(inputs) if len(inputs) else len(outputs[0])
        for output in set(outputs):
            if len(output) != width:
                raise RuleError.of(words, f"it has {width} helpers in each place, but its function gives {output}")
            for value in output:
                if value not in helpers.values:
                    raise RuleError.of(words, outside(value, helpers.values))
        patterns = np.concatenate([rows.patterns, np.array(outputs, np.int32)], axis=1)
        super().__init__(words, [inputs, helpers.reshape(len(inputs), width)], patterns, name="define")
        self.earlier_tables, self.merged = tables, False

    def prepare(self) -> None:
        inputs, helpers = self.parts
        width = inputs.shape[1]
        for table in self.earlier_tables:
            first, patterns = table.parts[0], table.patterns[:, :width]
            same = first._block is inputs._block and np.array_equal(first._places, inputs._places)
            if same and all(part._block is not helpers._block for part in table.parts) and (patterns != ANY).all():
                outputs = {tuple(row[:width]): row[width:] for row in self.patterns.tolist()}
                columns = np.array([outputs[tuple(row)] for row in patterns.tolist()], np.int32)
                table.parts = [*table.parts, helpers]
                table.patterns = np.concatenate([table.patterns, columns.reshape(len(patterns), helpers.shape[1])], 1)
                helpers._block.colour(helpers._places)
                self.merged = True
                return
        super().prepare()

    def declare(self, builder: Builder) -> None:
        if not self.merged:
            super().declare(builder)

    def add_options(self, builder: Builder) -> None:
        if not self.merged:
            super().add_options(builder)
