"""Builds large, regular problems from NumPy arrays, with no Python object for any option or item."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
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
        """Declares an array of primary items, named like `stem3,4` or by `name(3, 4)`, where `where` is true.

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
        """Declares an array of secondary items."""
        return self._declare(False, stem, shape, name, where)

    def add(self, items: ArrayLike, colours: ArrayLike | None = None, costs: ArrayLike | None = None) -> range:
        """Adds an option for each row of `items[n, k]`, and returns their indices. `colours` is broadcast to it."""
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
        colours = _ints(np.broadcast_to(colour, ids.shape), "colours").reshape(-1).copy()
        ids = ids.reshape(-1).copy()
        if ids.size and (ids.min() < 0 or ids.max() >= self._n_items or self._are_primary()[ids].any()):
            raise ValueError("facts are about secondary items of this builder")
        return NumberedFacts(self._names, ids, colours, self._names)

    def build(self, constraints: Iterable[Constraint] = (), labels: Iterable[Any] | None = None) -> Problem:
        """Makes the problem. Nothing can be added afterwards."""
        draft, names, primary = self._open_draft(), self._names, self._are_primary()
        ids = np.concatenate([primary.nonzero()[0], (~primary).nonzero()[0]])
        numbers = np.empty(len(ids), np.int32)
        numbers[ids] = np.arange(len(ids), dtype=np.int32)
        for item in self._unlimited:
            self._bounds[item] = checked_bounds(item, (self._bounds[item][0], None), len(draft))
        bounded_items = numbers[list(self._bounds)].tolist() if self._bounds else []
        bounds = dict(zip(bounded_items, self._bounds.values()))
        problem = Problem.__new__(Problem)
        self._built = problem, numbers
        model = draft.finish(int(np.count_nonzero(primary)), len(ids), bounds, numbers)
        problem._adopt(model, Lazy(len(ids), lambda x: names(int(ids[x]))), range(2**31), labels)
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
        if ids.size and not -1 <= ids.min() <= ids.max() < len(numbers):
            raise IndexError("these are not all items of this builder")
        colouring = problem._model.colouring(existing_options(solution, problem._model.n_options))
        by_id = np.frombuffer(colouring, np.int32)[numbers]
        return np.append(by_id, np.int32(-1))[ids]  # the id -1, which is no item, reads the appended -1

    def _open_draft(self) -> ArrayDraft:
        poll()
        if self._built:
            raise RuntimeError("the problem has been built; use a new Builder")
        return self._draft

    def _are_primary(self) -> NDArray[np.bool_]:
        blocks = self._names.blocks
        sizes = np.array([block.size for block in blocks], np.intp)
        return np.array([block.primary for block in blocks], bool).repeat(sizes)

    def _declare(
        self, primary: bool, stem: str, shape: Shape, name: Callable[..., Hashable] | None, where: ArrayLike | None
    ) -> Ints:
        ids = np.full(shape, -1, np.int32)
        places = None if where is None else np.full(shape, where, bool).ravel().nonzero()[0]
        first = self._n_items
        count = ids.size if places is None else len(places)
        self._open_draft().declare(count, primary)
        new_ids = np.arange(first, first + count, dtype=np.int32)
        if places is None:
            ids = new_ids.reshape(ids.shape)
        else:
            ids.reshape(-1)[places] = new_ids
        self._names.declare(Block(first, count, primary, stem, ids.shape, places, name))
        self._n_items += count
        return ids


def _ints(values: ArrayLike, what: str) -> Ints:
    array = np.asarray(values)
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
