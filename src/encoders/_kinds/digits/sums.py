"""Groups of different digits with given sums, as exact cover.

To the items and options of `cover` this adds an item for each sum, and an option for each set of digits that makes it.
The option covers the group's *other* digits, which leaves just that set to the cells. Sets of digits are bit masks.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder
from encoders.kit import Clue, Encoding, poll

from .cover import Ints, Layout, decoder, given_clues, lay_out, place_digits
from .puzzle import Group

MAX_DIGIT = 16
_WORTHWHILE = 40  # options that a round of deduction must remove to be cheaper than leaving them to the search

Masks = NDArray[np.int32]


class Sums(NamedTuple):
    """A grid to fill with 1 to `top`."""

    cols: int
    top: int
    givens: Sequence[int]
    groups: Sequence[Group]
    holes: Collection[int] = ()


@cache
def _bits(top: int) -> NDArray[np.bool_]:
    """For each set, whether it holds each digit."""
    return np.arange(1 << top)[:, None] >> np.arange(top) & 1 > 0


@cache
def _sets(top: int, size: int, total: int | None) -> Masks:
    """The sets of `size` digits with this sum, or with any."""
    bits = _bits(top)
    sized = bits.sum(1) == size
    return np.flatnonzero(sized if total is None else sized & (bits @ np.arange(1, top + 1) == total)).astype(np.int32)


def _choices(grid: Sums, any_sum: bool) -> tuple[Ints, Masks]:
    """Every set of digits for every group: the group's number, and the set."""
    sets = [_sets(grid.top, len(cells), None if any_sum else total) for _, cells, total in grid.groups]
    return np.arange(len(sets)).repeat(list(map(len, sets))), np.concatenate(sets)


def _given(grid: Sums) -> Masks:
    """Each cell's candidates before any deduction; then those of the layout's padding, a digit past the last."""
    givens = np.array([*grid.givens, grid.top + 1], np.int32)
    return np.where(givens > 0, 1 << givens >> 1, (1 << grid.top) - 1)


def _deduce(grid: Sums, layout: Layout, owners: Ints, sets: Masks) -> tuple[Masks, Ints, Masks]:
    """Each cell's candidates and the sets that are left, after what a person would pencil in and rub out."""
    filler = 1 << grid.top  # in every set, so that the padding of a short group never lacks a digit
    candidates = _given(grid)
    seated = np.full((layout.seats.max() // layout.n_groups + 1) * layout.n_groups + 1, -1)
    seated[layout.seats] = np.arange(len(grid.givens))
    seated = seated[:-1].reshape(-1, layout.n_groups)  # [k, group]: the cell in that seat
    left = len(sets) + grid.top * (len(grid.givens) - len(grid.holes))
    while True:
        poll()
        # Each cell's digits if its group takes this set; one that is a cell's last is lost to the others.
        held = candidates[seated].take(owners, 1) & (sets | filler)
        open_cells = held & held - 1 != 0
        held &= ~(np.bitwise_or.reduce(held * ~open_cells) * open_cells)
        fits = held.all(0) & (np.bitwise_or.reduce(held) & ~filler == sets)
        held, owners, sets = held.compress(fits, 1), owners[fits], sets[fits]
        starts = owners.searchsorted(np.arange(len(grid.groups) + 1))
        if not np.diff(starts).all():
            return np.zeros_like(candidates[:-1]), owners, sets
        usable = np.append(np.bitwise_or.reduceat(held, starts[:-1], 1), -1)
        candidates[:-1] &= np.bitwise_and.reduce(usable[layout.seats])
        before, left = left, len(sets) + int(np.count_nonzero(_bits(grid.top)[candidates[:-1]]))
        if before - left < _WORTHWHILE + left // 50:
            return candidates[:-1], owners, sets


def _build(grid: Sums, layout: Layout, candidates: Masks, owners: Ints, sets: Masks) -> tuple[Encoding, Ints, Ints]:
    builder, bits = Builder(), _bits(grid.top)
    slots, cells, digits = place_digits(builder, grid.cols, layout, bits[candidates], holes=grid.holes)
    sums = builder.primary("s", len(grid.groups))
    builder.add(np.column_stack([sums[owners], np.where(bits[sets], -1, slots[owners])]))
    decode = decoder(len(grid.givens) // grid.cols, grid.cols, cells, digits)
    return Encoding(builder.build(), decode), cells, digits


def encode(grid: Sums) -> Encoding:
    layout = lay_out(grid.groups, len(grid.givens))
    return _build(grid, layout, _given(grid)[:-1], *_choices(grid, any_sum=False))[0]


def encode_pencilled(grid: Sums) -> Encoding:
    """Without the options that pencil marks rule out. That pays where groups are short and most options go."""
    layout = lay_out(grid.groups, len(grid.givens))
    return _build(grid, layout, *_deduce(grid, layout, *_choices(grid, any_sum=False)))[0]


def switches(grid: Sums, places: Sequence[int]) -> tuple[Encoding, list[Clue]]:
    """The problem with sets of any sum. `places` has, for each group with a sum, the cell where that is written."""
    size = len(grid.givens)
    owners, sets = _choices(grid, any_sum=True)
    candidates = np.full(size, (1 << grid.top) - 1, np.int32)
    encoding, cells, digits = _build(grid, lay_out(grid.groups, size), candidates, owners, sets)
    clues = given_clues(grid.givens, grid.cols, cells, digits)
    totals = _bits(grid.top)[sets] @ np.arange(1, grid.top + 1)
    for k, place in zip((k for k, group in enumerate(grid.groups) if group.total is not None), places):
        group, own = grid.groups[k], np.arange(*owners.searchsorted([k, k + 1]))
        right, options = totals[own] == group.total, own + len(cells)
        name = f"the sum {group.total} of {group.name}"
        clues.append(Clue(name, divmod(place, grid.cols), options[right].tolist(), options[~right].tolist()))
    return encoding, clues
