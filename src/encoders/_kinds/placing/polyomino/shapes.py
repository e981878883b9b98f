"""Boards, pieces, and the motions of the square and cubic lattices."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import NamedTuple

MAX_CELLS = 100_000  # in the box round a board or a piece
MAX_PIECES = 5_000

Cell = tuple[int, int, int, str]  # layer, row, column, and Knuth's suffix: a cell that has one may stay uncovered
Shape = tuple[Cell, ...]  # sorted


class Motion(NamedTuple):
    """A turn or a reflection: coordinate i of the image is signs[i] times coordinate axes[i]."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    @property
    def reflects(self) -> bool:
        """Whether it makes a mirror image. Each exchange of two axes does, and so does each reversal of one."""
        exchanges = [(first, second) for first, second in combinations(self.axes, 2) if first > second]
        return (len(exchanges) + self.signs.count(-1)) % 2 == 1

    def __call__(self, cells: Iterable[Cell]) -> list[Cell]:
        """The cells' images, in the same order, pushed against the origin."""
        i, j, k = self.axes
        z_sign, y_sign, x_sign = self.signs
        moved: list[Cell] = [(z_sign * cell[i], y_sign * cell[j], x_sign * cell[k], cell[3]) for cell in cells]  # type: ignore[misc]
        front, top, left = (min(axis) for axis in list(zip(*moved))[:3])
        return [(z - front, y - top, x - left, suffix) for z, y, x, suffix in moved]


SPACE = [Motion(axes, signs) for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)]
PLANE = [motion for motion in SPACE if motion.axes[0] == 0 and motion.signs[0] == 1]
STAY, MIRROR = PLANE[:2]


@dataclass(frozen=True)
class Piece:
    name: str
    shapes: tuple[Shape, ...]  # it takes any one of them
    fewest: int = 1
    most: int | None = 1  # None for any number
    mirrors: bool = True  # it may be replaced by its mirror image
    turns: bool = True  # a piece that may not be turned is fixed, and is not mirrored either


@dataclass(frozen=True)
class Puzzle:
    board: Shape
    pieces: tuple[Piece, ...]
    solid: bool
    up_to_symmetry: bool = False
    placed: tuple[tuple[int, Shape], ...] = ()  # copies that lie on the board already: the piece, and its cells

    @property
    def motions(self) -> list[Motion]:
        return SPACE if self.solid else PLANE

    @property
    def box(self) -> tuple[int, ...]:
        """The layers, rows and columns from the origin to the far end of the board."""
        return tuple(max(axis) + 1 for axis in list(zip(*self.board))[:3])

    def orientations(self, piece: Piece) -> tuple[Shape, ...]:
        """The different ways in which a piece may lie, sorted."""
        return orientations(piece.shapes, self.motions if piece.turns else [STAY], piece.mirrors)

    def place(self, cell: Cell) -> list[int | str]:
        """A cell as an answer gives it: with its layer only on a solid board, and with its suffix if it has one."""
        layer, row, col, suffix = cell
        place: list[int | str] = [layer, row, col] if self.solid else [row, col]
        if suffix:
            place.append(suffix)
        return place


def orientations(shapes: Iterable[Shape], motions: Iterable[Motion], mirrors: bool) -> tuple[Shape, ...]:
    """The different ways in which shapes can lie, sorted."""
    allowed = [motion for motion in motions if mirrors or not motion.reflects]
    return tuple(sorted({tuple(sorted(motion(shape))) for shape in shapes for motion in allowed}))


def drawn(*layers: Iterable[str]) -> Shape:
    """The `#` cells of layers of rows."""
    return tuple(
        (z, y, x, "")
        for z, layer in enumerate(layers)
        for y, row in enumerate(layer)
        for x, mark in enumerate(row)
        if mark == "#"
    )
