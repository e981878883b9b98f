"""The points and edges along which a loop or paths may run."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._answers import at
from .._rule_error import RuleError
from .geometry import SIDES, Cells, numbers_of
from .indexing import edges_near, lattice_edges, spell_edges
from .rule import Flags, Ints, checked_mask

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Graph:
    """Any graph, given its edges as pairs of points. Points may be any hashable values."""

    def __init__(self, edges: Iterable[tuple[Hashable, Hashable]]) -> None:
        numbers: dict[Hashable, int] = {}
        ends = [[numbers.setdefault(point, len(numbers)) for point in edge] for edge in edges]
        if any(len(pair) != 2 or pair[0] == pair[1] for pair in ends):
            raise RuleError("each edge of a graph is a pair of two different points")
        self._names: Sequence[Hashable] = list(numbers)
        self._ends: Ints = np.array(ends, np.intp).reshape(-1, 2)  # of each edge, as the numbers of points
        self._is_point: Flags | None = None  # for each number, whether there is such a point; None if there always is
        self._edge_shape: tuple[int, ...] = (len(ends),)  # of the array in which the edges' variables lie
        self._edge_places: Ints = np.arange(len(ends))

    def _point_name(self, point: int) -> Hashable:
        return f"point{point}"

    def _edge_name(self, *index: int) -> Hashable:
        return f"edge{index[0]}"

    def _point_in_words(self, point: int) -> str:
        return repr(self._names[point])

    def _edge_in_words(self, *index: int) -> str:
        return "the edge from {} to {}".format(*map(self._point_in_words, self._ends[index[0]]))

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
        is_point = checked_mask(True if where is None else where, (rows, cols), "the points of a lattice")
        self._is_point = None if where is None else is_point.ravel()
        self._edge_shape = rows, cols, 2  # to the right of each point, and down from it
        self._edge_places, self._ends = lattice_edges(is_point.view(np.uint8))

    def _point_name(self, point: int) -> str:
        return knuth_name(self._short, 0, *divmod(point, self.cols))

    def _edge_name(self, *index: int) -> str:
        return knuth_name(self._short, 0, *index)

    def _point_in_words(self, point: int) -> str:
        return at(*divmod(point, self.cols))

    def _edge_in_words(self, *index: int) -> str:
        row, col, down = index
        return f"the edge {'below' if down else 'to the right of'} {at(row, col)}"

    def _numbers_of(self, points: Cells) -> Ints:
        return numbers_of(points, self.rows, self.cols, "the points of the lattice have the shape")

    def _spokes(self, points: Ints) -> Ints:
        return edges_near(self.rows, self.cols, points, SIDES)

    def _spelt(self, ends: Ints) -> list[Any]:
        return spell_edges(ends, self.cols)
