"""The items of a puzzle whose answer is lines between the points of a square lattice.

Places are doubled, as in Knuth's DLX2-LOOP: the point (r, c) is at (2r, 2c), an edge is halfway between its ends, and
a face has two odd coordinates. Up to 31 x 31 points, items are named as that program expects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core import Builder, NoCycle, SingleLoop

from ..kit import Clue, Encoding

Ints = NDArray[Any]
SKIP = Builder.SKIP
SPOKES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # a point's edges, or a face's: up, right, down, left
CORNERS = ((-1, -1), (-1, 1), (1, 1), (1, -1))  # a point's faces; spoke k runs between corners k and k + 1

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
        return self.name(2 * (picked // self.cols), 2 * (picked % self.cols))


class _Namer:
    """Names the item at a place: `scale` times its index, plus `shift`."""

    def __init__(self, short: bool, scale: int = 1, shift: int = 0) -> None:
        self.short, self.scale, self.shift = short, scale, shift

    def __call__(self, r: int, c: int) -> str:
        y, x = self.scale * r + self.shift, self.scale * c + self.shift
        return _DIGITS[y] + _DIGITS[x] if self.short else f"{y},{x}"


class Lattice:
    """A primary item for each open point, and a secondary item for each edge between two, coloured 1 if it is on."""

    def __init__(self, rows: int, cols: int, is_open: Ints | None = None) -> None:
        self.builder = Builder()
        self.rows, self.cols = rows, cols
        self.short = 2 * max(rows, cols) <= len(_DIGITS)
        self.points = self.builder.primary("v", (rows, cols), name=_Namer(self.short, 2), where=is_open)
        exists = np.zeros((2 * rows - 1, 2 * cols - 1), bool)
        exists[::2, 1::2] = True if is_open is None else is_open[:, 1:] & is_open[:, :-1]
        exists[1::2, ::2] = True if is_open is None else is_open[1:] & is_open[:-1]
        edges = self.builder.secondary("e", exists.shape, name=_Namer(self.short), where=exists)
        self.width = 2 * (cols + _PAD) - 1
        self.plan = np.full((2 * (rows + _PAD) - 1, self.width), -1, np.int32)  # the secondary item at each place
        self.plan[_PAD:-_PAD, _PAD:-_PAD] = edges
        y, x = np.nonzero(exists)
        self.edges = edges[y, x]  # in the order of an answer, once sorted by their first ends
        self.ends = np.stack([y >> 1, x >> 1, (y + 1) >> 1, (x + 1) >> 1], axis=1).reshape(-1, 2, 2)
        self.numbers = self.ends[:, :, 0] * cols + self.ends[:, :, 1]  # the ends, as places in reading order
        self.places = (2 * np.arange(rows)[:, None] + _PAD) * self.width + 2 * np.arange(cols) + _PAD  # in plan.flat

    def point_named(self, name: str) -> tuple[int, int]:
        """The point of a primary item."""
        y, x = map(_DIGITS.index, name) if self.short else map(int, name.split(","))
        return y // 2, x // 2

    def face_items(self, where: Ints) -> Ints:
        """A primary item for some faces."""
        return self.builder.primary("f", where.shape, name=_Namer(self.short, 2, 1), where=where)

    def put(self, items: Ints, shift: int = 0) -> None:
        """Let `around` find these secondary items at the points, or with `shift=1` at the faces."""
        self.plan[_PAD + shift : -_PAD : 2, _PAD + shift : -_PAD : 2] = items

    def around(self, items: Ints, offsets: Sequence[tuple[int, int]], shift: int = 0) -> Ints:
        """A row for each of the points' (with `shift=1`, the faces') items: it, and the plan's items at the offsets."""
        present = items >= 0
        places = self.places[: items.shape[0], : items.shape[1]][present]
        steps = np.array([(y + shift) * self.width + x + shift for y, x in offsets])
        table = np.empty((len(places), 1 + len(steps)), np.int32)
        table[:, 0] = items[present]
        table[:, 1:] = self.plan.ravel()[places[:, None] + steps]
        return table

    def stamp(self, places: Ints, patterns: ArrayLike, allowed: Ints | None = None) -> Ints:
        """`Builder.stamp`, for places that start with a primary item, which the patterns leave out."""
        patterns = np.asarray(patterns)
        full = np.full((len(patterns), 1 + patterns.shape[1]), Builder.PLAIN, np.int32)
        full[:, 1:] = patterns
        return self.builder.stamp(places, full, allowed)

    def demand_an_edge(self) -> None:
        """Rule out the empty answer, which the loop constraint refuses but DLX2-LOOP would count."""
        across = self.plan[_PAD:-_PAD:2, _PAD + 1 : -_PAD : 2].ravel()
        if len(across):
            steps = self.builder.primary("any", across.shape)
            seen = self.builder.secondary("seen", across.shape)
            allowed = np.ones((len(across), 3), bool)
            allowed[-1, 0] = False
            places = np.stack([steps, np.append(-1, seen[:-1]), across, seen], axis=1)
            self.stamp(places, [[0, 0, 0], [0, 1, 1], [1, SKIP, 1]], allowed)

    def encoding(self, constraint: type[SingleLoop | NoCycle] = SingleLoop) -> Encoding:
        """The finished problem, with this constraint on its edges."""
        names = _PointNames(self.rows, self.cols, _Namer(self.short))
        facts = self.builder.facts(self.edges, 1)
        problem = self.builder.build(constraints=[constraint.from_arrays(facts, self.numbers, vertices=names)])
        return Encoding(problem, self.lines, engine="learn")

    def lines(self, solution: Sequence[int]) -> list[list[list[int]]]:
        """The edges that are on, sorted."""
        ends = self.ends[self.builder.colours(solution, self.edges) == 1]
        return ends[np.argsort(ends[:, 0, 0] * self.cols + ends[:, 0, 1], kind="stable")].tolist()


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
