"""A constraint on the vertices of a graph: those that are on form one connected part."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import Any, ClassVar, TypeVar

from dlx_core._entries import Coloured
from dlx_core._errors import InputError
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._components import Components
from dlx_core.constraints._edges import checked_ends, items_and_ends
from dlx_core.constraints.hook import Propagator

C = TypeVar("C", bound="Connected")

_MAY_BE_EMPTY = "or-empty"  # in a directive


class Connected(Constraint):
    """The vertices whose facts are true form exactly one connected part or, with `may_be_empty`, at most one."""

    name: ClassVar[str] = "connected"
    _ends: array[int]  # edge k joins the vertices, and so the facts, that are numbered _ends[2k] and _ends[2k + 1]

    def __init__(
        self,
        edges: Iterable[Any],
        colour: Hashable = 1,
        *,
        vertices: Iterable[Hashable] = (),
        may_be_empty: bool = False,
    ) -> None:
        """Each vertex is a secondary item, and is on when that item has `colour`.

        `edges` is pairs of vertices, a networkx graph or its `edges`. `vertices` adds those that are on no edge; a
        networkx graph lists them itself. `may_be_empty` also accepts a solution in which no vertex is on.
        """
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
        self.may_be_empty = may_be_empty

    @classmethod
    def from_arrays(
        cls: type[C], facts: Sequence[tuple[Hashable, Hashable]], ends: Any, *, may_be_empty: bool = False
    ) -> C:
        """The bulk form: vertex k is on when `facts[k]` is true, and `ends[n, 2]` holds the vertices of each edge."""
        self = cls.__new__(cls)
        self._ends, n_vertices = checked_ends(ends)
        if n_vertices > len(facts):
            raise ValueError(f"vertex {n_vertices - 1} has no fact")
        self.facts, self.may_be_empty = facts, may_be_empty
        return self

    def _neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in range(len(self.facts))]
        for u, v in zip(self._ends[::2], self._ends[1::2]):
            neighbours[u].append(v)
            neighbours[v].append(u)
        return neighbours

    def holds(self, true: Set[int]) -> bool:
        if not true:
            return self.may_be_empty
        neighbours, unreached = self._neighbours(), set(true)
        reached = [unreached.pop()]
        for vertex in reached:
            reached += unreached.intersection(neighbours[vertex])
            unreached.difference_update(neighbours[vertex])
        return not unreached

    def propagator(self) -> Propagator:
        return Components(self._ends, len(self.facts), self.may_be_empty)

    def _places(self) -> tuple[array[int], array[int]]:
        return self._ends, array("i", (k // 2 for k in range(len(self._ends))))

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        """A line for each vertex, with its fact and the numbers, from 0, of its earlier neighbours."""
        rows = [[_MAY_BE_EMPTY] if self.may_be_empty else []]
        for vertex, (fact, neighbours) in enumerate(zip(self.facts, self._neighbours())):
            rows.append([spell(*fact), *(str(other) for other in neighbours if other < vertex)])
        return rows

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        if rows[0] not in ([], [_MAY_BE_EMPTY]):
            raise ValueError(f"expected '| dlx: {cls.name}' or '| dlx: {cls.name} {_MAY_BE_EMPTY}', and then vertices")
        secondary, n_vertices = set(problem.secondary), len(rows) - 1
        self, facts = cls.__new__(cls), []
        self._ends, self.may_be_empty = array("i"), bool(rows[0])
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
        return self
