"""The symmetries that the clues of a generated puzzle can have."""

from collections.abc import Callable

from ._answers import Cell

# The other images of the cell (r, c), where (y, x) is its image under a half turn.
SYMMETRIES: dict[str, Callable[[int, int, int, int], list[Cell]]] = {
    "none": lambda r, c, y, x: [],
    "rotate": lambda r, c, y, x: [(y, x)],
    "mirror": lambda r, c, y, x: [(r, x)],
    "diagonal": lambda r, c, y, x: [(c, r)],
    "quarter": lambda r, c, y, x: [(y, x), (c, y), (x, r)],
    "full": lambda r, c, y, x: [(y, x), (r, x), (y, c)],
}
