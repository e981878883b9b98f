"""The symmetries of a puzzle, as permutations of its placings, and the tilings that each leaves unchanged."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import product
from math import ceil

import numpy as np
from numpy.typing import NDArray

from encoders.kit import poll

from .placings import Bounds, Ints, Placings
from .shapes import MIRROR, STAY, Motion, Puzzle

Tally = tuple[int, int]  # (piece, n): counts the options that use the piece n times


def symmetries(placings: Placings) -> Ints:
    """[symmetry, placing] -> its image. Each permutation comes once, and the identity first."""
    puzzle = placings.puzzle
    piece_images = cache(partial(_piece_images, placings))
    all_turn = all(piece.turns for piece in puzzle.pieces)
    numbers = {cell: k for k, cell in enumerate(STAY(puzzle.board))}
    order = _sorted_by([*placings.cells.T, placings.piece])
    found = {}
    for motion in puzzle.motions:
        poll()
        moved = [numbers.get(cell, -1) for cell in motion(puzzle.board)]
        if -1 in moved:
            continue
        motion_of_pieces = motion
        if all_turn:  # to such pieces, it matters only whether a motion reflects
            motion_of_pieces = MIRROR if motion.reflects else STAY
        pieces = piece_images(motion_of_pieces)
        if pieces is not None and _keeps_placed(puzzle, moved, pieces):
            moved_cells = np.array([*moved, -1], np.int32)[placings.cells]  # the padding stays -1
            moved_cells.sort(axis=1)
            moved_pieces = np.array(pieces)[placings.piece]
            # The moved placings are the same set as before, so sorting both pairs each placing with its image.
            images = np.empty(len(order), np.int32)
            images[_sorted_by([*moved_cells.T, moved_pieces])] = order
            found[images.tobytes()] = images
    return np.array(list(found.values()))


def _sorted_by(keys: list[Ints]) -> Ints:
    """What `np.lexsort` gives, one key at a time, so that a time limit can act between them."""
    order: Ints = np.arange(len(keys[0]), dtype=np.int32)
    for key in keys:
        poll()
        order = order[key[order].argsort(kind="stable")]
    return order


def _piece_images(placings: Placings, motion: Motion) -> list[int] | None:
    """The piece that each becomes under a motion; None if that makes another set of them."""
    alike: dict[object, list[int]] = {}
    moved = {}
    for k, (piece, shapes) in enumerate(zip(placings.puzzle.pieces, placings.orientations)):
        key = piece.fewest, piece.most, shapes
        alike.setdefault(key, []).append(k)
        if piece.turns and not motion.reflects:
            moved[key] = key
        else:
            moved[key] = piece.fewest, piece.most, tuple(sorted(tuple(sorted(motion(shape))) for shape in shapes))
    images: dict[int, int] = {}
    for key, image in moved.items():
        if len(alike[key]) != len(alike.get(image, ())):
            return None
        images.update(zip(alike[key], alike[image]))
    return [images[k] for k in range(len(images))]


def _keeps_placed(puzzle: Puzzle, cells: list[int], pieces: list[int]) -> bool:
    """Whether these images of the board's cells and of the pieces take each placed piece to a placed piece."""
    if not puzzle.placed:
        return True
    image = {cell: puzzle.board[k] for cell, k in zip(puzzle.board, cells)}
    moved = {(pieces[piece], tuple(sorted(image[cell] for cell in shape))) for piece, shape in puzzle.placed}
    return moved == set(puzzle.placed)


