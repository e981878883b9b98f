"""Groups of cells without a repeated digit, as exact cover.

Items: each cell, and each group with each digit (secondary if the group is too small to hold them all).
Options: a digit in a cell, which covers the cell and that digit of the cell's groups.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder
from encoders.kit import Clue, at, poll

from .puzzle import Group, Symbols

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Decode = Callable[[Sequence[int]], list[list[int]]]


def decoder(rows: int, cols: int, cells: Ints, digits: Ints) -> Decode:
    """For a problem whose first options put these digits in these cells."""

    def decode(solution: Sequence[int]) -> list[list[int]]:
        options = np.array(solution, np.intp)
        options = options[options < len(cells)]
        grid = np.zeros(rows * cols, np.intp)
        grid[cells[options]] = digits[options]
        return grid.reshape(rows, cols).tolist()

    return decode


class Layout(NamedTuple):
    """Where each cell sits in its groups. The kth seat of group g has the number k * n_groups + g."""

    n_groups: int
    seats: Ints  # [layer, cell], padded with -1; the groups of one layer share no cell


def lay_out(groups: Sequence[Group], size: int) -> Layout:
    """The layout of groups over `size` cells."""
    poll()
    layers: list[tuple[set[int], list[int]]] = []
    step = len(groups)
    for seat, (_, cells, _) in enumerate(groups):
        for taken, seats in layers:  # noqa: B007
            if taken.isdisjoint(cells):
                break
        else:
            taken, seats = set(), [-1] * size
            layers.append((taken, seats))
        taken.update(cells)
        for cell in cells:
            seats[cell] = seat
            seat += step
    return Layout(step, np.array([seats for _, seats in layers]))


def given_clues(givens: Sequence[int], cols: int, cells: Ints, digits: Ints, symbols: Symbols = ()) -> list[Clue]:
    """The givens as switches, for a problem whose first options put these digits in these cells, in order."""
    starts, held = cells.searchsorted(np.arange(len(givens) + 1)).tolist(), digits.tolist()
    clues = []
    for cell, given in enumerate(givens):
        if given:
            options, place = range(starts[cell], starts[cell + 1]), divmod(cell, cols)
            agree, disagree = [k for k in options if held[k] == given], [k for k in options if held[k] != given]
            symbol = symbols[given - 1] if symbols else given
            clues.append(Clue(f"the {symbol} at {at(*place)}", place, agree, disagree))
    return clues


def place_digits(
    builder: Builder, cols: int, layout: Layout, allowed: Flags, holes: Collection[int], loose: Flags | None = None
) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Add an option for each `allowed[cell, digit - 1]`. The digits of a `loose` group need not be covered.

    Returns the items `[group, digit - 1]`, and each option's cell and digit.
    """
    size, top = allowed.shape
    open_cells = None
    if holes:
        open_cells = np.ones((size // cols, cols), bool)
        open_cells.ravel()[list(holes)] = False
        allowed = allowed & open_cells.reshape(-1, 1)
    places = builder.primary("p", (size // cols, cols), where=open_cells).ravel()
    shape = layout.n_groups, top
    slots = builder.primary("g", shape, name=_slot_name, where=None if loose is None else ~loose[:, None])
    if loose is not None:
        slots[loose] = builder.secondary("g", shape, name=_slot_name, where=loose[:, None])[loose]
    cells, digits = allowed.nonzero()
    members = np.where(layout.seats < 0, -1, layout.seats % layout.n_groups).T
    items = np.empty((size, len(layout.seats) + 1, top), np.int32)
    items[:, 0], items[:, 1:] = places[:, None], slots.take(members, 0)
    items[:, 1:][members < 0] = -1
    builder.add(items[cells, :, digits])
    return slots, cells, digits + 1


def _slot_name(group: int, digit: int) -> str:
    return f"g{group},{digit + 1}"
