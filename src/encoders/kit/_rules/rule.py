"""One statement of a model, and the steps in which it becomes items and options."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence, Sized
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core import Builder, Constraint

from .._encoding import Clue
from .._rule_error import RuleError

Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
ClueList = Sequence[Clue | None]  # for each place of a rule, the clue that demands it there, if one does

ANY = Builder.SKIP  # in a row of a table: the variable may have any value


class Rule:
    """The lower level of the rules layer. A subclass writes its own items and options, and `Model.add` takes it.

    A model calls each of the first four methods for all its rules, in the order in which they were stated, before it
    calls the next. Each assignment of the variables that obeys the rule must leave exactly one choice of its options.
    """

    words: str  # the rule as a rule sheet would put it
    is_stated = True  # false for what only declares variables, which a hint does not name as a rule

    def prepare(self) -> None:
        """Tell the variables how the rule will use them."""

    def declare(self, builder: Builder) -> None:
        """Declare the rule's items."""

    def add_options(self, builder: Builder) -> None:
        """Add the rule's options. The items of all variables and rules exist by now."""

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        """The constraints that the rule puts on the problem."""
        return ()

    def switches(self) -> Iterable[Clue]:
        """The rule's clues, each with the options of one item that agree with it and those that do not."""
        return ()

    def describe(self, item: int) -> str | None:
        """Words for one of the rule's primary items, or None if an explanation should take it for granted."""
        return self.words

    def describe_need(self, item: int) -> str | None:
        """Words for a hint that uses that one of the rule's primary items must be covered."""
        return self.describe(item)

    def clues_of(self, item: int) -> Iterable[Clue]:
        """The clues that such a hint rests on, apart from those that are switched on."""
        return ()

    def rule_of(self, item: int) -> str | None:
        """The rule that any of its items belongs to, without the place."""
        return self.words if self.is_stated else None


def one_for_each(values: ArrayLike, shape: tuple[int, ...], words: str, what: str) -> Ints:
    """A whole number for each place of a rule, given either that or one number for all of them."""
    array, n_places = np.asarray(values), prod(shape)
    if array.size and array.dtype.kind not in "iub":
        raise RuleError.of(words, f"{what} must be whole numbers, not {array.ravel()[:1].tolist()[0]!r}")
    if array.ndim == 0:
        return np.full(n_places, array, np.int64)
    if array.size != n_places:
        raise RuleError.of(words, f"it holds in {n_places} places, but has {array.size} {what}")
    if array.ndim > 1 and array.shape != shape:
        raise RuleError.of(words, f"its places have the shape {shape}, but its {what} have the shape {array.shape}")
    return array.astype(np.int64, copy=False).ravel()


def checked_mask(flags: ArrayLike, shape: tuple[int, ...], owner: str) -> Flags:
    """The flags, repeated to fill the shape. `owner` starts the message of an error."""
    array = np.asarray(flags)
    if array.dtype != bool and not (array.dtype.kind in "iu" and np.isin(array, (0, 1)).all()):
        advice = "kit.mask makes one from a list of cells"
        raise RuleError(f"{owner}: a mask holds only True and False, unlike {reprlib.repr(flags)}; {advice}")
    try:
        return np.full(shape, array, bool)
    except ValueError:
        raise RuleError(f"{owner}: a mask of the shape {array.shape} does not fit the shape {shape}") from None


def check_length(values: object, n_places: int, words: str, what: str) -> None:
    """Refuse anything but a list with an entry for each place of a rule."""
    if not isinstance(values, Sized):
        raise RuleError.of(words, f"it needs a list of {what}, one for each of its {n_places} places")
    if len(values) != n_places:
        raise RuleError.of(words, f"it holds in {n_places} places, but has {len(values)} {what}")


def switch(clue: Clue, options: Ints, agrees: Flags) -> Clue:
    """The clue with its options, given those of one item (-1 for none) and whether each agrees with it."""
    present = options >= 0
    return clue._replace(agree=options[present & agrees].tolist(), disagree=options[present & ~agrees].tolist())
