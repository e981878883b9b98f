"""Groups of different digits with given sums, as exact cover.

To the items and options of `cover` this adds an item for each sum, and an option for each set of digits that makes it.
The option covers the group's *other* digits, which leaves just that set to the cells. Sets of digits are bit masks.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from dlx_core import Builder

from ...kit import Clue, Encoding
from .cover import Ints, decoder, given_clues, memberships, place_digits
from .puzzle import Group

MAX_DIGIT = 16


class Sums(NamedTuple):
    """A grid to fill with 1 to `top`."""

    cols: int
    top: int
    givens: Sequence[int]
    groups: Sequence[Group]
    holes: Collection[int] = ()


@cache
def _bits(top: int) -> Ints:
    """For each set, whether it holds each digit."""
    return np.arange(1 << top)[:, None] >> np.arange(top) & 1


@cache
def _sets(top: int, size: int, total: int | None) -> Ints:
    """The sets of `size` digits with this sum, or with any."""
    bits = _bits(top)
    sized = bits.sum(1) == size
    return np.flatnonzero(sized if total is None else sized & (bits @ np.arange(1, top + 1) == total))


def _choices(grid: Sums, any_sum: bool) -> tuple[Ints, Ints]:
    """Every set for every group with a sum: the group's number, and the set."""
    summed = [(k, group) for k, group in enumerate(grid.groups) if group.total is not None]
    sets = [_sets(grid.top, len(group.cells), None if any_sum else group.total) for _, group in summed]
    owners = np.repeat(np.array([k for k, _ in summed], np.intp), [len(some) for some in sets])
    return owners, np.concatenate([np.empty(0, np.intp), *sets])


def _deduce(grid: Sums, member: Ints, owners: Ints, sets: Ints) -> tuple[Ints, Ints, Ints]:
    """Each cell's candidates and the sets that are left, after what a person would pencil in and rub out."""
    every = (1 << grid.top) - 1
    width = max(len(group.cells) for group in grid.groups)
    table = np.array([group.cells + (-1,) * (width - len(group.cells)) for group in grid.groups]).T
    padding = table < 0
    free = np.array([every * (group.total is None) for group in grid.groups] + [every])
    givens = np.array([*grid.givens, 0])
    candidates = np.where(givens > 0, 1 << givens >> 1, every)
    candidates[-1] = 0  # what the padding reads
    member = np.vstack([member, np.full(member.shape[1], -1)]).T
    for _ in range(ROUNDS):
        held = candidates[table]
        fits = sets & ~np.bitwise_or.reduce(held)[owners] == 0
        fits &= (held[:, owners] & sets | padding[:, owners]).all(0)
        owners, sets = owners[fits], sets[fits]
        usable = free.copy()
        np.bitwise_or.at(usable, owners, sets)
        settled = candidates & candidates - 1 == 0
        usable[:-1] &= ~np.bitwise_or.reduce((candidates * settled)[table])
        narrowed = np.where(settled, candidates, candidates & np.bitwise_and.reduce(usable[member]))
        if (narrowed == candidates).all():
            break
        candidates = narrowed
    return candidates[:-1], owners, sets


ROUNDS = 100


def _build(grid: Sums, member: Ints, candidates: Ints, owners: Ints, sets: Ints) -> tuple[Encoding, Ints, Ints]:
    builder, bits = Builder(), _bits(grid.top)
    summed = np.array([group.total is not None for group in grid.groups])
    exact = summed | [len(group.cells) == grid.top for group in grid.groups]
    slots, cells, digits = place_digits(builder, grid.cols, member, exact, bits[candidates] > 0, grid.holes)
    sums = builder.primary("s", summed.shape, where=summed)
    builder.add(np.column_stack([sums[owners], np.where(bits[sets], -1, slots[owners])]))
    return Encoding(builder.build(), decoder(len(grid.givens) // grid.cols, grid.cols, cells, digits)), cells, digits


def encode(grid: Sums) -> Encoding:
    member = memberships(grid.groups, len(grid.givens))
    return _build(grid, member, *_deduce(grid, member, *_choices(grid, any_sum=False)))[0]


def switches(grid: Sums, places: Sequence[int]) -> tuple[Encoding, list[Clue]]:
    """The problem with sets of any sum. `places` has, for each group with a sum, the cell where that is written."""
    size = len(grid.givens)
    owners, sets = _choices(grid, any_sum=True)
    candidates = np.full(size, (1 << grid.top) - 1)
    encoding, cells, digits = _build(grid, memberships(grid.groups, size), candidates, owners, sets)
    clues = given_clues(grid.givens, grid.cols, cells, digits)
    totals = _bits(grid.top)[sets] @ np.arange(1, grid.top + 1)
    for k, place in zip((k for k, group in enumerate(grid.groups) if group.total is not None), places):
        group, own = grid.groups[k], np.arange(*owners.searchsorted([k, k + 1]))
        right, options = totals[own] == group.total, own + len(cells)
        name = f"the sum {group.total} of {group.name}"
        clues.append(Clue(name, divmod(place, grid.cols), options[right].tolist(), options[~right].tolist()))
    return encoding, clues
