"""Builds large, regular problems from NumPy arrays, with no Python object for any option or item."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core._drafts import ArrayDraft
from dlx_core._entries import Coloured, Lazy, NumberedFacts, checked_bounds, checked_costs
from dlx_core._item_names import Block, ItemNames
from dlx_core._option_sets import existing_options
from dlx_core._problem import Problem
from dlx_core.constraints._base import Constraint
from dlx_core.polling import poll

Ints = NDArray[np.int32]
Shape = int | Sequence[int]


class Builder:
    """Items are arrays of ids, where -1 stands for no item. Colours are integers from 0 up.

    A call that raises an error declares and adds nothing.
    """

    PLAIN = -1  # in place of a colour: use the item without one
    SKIP = -2  # in place of a colour: leave the item out

    def __init__(self) -> None:
        self._draft = ArrayDraft()
        self._names = ItemNames()
        self._n_items = 0
        self._bounds: dict[int, tuple[int, int]] = {}
        self._unlimited: list[int] = []  # items whose upper bound will be the number of options
        self._built: tuple[Problem, Ints] | None = None

    def primary(
        self,
        stem: str,
        shape: Shape = (),
        bounds: int | tuple[ArrayLike, ArrayLike | None] = (1, 1),
        name: Callable[..., Hashable] | None = None,
        where: ArrayLike | None = None,
    ) -> Ints:
        """Declares an array of primary items of this `shape`, named like `stem3,4` or by `name(3, 4)`.

        Given the mask `where`, there are items only where it is true.
        `bounds` is a number or `(lower, upper)`, of which either may be an array. An upper bound of None is no limit.
        """
        lower, upper = (bounds, bounds) if isinstance(bounds, int | np.integer) else bounds
        if type(lower) is int and type(upper) is int and (lower, upper) == (1, 1):
            return self._declare(True, stem, shape, name, where)
        present = np.full(shape, True if where is None else where, bool)
        lows, highs = (np.full(shape, bound)[present].tolist() for bound in (lower, upper))
        checked = {pair: checked_bounds(stem, pair, 0) for pair in dict.fromkeys(zip(lows, highs))}
        ids = self._declare(True, stem, shape, name, where)
        items = ids[present].tolist()
        self._bounds.update(zip(items, [checked[pair] for pair in zip(lows, highs)]))
        if None in highs:
            self._unlimited += (item for item, high in zip(items, highs) if high is None)
        return ids

    def secondary(
        self, stem: str, shape: Shape = (), name: Callable[..., Hashable] | None = None, where: ArrayLike | None = None
    ) -> Ints:
        """Declares an array of secondary items. `shape`, `name` and `where` are those of `primary`."""
        return self._declare(False, stem, shape, name, where)

    def add(self, items: ArrayLike, colours: ArrayLike | None = None, costs: ArrayLike | None = None) -> range:
        """Adds an option for each row of `items[n, k]`, and returns their indices.

        `colours` is broadcast to the shape of `items`. `costs` is a whole number for each option, or one for them all.
        """
        rows = _table(_ids(items, "items"), "items")
        colour_rows = np.empty_like(rows)
        colour_rows[...] = self.PLAIN if colours is None else _ints(colours, "colours")
        option_costs = None if costs is None else checked_costs(np.broadcast_to(costs, len(rows)).tolist(), len(rows))
        draft = self._open_draft()
        first = len(draft)
        try:
            draft.add(rows, colour_rows, *rows.shape)
            if option_costs is not None:
                draft.set_costs(first, option_costs)
        except BaseException:
            draft.truncate(first)
            raise
        return range(first, len(draft))

    def stamp(self, places: ArrayLike, patterns: ArrayLike, allowed: ArrayLike | None = None) -> Ints:
        """Adds an option for each row of items `places[n, k]` in each row of colours `patterns[p, k]`.

        A missing item (-1) counts as colour 0, so a pattern that gives it a higher one is left out, as are those that
        `allowed[n, p]` rules out. Returns the options' indices [n, p], with -1 for those left out.
        """
        rows, colour_rows = _table(_ids(places, "places"), "places"), _table(patterns, "patterns")
        if rows.shape[1] != colour_rows.shape[1]:
            raise ValueError(f"places has {rows.shape[1]} columns but patterns has {colour_rows.shape[1]}")
        indices = np.zeros((len(rows), len(colour_rows)), np.int32)
        if allowed is not None:
            np.copyto(indices, -1, where=np.logical_not(allowed))
        draft = self._open_draft()
        first = len(draft)
        try:
            draft.stamp(rows, colour_rows, indices, len(rows), *colour_rows.shape)
        except BaseException:
            draft.truncate(first)
            raise
        return indices

    def facts(self, items: ArrayLike, colour: ArrayLike) -> Sequence[Coloured]:
        """A value for a constraint's `facts`: for each of these secondary items in turn, that it has this colour."""
        ids = _ids(items, "items")
        colours = np.full(ids.shape, _ints(colour, "colours"), np.int32).reshape(-1)
        ids = ids.flatten()
        if ids.size and not self._are_secondary(ids):
            raise ValueError("facts are about secondary items of this builder")
        return NumberedFacts(self._names, ids, colours, self._names)

    def build(self, constraints: Iterable[Constraint] = (), labels: Iterable[Any] | None = None) -> Problem:
        """Makes the problem, with the `constraints` and `labels` that `Problem` takes. Nothing can be added later."""
        draft, names = self._open_draft(), self._names
        # A problem numbers its primary items first. The last entry of `numbers` is for the id -1.
        in_order = sorted(names.blocks, key=lambda block: not block.primary)
        numbers, count = np.arange(self._n_items + 1, dtype=np.int32), 0
        for block in in_order:
            if count != block.first:
                numbers[block.first : block.first + block.size] += count - block.first
            count += block.size
        n_primary = sum(block.size for block in in_order if block.primary)
        for item in self._unlimited:
            self._bounds[item] = checked_bounds(item, (self._bounds[item][0], None), len(draft))
        bounded_items = numbers[list(self._bounds)].tolist() if self._bounds else []
        bounds = dict(zip(bounded_items, self._bounds.values()))
        problem = Problem.__new__(Problem)
        self._built = problem, numbers
        model = draft.finish(n_primary, count, bounds, numbers[:-1])
        problem._adopt(model, Lazy(count, _ItemNamer(names, numbers)), range(2**31), labels)
        for constraint in constraints:
            problem._constrain(constraint, names, numbers)
        problem._warn_of_dropped_options()
        return problem

    def colours(self, solution: Iterable[int], items: ArrayLike) -> Ints:
        """The colours that a solution of the built problem gives these items, or -1."""
        if self._built is None:
            raise RuntimeError("call build() first")
        problem, numbers = self._built
        ids = _ids(items, "items")
        if ids.size and (ids + 1).view(np.uint32).max() > self._n_items:  # unsigned, an id below -1 is too large too
            raise IndexError("these are not all items of this builder")
        if type(solution) is not tuple or (solution and type(solution[0]) is not int):  # unlike what a search returns
            solution = existing_options(solution, problem._model.n_options)
        colouring = problem._model.colouring(solution)
        colouring.append(-1)  # for the id -1
        return np.frombuffer(colouring, np.int32).take(numbers.take(ids))

    def _open_draft(self) -> ArrayDraft:
        poll()
        if self._built:
            raise RuntimeError("the problem has been built; use a new Builder")
        return self._draft

    def _are_secondary(self, ids: Ints) -> bool:
        low, high = int(ids.min()), int(ids.max())
        if low < 0 or high >= self._n_items:
            return False
        between = [block for block in self._names.blocks if block.first <= high and low < block.first + block.size]
        return not any(
            ((block.first <= ids) & (ids < block.first + block.size)).any() for block in between if block.primary
        )

    def _declare(
        self, primary: bool, stem: str, shape: Shape, name: Callable[..., Hashable] | None, where: ArrayLike | None
    ) -> Ints:
        ids, first = np.empty(shape, np.int32), self._n_items
        if where is None:
            places, count = None, ids.size
            ids = np.arange(first, first + count, dtype=np.int32).reshape(ids.shape)
        else:
            present = np.empty(ids.shape, bool)
            present[...] = where
            places = present.ravel().nonzero()[0]
            count = len(places)
            ids.fill(-1)
            ids.put(places, np.arange(first, first + count, dtype=np.int32))
        self._open_draft().declare(count, primary)
        self._names.declare(Block(first, count, primary, stem, ids.shape, places, name))
        self._n_items += count
        return ids


