"""Pencil marks for sums of different values: what a person rules out before any search. Sets are bit masks."""

from __future__ import annotations

from functools import cache

import numpy as np

from dlx_core.polling import poll

from .groups import Seating
from .rule import Flags, Ints

_WORTHWHILE = 40  # options that a round must remove to be cheaper than leaving them to the search


@cache
def bits(n_values: int) -> Flags:
    """For each set, whether it holds each value."""
    return (np.arange(1 << n_values)[:, None] >> np.arange(n_values) & 1).astype(bool)


def pencil_in(allowed: Flags, seating: Seating, owners: Ints, sets: Ints) -> tuple[Flags, Ints, Ints]:
    """Rule out values and sets, round by round, and return what is left of `allowed`, `owners` and `sets`.

    `allowed[place, index]` has the variables' values. The group `owners[k]` may
    hold the set `sets[k]`, and `owners` is sorted.
    """
    size, n_values = allowed.shape
    # Short groups are padded with a variable whose only value, the filler, is past the last and is in every set.
    filler = 1 << n_values
    candidates = np.append(allowed @ (1 << np.arange(n_values)), filler).astype(np.int32)
    n_groups = len(seating.sizes)
    seats = np.maximum(seating.seats * n_groups + seating.groups, -1).T  # [layer, place]: an index into `seated`
    seated = np.full(max(seating.sizes.max(), 1) * n_groups + 1, -1)
    seated[seats] = np.arange(size)
    seated = seated[:-1].reshape(-1, n_groups)  # [k, group]: the variable in that seat
    left = len(sets) + int(np.count_nonzero(allowed))
    # After each round, the values of missing variables count as left too, so a grid with many blocks stops
    # sooner. Stored solutions number the options of a kakuro, so the round at which it stops must not change.
    of_missing = n_values * int(np.count_nonzero(~allowed.any(axis=1)))
    while True:
        poll()
        # [seat, set]: the candidates of each variable if its group takes this set.
        held = candidates[seated].take(owners, axis=1) & (sets | filler)
        # A variable's last candidate is lost to the others of its group.
        has_several = held & (held - 1) != 0
        held &= ~(np.bitwise_or.reduce(held * ~has_several) * has_several)
        # A set fits if every variable has a candidate in it, and every value of it is some variable's candidate.
        fits = held.all(axis=0) & (np.bitwise_or.reduce(held) & ~filler == sets)
        held, owners, sets = held.compress(fits, axis=1), owners[fits], sets[fits]
        starts = owners.searchsorted(np.arange(n_groups + 1))
        if not np.diff(starts).all():  # a group has no set left
            return np.zeros_like(allowed), owners, sets
        usable = np.append(np.bitwise_or.reduceat(held, starts[:-1], axis=1), -1)
        candidates[:-1] &= np.bitwise_and.reduce(usable[seats])
        allowed = bits(n_values)[candidates[:-1]]
        before, left = left, len(sets) + int(np.count_nonzero(allowed)) + of_missing
        if before - left < _WORTHWHILE + left // 50:
            return allowed, owners, sets
