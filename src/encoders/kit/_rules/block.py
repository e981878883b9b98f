"""The variables that were declared together, and the items that stand for them.

A variable is a secondary item whose colour is its value. Some option must give it that colour. Usually the options of a
table do; if none always does, the variable also gets a primary item of its own, with an option for each value. A
variable that no rule needs to see by its colour, such as a digit of a sudoku, has only that primary item.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from dlx_core import Builder

from .._answers import at
from .._encoding import Clue
from .rule import ClueList, Flags, Ints, Rule, switch

# For options that give the variables at `places` the values with the numbers `indices`, counted from 0:
# a row of further items for each option, and their colours, or None if they have none.
Attachment = Callable[[Ints, Ints], tuple[Ints, Ints | None]]

_OPTIONS_IN_A_BATCH = 4096  # options may be very long, so they are made a few at a time


class Block(Rule):
    """A variable is known by its *place*, which is its index in the flattened array.

    A variable may be missing, as a cell outside the grid is, and then counts as the constant 0. The place -1 is always
    missing, so each array that is indexed by place has one more entry, at its end.
    """

    is_stated = False

    def __init__(
        self,
        stem: str,
        shape: tuple[int, ...],
        values: tuple[int, ...],
        where: Flags | None = None,
        name: Callable[..., Hashable] | None = None,
        choice: str | None = None,
    ) -> None:
        self.words = f"the variables {stem}"
        self.stem, self.shape, self.values, self.name = stem, shape, values, name
        self.choice = choice or f"set-{stem}"  # the stem of the primary items, if there are secondary ones too
        self.place: Callable[..., str] | None = None  # from the index of a variable to words for where it is
        self.symbols: dict[int, str] = {}  # for the values that are not written as their numbers
        self.size = prod(shape)
        self.places = np.arange(self.size).reshape(shape)
        self.where = where  # None if no variable is missing
        self.exists = np.zeros(self.size + 1, bool)
        self.exists[:-1] = True if where is None else where.ravel()
        self.declared: Flags | None = None  # [place, index of a value]: the values that it was declared with
        self.restricted: Flags | None = None  # the same, less those that givens rule out
        self.coloured = False  # whether the variables need secondary items
        self.uncoloured: Flags | None = self.exists  # those that some solution might leave so; None if none is left
        self.attachments: list[Attachment] = []
        # Rules that have only secondary items. An explanation names them through the variables' primary ones.
        self.rules_without_items: list[str] = []
        self.switched_givens: list[tuple[Ints, Ints, ClueList]] = []  # places, indices of values, and their clues

    def allowed(self) -> Flags:
        """For each place and value, whether the variable exists and may have that value."""
        exists = self.exists[:-1, None]
        return exists.repeat(len(self.values), axis=1) if self.restricted is None else exists & self.restricted

    def restrict(self, places: Ints, allowed: Flags) -> None:
        """Rule out the values that are false in `allowed[k]` for the variable at `places[k]`."""
        if self.restricted is None:
            self.restricted = np.ones((self.size, len(self.values)), bool)
        rows, indices = np.logical_not(allowed).nonzero()
        self.restricted[places[rows], indices] = False

    def colour(self, places: Ints) -> None:
        """Note that a rule sees these variables by their colours, and gives each a colour in every solution."""
        self.coloured = True
        if self.uncoloured is not None:
            self.uncoloured = self.uncoloured.copy() if self.uncoloured is self.exists else self.uncoloured
            self.uncoloured[places] = False

    def symbol(self, value: int) -> str:
        return self.symbols.get(value, str(value))

    def span_in_words(self, places: Iterable[int]) -> str | None:
        """Words for several variables of a grid that fill a row, a column or another rectangle."""
        if len(self.shape) != 2 or self.place is not None:
            return None
        cells = sorted({divmod(int(place), self.shape[1]) for place in places if place >= 0})
        if len(cells) < 2:
            return None
        (top, left), (bottom, right) = cells[0], cells[-1]
        if cells != list(product(range(top, bottom + 1), range(left, right + 1))):
            return None
        if top == bottom and len(cells) == self.shape[1]:
            return f"in row {top + 1}"
        if left == right and len(cells) == self.shape[0]:
            return f"in column {left + 1}"
        return f"from {at(top, left)} to {at(bottom, right)}"

    def place_in_words(self, place: int) -> str:
        index = [int(k) for k in np.unravel_index(place, self.shape)]
        if self.place is not None:
            return self.place(*index)
        return at(*index) if len(index) == 2 else f"{self.stem}{index}"

    def _choosing(self) -> Flags | None:
        """The variables that need a primary item, or None if none does."""
        exists = self.exists[:-1]
        if self.attachments or self.switched_givens or not self.coloured:
            return exists
        needed = None if self.uncoloured is None else self.uncoloured[:-1]
        if self.restricted is not None:
            narrowed = exists & ~self.restricted.all(axis=1)
            needed = narrowed if needed is None else needed | narrowed
        return needed if needed is not None and needed.any() else None

    def declare(self, builder: Builder) -> None:
        self._builder, self._chosen = builder, self._choosing()
        if self.coloured:
            self.items = np.full(self.size + 1, -1, np.int32)  # the secondary ones
            self.items[:-1] = builder.secondary(self.stem, self.shape, self.name, self.where).ravel()
            if self._chosen is not None:
                self._choosers = builder.primary(self.choice, self.shape, where=self._chosen.reshape(self.shape))
        else:
            self._choosers = builder.primary(self.stem, self.shape, name=self.name, where=self.where)

    def add_options(self, builder: Builder) -> None:
        if self._chosen is None:
            return
        chosen = self._chosen[:, None]
        allowed = chosen.repeat(len(self.values), axis=1) if self.restricted is None else chosen & self.restricted
        self._option_places, self._option_indices = places, indices = allowed.nonzero()
        self._first_option = 0
        for start in range(0, len(places), _OPTIONS_IN_A_BATCH):
            batch = slice(start, start + _OPTIONS_IN_A_BATCH)
            self._first_option = builder.add(*self._entries(places[batch], indices[batch])).start - start
        self.attachments = []  # they refer back to the block, which would then outlive its problem

    def _entries(self, places: Ints, indices: Ints) -> tuple[Ints, Ints | None]:
        """The items and colours of the options that give these variables these values."""
        parts = [(self._choosers.take(places)[:, None], None), *(more(places, indices) for more in self.attachments)]
        if self.coloured:
            parts.append((self.items.take(places)[:, None], np.array(self.values, np.int32).take(indices)[:, None]))
        items = np.concatenate([items for items, _ in parts], axis=1)
        if all(colours is None for _, colours in parts):
            return items, None
        colours, start = np.full(items.shape, Builder.PLAIN, np.int32), 0
        for some_items, some_colours in parts:
            if some_colours is not None:
                colours[:, start : start + some_items.shape[1]] = some_colours
            start += some_items.shape[1]
        return items, colours

    @cached_property
    def options(self) -> Ints:
        """For each place and value, the option that chooses it, or -1."""
        if self._chosen is not None and len(self._option_places) == self.size * len(self.values):
            return self._first_option + np.arange(len(self._option_places)).reshape(self.size, len(self.values))
        options = np.full((self.size, len(self.values)), -1)
        if self._chosen is not None:
            options[self._option_places, self._option_indices] = (
                np.arange(len(self._option_places)) + self._first_option
            )
        return options

    def switches(self) -> Iterator[Clue]:
        every_index = np.arange(len(self.values))
        for places, indices, clues in self.switched_givens:
            for place, index, clue in zip(places, indices, clues):
                if clue is not None:
                    yield switch(clue, self.options[place], every_index == index)

    def describe(self, item: int) -> str | None:
        if not self.rules_without_items:
            return None
        place = int((self._choosers == item).argmax())
        return f"{' and '.join(self.rules_without_items)} at {self.place_in_words(place)}"

    def describe_need(self, item: int) -> str | None:
        if len(self.values) < 3 or len(self.shape) != 2:
            return None
        return f"{self.place_in_words(int((self._choosers == item).argmax()))} needs a value"

    def read(self, solution: Sequence[int], places: Ints) -> Ints:
        """The values that a solution gives the variables at these places."""
        if self.coloured:
            return np.maximum(self._builder.colours(solution, self.items.take(places)), 0)
        options = np.array(solution, np.intp) - self._first_option
        options = options[options.view(np.uintp) < len(self._option_places)]  # which leaves out those below 0 too
        values = np.zeros(self.size + 1, np.intp)
        values[self._option_places.take(options)] = np.array(self.values).take(self._option_indices.take(options))
        return values.take(places)
