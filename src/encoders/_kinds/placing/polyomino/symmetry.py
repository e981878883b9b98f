"""The symmetries of a puzzle, as permutations of its placings, and the tilings that each leaves unchanged."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import product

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
    all_turn = all(piece.turns for piece in puzzle.pieces)  # to such pieces, it matters only whether a motion reflects
    numbers = {cell: k for k, cell in enumerate(STAY(puzzle.board))}
    order = _sorted_by([*placings.cells.T, placings.piece])
    found = {}
    for motion in puzzle.motions:
        poll()
        moved = [numbers.get(cell, -1) for cell in motion(puzzle.board)]
        if -1 in moved:
            continue
        pieces = piece_images((MIRROR if motion.reflects else STAY) if all_turn else motion)
        if pieces is not None and _keeps_placed(puzzle, moved, pieces):
            cells = np.sort(np.array([*moved, -1], np.int32)[placings.cells], axis=1)
            images = np.empty(len(order), np.int32)
            images[_sorted_by([*cells.T, np.array(pieces)[placings.piece]])] = order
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
    own = np.arange(len(placings.piece))
    stands_for = np.where(group.min(axis=0) == own, len(group) // (group == own).sum(axis=0), 0)
    poll()
    pieces = len(placings.bounds)
    swapped, symmetric, choices = (
        np.bincount(placings.piece[which], minlength=pieces)
        for which in (
            (placings.piece[group] != placings.piece).any(axis=0),
            (stands_for > 0) & (stands_for < len(group)),
            stands_for > 0,
        )
    )
    singles = [k for k in range(pieces) if placings.bounds[k] == (1, 1) and not swapped[k]]
    best = min(singles, key=lambda k: (symmetric[k] > 0, choices[k]), default=-1)
    return placings.piece == best, stands_for


def unchanged_by(placings: Placings, images: Ints) -> Iterator[tuple[Ints, Ints, Mapping[Tally, Bounds]]]:
    """Problems, as each option's cells and tally and the tallies' bounds, for the tilings that a symmetry keeps.

    Such a tiling consists of whole cycles of placings, so the cycles are the options. A cycle may use a piece several
    times; there is then a problem for each way to make up the piece's number.
    """
    powers: list[Ints] = [np.arange(len(images))]
    while not np.array_equal(power := images[powers[-1]], powers[0]):
        poll()
        powers.append(power)
    cycles = np.array(powers).T
    cycles = cycles[cycles.min(axis=1) == cycles[:, 0]]
    once = np.cumsum(cycles == cycles[:, :1], axis=1) == 1  # a short cycle goes round again
    poll()
    width = len(powers) * placings.cells.shape[1]
    cells = np.sort(np.where(once[..., None], placings.cells[cycles], -1).reshape(-1, width), axis=1)
    # Pieces that the symmetry takes to each other are used equally often, and the first is counted for all.
    poll()
    pieces = placings.piece[cycles]
    tallies = np.stack([pieces[:, 0], (once & (pieces == pieces[:, :1])).sum(axis=1)], axis=1)
    most = np.array([bounds[1] if bounds else len(powers) for bounds in placings.bounds])
    usable = ~((cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] >= 0)).any(axis=1) & (
        tallies[:, 1] <= most[pieces[:, 0]]
    )
    cells, tallies = cells[usable], tallies[usable]

    poll()
    partners = set(pieces[pieces != pieces[:, :1]].tolist())
    ways = [
        list(_ways(piece, np.unique(tallies[tallies[:, 0] == piece, 1]).tolist(), *bounds))
        for piece, bounds in enumerate(placings.bounds)
        if bounds and piece not in partners
    ]
    for way in product(*ways):
        yield cells, tallies, {tally: bounds for some in way for tally, bounds in some.items()}


def _ways(piece: int, uses: list[int], fewest: int, most: int) -> Iterator[dict[Tally, Bounds]]:
    """Bounds on the cycles that use a piece `uses[i]` times: fixed numbers of the longer, a range of the shortest."""
    if not uses:
        yield from [{}] * (fewest == 0)
        return
    shortest, *longer = uses
    for numbers in product(*(range(most // n + 1) for n in longer)):
        used = sum(n * number for n, number in zip(longer, numbers))
        low, high = max(0, -((used - fewest) // shortest)), (most - used) // shortest
        if low <= high:
            yield {(piece, shortest): (low, high), **{(piece, n): (k, k) for n, k in zip(longer, numbers)}}