def pivot(placings: Placings, group: Ints) -> tuple[NDArray[np.bool_], Ints]:
    """Which placings belong to the pivot, and how many placings each of them stands for.

    The pivot is a piece that is used just once. Some symmetry takes it to the first placing of its orbit, which thus
    stands for the whole orbit; the others stand for none. If every orbit is as large as the group, no symmetry is left.
    """
    poll()
    identity = np.arange(len(placings.piece))
    is_first_of_orbit = group.min(axis=0) == identity
    stabiliser_size = (group == identity).sum(axis=0)
    stands_for = np.where(is_first_of_orbit, len(group) // stabiliser_size, 0)
    poll()
    pieces = len(placings.bounds)

    def count_by_piece(which: NDArray[np.bool_]) -> Ints:
        return np.bincount(placings.piece[which], minlength=pieces)

    swapped = count_by_piece((placings.piece[group] != placings.piece).any(axis=0))  # taken to another piece
    small_orbits = count_by_piece(is_first_of_orbit & (stands_for < len(group)))
    orbits = count_by_piece(is_first_of_orbit)
    singles = [k for k in range(pieces) if placings.bounds[k] == (1, 1) and not swapped[k]]
    best = min(singles, key=lambda k: (small_orbits[k] > 0, orbits[k]), default=-1)
    return placings.piece == best, stands_for


def unchanged_by(placings: Placings, images: Ints) -> Iterator[tuple[Ints, Ints, Mapping[Tally, Bounds]]]:
    """Problems, as each option's cells and tally and the tallies' bounds, for the tilings that a symmetry keeps.

    Such a tiling consists of whole cycles of placings, so the cycles are the options. A cycle may use a piece several
    times; there is then a problem for each way to make up the piece's number.
    """
    cycles = _cycles(images)
    order = cycles.shape[1]
    first_round = np.cumsum(cycles == cycles[:, :1], axis=1) == 1  # false where a short cycle starts to repeat
    poll()
    width = order * placings.cells.shape[1]
    cells = np.where(first_round[..., None], placings.cells[cycles], -1).reshape(-1, width)
    cells.sort(axis=1)

    # Pieces that the symmetry takes to each other are used equally often, and the first is counted for all.
    poll()
    pieces = placings.piece[cycles]
    first_piece = pieces[:, 0]
    uses = (first_round & (pieces == pieces[:, :1])).sum(axis=1)
    most_uses = np.array([bounds[1] if bounds else order for bounds in placings.bounds])
    overlaps_itself = ((cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] >= 0)).any(axis=1)
    usable = ~overlaps_itself & (uses <= most_uses[first_piece])
    cells = cells[usable]
    tallies = np.stack([first_piece, uses], axis=1)[usable]

    poll()
    partners = set(pieces[pieces != pieces[:, :1]].tolist())
    ways = [
        list(_ways(piece, np.unique(tallies[tallies[:, 0] == piece, 1]).tolist(), *bounds))
        for piece, bounds in enumerate(placings.bounds)
        if bounds and piece not in partners
    ]
    for way in product(*ways):
        yield cells, tallies, {tally: bounds for some in way for tally, bounds in some.items()}


def _cycles(images: Ints) -> Ints:
    """A row for each cycle of a permutation, from its least member. A short cycle repeats until its row is full."""
    identity = np.arange(len(images))
    powers: list[Ints] = [identity]
    while not np.array_equal(power := images[powers[-1]], identity):
        poll()
        powers.append(power)
    cycles = np.array(powers).T
    return cycles[cycles.min(axis=1) == cycles[:, 0]]


def _ways(piece: int, uses: list[int], fewest: int, most: int) -> Iterator[dict[Tally, Bounds]]:
    """The ways to make up a piece's number from cycles that use it `uses[i]` times, as bounds on their tallies.

    Each way fixes how many of the longer cycles there are, and leaves a range for the shortest.
    """
    if not uses:
        if fewest == 0:
            yield {}
        return
    shortest, *longer = uses
    for numbers in product(*(range(most // length + 1) for length in longer)):
        used = sum(length * number for length, number in zip(longer, numbers))
        low = max(0, ceil((fewest - used) / shortest))
        high = (most - used) // shortest
        if low <= high:
            fixed = {(piece, length): (number, number) for length, number in zip(longer, numbers)}
            yield {(piece, shortest): (low, high), **fixed}
