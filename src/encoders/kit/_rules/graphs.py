"""The points and edges along which a loop or paths may run."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._answers import at
from .geometry import SIDES, Cells, cell_array, look_around
from .rule import Flags, Ints, RuleError

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Graph:
    """Any graph, given its edges as pairs of points. Points may be any hashable values."""

    def __init__(self, edges: Iterable[tuple[Hashable, Hashable]]) -> None:
        numbers: dict[Hashable, int] = {}
        ends = [[numbers.setdefault(point, len(numbers)) for point in edge] for edge in edges]
        if any(len(pair) != 2 or pair[0] == pair[1] for pair in ends):
            raise RuleError("each edge of a graph is a pair of two different points")
        self._names: Sequence[Hashable] = list(numbers)
        self._ends: Ints = np.array(ends, np.int32).reshape(-1, 2)  # of each edge, as the numbers of points
        self._is_point: Flags = np.ones(len(numbers), bool)
        self._is_edge: Flags = np.ones(len(ends), bool)

    def _point_name(self, point: int) -> Hashable:
        return f"point{point}"

    def _edge_name(self, *index: int) -> Hashable:
        return f"edge{index[0]}"

    def _point_in_words(self, point: int) -> str:
        return repr(self._names[point])

    def _numbers_of(self, points: Any) -> Ints:
        numbers = {name: number for number, name in enumerate(self._names)}
        try:
            return np.array([numbers[point] for point in points], np.intp)
        except KeyError as error:
            raise RuleError(f"the graph has no point {error}") from None

    def _spokes(self, points: Ints) -> Ints:
        """The edges at each of these points, padded with -1."""
        at_point: list[list[int]] = [[] for _ in self._names]
        for edge, ends in enumerate(self._ends.tolist()):
            for point in ends:
                at_point[point].append(edge)
        width = max(map(len, at_point), default=0)
        padded = [edges + [-1] * (width - len(edges)) for edges in at_point]
        return np.array(padded, np.intp).reshape(len(padded), width)[points]

    def _spelt(self, ends: Ints) -> list[Any]:
        """Edges, as they stand in an answer."""
        return [[self._names[a], self._names[b]] for a, b in ends.tolist()]


def knuth_name(short: bool, shift: int, row: int, col: int, down: int | None = None) -> str:
    """The name of a point; with `shift=1`, of a face; with `down`, of the edge right (0) or down (1) from a point."""
    y, x = (2 * row + shift, 2 * col + shift) if down is None else (2 * row + down, 2 * col + 1 - down)
    return _DIGITS[y] + _DIGITS[x] if short else f"{y},{x}"


class PointNames(Sequence[str]):
    """The names of a lattice's points in reading order. Each is made when it is asked for."""

    def __init__(self, rows: int, cols: int, short: bool) -> None:
        self.rows, self.cols, self.name = rows, cols, partial(knuth_name, short, 0)

    def __len__(self) -> int:
        return self.rows * self.cols

    def __getitem__(self, index: Any) -> Any:
        picked = range(len(self))[index]
        return [self[k] for k in picked] if isinstance(picked, range) else self.name(*divmod(picked, self.cols))


class Lattice(Graph):
    """Points in rows and columns, each joined to its four neighbours. `where` is false for points that are left out.

    The points may stand for the centres of a puzzle's cells, or for their corners. The square between four points is a
    *face*, which has the row and column of its top left point.

    Positions are also given in *half steps*, as in Knuth's DLX2-LOOP: the point (r, c) is at (2r, 2c), and an edge is
    halfway between its ends. Up to 31 x 31 points, the items are named as that program expects.
    """

    def __init__(self, rows: int, cols: int, where: Flags | None = None) -> None:
        self.rows, self.cols = rows, cols
        self._short = 2 * max(rows, cols) <= len(_DIGITS)
        self._names = PointNames(rows, cols, self._short)
        is_point = np.full((rows, cols), True if where is None else where, bool)
        self._is_point = is_point.ravel()
        self._is_edge = np.zeros((rows, cols, 2), bool)  # to the right of each point, and down from it
        self._is_edge[:, :-1, 0] = is_point[:, 1:] & is_point[:, :-1]
        self._is_edge[:-1, :, 1] = is_point[1:] & is_point[:-1]

        starts, down = np.divmod(np.flatnonzero(self._is_edge), 2)
        self._ends = np.column_stack([starts, starts + np.where(down, cols, 1)])
        places = np.arange(2 * rows * cols, dtype=np.int32).reshape(rows, cols, 2)
        self._plan = np.full((2 * rows, 2 * cols), -1, np.int32)  # the edge at each half step
        self._plan[::2, 1::2], self._plan[1::2, ::2] = places[..., 0], places[..., 1]

    def _point_name(self, point: int) -> str:
        return knuth_name(self._short, 0, *divmod(point, self.cols))

    def _edge_name(self, *index: int) -> str:
        return knuth_name(self._short, 0, *index)

    def _point_in_words(self, point: int) -> str:
        return at(*divmod(point, self.cols))

    def _checked(self, points: Cells, margin: int = 0) -> Ints:
        """The points as an array, or with a margin of 1 the faces."""
        cells, rows, cols = cell_array(points), self.rows - margin, self.cols - margin
        if len(cells) and (cells.min() < 0 or cells[:, 0].max() >= rows or cells[:, 1].max() >= cols):
            raise RuleError(f"the lattice has {rows}x{cols} {'faces' if margin else 'points'}, and not all of these")
        return cells

    def _numbers_of(self, points: Cells) -> Ints:
        cells = self._checked(points)
        return cells[:, 0] * self.cols + cells[:, 1]

    def _spokes(self, points: Ints) -> Ints:
        return look_around(self._plan, 2 * np.column_stack(np.divmod(points, self.cols)), SIDES)

    def _spelt(self, ends: Ints) -> list[Any]:
        return np.stack(np.divmod(ends, self.cols), axis=-1).tolist()
