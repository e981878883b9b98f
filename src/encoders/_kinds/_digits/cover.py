"""Groups of cells without a repeated digit, as exact cover.

Items: each cell, and each group with each digit (secondary if the group is too small to hold them all).
Options: a digit in a cell, which covers the cell and that digit of the cell's groups.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder

from ...kit import Clue, at
from .puzzle import Group

Ints = NDArray[np.intp]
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


def memberships(groups: Sequence[Group], size: int) -> Ints:
    """For each of `size` cells, the numbers of its groups, padded with -1."""
    cells = np.fromiter(chain.from_iterable(group.cells for group in groups), np.intp)
    owners = np.repeat(np.arange(len(groups)), [len(group.cells) for group in groups])
    order = cells.argsort(kind="stable")
    cells = cells[order]
    ranks = np.arange(len(cells)) - cells.searchsorted(cells)
    table = np.full((size, ranks.max(initial=0) + 1), -1)
    table[cells, ranks] = owners[order]
    return table


def given_clues(givens: Sequence[int], cols: int, cells: Ints, digits: Ints) -> list[Clue]:
    """The givens as switches, for a problem whose first options put these digits in these cells, in order."""
    starts, held = cells.searchsorted(np.arange(len(givens) + 1)).tolist(), digits.tolist()
    clues = []
    for cell, given in enumerate(givens):
        if given:
            options, place = range(starts[cell], starts[cell + 1]), divmod(cell, cols)
            agree, disagree = [k for k in options if held[k] == given], [k for k in options if held[k] != given]
            clues.append(Clue(f"the {given} at {at(*place)}", place, agree, disagree))
    return clues


def place_digits(
    builder: Builder,
    cols: int,
    member: Ints,
    exact: NDArray[np.bool_],
    allowed: NDArray[np.bool_],
    holes: Collection[int],
) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Add an option for each `allowed[cell, digit - 1]`. Each digit of an `exact` group must be covered.

    Returns the items `[group, digit - 1]`, and each option's cell and digit.
    """
    size, top = allowed.shape
    open_cells = np.ones(size, bool)
    open_cells[list(holes)] = False
    cell_items = builder.primary("p", (size // cols, cols), where=open_cells.reshape(-1, cols)).ravel()
    where = np.repeat(exact[:, None], top, 1)
    slots = builder.primary("g", where.shape, where=where, name=_slot_name)
    if not exact.all():
        slots = np.where(where, slots, builder.secondary("h", where.shape, where=~where, name=_slot_name))
    cells, digits = np.nonzero(allowed & open_cells[:, None])
    groups = member[cells]
    builder.add(np.column_stack([cell_items[cells], np.where(groups < 0, -1, slots[groups, digits[:, None]])]))
    return slots, cells, digits + 1


def _slot_name(group: int, digit: int) -> str:
    return f"g{group},{digit + 1}"
