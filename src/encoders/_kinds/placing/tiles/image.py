"""From an arrangement of tiles to its picture and the monsters in it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder

Flags = NDArray[np.bool_]


def turns(array: NDArray) -> list[NDArray]:
    """The eight turns and flips of an array's last two axes."""
    turned = []
    for view in (array, array.swapaxes(-1, -2)):
        turned += [view, view[..., ::-1], view[..., ::-1, :], view[..., ::-1, ::-1]]
    return turned


def stitch(tiles: Flags) -> Flags | None:
    """The picture of tiles[row, column] without their borders; None if no turning of them makes the borders agree."""
    rows, cols, side, _ = tiles.shape
    laid = np.stack(turns(tiles), axis=2)  # [row, column, turn, y, x]
    rims = np.stack([laid[..., 0, :], laid[..., -1, :], laid[..., 0], laid[..., -1]], axis=3)
    powers_of_two = np.uint64(1) << np.arange(side, dtype=np.uint64)
    _, colours = np.unique(rims @ powers_of_two, return_inverse=True)  # equal borders get equal colours
    colours = colours.reshape(-1, 4)

    # An option is one turn of the tile in one place. It colours the top, bottom, left and right borders.
    builder = Builder()
    horizontal = builder.secondary("level", (rows + 1, cols))
    vertical = builder.secondary("upright", (rows, cols + 1))
    places = builder.primary("place", (rows, cols))
    items = np.stack([places, horizontal[:-1], horizontal[1:], vertical[:, :-1], vertical[:, 1:]], axis=2)
    uncoloured = np.full(len(colours), Builder.PLAIN)
    builder.add(items.reshape(-1, 5).repeat(8, axis=0), np.column_stack([uncoloured, colours]))
    solution = builder.build().first(engine="links")
    if solution is None:
        return None
    inner = laid.reshape(-1, side, side)[list(solution), 1:-1, 1:-1].reshape(rows, cols, side - 2, side - 2)
    return inner.swapaxes(1, 2).reshape(rows * (side - 2), cols * (side - 2))


def find_monsters(image: Flags, pattern: Flags) -> tuple[int, Flags]:
    """How many monsters there are, and the pixels that are part of one. A symmetric monster counts once a place."""
    count = 0
    covered = np.zeros_like(image)
    different_turns = {(turn.shape, turn.tobytes()): turn for turn in turns(pattern)}
    for shape in different_turns.values():
        height, width = np.subtract(image.shape, shape.shape) + 1
        if height > 0 and width > 0:
            # Each pixel of the monster has a window on the image: where it falls, for every position of the monster.
            windows = [np.s_[r : r + height, c : c + width] for r, c in np.argwhere(shape)]
            found = np.ones((height, width), bool)
            for window in windows:
                found &= image[window]
            for window in windows:
                covered[window] |= found
            count += int(found.sum())
    return count, covered
