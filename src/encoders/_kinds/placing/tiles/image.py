"""From an arrangement of tiles to its picture and the monsters in it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder

Flags = NDArray[np.bool_]


def turns(array: NDArray) -> list[NDArray]:
    """The eight turns and flips of an array's last two axes."""
    return [
        side[..., ::down, ::right] for side in (array, array.swapaxes(-1, -2)) for down in (1, -1) for right in (1, -1)
    ]


def stitch(tiles: Flags) -> Flags | None:
    """The picture of tiles[row, column] without their borders; None if no turning of them makes the borders agree."""
    rows, cols, side, _ = tiles.shape
    laid = np.stack(turns(tiles), axis=2)  # [row, column, turn, y, x]
    rims = np.stack([laid[..., 0, :], laid[..., -1, :], laid[..., 0], laid[..., -1]], axis=3)
    colours = np.unique(rims @ (np.uint64(1) << np.arange(side, dtype=np.uint64)), return_inverse=True)[1].reshape(
        -1, 4
    )
    b = Builder()
    level, upright = b.secondary("level", (rows + 1, cols)), b.secondary("upright", (rows, cols + 1))
    items = np.stack([b.primary("place", (rows, cols)), level[:-1], level[1:], upright[:, :-1], upright[:, 1:]], axis=2)
    b.add(items.reshape(-1, 5).repeat(8, axis=0), np.column_stack([np.full(len(colours), Builder.PLAIN), colours]))
    solution = b.build().first(engine="links")
    if solution is None:
        return None
    inner = laid.reshape(-1, side, side)[list(solution), 1:-1, 1:-1].reshape(rows, cols, side - 2, side - 2)
    return inner.swapaxes(1, 2).reshape(rows * (side - 2), cols * (side - 2))


def find_monsters(image: Flags, pattern: Flags) -> tuple[int, Flags]:
    """How many monsters there are, and the pixels that are part of one. A symmetric monster counts once a place."""
    count, covered = 0, np.zeros_like(image)
    for shape in {(turn.shape, turn.tobytes()): turn for turn in turns(pattern)}.values():
        height, width = np.subtract(image.shape, shape.shape) + 1
        if height > 0 and width > 0:
            windows = [np.s_[r : r + height, c : c + width] for r, c in np.argwhere(shape)]
            found = np.ones((height, width), bool)
            for window in windows:
                found &= image[window]
            for window in windows:
                covered[window] |= found
            count += int(found.sum())
    return count, covered
