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
    if orientation & UPSIDE_DOWN:
        pixels = pixels[..., ::-1, :]
    if orientation & MIRROR:
        pixels = pixels[..., ::-1]
    return pixels


def borders(tiles: Flags) -> Ints:
    """[side, pose] -> a number for the border, read rightwards or downwards."""
    poses = [oriented(tiles, orientation) for orientation in range(8)]
    sides = [np.stack([pose[:, 0], pose[:, :, 0], pose[:, -1], pose[:, :, -1]]) for pose in poses]
    packed = np.ascontiguousarray(np.packbits(np.stack(sides, axis=2), axis=-1))
    as_bytes = packed.view(f"V{packed.shape[-1]}").ravel()  # one value for each border
    _, numbers = np.unique(as_bytes, return_inverse=True)
    return numbers.reshape(4, -1)


class Deductions:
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
        # `ends` knows only of the rectangle towards the top left corner. Reflections give the other three.
        ends &= ends[:, ::-1].take(self.poses ^ MIRROR, axis=2)
        ends &= ends[::-1].take(self.poses ^ UPSIDE_DOWN, axis=2)
        tile_has_place = ends.any(axis=(0, 1)).reshape(-1, 8).any(axis=1)
        return ends if tile_has_place.all() else None

    def poses_follow_from_places(self) -> bool:
        """Whether four tiles never match in the same square in two ways."""
        if self.blocks is None:
            return False
        tiles = len(self.poses) // 8
        squares = np.ravel_multi_index(tuple(self.blocks // 8), (tiles,) * 4)  # one number for a block's four tiles
        squares.sort()
        return bool((squares[1:] != squares[:-1]).all())

    def _strip(self, length: int) -> Flags | None:
        """[0, column, pose] -> can a row of matching tiles from the left end there in this pose?"""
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
        """[row, column, pose] -> can a rectangle of matching tiles from the top left end there in this pose?"""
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
    first_pair = np.cumsum(matches) - matches  # where the pairs of each i start in the result
    j = order[np.arange(len(i)) + np.repeat(start - first_pair, matches)]
    return i, j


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
    bottoms = sides[BOTTOM, left] * colours + sides[BOTTOM, right]  # one number for the two borders below a pair
    tops = sides[TOP, left] * colours + sides[TOP, right]
    if (joined := _join(bottoms, tops)) is None:
        return None
    poll()
    upper, lower = joined
    blocks = np.stack([left[upper], right[upper], left[lower], right[lower]])
    poll()
    tiles = blocks // 8
    no_tile_twice = (tiles[:2, None] != tiles[None, 2:]).all(axis=(0, 1))  # compares the upper pair with the lower
    return blocks.compress(no_tile_twice, axis=1)


def _even_enough_for_a_strip(sides: Ints) -> bool:
    """Whether each tile can lie across or along so that all borders but the strip's two ends pair off.

    Sets of borders are bit vectors, and turning a tile adds a fixed one, so this is linear algebra modulo 2.
    """
    basis: dict[int, int] = {}  # by highest bit

    def reduced(vector: int) -> int:
        """What is left of a vector after Gaussian elimination by the basis."""
        rest = 0
        while vector:
            high = _highest_bit(vector)
            if high in basis:
                vector ^= basis[high]
            else:
                vector ^= high
                rest |= high
        return rest

    # The top border of each pose, numbered so that a border and its reverse are the same.
    mirrored = np.arange(sides.shape[1]) ^ MIRROR
    either_way = np.minimum(sides[TOP], sides[TOP, mirrored]).reshape(-1, 8)
    unpaired = 0
    for top, bottom, left, right in either_way[:, [0, UPSIDE_DOWN, TRANSPOSE, TRANSPOSE | UPSIDE_DOWN]].tolist():
        poll()
        across = (1 << left) ^ (1 << right)
        along = (1 << top) ^ (1 << bottom)
        unpaired ^= across
        if turn := reduced(across ^ along):
            basis[_highest_bit(turn)] = turn
    ends = {reduced(1 << border) for border in set(either_way.ravel().tolist())}
    unpaired = reduced(unpaired)
    return any((unpaired ^ end) in ends for end in ends)


def _highest_bit(vector: int) -> int:
    return 1 << (vector.bit_length() - 1)