class _ItemNamer:
    """Gives the name of an item from its number in the problem."""

    def __init__(self, names: ItemNames, numbers: Ints) -> None:
        self._names, self._numbers = names, numbers

    @cached_property
    def _ids(self) -> list[int]:
        return self._numbers.argsort().tolist()

    def __call__(self, number: int) -> Hashable:
        return self._names(self._ids[number])


def _ints(values: ArrayLike, what: str) -> Ints:
    array = np.asarray(values)
    if array.ndim == 0 and type(values) is int and abs(values) < 2**31:
        return array.astype(np.int32)
    if array.size and array.dtype != np.int32:
        if array.dtype.kind not in "iub":
            raise TypeError(f"{what} must be integers, not {array.dtype}")
        if not np.can_cast(array.dtype, np.int32) and not -(2**31) <= array.min() <= array.max() < 2**31:
            raise ValueError(f"{what} must fit in 32 bits")
    return np.asarray(array, np.int32, order="C")


def _ids(values: ArrayLike, what: str) -> Ints:
    array = np.asarray(values)
    if array.dtype == bool:
        raise TypeError(f"{what} must be the ids that primary() and secondary() return, not True and False")
    return _ints(array, what)


def _table(values: ArrayLike, what: str) -> Ints:
    array = _ints(values, what)
    if array.ndim != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {array.ndim}")
    return array
