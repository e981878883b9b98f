"""The rule of 45: whole rows, columns and boxes have a known sum, and so has what the cages leave of them."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from .puzzle import Group, Sudoku

_SMALL = 6  # up to this side, the search takes less time than finding the groups
_MOST_CELLS = 5  # the sum of more says too little

Matrix = NDArray[np.float32]  # of small whole numbers, which multiply fastest as floats


@lru_cache(8)
def _areas(shape: Sudoku) -> tuple[Matrix, Matrix]:
    """The cells of each house; and of each house and each run of rows or columns from the top or the left."""
    side, groups = shape.side, shape.groups()
    houses = np.zeros((len(groups), side * side), np.float32)
    for house, group in zip(houses, groups):
        house[list(group.cells)] = 1
    return houses, np.vstack([houses, houses[:side].cumsum(0)[1:-2], houses[side : 2 * side].cumsum(0)[1:-2]])


def implied_cages(puzzle: Sudoku) -> list[Group]:
    """Further cages that every answer satisfies."""
    side = puzzle.side
    if side <= _SMALL or not puzzle.cages or not all(cage.total for cage in puzzle.cages):
        return []
    houses, areas = _areas(Sudoku(side, (), puzzle.box, puzzle.diagonals, puzzle.regions))
    cages = np.zeros((len(puzzle.cages), side * side), np.float32)
    cages.ravel()[[k * side * side + cell for k, cage in enumerate(puzzle.cages) for cell in cage.cells]] = 1
    totals = np.array([cage.total for cage in puzzle.cages], np.float32)
    overlap, whole = areas @ cages.T, areas.sum(1) * (side + 1) / 2
    within, touching = overlap == cages.sum(1), overlap > 0
    # Take the cages that lie within an area away from it: the cells that are left have a known sum.
    # Take the area away from all the cages that touch it: so have the cells that stick out.
    cells = np.vstack([areas - within @ cages, touching @ cages - areas])
    sums = np.concatenate([whole - within @ totals, touching @ totals - whole])
    sizes = cells.sum(1)
    useful = (sizes > 0) & (sizes <= _MOST_CELLS) & (cells.min(1) == 0)
    useful &= (cells @ houses.T).max(1) == sizes  # in one house, so that the digits differ
    members = iter(cells[useful].nonzero()[1].tolist())
    rows = zip(sizes[useful].astype(int).tolist(), sums[useful].astype(int).tolist())
    found = dict.fromkeys((tuple(islice(members, count)), total) for count, total in rows)
    return [Group("an implied cage", *cage) for cage in found]
