"""Lines along the edges of a graph, which form one loop or separate paths.

Each edge is a variable, which is 1 if a line runs along it, and a constraint sees to the shape of the whole. Each point
has a primary item for a table of its own edges, its *spokes*. By default that table only says how many spokes a point
may use. A rule about the spokes of some points takes their items over, and keeps only the rows that the default allows.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from dlx_core import Builder, Constraint, NoCycle, SingleLoop

from .._answers import Cell, at
from .._picture import Picture
from .._rule_error import RuleError
from .._worksheet import Notation
from .block import Block
from .geometry import SIDES, Cells, numbers_of
from .graphs import Graph, Lattice, knuth_name
from .indexing import edges_near
from .relations import Argument, Relation, Rows, rows_of
from .rule import ANY, Ints, Rule
from .tables import Table
from .variables import Sites, Variables

_SIDES_OF_A_FACE = ((0, 1), (1, 2), (2, 1), (1, 0))  # in half steps from its top left point


@Relation
def _degree(spokes: Sequence[int]) -> int | None:
    """How many spokes are used, or None as soon as it is more than two."""
    used = 0
    for spoke in spokes:
        used += spoke
        if used > 2:
            return None
    return used


def _line_or_cross(picture: Picture, edge: Any, value: int) -> None:
    (picture.line if value else picture.cross)(*edge)


class LineRule(Rule):
    def __init__(self, words: str, graph: Graph, closed: bool, tables: list[Table]) -> None:
        self.words, self.graph, self.closed = words, graph, closed
        self.degrees = (0, 2) if closed else (0, 1, 2)
        is_edge = np.zeros(graph._edge_shape, bool)
        is_edge.ravel()[graph._edge_places] = True
        self.block = Block("edge", is_edge.shape, (0, 1), is_edge, graph._edge_name)
        self.block.place = graph._edge_in_words
        self.block.coloured, self.block.uncoloured = True, None  # the tables of the points see to that
        # The points whose items no other rule has taken over.
        self.is_free = np.ones(len(graph._names), bool) if graph._is_point is None else graph._is_point.copy()
        self.tables = tables  # all of the model's, to which the default table is added
        self.own_tables: list[tuple[Table, Ints]] = []  # each with the points whose items it has
        self.default: Table | None = None

    def spokes(self, points: Ints) -> Variables:
        graph = self.graph
        sites = Sites(
            lambda k: graph._point_name(int(points[k])), lambda k: graph._point_in_words(int(points[k])), points
        )
        return Variables(self.block, graph._spokes(points), sites)

    def take_over(self, points: Ints) -> bool:
        """Reserve the items of these points, unless one is taken or is listed twice."""
        left = self.is_free.copy()
        left[points] = False
        if np.count_nonzero(self.is_free) - np.count_nonzero(left) < len(points):
            return False
        self.is_free = left
        return True

    def lend(self, points: Ints, table: Table) -> None:
        """The table will use the items of these points, which it has reserved."""
        table.has_own_items = False
        self.own_tables.append((table, points))

    def prepare(self) -> None:
        (points,) = self.is_free.nonzero()
        if len(points):
            spokes = self.spokes(points)
            rows = rows_of(_degree, (Argument((0, 1), spokes.shape[1]),), self.words)
            self.default = Table(self.words, [spokes], rows.with_degrees(spokes.shape[1], self.degrees).possible())
            self.lend(points, self.default)
            self.tables.insert(0, self.default)

    def declare(self, builder: Builder) -> None:
        items = builder.primary("point", len(self.is_free), name=self.graph._point_name, where=self.graph._is_point)
        for table, points in self.own_tables:
            table.items = items.take(points)

    def add_options(self, builder: Builder) -> None:
        if self.default is not None:
            self.default.add_options(builder)

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        facts = builder.facts(self.block.items.take(self.graph._edge_places), 1)
        constraint = SingleLoop if self.closed else NoCycle
        return [constraint.from_arrays(facts, self.graph._ends, vertices=self.graph._names)]

    def describe_need(self, item: int) -> str:
        if self.default is None or item not in self.default.items:
            return self.describe(item)
        words = "a loop neither ends nor branches" if self.closed else "a path does not branch"
        return self.describe(item).replace(f"{self.words} at", f"{words} at the point in", 1)

    def rule_of(self, item: int) -> str:
        return next(table.words for table, _ in self.own_tables if item in table.items)

    def describe(self, item: int) -> str:
        return next(table for table, _ in self.own_tables if item in table.items).describe(item)


class Lines(Variables):
    """A variable for each edge of a graph. The answer lists the edges that are used, each as its two ends."""

    def __init__(self, rule: LineRule, rules: list[Rule]) -> None:
        super().__init__(rule.block, rule.graph._edge_places)
        self._rule, self._rules_of_model = rule, rules

    def spokes(self, points: Any = None) -> Variables:
        """A row for each of these points, or for all, with its edges. On a lattice they go up, right, down and left."""
        graph = self._rule.graph
        if points is not None:
            return self._rule.spokes(graph._numbers_of(points))
        return self._rule.spokes(
            np.arange(len(graph._names)) if graph._is_point is None else graph._is_point.nonzero()[0]
        )

    def sides(self, faces: Cells) -> Variables:
        """A row for each of these faces of a lattice, with its top, right, bottom and left side."""
        lattice = self._lattice()
        rows, cols = lattice.rows, lattice.cols
        numbers = numbers_of(faces, rows - 1, cols - 1, "the faces of the lattice have the shape")
        top_left = numbers + numbers // max(cols - 1, 1)
        sites = Sites(
            lambda k: knuth_name(lattice._short, 1, *divmod(int(top_left[k]), cols)),
            lambda k: at(*divmod(int(top_left[k]), cols)),
        )
        return Variables(self._block, edges_near(rows, cols, top_left, _SIDES_OF_A_FACE), sites)

    def near(self, points: Cells, half_steps: Sequence[Cell]) -> Variables:
        """A row for each of these points of a lattice, with the edges whose middles are these half steps away."""
        lattice = self._lattice()
        if any((down + right) % 2 == 0 for down, right in half_steps):
            raise RuleError("the middle of an edge is an odd number of half steps from a point")
        return self._at(edges_near(lattice.rows, lattice.cols, lattice._numbers_of(points), half_steps))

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
        self._lattice()
        across = self._at(self._block.places[:, :-1, 0].reshape(-1, 1))
        if not len(across):
            return
        seen = Block("seen", (len(across),), (0, 1))  # whether this edge across, or an earlier one, is used
        after = np.arange(len(across))[:, None]
        patterns = np.array([[0, 0, 0], [0, 1, 1], [1, ANY, 1]])
        allowed = np.ones((len(across), len(patterns)), bool)
        allowed[-1] = patterns[:, 2] == 1
        parts = [Variables(seen, after - 1), across, Variables(seen, after)]
        self._rules_of_model += seen, Table(self._rule.words, parts, Rows(patterns, [True] * 3), allowed, name="any")

    def answer(self, solution: Sequence[int]) -> list[Any]:
        graph = self._rule.graph
        return graph._spelt(graph._ends.compress(self.read(solution), axis=0))

    def draw(self, picture: Picture, answer: Any) -> None:
        for a, b in answer:
            picture.line(a, b)

    def marked(self) -> tuple[Variables, Notation]:
        graph = self._rule.graph
        words, edges = {0: "has no line", 1: "has a line"}, graph._spelt(graph._ends)
        if isinstance(graph, Lattice):
            return self, Notation(words, _line_or_cross, spots=edges)
        return self, Notation(words, lambda *_: None, spots=edges, name="the edge from {0[0]!r} to {0[1]!r}".format)

    def _lattice(self) -> Lattice:
        if not isinstance(self._rule.graph, Lattice):
            raise RuleError.of(self._rule.words, "only a lattice has faces and directions")
        return self._rule.graph
