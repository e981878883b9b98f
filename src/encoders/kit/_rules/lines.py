"""Lines along the edges of a graph, which form one loop or separate paths.

Each edge is a variable, which is 1 if a line runs along it, and a constraint sees to the shape of the whole. Each point
has a primary item for a table of its own edges, its *spokes*. By default that table only says how many spokes a point
may use. A rule about the spokes of some points takes their items over, and keeps only the rows that the default allows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dlx_core import Builder, Constraint, NoCycle, SingleLoop

from .._answers import Cell, at
from .._picture import Picture
from .block import Block
from .geometry import SIDES, Cells, look_around
from .graphs import Graph, Lattice, knuth_name
from .relations import Argument, Relation, rows_of
from .rule import ANY, Flags, Ints, Rule, RuleError
from .tables import Table
from .variables import Sites, Variables


@Relation
def _degree(spokes: Sequence[int]) -> int | None:
    """How many spokes are used, or None as soon as it is more than two."""
    used = 0
    for spoke in spokes:
        used += spoke
        if used > 2:
            return None
    return used


class LineRule(Rule):
    def __init__(self, words: str, graph: Graph, closed: bool, tables: list[Table]) -> None:
        self.words, self.graph, self.closed = words, graph, closed
        self.degrees = (0, 2) if closed else (0, 1, 2)
        self.block = Block("edge", graph._is_edge.shape, (0, 1), graph._is_edge, graph._edge_name)
        self.is_free = graph._is_point.copy()  # the points whose items no other rule has taken over
        self.tables = tables  # all of the model's, to which the default table is added
        self.own_tables: list[Table] = []

    def spokes(self, points: Ints) -> Variables:
        graph = self.graph
        sites = Sites(
            lambda k: graph._point_name(int(points[k])), lambda k: graph._point_in_words(int(points[k])), points
        )
        return Variables(self.block, graph._spokes(points), sites)

    def can_lend(self, points: Ints) -> bool:
        return bool(self.is_free[points].all()) and np.bincount(points).max(initial=0) <= 1

    def fitting(self, spokes: Ints) -> Flags:
        """Which of these colourings of a point's spokes are possible."""
        used = spokes.sum(axis=1)
        return used <= 2 if not self.closed else (used == 0) | (used == 2)

    def lend(self, points: Ints, table: Table) -> None:
        self.is_free[points] = False
        table.borrowed_items = lambda: self.items[points]
        self.own_tables.append(table)

    def prepare(self) -> None:
        points = np.flatnonzero(self.is_free)
        spokes = self.spokes(points)
        rows = rows_of(_degree, (Argument((0, 1), spokes.shape[1]),), self.words)
        self.default = Table(self.words, [spokes], rows.patterns[rows.giving(self.degrees).any(axis=0)])
        self.lend(points, self.default)
        self.tables.insert(0, self.default)
        self.default.prepare()

    def declare(self, builder: Builder) -> None:
        graph = self.graph
        self.items = builder.primary("point", len(self.is_free), name=graph._point_name, where=graph._is_point)
        self.default.declare(builder)

    def add_options(self, builder: Builder) -> None:
        self.default.add_options(builder)

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        facts = builder.facts(self.block.items[self.block.exists], 1)
        constraint = SingleLoop if self.closed else NoCycle
        return [constraint.from_arrays(facts, self.graph._ends, vertices=self.graph._names)]

    def describe(self, item: int) -> str:
        return next(table for table in self.own_tables if item in table.items).describe(item)


@dataclass(frozen=True, eq=False)
class Lines(Variables):
    """A variable for each edge of a graph. The answer lists the edges that are used, each as its two ends."""

    _rule: LineRule = field(kw_only=True)
    _add: Callable[[Rule], None] = field(kw_only=True)  # states a further rule in the model

    def spokes(self, points: Any = None) -> Variables:
        """A row for each of these points, or for all, with its edges. On a lattice they go up, right, down and left."""
        graph = self._rule.graph
        return self._rule.spokes(np.flatnonzero(graph._is_point) if points is None else graph._numbers_of(points))

    def sides(self, faces: Cells) -> Variables:
        """A row for each of these faces of a lattice, with its top, right, bottom and left side."""
        lattice = self._lattice()
        cells = lattice._checked(faces, margin=1)
        sites = Sites(lambda k: knuth_name(lattice._short, 1, *cells[k].tolist()), lambda k: at(*cells[k].tolist()))
        return Variables(self._block, look_around(lattice._plan, 2 * cells + 1, SIDES), sites)

    def near(self, points: Cells, half_steps: Sequence[Cell]) -> Variables:
        """A row for each of these points of a lattice, with the edges whose middles are these half steps away."""
        lattice = self._lattice()
        if any((down + right) % 2 == 0 for down, right in half_steps):
            raise RuleError("the middle of an edge is an odd number of half steps from a point")
        return self._at(look_around(lattice._plan, 2 * lattice._checked(points), half_steps))

    def onward(self, points: Cells) -> Variables:
        """A row for each of these points of a lattice, with the edge that carries each of its spokes straight on."""
        return self.near(points, [(3 * down, 3 * right) for down, right in SIDES])

    def ends(self) -> Ints:
        """For each edge, the numbers of its two points. A lattice numbers its points in reading order."""
        return self._rule.graph._ends

    def demand_an_edge(self) -> None:
        """Let the options alone rule out the empty answer on a lattice.

        dlx never takes that for a loop, but Knuth's DLX2-LOOP does, and would count one answer too many.
        """
        across = self._at(self._lattice()._plan[::2, 1:-1:2].reshape(-1, 1))
        if not len(across):
            return
        seen = Block("seen", (len(across),), (0, 1))  # whether this edge across, or an earlier one, is used
        after = np.arange(len(across))[:, None]
        patterns = np.array([[0, 0, 0], [0, 1, 1], [1, ANY, 1]])
        allowed = np.ones((len(across), len(patterns)), bool)
        allowed[-1] = patterns[:, 2] == 1
        parts = [Variables(seen, after - 1), across, Variables(seen, after)]
        self._add(seen)
        self._add(Table(self._rule.words, parts, patterns, allowed, name="any"))

    def answer(self, solution: Sequence[int]) -> list[Any]:
        graph = self._rule.graph
        return graph._spelt(graph._ends[self.read(solution) == 1])

    def draw(self, picture: Picture, answer: Any) -> None:
        for a, b in answer:
            picture.line(a, b)

    def _lattice(self) -> Lattice:
        if not isinstance(self._rule.graph, Lattice):
            raise RuleError.of(self._rule.words, "only a lattice has faces and directions")
        return self._rule.graph
