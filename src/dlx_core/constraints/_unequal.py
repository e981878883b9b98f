"""A constraint on the edges of a graph: those that are cut part regions of different sizes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence, Set
from typing import TYPE_CHECKING, Any, ClassVar

from dlx_core._entries import Coloured, joined_facts
from dlx_core._formula import Formula
from dlx_core.constraints._base import Constraint
from dlx_core.constraints.hook import Propagator

if TYPE_CHECKING:
    from dlx_core.constraints._clauses import Encoding

Fact = tuple[Hashable, Hashable]


class UnequalRegions(Constraint):
    """Each edge that is cut lies between two regions that differ in size, and that both have at least `least` vertices.

    A region is a connected part of the vertices that are on, once the cut edges are gone. Vertex k is on when
    `vertices[k]` is true. The edge between the two vertices `ends[k]` is cut when `cuts[k]` is true.
    """

    name: ClassVar[str] = "unequal-regions"

    def __init__(
        self, vertices: Sequence[Fact], cuts: Sequence[Fact], ends: Sequence[Sequence[int]], least: int = 1
    ) -> None:
        self.facts, self._least = joined_facts(vertices, cuts), least
        n = len(vertices)
        if len(ends) != len(cuts) or not all(len(pair) == 2 and 0 <= min(pair) <= max(pair) < n for pair in ends):
            raise ValueError(f"each edge needs one fact, and two vertices from 0 to {n - 1}")
        self._ends = {cut: (int(u), int(v)) for cut, (u, v) in enumerate(ends, n)}  # by an edge's fact
        self._arcs: list[list[tuple[int, int]]] = [[] for _ in range(n)]  # an edge's fact, and its other end
        for cut, (u, v) in self._ends.items():
            self._arcs[u].append((cut, v))
            self._arcs[v].append((cut, u))

    def holds(self, true: Set[int]) -> bool:
        def size(start: int) -> int:
            region = [start] if start in true else []
            for vertex in region:
                region += {to for cut, to in self._arcs[vertex] if to in true and cut not in true} - set(region)
            return len(region)

        sides = (sorted(map(size, ends)) for cut, ends in self._ends.items() if cut in true)
        return all(max(self._least, 1) <= smaller < larger for smaller, larger in sides)

    def propagator(self) -> Propagator:
        return _Cuts()

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        self._encoding().write(formula, literals)

    def _expected_clauses(self) -> int:
        return self._encoding().expected()

    def _encoding(self) -> Encoding:
        from dlx_core.constraints._clauses import UnequalParts

        return UnequalParts(len(self._arcs), [end for ends in self._ends.values() for end in ends], self._least)

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        """A line for each vertex with its fact, and then one for each edge with its fact and its vertices."""
        rows = [[spell(*fact), *map(str, self._ends.get(number, ()))] for number, fact in enumerate(self.facts)]
        return [[str(self._least)], *rows]

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        numbers = [*rows[0], *(word for row in rows[1:] for word in row[1:])]
        well_formed = len(rows[0]) == 1 and all(len(row) in (1, 3) and ":" in row[0] for row in rows[1:])
        if not well_formed or not all(word.isascii() and word.isdigit() for word in numbers):
            raise ValueError(
                f"expected '| dlx: {cls.name} LEAST', then ITEM:COLOUR or ITEM:COLOUR VERTEX VERTEX a line"
            )
        vertices = [Coloured(*row[0].split(":", 1)) for row in rows[1:] if len(row) == 1]
        cuts = [Coloured(*row[0].split(":", 1)) for row in rows[1:] if len(row) == 3]
        ends = [(int(row[1]), int(row[2])) for row in rows[1:] if len(row) == 3]
        return cls(vertices, cuts, ends, int(rows[0][0]))


class _Cuts(Propagator):
    """Looks at both sides of each edge that is cut. It only rejects, since a search seldom cuts one."""

    constraint: UnequalRegions

    def start(self) -> None:
        self.n_cuts, self.cuts = self.cells(1), [0] * len(self.constraint._ends)
        self.blamed: list[int] = []

    def notice(self, fact: int, value: bool) -> None:
        if value and fact in self.constraint._ends:
            self.cuts[self.n_cuts[0]] = fact
            self.n_cuts[0] += 1

    def propagate(self) -> bool:
        for cut in self.cuts[: self.n_cuts[0]]:
            if (blamed := self._fault(*self.constraint._ends[cut])) is not None:
                self.blamed = [cut, *blamed]
                return False
        return True

    def reason(self, fact: int | None) -> list[int]:
        return self.blamed

    def _fault(self, u: int, v: int) -> list[int] | None:
        """Settled facts which show that the edge between these vertices cannot be cut, if there are any."""
        least = self.constraint._least
        for end in (u, v):
            if self.value(end) is False:
                return [end]
        # Both regions together, and then each alone, must have enough room.
        for start, enough, across_cuts in ((u, 2 * least + 1, True), (u, least, False), (v, least, False)):
            room, border = self._room(start, enough, across_cuts)
            if room < enough:
                return border
        (first, inside_first), (second, inside_second) = self._settled_part(u), self._settled_part(v)
        if v in first:
            return inside_first
        if len(first) == len(second):
            (room_u, border_u), (room_v, border_v) = (self._room(end, len(first) + 1, False) for end in (u, v))
            if room_u == room_v == len(first):
                return inside_first + inside_second + border_u + border_v
        return None

    def _room(self, start: int, enough: int, across_cuts: bool) -> tuple[int, list[int]]:
        """How many vertices could be reached from this one, until they are enough, and the facts that block the way."""
        reached, met, border = [start], {start}, []
        for vertex in reached:
            if len(reached) >= enough:
                break
            for cut, to in self.constraint._arcs[vertex]:
                if to in met:
                    continue
                if self.value(to) is False:
                    border.append(to)
                elif self.value(cut) and not across_cuts:
                    border.append(cut)
                else:
                    met.add(to)
                    reached.append(to)
        return len(reached), border

    def _settled_part(self, start: int) -> tuple[set[int], list[int]]:
        """The vertices that are sure to be in a region with this one, and the facts that join them to it."""
        reached, met = [start], {start}
        joining: list[int] = []
        for vertex in reached:
            for cut, to in self.constraint._arcs[vertex]:
                if to not in met and self.value(to) and self.value(cut) is False:
                    met.add(to)
                    reached.append(to)
                    joining += (cut, to)
        return met, joining
