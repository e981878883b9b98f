"""The cheapest solutions so far."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappush, heapreplace

from dlx_core._entries import Solution


class Ranking:
    """The k cheapest of the solutions offered. Of equals, those offered first stay."""

    def __init__(self, k: int, costs: Sequence[int] | None) -> None:
        self.k, self.costs, self.changes = k, costs, 0
        self.heap: list[tuple[int, Solution]] = []  # by negated cost
        self.members: set[Solution] = set()

    @property
    def bound(self) -> int | None:
        """What a further solution must cost less than."""
        return -self.heap[0][0] if len(self.heap) == self.k else None

    @property
    def batch(self) -> int:
        """How many solutions branch and bound may find before its bound is worth lowering."""
        return min(1 + self.k // 16, 256)

    def offer(self, solutions: list[Solution]) -> None:
        heap = self.heap
        for solution in solutions:
            entry = -sum(map(self.costs.__getitem__, solution)) if self.costs else 0, solution
            if (len(heap) == self.k and entry[0] <= heap[0][0]) or solution in self.members:
                continue
            self.members.add(solution)
            self.changes += 1
            if len(heap) < self.k:
                heappush(heap, entry)
            else:
                self.members.remove(heapreplace(heap, entry)[1])

    def in_order(self) -> list[Solution]:
        self.changes = 0
        return [solution for _, solution in sorted((-negated, solution) for negated, solution in self.heap)]
