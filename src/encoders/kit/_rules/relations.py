"""Works out the rows of a table from a function of its variables' values.

The function is called again and again, and each variable that it reads takes each of its values in turn. A variable
that it does not read on the way to its result is ANY in that row. So the rows are the leaves of the function's decision
tree: no assignment matches two of them, and a function that decides early gives a short table.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, update_wrapper
from itertools import compress
from math import prod
from typing import Any, NamedTuple, NoReturn

import numpy as np

from dlx_core import Builder, InputError
from dlx_core.polling import poll

from .._rule_error import RuleError
from .rule import ANY, Flags, Ints

MOST_CALLS = 200_000  # of a function, for one table
MOST_LOOSE_ROWS = 5000  # listed rows that have ANY; each is compared with each


class Argument(NamedTuple):
    """One argument of a table's function."""

    values: tuple[int, ...]  # that each of its variables can have
    length: int | None  # of the sequence; None for a single number
    always_read: bool = False  # whether all of a sequence counts as read, whatever the function does

    @property
    def width(self) -> int:
        return 1 if self.length is None else self.length


class Rows:
    """The rows of a table, and the function's result for each. All that is worked out about them is remembered."""

    def __init__(self, patterns: Ints, results: Sequence[Any]) -> None:
        self.patterns, self.results = patterns, results
        self._derived: dict[Hashable, Rows] = {}

    def _derive(self, key: Hashable, make: Callable[[], Rows]) -> Rows:
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def _only(self, kept: Sequence[bool]) -> Rows:
        return Rows(self.patterns[np.array(kept, bool)], list(compress(self.results, kept)))

    def true(self) -> Rows:
        """The rows that obey the rule."""
        return self._derive("true", lambda: self._only([bool(result) for result in self.results]))

    def possible(self) -> Rows:
        """The rows whose result is not None."""
        return self._derive("possible", lambda: self._only([result is not None for result in self.results]))

    def with_degrees(self, n_spokes: int, degrees: tuple[int, ...]) -> Rows:
        """The rows whose first columns, which are the edges at a point, add up to one of these numbers."""
        sums = self.patterns[:, :n_spokes].sum
        return self._derive((n_spokes, degrees), lambda: self._only([n in degrees for n in sums(axis=1).tolist()]))

    def extended(self, definition: Rows, n_inputs: int) -> Rows:
        """These rows, each followed by the rest of the definition's row that has the same first columns."""

        def make() -> Rows:
            rests = {tuple(row[:n_inputs]): row[n_inputs:] for row in definition.patterns.tolist()}
            patterns = [row + rests[tuple(row[:n_inputs])] for row in self.patterns.tolist()]
            width = self.patterns.shape[1] + definition.patterns.shape[1] - n_inputs
            return Rows(np.array(patterns, np.int32).reshape(len(patterns), width), self.results)

        return self._derive(definition.patterns.tobytes(), make)

    @cached_property
    def with_results(self) -> Rows:
        """These rows with their results, which are numbers or tuples of numbers, as further columns."""
        columns = np.array(self.results, np.int32).reshape(len(self.results), -1)
        return Rows(np.concatenate([self.patterns, columns], axis=1), self.results)

    @cached_property
    def always_stated(self) -> list[bool]:
        """For each column, whether no row has ANY in it."""
        return (self.patterns != ANY).all(axis=0).tolist()

    @cached_property
    def colours(self) -> Ints:
        """The rows as the colours of options, whose first item is primary."""
        return np.insert(self.patterns.astype(np.int32), 0, Builder.PLAIN, axis=1)

    @cached_property
    def _numbered(self) -> tuple[dict[Hashable, int], Flags]:
        numbers: dict[Hashable, int] = {}
        of_row = np.array([numbers.setdefault(result, len(numbers)) for result in self.results], np.intp)
        return numbers, np.arange(len(numbers) + 1)[:, None] == of_row

    def giving(self, wanted: Sequence[Hashable]) -> Flags:
        """For each wanted result and each row, whether the row gives that result."""
        numbers, gives = self._numbered
        return gives.take([numbers.get(result, -1) for result in wanted], axis=0)


class Relation:
    """Decorates a function for a table that depends on nothing but its arguments, so that its rows are remembered."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._known: dict[tuple[Argument, ...], Rows] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)


@Relation
def not_both(first: int, second: int) -> bool:
    """For a table of pairs: at least one of the two is 0."""
    return not (first and second)


def rows_of(function: Callable[..., Any], arguments: tuple[Argument, ...], words: str) -> Rows:
    """The leaves of the function's decision tree."""
    if not isinstance(function, Relation):
        return _explore(function, arguments, words)
    if arguments not in function._known:
        function._known[arguments] = _explore(function._function, arguments, words)
    return function._known[arguments]


