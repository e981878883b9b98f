"""Builds large, regular problems from NumPy arrays, with no Python object for any option or item."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core._drafts import ArrayDraft
from dlx_core._entries import Coloured, Lazy, NumberedFacts, checked_bounds, checked_costs
from dlx_core._problem import Problem
from dlx_core.constraints._base import Constraint

Ints = NDArray[np.int32]
Shape = int | Sequence[int]


class _Block(NamedTuple):
    """Items that were declared together."""

    first: int
    size: int
    primary: bool
    stem: str
    shape: tuple[int, ...]
    places: NDArray[np.intp] | None  # the flat index of each item, unless every place has one
    name: Callable[..., Hashable] | None


class _Names:
    """Makes the name of an item from its id."""

    def __init__(self) -> None:
        self.blocks: list[_Block] = []

    def __call__(self, item: int) -> Hashable:
        block = self.blocks[bisect_right(self.blocks, item, key=lambda block: block.first) - 1]
        flat = item - block.first if block.places is None else int(block.places[item - block.first])
        index: list[int] = []
        for size in reversed(block.shape):
            flat, place = divmod(flat, size)
            index.insert(0, place)
        return block.name(*index) if block.name else block.stem + ",".join(map(str, index))


class Builder:
    """Items are arrays of ids, where -1 stands for no item. Colours are integers from 0 up."""

    PLAIN = -1  # in place of a colour: use the item without one
    SKIP = -2  # in place of a colour: leave the item out

    def __init__(self) -> None:
        self._draft = ArrayDraft()
        self._names = _Names()
        self._n_items = 0
        self._bounds: dict[int, tuple[int, int]] = {}
        self._built: tuple[Problem, Ints] | None = None

    def primary(
        self,
        stem: str,
        shape: Shape = (),
        bounds: tuple[ArrayLike, ArrayLike] = (1, 1),
        name: Callable[..., Hashable] | None = None,
        where: ArrayLike | None = None,
    ) -> Ints:
        """Declares an array of primary items, named like `stem3,4` or by `name(3, 4)`, where `where` is true."""
        ids = self._declare(True, stem, shape, name, where)
        lower, upper = bounds
        if type(lower) is type(upper) is int:
            if not lower == upper == 1:
                self._bounds.update(dict.fromkeys(ids[ids >= 0].tolist(), checked_bounds(stem, bounds, 0)))
        else:
            items, lows, highs = (np.broadcast_to(array, ids.shape)[ids >= 0].tolist() for array in (ids, lower, upper))
            checked = {pair: checked_bounds(stem, pair, 0) for pair in dict.fromkeys(zip(lows, highs))}
            self._bounds.update(zip(items, map(checked.__getitem__, zip(lows, highs))))
        return ids

    def secondary(
        self, stem: str, shape: Shape = (), name: Callable[..., Hashable] | None = None, where: ArrayLike | None = None
    ) -> Ints:
        """Declares an array of secondary items."""
        return self._declare(False, stem, shape, name, where)

    def add(self, items: ArrayLike, colours: ArrayLike | None = None, costs: ArrayLike | None = None) -> range:
        """Adds an option for each row of `items[n, k]`, and returns their indices. `colours` is broadcast to it."""
        rows = _table(items, "items")
        paints = np.empty_like(rows)
        paints[...] = self.PLAIN if colours is None else _ints(colours, "colours")
        prices = None if costs is None else checked_costs(np.broadcast_to(costs, len(rows)).tolist(), len(rows))
        draft = self._open_draft()
        first = len(draft)
        draft.add(rows, paints, *rows.shape)
        if prices is not None:
            draft.set_costs(first, prices)
        return range(first, len(draft))

    def stamp(self, places: ArrayLike, patterns: ArrayLike, allowed: ArrayLike | None = None) -> Ints:
        """Adds an option for each row of items `places[n, k]` in each row of colours `patterns[p, k]`.

        A missing item (-1) counts as colour 0, so a pattern that gives it a higher one is left out, as are those that
        `allowed[n, p]` rules out. Returns the options' indices [n, p], with -1 for those left out.
        """
        rows, paints = _table(places, "places"), _table(patterns, "patterns")
        if rows.shape[1] != paints.shape[1]:
            raise ValueError(f"places has {rows.shape[1]} columns but patterns has {paints.shape[1]}")
        indices = np.zeros((len(rows), len(paints)), np.int32)
        if allowed is not None:
            indices -= np.logical_not(allowed)
        self._open_draft().stamp(rows, paints, indices, len(rows), *paints.shape)
        return indices

    def facts(self, items: ArrayLike, colour: ArrayLike) -> Sequence[Coloured]:
        """The facts that these secondary items, flattened, have this colour: for a constraint's `facts`."""
        ids = _ints(items, "items")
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
        bounds = dict(zip(numbers[list(self._bounds)].tolist(), self._bounds.values())) if self._bounds else {}
        problem = Problem.__new__(Problem)
        self._built = problem, numbers
        model = draft.finish(int(np.count_nonzero(primary)), len(ids), bounds, numbers)
        problem._adopt(model, Lazy(len(ids), lambda x: names(int(ids[x]))), range(2**31), labels)
        for constraint in constraints:
            problem._constrain(constraint, names, numbers)
        return problem

    def colours(self, solution: Iterable[int], items: ArrayLike) -> Ints:
        """The colours that a solution of the built problem gives these items, or -1."""
        if self._built is None:
            raise RuntimeError("call build() first")
        problem, numbers = self._built
        by_id = np.append(np.frombuffer(problem._model.colouring(solution), np.int32)[numbers], np.int32(-1))
        return by_id[np.asarray(items)]

    def _open_draft(self) -> ArrayDraft:
        if self._built:
            raise RuntimeError("the problem has been built; use a new Builder")
        return self._draft

    def _are_primary(self) -> NDArray[np.bool_]:
        blocks = self._names.blocks
        return np.array([block.primary for block in blocks], bool).repeat([block.size for block in blocks] or 0)

    def _declare(
        self, primary: bool, stem: str, shape: Shape, name: Callable[..., Hashable] | None, where: ArrayLike | None
    ) -> Ints:
        ids = np.full(shape, -1, np.int32)
        places = None if where is None else np.full(shape, where, bool).ravel().nonzero()[0]
        first, count = self._n_items, ids.size if places is None else len(places)
        self._open_draft().declare(count, primary)
        ids.reshape(-1)[slice(None) if places is None else places] = np.arange(first, first + count, dtype=np.int32)
        self._names.blocks.append(_Block(first, count, primary, stem, ids.shape, places, name))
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


def _table(values: ArrayLike, what: str) -> Ints:
    array = _ints(values, what)
    if array.ndim != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {array.ndim}")
    return array
