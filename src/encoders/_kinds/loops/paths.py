"""Numberlink's problems: the whole one, and narrower ones in which an answer is far quicker to find.

Any answer can be made *tidy*: U-turns are cut short, and a bend is flipped if the cell diagonally inside it is unused
and above it. In a tidy answer, the cell inside a bend therefore bends the same way, or holds a number, or is an unused
one below. Four secondary items a cell say whether it could be inside each kind of bend, so that this rule runs along
the diagonals in both directions.
"""

from __future__ import annotations

import numpy as np

from dlx_core import Builder, NoCycle
from encoders.kit import Encoding

from .lattice import SKIP, SPOKES, Ints, Lattice, with_degree

_ENDS, _VISITS = with_degree(1).tolist(), with_degree(2).tolist()
_LINKS = np.array([[0, SKIP, SKIP], [1, 0, 0], [1, 1, 1]])  # an edge, and a digit at its two ends
_INWARDS = ((-1, -1), (-1, 1), (1, 1), (1, -1))  # bend k has the spokes k - 1 and k, and this cell inside
_OPPOSITE = [place for y, x in _INWARDS for place in ((2 * y, x), (y, 2 * x))]  # the edges that would make it a U-turn


def _tidy_visit(edges: list[int]) -> list[int]:
    """A cell's edges, the edges opposite its bends, its own bends, and the same bends of the cells inside them."""
    bends = [edges[k - 1] & edges[k] for k in range(4)]
    opposite = [0 if bend else SKIP for bend in bends for _ in range(2)]
    return [*edges, *opposite, *bends, *(bend or SKIP for bend in bends)]


_TIDY_VISITS = [_tidy_visit(edges) for edges in _VISITS]
_TIDY_UNUSED = [0, 0, 0, 0, *[SKIP] * 8, 0, 0, 1, 1, *[SKIP] * 4]
_TIDY_ENDS = np.array([[*edges, *[SKIP] * 8, 1, 1, 1, 1, *[SKIP] * 4] for edges in _ENDS])


def _label(lattice: Lattice, labels: Ints) -> Ints:
    """Gives the cells of a path the label of its ends, and returns the items of each cell's binary digits."""
    builder, labels = lattice.builder, labels.ravel()
    bits = max(int(labels.max()), 0).bit_length()
    digits = builder.secondary("d", (len(labels), bits))
    spellers = builder.primary("s", digits.shape)
    given = (labels[:, None] >> np.arange(bits) & 1).reshape(-1, 1)
    allowed = (labels < 0).repeat(bits)[:, None] | (given == [0, 1])
    lattice.stamp(np.column_stack([spellers.ravel(), digits.ravel()]), [[0], [1]], allowed)

    places = np.empty((len(lattice.edges), bits, 4), np.int32)
    places[..., 0] = builder.primary("l", places.shape[:2])
    places[..., 1] = lattice.edges[:, None]
    places[..., 2], places[..., 3] = digits[lattice.ends.T]
    lattice.stamp(places.reshape(-1, 4), _LINKS)
    return digits


def _dark(labels: Ints) -> Ints:
    """Whether each cell, in reading order, is dark on a chessboard."""
    return np.indices(labels.shape).sum(axis=0).ravel() % 2 == 0


def dark_excess(labels: Ints) -> int:
    """How many more dark cells than light ones any answer leaves unused, since a path alternates between them."""
    ends = _dark(labels)[labels.ravel() >= 0]
    return labels.size % 2 - (2 * int(ends.sum()) - len(ends)) // 2


def every_way(labels: Ints, fill: bool) -> Encoding:
    """All answers, or with `fill` those that use every cell, given each cell's pair (counted from 0) or -1."""
    lattice, free = Lattice(*labels.shape), labels.ravel() < 0
    digits = _label(lattice, labels)
    bits = digits.shape[1]
    cells = lattice.around(lattice.points, SPOKES)
    lattice.stamp(cells[~free], _ENDS)
    ways = [[*edges, *[SKIP] * bits] for edges in _VISITS]
    if not fill:
        ways.append([0] * (4 + bits))
    lattice.stamp(np.hstack([cells, digits])[free], ways)
    return lattice.encoding(NoCycle)


def tidy_ways(labels: Ints, spare: int | None) -> Encoding:
    """The tidy answers. `spare` limits the unused cells of each chessboard colour, beyond what balance demands."""
    (rows, cols), free = labels.shape, labels.ravel() < 0
    dark, excess = _dark(labels), dark_excess(labels)
    lattice = Lattice(rows, cols)
    builder = lattice.builder
    digits = _label(lattice, labels)
    bends = np.full((rows + 2, cols + 2, 4), -1, np.int32)
    bends[1:-1, 1:-1] = builder.secondary("b", (rows, cols, 4))
    inside = [bends[1 + y : rows + 1 + y, 1 + x : cols + 1 + x, k].ravel() for k, (y, x) in enumerate(_INWARDS)]
    edges = lattice.around(lattice.points, (*SPOKES, *_OPPOSITE))
    cells = np.column_stack([edges, bends[1:-1, 1:-1].reshape(-1, 4), *inside])
    lattice.stamp(cells[~free], _TIDY_ENDS)
    if spare == 0 == excess:
        lattice.stamp(cells[free], _TIDY_VISITS)
        return lattice.encoding(NoCycle)

    bits = digits.shape[1]
    unused = builder.secondary("u", (int(free.sum()),))
    ways = [*([*visit, 0, *[SKIP] * bits] for visit in _TIDY_VISITS), [*_TIDY_UNUSED, 1, *[0] * bits]]
    lattice.stamp(np.column_stack([cells[free], unused, digits[free]]), ways)
    if spare is not None:
        limits = builder.primary("spare", (2,), bounds=(0, [max(spare + max(e, 0), 1) for e in (-excess, excess)]))
        places = np.column_stack([builder.primary("t", unused.shape), unused, limits[dark[free] * 1]])
        lattice.stamp(places, [[0, SKIP], [1, Builder.PLAIN]])
    return lattice.encoding(NoCycle)
