"""Constraints on the edges of a graph: a single loop, and paths without a cycle."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, ClassVar, TypeVar

from dlx_core._entries import Coloured
from dlx_core._errors import InputError
from dlx_core._formula import Formula
from dlx_core._words import distinct_words
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._edges import Edge, checked_ends, items_and_ends
from dlx_core.constraints._fragments import Fragments
from dlx_core.constraints.hook import Propagator

G = TypeVar("G", bound="_GraphConstraint")

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


class _GraphConstraint(Constraint):
    """Fact k switches on the edge between the vertices numbered _ends[2k] and _ends[2k + 1]."""

    vertices: Sequence[Hashable]
    _ends: array[int]

    def __init__(self, edges: Mapping[Any, Edge] | Iterable[Any], colour: Hashable = 1) -> None:
        """`edges` maps secondary items to pairs of vertices. An edge is on when its item has `colour`.

        It may also be pairs of vertices, a networkx graph or its `edges`. Each edge is then its own item.
        """
        self._join((Coloured(item, colour), ends) for item, ends in items_and_ends(edges))

    def _join(self, edges: Iterable[tuple[Coloured, Edge]]) -> None:
        numbers: dict[Hashable, int] = {}
        facts, self._ends = [], array("i")
        for fact, (u, v) in edges:
            if u == v:
                raise ValueError(f"the edge {fact.item!r} joins {u!r} to itself")
            facts.append(fact)
            self._ends.extend([numbers.setdefault(u, len(numbers)), numbers.setdefault(v, len(numbers))])
        self.facts, self.vertices = tuple(facts), tuple(numbers)

    @classmethod
    def from_arrays(
        cls: type[G], facts: Sequence[tuple[Hashable, Hashable]], ends: Any, vertices: Sequence[Hashable] | None = None
    ) -> G:
        """The bulk form: `ends[n, 2]` holds the vertex numbers of each fact's edge, and `vertices` their names."""
        self = cls.__new__(cls)
        self._ends, count = checked_ends(ends)
        if len(self._ends) != 2 * len(facts):
            raise ValueError(f"there are {len(facts)} facts but {len(self._ends) // 2} edges")
        if vertices is not None and count > len(vertices):
            raise ValueError(f"vertex {count - 1} has no name")
        self.facts, self.vertices = facts, range(count) if vertices is None else vertices
        return self

    def _stars(self) -> list[tuple[Hashable, Iterable[int]]]:
        """The edges at each vertex."""
        stars: dict[int, list[int]] = {}
        for end, vertex in enumerate(self._ends):
            stars.setdefault(vertex, []).append(end // 2)
        return [("vertex", star) for star in stars.values()]

    def _places(self) -> tuple[array[int], array[int]]:
        return array("i", (k // 2 for k in range(len(self._ends)))), self._ends

    def _expected_clauses(self) -> int:
        from dlx_core.constraints._clauses import Lines

        return Lines(len(self.vertices), self._ends).expected()

    def _write_lines(self, formula: Formula, literals: Sequence[int], closed: bool) -> None:
        from dlx_core.constraints._clauses import Lines

        Lines(len(self.vertices), self._ends).write(formula, literals, closed)

    def _neighbours(self, true: Set[int]) -> dict[int, list[int]]:
        neighbours: dict[int, list[int]] = {}
        for k in true:
            u, v = self._ends[2 * k : 2 * k + 2]
            neighbours.setdefault(u, []).append(v)
            neighbours.setdefault(v, []).append(u)
        return neighbours

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        words = distinct_words(self.vertices)
        ends = [words[v] for v in self._ends]
        return [["edges"], *([spell(*fact), *ends[2 * k : 2 * k + 2]] for k, fact in enumerate(self.facts))]

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        if rows[0] != ["edges"]:
            raise ValueError(f"expected '| dlx: {cls.name} edges', and then a line '| dlx: + ITEM:COLOUR U V' an edge")
        secondary = set(problem.secondary)
        edges = []
        for k, row in enumerate(rows[1:], 1):
            fact = row[0] if row else ""
            item, _, colour = fact.partition(":")
            if len(row) != 3 or not colour:
                raise InputError("an edge is written as '| dlx: + ITEM:COLOUR U V'", line=k)
            if item not in secondary:
                raise InputError(f"the edge {item!r} is not a secondary item", line=k)
            if row[1] == row[2]:
                raise InputError(f"the edge {item!r} joins {row[1]!r} to itself", line=k)
            edges.append((Coloured(item, colour), (row[1], row[2])))
        self = cls.__new__(cls)
        self._join(edges)
        return self


def _walk(neighbours: dict[int, list[int]], start: int) -> list[int]:
    """The vertices from `start` to a path's end, or once around a cycle, leaving towards the lower neighbour."""
    walk, here = [start], min(neighbours[start])
    while here != start:
        walk.append(here)
        if len(neighbours[here]) != 2:
            break
        one, other = neighbours[here]
        here = other if one == walk[-2] else one
    return walk


class SingleLoop(_GraphConstraint):
    """The edges that are on form exactly one cycle. It need not visit every vertex, but it cannot be empty."""

    name: ClassVar[str] = "loop"

    @classmethod
    def from_names(
        cls, primary: Iterable[Hashable], secondary: Iterable[Hashable], colour: Hashable = "1"
    ) -> SingleLoop:
        """Knuth's convention: a name of two base-62 digits is a vertex if both are even, and an edge if one is."""
        self = cls.__new__(cls)
        self._join((Coloured(item, colour), ends) for item, ends in _named_edges(primary, secondary).items())
        return self

    def holds(self, true: Set[int]) -> bool:
        neighbours = self._neighbours(true)
        if not neighbours or any(len(around) != 2 for around in neighbours.values()):
            return False
        return len(_walk(neighbours, min(neighbours))) == len(neighbours)

    def symmetry_pattern(self) -> list[tuple[Hashable, Iterable[int]]]:
        return self._stars()

    def _parameters(self) -> Hashable:
        return ()

    def propagator(self) -> Propagator:
        rule_is_unchanged = type(self).holds is SingleLoop.holds
        return Fragments(self._ends, len(self.vertices), True, rule_is_unchanged)

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        self._write_lines(formula, literals, closed=True)

    def describe(self, true: Set[int]) -> dict[str, Any]:
        if not self.holds(true):
            return {}
        neighbours = self._neighbours(true)
        return {"loop": [self.vertices[v] for v in _walk(neighbours, min(neighbours))]}

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        """The directive is only the name, if Knuth's naming convention gives the same graph."""
        rows = super().directive(spell, problem) or []
        items = list(problem._spelled().item_words)
        try:
            named = _named_edges(items[: len(problem.primary)], items[len(problem.primary) :])
        except ValueError:
            return rows
        conventional_edges = sorted([f"{item}:1", *sorted(map(str, ends))] for item, ends in named.items())
        actual_edges = sorted([fact, *sorted(ends)] for fact, *ends in rows[1:])
        return [] if named and conventional_edges == actual_edges else rows

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        if rows != [[]]:
            return super().from_directive(rows, problem)
        loop = cls.from_names(problem.primary, problem.secondary)
        if not loop.facts:
            raise ValueError("the loop has no edges: no secondary item has a name such as 01 or 10")
        return loop


class NoCycle(_GraphConstraint):
    """The edges that are on form disjoint paths: no vertex has three, and there is no cycle."""

    name: ClassVar[str] = "no-cycle"

    def holds(self, true: Set[int]) -> bool:
        neighbours = self._neighbours(true)
        if any(len(around) > 2 for around in neighbours.values()):
            return False
        walked = sum(len(_walk(neighbours, v)) for v, around in neighbours.items() if len(around) == 1)
        return walked == 2 * len(neighbours)  # each path is walked from both ends, and a cycle not at all

    def symmetry_pattern(self) -> list[tuple[Hashable, Iterable[int]]]:
        return self._stars()

    def _parameters(self) -> Hashable:
        return ()

    def propagator(self) -> Propagator:
        rule_is_unchanged = type(self).holds is NoCycle.holds
        return Fragments(self._ends, len(self.vertices), False, rule_is_unchanged)

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        self._write_lines(formula, literals, closed=False)


def _named_edges(primary: Iterable[Hashable], secondary: Iterable[Hashable]) -> dict[Hashable, Edge]:
    def points(items: Iterable[Hashable]) -> dict[tuple[int, int], str]:
        names = (x for x in items if isinstance(x, str) and len(x) == 2 and x[0] in _DIGITS and x[1] in _DIGITS)
        return {(_DIGITS.index(name[0]), _DIGITS.index(name[1])): name for name in names}

    vertices = points(primary)
    for (x, y), name in vertices.items():
        if (x + y) % 2:
            raise ValueError(f"in the loop's naming convention {name!r} is an edge, so it must be secondary")
    edges: dict[Hashable, Edge] = {}
    for (x, y), name in points(secondary).items():
        if x % 2 == y % 2 == 0:
            raise ValueError(f"in the loop's naming convention {name!r} is a vertex, so it must be primary")
        if (x + y) % 2:
            u, v = (x - x % 2, y - y % 2), (x + x % 2, y + y % 2)
            if u not in vertices or v not in vertices:
                raise ValueError(f"in the loop's naming convention {name!r} is an edge, but an end is not declared")
            edges[name] = vertices[u], vertices[v]
    return edges
