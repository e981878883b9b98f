"""Where each tile could lie, deduced from the borders.

A *pose* is a tile in one of its eight orientations, numbered `8 * tile + orientation`. Every pose in every place is
too many options, so we work out how large a rectangle of matching tiles can end in each pose. A pose fits a place
only if there is room for the four rectangles that reach from it to the corners of the picture.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from encoders.kit import poll

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TOP, LEFT, BOTTOM, RIGHT = range(4)
MIRROR, UPSIDE_DOWN, TRANSPOSE = 1, 2, 4  # the bits of an orientation; the transposition is applied first
MAX_JOIN = 4_000_000  # borders that match in more ways than this say little about where a tile lies


def oriented(pixels: NDArray, orientation: int) -> NDArray:
    """An array turned or flipped in its last two axes."""
    if orientation & TRANSPOSE:
        pixels = pixels.swapaxes(-1, -2)
    return pixels[..., :: -1 if orientation & UPSIDE_DOWN else 1, :: -1 if orientation & MIRROR else 1]


def borders(tiles: Flags) -> Ints:
    """[side, pose] -> a number for the border, read rightwards or downwards."""
    poses = [oriented(tiles, orientation) for orientation in range(8)]
    sides = [np.stack([p[:, 0], p[:, :, 0], p[:, -1], p[:, :, -1]]) for p in poses]
    packed = np.ascontiguousarray(np.packbits(np.stack(sides, axis=2), axis=-1))
    return np.unique(packed.view(f"V{packed.shape[-1]}").ravel(), return_inverse=True)[1].reshape(4, -1)


class Room:
    """For each size of rectangle, the poses that can be its bottom right corner."""

    def __init__(self, sides: Ints) -> None:
        self.sides = sides
        self.poses = np.arange(sides.shape[1])
        self.pairs = _pairs(sides)
        self.blocks = None if self.pairs is None else _blocks(sides, *self.pairs)

    def fits(self, rows: int, cols: int) -> Flags | None:
        """[row, column, pose] -> may it lie there? None if the tiles cannot make this shape."""
        ends = self._strip(cols) if rows == 1 else self._rectangle(rows, cols)
        if ends is None:
            return None
        ends &= ends[:, ::-1].take(self.poses ^ MIRROR, axis=2)
        ends &= ends[::-1].take(self.poses ^ UPSIDE_DOWN, axis=2)
        return ends if ends.any(axis=(0, 1)).reshape(-1, 8).any(axis=1).all() else None

    def poses_follow_from_places(self) -> bool:
        """Whether four tiles never match in the same square in two ways."""
        if self.blocks is None:
            return False
        squares = np.sort(np.ravel_multi_index(tuple(self.blocks // 8), (len(self.poses) // 8,) * 4))
        return bool(np.diff(squares).all())

    def _strip(self, length: int) -> Flags | None:
        ends = np.ones((1, length, len(self.poses)), bool)
        if self.pairs is not None:
            left, right = self.pairs
            for c in range(1, length):
                poll()
                ends[0, c] = self._among(right[ends[0, c - 1][left]])
                if not ends[0, c].any():
                    return None
        return ends if _even_enough_for_a_strip(self.sides) else None

    def _rectangle(self, rows: int, cols: int) -> Flags | None:
        ends = np.ones((rows, cols, len(self.poses)), bool)
        if self.blocks is None:
            return ends
        nw, ne, sw, se = self.blocks
        for c in range(1, cols):
            poll()
            ends[0, c] = self._among(ne[ends[0, c - 1][nw]])
        for r in range(1, rows):
            ends[r, 0] = self._among(sw[ends[r - 1, 0][nw]])
            for c in range(1, cols):
                poll()
                supported = ends[r - 1, c - 1].take(nw) & ends[r - 1, c].take(ne) & ends[r, c - 1].take(sw)
                if not supported.any():
                    return None
                ends[r, c] = self._among(se.compress(supported))
        return ends

    def _among(self, poses: Ints) -> Flags:
        flags = np.zeros(len(self.poses), bool)
        flags[poses] = True
        return flags


def _join(left: Ints, right: Ints) -> tuple[Ints, Ints] | None:
    """All (i, j) with left[i] == right[j], or None if there are too many."""
    order = np.argsort(right, kind="stable")
    start = np.searchsorted(right[order], left)
    matches = np.searchsorted(right[order], left, "right") - start
    if matches.sum() > MAX_JOIN:
        return None
    i = np.repeat(np.arange(len(left)), matches)
    return i, order[np.arange(len(i)) + np.repeat(start - np.cumsum(matches) + matches, matches)]


def _pairs(sides: Ints) -> tuple[Ints, Ints] | None:
    """The poses of two tiles that match side by side."""
    if (joined := _join(sides[RIGHT], sides[LEFT])) is None:
        return None
    left, right = joined
    different = left // 8 != right // 8
    return left[different], right[different]


def _blocks(sides: Ints, left: Ints, right: Ints) -> Ints | None:
    """The poses of four tiles that match in a square, in reading order."""
    colours = sides.max() + 1
    joined = _join(sides[BOTTOM, left] * colours + sides[BOTTOM, right], sides[TOP, left] * colours + sides[TOP, right])
    if joined is None:
        return None
    poll()
    upper, lower = joined
    blocks = np.stack([left[upper], right[upper], left[lower], right[lower]])
    poll()
    return blocks.compress((blocks[:2, None] // 8 != blocks[None, 2:] // 8).all(axis=(0, 1)), axis=1)


def _even_enough_for_a_strip(sides: Ints) -> bool:
    """Whether each tile can lie across or along so that all borders but the strip's two ends pair off.

    Sets of borders are bit vectors, and turning a tile adds a fixed one, so this is linear algebra modulo 2.
    """
    basis: dict[int, int] = {}  # by highest bit

    def reduced(vector: int) -> int:
        rest = 0
        while vector:
            high = 1 << vector.bit_length() - 1
            rest |= 0 if high in basis else high
            vector ^= basis.get(high, high)
        return rest

    either_way = np.minimum(sides[TOP], sides[TOP, np.arange(sides.shape[1]) ^ MIRROR]).reshape(-1, 8)
    unpaired = 0
    for top, bottom, left, right in either_way[:, [0, UPSIDE_DOWN, TRANSPOSE, TRANSPOSE | UPSIDE_DOWN]].tolist():
        poll()
        across = 1 << left ^ 1 << right
        unpaired ^= across
        if turn := reduced(across ^ 1 << top ^ 1 << bottom):
            basis[1 << turn.bit_length() - 1] = turn
    ends = {reduced(1 << border) for border in set(either_way.ravel().tolist())}
    unpaired = reduced(unpaired)
    return any(unpaired ^ end in ends for end in ends)
