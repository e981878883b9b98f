"""Says in clauses which vertices of a graph are joined, by eliminating the vertices one by one.

A vertex that is eliminated leaves a *link* between each two of its remaining neighbours. So a link is true just when a
path joins its ends, and all the inner vertices of that path were eliminated before both. The last vertex of a connected
part is then the only one without a true link to a later vertex. Each other vertex has a *parent*, which is the first of
the later vertices to which it is linked, and that makes each part a tree that the graph alone determines.

Unit propagation finds the links of a path as soon as the path is there, which is why a SAT solver does well on them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations

from dlx_core._formula import FALSE, MOST_CLAUSES, TRUE, Formula, too_large
from dlx_core.polling import poll

Links = dict[int, dict[int, int]]  # by vertex and later vertex, both in the order of elimination: a literal

CLAUSES_OF_A_TRIANGLE, CLAUSES_OF_AN_EDGE = 4, 6


class Elimination:
    """An order for the vertices, which always takes one with the fewest neighbours.

    Edge k joins `ends[2k]` and `ends[2k + 1]`. `last` is kept to the end. Links that could stand only for paths of more
    than `longest` edges are left out. If there would be too many clauses, the order is left unfinished.
    """

    def __init__(self, n: int, ends: Sequence[int], last: int | None = None, longest: int | None = None) -> None:
        self.ends = ends
        self.later: dict[int, list[int]] = {}  # the neighbours that each vertex has when it is eliminated
        self.triangles = self.n_links = 0
        longest = n if longest is None else longest
        lengths: list[dict[int, int]] = [{} for _ in range(n)]  # of the shortest path that each link can stand for
        for u, v in zip(ends[::2], ends[1::2]):
            if u != v:
                lengths[u][v] = lengths[v][u] = 1
        waiting = [(len(around), vertex) for vertex, around in enumerate(lengths) if vertex != last]
        heapify(waiting)
        while waiting and self.expected() <= MOST_CLAUSES:
            degree, vertex = heappop(waiting)
            around = lengths[vertex]
            if vertex in self.later or degree != len(around):
                continue
            poll()
            self.later[vertex] = list(around)
            self.n_links += degree
            for a, b in combinations(around, 2):
                if (length := around[a] + around[b]) <= longest:
                    self.triangles += 1
                    if length < lengths[a].get(b, n + length):
                        lengths[a][b] = lengths[b][a] = length
            for other in around:
                del lengths[other][vertex]
                if other != last:
                    heappush(waiting, (len(lengths[other]), other))
        if last is not None:
            self.later[last] = []
        self._lengths, self._longest = lengths, longest

    def expected(self) -> int:
        return CLAUSES_OF_A_TRIANGLE * self.triangles + CLAUSES_OF_AN_EDGE * (len(self.ends) // 2)

    def links(self, formula: Formula, edges: Sequence[int], acyclic: bool = False) -> Links:
        """The links, given a literal for each edge. `acyclic` forbids cycles, if no vertex can have three edges."""
        if self.expected() > MOST_CLAUSES:
            raise too_large("this graph")
        place = {vertex: k for k, vertex in enumerate(self.later)}
        links: Links = {
            v: dict.fromkeys(sorted(later, key=place.__getitem__), FALSE) for v, later in self.later.items()
        }
        add = formula.add

        def join(a: int, b: int, first: int, second: int) -> None:
            """The link from a to b is also true if both of these are."""
            old = links[a][b]
            if acyclic:
                add(-old, -first, -second)
            if old == FALSE or FALSE in (first, second):
                links[a][b] = formula.any([old, formula.all([first, second])])
            else:
                links[a][b] = new = formula._fresh()
                add(new, -old)
                add(new, -first, -second)
                add(-new, old, first)
                add(-new, old, second)

        for u, v, edge in zip(self.ends[::2], self.ends[1::2], edges):
            if u != v:
                join(*((u, v) if place[u] < place[v] else (v, u)), edge, TRUE)
        for vertex, onward in links.items():
            length = self._lengths[vertex]
            for a, b in combinations(onward, 2):
                if length[a] + length[b] <= self._longest:
                    join(a, b, onward[a], onward[b])
        return links


def require_one_part(formula: Formula, links: Links, on: Sequence[int], root: int | None = None) -> None:
    """Each vertex that is on is linked to a later one, unless it is the last that is on, or is the root."""
    one_follows = FALSE if root is None else TRUE
    for vertex in reversed(links):
        if vertex != root:
            formula.add(-on[vertex], -one_follows, *links[vertex].values())
            one_follows = formula.any([one_follows, on[vertex]])


def parents(formula: Formula, onward: dict[int, int]) -> Iterator[tuple[int, int]]:
    """For one vertex's links: each later vertex, and a literal that says that it is the parent."""
    earlier: list[int] = []
    for other, link in onward.items():
        earlier = [formula.any(earlier)]
        yield other, formula.all([link, -earlier[0]])
        earlier.append(link)
