"""Cuts random pictures into tiles, for tests and examples."""

import numpy as np


def turned(tile, k):
    return np.rot90(tile.T if k & 4 else tile, k)


def cut(rows, cols, side, random, density=0.5):
    """The arrangement of IDs, and the shuffled and turned tiles by ID. Neighbours share their borders."""
    step = side - 1
    sheet = np.array([[random.random() < density for _ in range(cols * step + 1)] for _ in range(rows * step + 1)])
    ids = np.array(random.sample(range(1000, 10000), rows * cols)).reshape(rows, cols)
    tiles = {
        int(ids[r, c]): turned(sheet[r * step : r * step + side, c * step : c * step + side], random.randrange(8))
        for r, c in np.ndindex(rows, cols)
    }
    return ids.tolist(), dict(sorted(tiles.items()))


def text(tiles):
    return "\n".join(
        f"Tile {name}:\n" + "".join("".join(".#"[int(pixel)] for pixel in row) + "\n" for row in tile)
        for name, tile in tiles.items()
    )
