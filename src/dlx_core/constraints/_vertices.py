"""What the constraints on the vertices of a graph have in common: the graph, and how a file holds it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import Any

from dlx_core._entries import Coloured
from dlx_core._errors import InputError
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._edges import checked_ends, items_and_ends


class VertexConstraint(Constraint):
    """A constraint whose facts are the vertices of a graph. A vertex is on when its fact is true."""

    _ends: array[int]  # edge k joins the vertices, and so the facts, that are numbered _ends[2k] and _ends[2k + 1]

    def _take_edges(self, edges: Iterable[Any], colour: Hashable, vertices: Iterable[Hashable]) -> None:
        if isinstance(edges, dict):
            raise TypeError("give the edges as pairs of vertices; for lists of neighbours, use networkx.Graph(lists)")
        listed = list(getattr(edges, "nodes", ()))
        listed += sorted(vertices, key=repr) if isinstance(vertices, Set) else vertices
        numbers = {vertex: number for number, vertex in enumerate(dict.fromkeys(listed))}
        self._ends = array("i")
        for _, (u, v) in items_and_ends(edges):
            ends = numbers.setdefault(u, len(numbers)), numbers.setdefault(v, len(numbers))
            if u != v:
                self._ends.extend(ends)
        self.facts = tuple(Coloured(vertex, colour) for vertex in numbers)

    def _take_arrays(self, facts: Sequence[tuple[Hashable, Hashable]], ends: Any) -> None:
        self._ends, n_vertices = checked_ends(ends)
        if n_vertices > len(facts):
            raise ValueError(f"vertex {n_vertices - 1} has no fact")
        self.facts = facts

    def _take_rows(self, rows: list[list[str]], problem: Any) -> None:
        """Reads the vertices of a directive, which follow its first row."""
        secondary, n_vertices = set(problem.secondary), len(rows) - 1
        self._ends, facts = array("i"), []
        for vertex, row in enumerate(rows[1:]):
            item, _, colour = (row[0] if row else "").partition(":")
            if not colour:
                raise InputError("a vertex is written as '| dlx: + ITEM:COLOUR NEIGHBOUR...'", line=vertex + 1)
            if item not in secondary:
                raise InputError(f"the vertex {item!r} is not a secondary item", line=vertex + 1)
            facts.append(Coloured(item, colour))
            for word in row[1:]:
                if not (word.isascii() and word.isdigit() and len(word) < 10 and vertex != int(word) < n_vertices):
                    cause = f"a neighbour is the number of another vertex, from 0 to {n_vertices - 1}, not {word!r}"
                    raise InputError(cause, line=vertex + 1)
                self._ends.extend((int(word), vertex))
        self.facts = tuple(facts)

    def _settings(self) -> list[str]:
        """The words that follow the name in the first row of a directive."""
        raise NotImplementedError

    def _neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in range(len(self.facts))]
        for u, v in zip(self._ends[::2], self._ends[1::2]):
            neighbours[u].append(v)
            neighbours[v].append(u)
        return neighbours

    def _parts(self, true: Set[int]) -> list[list[int]]:
        """The connected parts that these vertices form."""
        neighbours, unreached, parts = self._neighbours(), set(true), []
        while unreached:
            part = [unreached.pop()]
            for vertex in part:
                part += unreached.intersection(neighbours[vertex])
                unreached.difference_update(neighbours[vertex])
            parts.append(part)
        return parts

    def _edge_sets(self) -> list[tuple[Hashable, Iterable[int]]]:
        """Each edge comes once, however often it was given."""
        return [("edge", ends) for ends in dict.fromkeys(map(frozenset, zip(self._ends[::2], self._ends[1::2])))]

    def _places(self) -> tuple[array[int], array[int]]:
        return self._ends, array("i", (k // 2 for k in range(len(self._ends))))

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        """A line for each vertex, with its fact and the numbers, from 0, of its earlier neighbours."""
        rows = [self._settings()]
        for vertex, (fact, neighbours) in enumerate(zip(self.facts, self._neighbours())):
            rows.append([spell(*fact), *(str(other) for other in neighbours if other < vertex)])
        return rows
