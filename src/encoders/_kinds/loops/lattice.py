"""The items of a puzzle whose answer is lines between the points of a square lattice.

Places are doubled, as in Knuth's DLX2-LOOP: the point (r, c) is at (2r, 2c), an edge is halfway between its ends, and
a face has two odd coordinates. Up to 31 x 31 points, items are named as that program expects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core import Builder, NoCycle, SingleLoop
from encoders.kit import Clue, Encoding

Ints = NDArray[Any]
SKIP = Builder.SKIP
SPOKES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # a point's edges, or a face's: up, right, down, left

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PAD = 4


def with_degree(*degrees: int) -> Ints:
    """The colourings of four edges in which this many are on."""
    return np.array([on for degree in degrees for on in product((0, 1), repeat=4) if sum(on) == degree], np.int32)


PASSING = with_degree(0, 2)  # a loop's edges at any point


class _PointNames(Sequence[str]):
    def __init__(self, rows: int, cols: int, name: Callable[[int, int], str]) -> None:
        self.rows, self.cols, self.name = rows, cols, name

    def __len__(self) -> int:
        return self.rows * self.cols

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        picked = range(len(self))[index]
        if isinstance(picked, range):
            return [self[k] for k in picked]
        return self.name(*divmod(picked, self.cols))


def _name(short: bool, shift: int, r: int, c: int, down: int | None = None) -> str:
    """The name of a point; with `shift=1`, of a face; with `down`, of the edge right (0) or down (1) from a point."""
    y, x = (2 * r + shift, 2 * c + shift) if down is None else (2 * r + down, 2 * c + 1 - down)
    return _DIGITS[y] + _DIGITS[x] if short else f"{y},{x}"


class Lattice:
    """A primary item for each open point, and a secondary item for each edge between two, coloured 1 if it is on."""

    def __init__(self, rows: int, cols: int, is_open: Ints | None = None) -> None:
        self.builder = Builder()
        self.rows, self.cols = rows, cols
        self.short = 2 * max(rows, cols) <= len(_DIGITS)
        self.name = partial(_name, self.short, 0)
        self.points = self.builder.primary("v", (rows, cols), name=self.name, where=is_open)
        exists = np.zeros((rows, cols, 2), bool)
        exists[:, :-1, 0] = True if is_open is None else is_open[:, 1:] & is_open[:, :-1]
        exists[:-1, :, 1] = True if is_open is None else is_open[1:] & is_open[:-1]
        edges = self.builder.secondary("e", exists.shape, name=self.name, where=exists)
        self.plan = np.full((2 * (rows + _PAD), 2 * (cols + _PAD)), -1, np.int32)  # the secondary item at each place
        self._at(0, 1)[:], self._at(1, 0)[:] = edges[..., 0], edges[..., 1]
        self.edges = edges[exists]  # in the order of an answer
        which = exists.ravel().nonzero()[0]
        self.ends = np.empty((len(which), 2), np.int32)  # of each edge, as places in reading order
        self.ends[:, 0] = which >> 1
        self.ends[:, 1] = self.ends[:, 0] + 1 + (which & 1) * (cols - 1)

    def _at(self, y: int, x: int) -> Ints:
        """A view of the plan: the place at this offset from each point."""
        return self.plan[_PAD + y : _PAD + y + 2 * self.rows : 2, _PAD + x : _PAD + x + 2 * self.cols : 2]

    def point_named(self, name: str) -> tuple[int, int]:
        """The point of a primary item."""
        y, x = map(_DIGITS.index, name) if self.short else map(int, name.split(","))
        return y // 2, x // 2

    def face_items(self, where: Ints) -> Ints:
        """A primary item for some faces."""
        return self.builder.primary("f", where.shape, name=partial(_name, self.short, 1), where=where)

    def put(self, items: Ints) -> None:
        """Let `around` find these secondary items at the points."""
        self._at(0, 0)[:] = items

    def around(self, items: Ints, offsets: Sequence[tuple[int, int]], shift: int = 0) -> Ints:
        """A row for each of the points' (with `shift=1`, the faces') items: it, and the plan's items at the offsets."""
        rows, cols = items.shape
        table = np.empty((rows, cols, 1 + len(offsets)), np.int32)
        table[..., 0] = items
        for k, (y, x) in enumerate(offsets, 1):
            table[..., k] = self._at(y + shift, x + shift)[:rows, :cols]
        return table[items >= 0]

    def stamp(self, places: Ints, patterns: ArrayLike, allowed: Ints | None = None) -> Ints:
        """`Builder.stamp`, for places that start with a primary item, which the patterns leave out."""
        patterns = np.asarray(patterns)
        full = np.full((len(patterns), 1 + patterns.shape[1]), Builder.PLAIN, np.int32)
        full[:, 1:] = patterns
        return self.builder.stamp(places, full, allowed)

    def demand_an_edge(self) -> None:
        """Rule out the empty answer, which the loop constraint refuses but DLX2-LOOP would count."""
        across = self._at(0, 1)[:, :-1].ravel()
        if len(across):
            steps = self.builder.primary("any", across.shape)
            seen = self.builder.secondary("seen", across.shape)
            allowed = np.ones((len(across), 3), bool)
            allowed[-1, 0] = False
            places = np.stack([steps, np.append(-1, seen[:-1]), across, seen], axis=1)
            self.stamp(places, [[0, 0, 0], [0, 1, 1], [1, SKIP, 1]], allowed)

    def encoding(self, constraint: type[SingleLoop | NoCycle] = SingleLoop) -> Encoding:
        """The finished problem, with this constraint on its edges."""
        names = _PointNames(self.rows, self.cols, self.name)
        facts = self.builder.facts(self.edges, 1)
        problem = self.builder.build(constraints=[constraint.from_arrays(facts, self.ends, vertices=names)])
        return Encoding(problem, self.lines, engine="learn")

    def lines(self, solution: Sequence[int]) -> list[list[list[int]]]:
        """The edges that are on, sorted."""
        ends = self.ends[self.builder.colours(solution, self.edges) == 1]
        points = np.empty((len(ends), 2, 2), np.int32)
        np.divmod(ends, self.cols, points[..., 0], points[..., 1])
        return points.tolist()


def clue_array(rows: int, cols: int, clues: dict[tuple[int, int], int], empty: int = -1) -> Ints:
    """The clues as an array."""
    cells = np.full(rows * cols, empty)
    cells[[r * cols + c for r, c in clues]] = list(clues.values())
    return cells.reshape(rows, cols)


def switch(names: Iterable[str], cells: Iterable[tuple[int, int]], options: Ints, agrees: Ints) -> list[Clue]:
    """Clues from a row of stamped options for each, and which of those agree with it."""
    return [
        Clue(name, cell, row[(row >= 0) & good].tolist(), row[(row >= 0) & ~good].tolist())
        for name, cell, row, good in zip(names, cells, options, agrees)
    ]