class _Trial:
    """One path through the decision tree: the values of the variables that have been read, in order."""

    def __init__(self, arguments: Sequence[Argument]) -> None:
        self.domains = [argument.values for argument in arguments for _ in range(argument.width)]
        self.row = [ANY] * len(self.domains)
        self.read: list[int] = []

    def value(self, column: int) -> int:
        if self.row[column] == ANY:
            self.row[column] = self.domains[column][0]
            self.read.append(column)
        return self.row[column]

    def advance(self) -> bool:
        """Go to the next path, as an odometer does. False after the last."""
        while self.read:
            column = self.read[-1]
            domain = self.domains[column]
            if self.row[column] != domain[-1]:
                self.row[column] = domain[domain.index(self.row[column]) + 1]
                return True
            self.row[self.read.pop()] = ANY
        return False


class _Values(Sequence[int]):
    """A sequence of values, each of which is chosen only when the function reads it."""

    def __init__(self, trial: _Trial, columns: range) -> None:
        self._trial, self._columns = trial, columns

    def __len__(self) -> int:
        return len(self._columns)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Values(self._trial, self._columns[index])
        return self._trial.value(self._columns[index])

    def __iter__(self) -> Iterator[int]:
        return map(self._trial.value, self._columns)

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("this argument is a sequence of values, not one value; index it, or use any, all, sum or list")

    __bool__ = __eq__ = __ne__ = _refuse


def _explore(function: Callable[..., Any], arguments: Sequence[Argument], words: str) -> Rows:
    trial, start = _Trial(arguments), 0
    numbers: list[tuple[int, int]] = []  # each single number's position in the call, and its column
    always_read: list[int] = []
    call: list[Any] = []
    for argument in arguments:
        columns = range(start, start + argument.width)
        if argument.length is None:
            numbers.append((len(call), start))
        elif argument.always_read:
            always_read += columns
        call.append(_Values(trial, columns))
        start += argument.width
    always_read = [column for _, column in numbers] + always_read
    too_large = RuleError.of(words, f"its table is too large to build: the limit is {MOST_CALLS:,} cases")
    if prod(len(trial.domains[column]) for column in always_read) > MOST_CALLS:
        raise too_large

    patterns: list[list[int]] = []
    results: list[Any] = []
    while len(results) < MOST_CALLS:
        if len(results) % 1000 == 0:
            poll()
        for column in always_read:
            trial.value(column)
        for position, column in numbers:
            call[position] = trial.row[column]
        results.append(called(function, call, words))
        patterns.append(trial.row.copy())
        if not trial.advance():
            return Rows(np.array(patterns, np.int32).reshape(len(patterns), start), results)
    raise too_large


def called(function: Callable[..., Any], arguments: Sequence[Any], words: str) -> Any:
    """The result of a function that a rule was given. What the function raises is a mistake in that rule."""
    try:
        result = function(*arguments)
        hash(result)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise RuleError.of(words, f"its function failed with {type(error).__name__}: {error}") from error
    return result


def listed_rows(rows: Any, arguments: Sequence[Argument], words: str) -> Rows:
    """Rows that a kind has listed, once it is checked that they fit the variables and exclude each other."""
    domains = [argument.values for argument in arguments for _ in range(argument.width)]
    try:
        distinct = list(dict.fromkeys(map(tuple, rows.tolist() if isinstance(rows, np.ndarray) else rows)))
    except TypeError:
        raise RuleError.of(words, "a table takes a function, or a list of rows of values") from None
    for row in distinct:
        if len(row) != len(domains):
            raise RuleError.of(words, f"it is about {len(domains)} variables, but has the row {list(row)}")
        for value, domain in zip(row, domains):
            if value != ANY and value not in domain:
                raise RuleError.of(words, outside(value, domain))
    patterns = np.array(distinct, np.int32).reshape(len(distinct), len(domains))
    if (patterns == ANY).any():
        _check_exclusive(patterns, words)
    return Rows(patterns, [True] * len(patterns))


def _check_exclusive(patterns: Ints, words: str) -> None:
    if len(patterns) > MOST_LOOSE_ROWS:
        raise RuleError.of(words, f"its table is too large to build: the limit is {MOST_LOOSE_ROWS:,} rows with ANY")
    differ = np.eye(len(patterns), dtype=bool)
    for column in patterns.T:
        stated = column != ANY
        differ |= (column[:, None] != column) & stated[:, None] & stated
    if not differ.all():
        first, second = patterns[np.argwhere(~differ)[0]].tolist()
        cause = f"the rows {first} and {second} can both hold ({ANY} is ANY), so an answer would be counted twice"
        raise RuleError.of(words, cause)


def matching(rows: Rows) -> Callable[..., bool]:
    """The function that is true of these rows. Its decision tree has the rows that break the rule too."""
    listed = rows.patterns.tolist()

    def matches(*arguments: int | _Values) -> bool:
        left, column = listed, 0
        for argument in arguments:
            values = [argument] if isinstance(argument, int) else argument
            for k in range(len(values)):
                if any(row[column] != ANY for row in left):
                    left = [row for row in left if row[column] in (ANY, values[k])]
                column += 1
        return bool(left)

    return matches


def outside(value: object, values: Sequence[int]) -> str:
    """The cause of an error about a value that a variable cannot have."""
    unbroken = len(values) > 2 and values[-1] - values[0] == len(values) - 1
    listed = f"{values[0]} to {values[-1]}" if unbroken else ", ".join(map(str, values))
    return f"{value!r} is not among its variables' values, which are {listed}"
