"""Rules that something is connected, which become the constraint `Connected` on a graph of variables."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from dlx_core import Builder, Connected, Constraint, Regions

from .._rule_error import RuleError
from .block import Block
from .indexing import lattice_edges
from .rule import Ints, Rule
from .variables import Variables


class Connection(Rule):
    """Vertex k is on if the variable at `places[k]` has the value. A vertex whose variable is missing is always on."""

    def __init__(self, words: str, block: Block, places: Ints, value: int, ends: Ints, size: int | None = None) -> None:
        self.size = size  # how many vertices are on, unless none is
        self.words, self.block, self.places, self.value, self.ends = words, block, places, value, ends
        self.always_on = ~block.exists[places]

    def prepare(self) -> None:
        self.block.coloured = True

    def declare(self, builder: Builder) -> None:
        if self.always_on.any():  # those vertices share one item, which its only option colours
            self.constant = [builder.primary("always", 1)[0], builder.secondary("on", 1)[0]]

    def add_options(self, builder: Builder) -> None:
        if self.always_on.any():
            builder.add([self.constant], [Builder.PLAIN, self.value])

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        items = self.block.items.take(self.places)
        if self.always_on.any():
            items[self.always_on] = self.constant[1]
        facts = builder.facts(items, self.value)
        yield Connected.from_arrays(facts, self.ends, may_be_empty=True)
        if self.size is not None:
            yield Regions.from_arrays(facts, self.ends, self.size, single=True)

    def describe(self, item: int) -> None:
        return None


def connected_cells(words: str, cells: Variables, value: int, through_outside: bool, size: int | None) -> Connection:
    if size is not None and (size < 1 or through_outside or (value == 0 and not cells._block.exists[:-1].all())):
        raise RuleError.of(words, "a size is at least 1, and can count neither the outside nor missing cells")
    places = cells._grid()
    is_vertex = np.ones(places.shape, bool) if value == 0 else cells._block.exists.take(places)  # missing ones are 0
    numbers = is_vertex.cumsum().reshape(places.shape) - 1
    ends = numbers.take(lattice_edges(np.ascontiguousarray(is_vertex).view(np.uint8))[1])
    vertices = places[is_vertex]
    if through_outside:
        on_border = is_vertex.copy()
        on_border[1:-1, 1:-1] = False
        to_outside = np.column_stack([numbers[on_border], np.full(on_border.sum(), len(vertices))])
        vertices, ends = np.append(vertices, -1), np.concatenate([ends, to_outside])
    return Connection(words, cells._block, vertices, value, ends, size)


def _pairs(words: str, ends: ArrayLike) -> Ints:
    """The ends as an array with a row for each edge."""
    pairs = np.asarray(ends, np.intp)
    if pairs.size and pairs.shape[-1:] != (2,):
        raise RuleError.of(words, f"its ends need a row of two numbers for each edge, but have the shape {pairs.shape}")
    return pairs.reshape(-1, 2)


def connected_vertices(words: str, vertices: Variables, ends: ArrayLike) -> Connection:
    places, edges = vertices._places.ravel(), _pairs(words, ends)
    if ((edges < 0) | (edges >= len(places))).any():
        raise RuleError.of(words, f"each edge needs two numbers below {len(places)}")
    exists = vertices._block.exists[places]
    numbers = exists.cumsum() - 1
    return Connection(words, vertices._block, places[exists], 1, numbers[edges[exists[edges].all(axis=1)]])


def spanning_edges(words: str, edges: Variables, ends: ArrayLike, n_points: int) -> Connection:
    """The points come first among the vertices. Each edge is a vertex too, between its two points."""
    places, points = edges._places.ravel(), _pairs(words, ends)
    if len(points) != len(places) or ((points < 0) | (points >= n_points)).any():
        raise RuleError.of(words, f"it needs two points below {n_points} for each of its {len(places)} edges")
    exists = edges._block.exists[places]
    middles = n_points + np.arange(np.count_nonzero(exists))
    halves = np.column_stack([points[exists].ravel(), middles.repeat(2)])
    return Connection(words, edges._block, np.concatenate([np.full(n_points, -1), places[exists]]), 1, halves)
