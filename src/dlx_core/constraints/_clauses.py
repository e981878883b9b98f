"""The clauses of the constraints on graphs. Edge k of a graph joins the vertices `ends[2k]` and `ends[2k + 1]`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest
from typing import Protocol

from dlx_core._formula import FALSE, PAIRWISE, Formula
from dlx_core.constraints._elimination import Elimination, Links, parents, require_one_part
from dlx_core.constraints._numbers import Binary, Number, Unary

UNARY_FOR_ONE_PART = 128  # sizes up to these are counted in unary, and larger ones in binary
UNARY_FOR_MANY_PARTS = 16


class Encoding(Protocol):
    def expected(self) -> int:
        """Roughly how many clauses there will be."""

    def write(self, formula: Formula, literals: Sequence[int], /) -> None: ...


class Lines:
    """The edges that are on form one loop, or else paths."""

    def __init__(self, n: int, ends: Sequence[int]) -> None:
        self.n, self.ends, self.order = n, ends, Elimination(n, ends)

    def expected(self) -> int:
        return self.order.expected()

    def write(self, formula: Formula, edges: Sequence[int], closed: bool) -> None:
        stars: list[list[int]] = [[] for _ in range(self.n)]
        for end, vertex in enumerate(self.ends):
            if edges[end // 2] != FALSE:
                stars[vertex].append(edges[end // 2])
        for star in stars:
            self._write_degree(formula, star, closed)
        links = self.order.links(formula, edges, acyclic=not closed)
        if closed:
            formula.add(*edges)
            require_one_part(formula, links, [formula.any(star) for star in stars])

    @staticmethod
    def _write_degree(formula: Formula, star: list[int], closed: bool) -> None:
        """At most two of a vertex's edges are on, and in a loop never just one."""
        if len(star) <= PAIRWISE:
            for trio in combinations(star, 3):
                formula.add(*(-edge for edge in trio))
            for k, edge in enumerate(star if closed else ()):
                formula.add(-edge, *star[:k], *star[k + 1 :])
        else:
            one, two, three = formula._unary(star, 3)
            formula.add(-three)
            if closed:
                formula.add(-one, two)


def regions(n: int, ends: Sequence[int], least: int, most: int, single: bool, root: int | None) -> Encoding:
    """The vertices that are on form regions of these sizes. With `single` or a `root`, there is at most one."""
    if single or root is not None:
        return _OnePart(n, ends, least, min(most, n), root)
    return _ManyParts(n, ends, least, min(most, n))


def _induced(formula: Formula, ends: Sequence[int], on: Sequence[int]) -> list[int]:
    """For each edge, a literal that says that both its ends are on."""
    return [formula.all([on[u], on[v]]) for u, v in zip(ends[::2], ends[1::2])]


def _numbers(n: int, least: int, most: int, unary_up_to: int) -> Unary | Binary:
    """A way to count that can tell whether a size is within these bounds."""
    top = most + 1 if most < n else least
    return Unary(top) if top <= unary_up_to else Binary(most)


class _OnePart:
    """Counts the vertices that are on, and links them. No link needs to be longer than the largest size."""

    def __init__(self, n: int, ends: Sequence[int], least: int, most: int, root: int | None) -> None:
        self.n, self.ends, self.least, self.most, self.root = n, ends, least, most, root
        self.numbers = _numbers(n, least, most, UNARY_FOR_ONE_PART)
        self.order = Elimination(n, ends, root, longest=most)

    def expected(self) -> int:
        return self.order.expected() + self.numbers.expected(self.n, of_one_literal=True)

    def write(self, formula: Formula, on: Sequence[int]) -> None:
        if self.root is not None:
            for literal in on:
                formula.add(-literal, on[self.root])
        require_one_part(formula, self.order.links(formula, _induced(formula, self.ends, on)), on, self.root)
        if self.least > 1 or self.most < self.n:
            size = self.numbers.total(formula, [[literal] for literal in on if literal != FALSE])
            some = formula.any(on) if self.root is None else on[self.root]
            formula.add(-some, self.numbers.at_least(formula, size, self.least))
            if self.most < self.n:
                formula.add(-self.numbers.at_least(formula, size, self.most + 1))


def _subtrees(
    formula: Formula, links: Links, on: Sequence[int], numbers: Unary | Binary, most: int
) -> Iterator[tuple[int, Number, dict[int, int]]]:
    """Each vertex, the size of its subtree, which must be at most `most`, and the literals for who is its parent."""
    terms: dict[int, list[Number]] = {vertex: [[on[vertex]]] for vertex in links}
    for vertex, onward in links.items():
        size = numbers.total(formula, terms.pop(vertex))
        if most < len(links):
            formula.add(-numbers.at_least(formula, size, most + 1))
        size = numbers.shortened(size, most)
        choices = {other: chosen for other, chosen in parents(formula, onward) if chosen != FALSE}
        for other, chosen in choices.items():
            terms[other].append([formula.all([chosen, literal]) for literal in size])
        yield vertex, size, choices


class _ManyParts:
    """Adds up each region along its tree. Long links are not needed, since a subtree below one is too large already."""

    def __init__(self, n: int, ends: Sequence[int], least: int, most: int) -> None:
        self.ends, self.least, self.most = ends, least, most
        self.numbers = _numbers(n, least, most, UNARY_FOR_MANY_PARTS)
        self.order = Elimination(n, ends, longest=most)

    def expected(self) -> int:
        return self.order.expected() + self.numbers.expected(self.order.n_links, of_one_literal=False)

    def write(self, formula: Formula, on: Sequence[int]) -> None:
        links = self.order.links(formula, _induced(formula, self.ends, on))
        for vertex, size, _ in _subtrees(formula, links, on, self.numbers, self.most):
            formula.add(-on[vertex], *links[vertex].values(), self.numbers.at_least(formula, size, self.least))


class UnequalParts:
    """Adds up each region along its tree, hands the total back down, and compares the totals across each cut."""

    def __init__(self, n: int, ends: Sequence[int], least: int) -> None:
        self.n, self.ends, self.least = n, ends, max(least, 1)
        self.numbers, self.order = Binary(n), Elimination(n, ends)

    def expected(self) -> int:
        return self.order.expected() + self.numbers.expected(self.order.n_links + len(self.ends) // 2, False)

    def write(self, formula: Formula, literals: Sequence[int]) -> None:
        on, cuts = literals[: self.n], literals[self.n :]
        edges = list(zip(self.ends[::2], self.ends[1::2], cuts))
        links = self.order.links(formula, [formula.all([on[u], on[v], -cut]) for u, v, cut in edges])
        totals: dict[int, Number] = {}
        for vertex, size, choices in reversed(list(_subtrees(formula, links, on, self.numbers, self.n))):
            # Exactly one of these sources is chosen, so each bit of the total is determined.
            sources = [(chosen, totals[other]) for other, chosen in choices.items()]
            sources.append((-formula.any(links[vertex].values()), size))
            totals[vertex] = [formula._fresh() for _ in range(self.n.bit_length())]
            for chosen, source in sources:
                for bit, same in zip_longest(totals[vertex], source, fillvalue=FALSE):
                    formula.add(-chosen, -bit, same)
                    formula.add(-chosen, bit, -same)
        large = {vertex: self.numbers.at_least(formula, total, self.least) for vertex, total in totals.items()}
        for u, v, cut in edges:
            for end in u, v:
                formula.add(-cut, on[end])
                formula.add(-cut, large[end])
            differences = [formula.all([s * a, -s * b]) for a, b in zip(totals[u], totals[v]) for s in (1, -1)]
            formula.add(-cut, *differences)
