"""The cheapest solutions so far."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappush, heapreplace

from dlx_core._entries import Solution


class Ranking:
    """The k cheapest of the solutions offered. Among solutions of equal cost, those offered first stay."""

    def __init__(self, k: int, costs: Sequence[int] | None) -> None:
        self.k, self.costs = k, costs
        self.changes = 0  # solutions that have entered the ranking since `in_order` was last called
        self.heap: list[tuple[int, Solution]] = []  # each has its cost negated, so the dearest is on top
        self.members: set[Solution] = set()

    @property
    def bound(self) -> int | None:
        """What a further solution must cost less than, or None while there are fewer than k."""
        return -self.heap[0][0] if len(self.heap) == self.k else None

    @property
    def batch(self) -> int:
        """How many solutions branch and bound may find before its bound is worth lowering."""
        return min(1 + self.k // 16, 256)

    def offer(self, solutions: list[Solution]) -> None:
        heap = self.heap
        for solution in solutions:
            cost = sum(map(self.costs.__getitem__, solution)) if self.costs else 0
            too_dear = len(heap) == self.k and cost >= -heap[0][0]
            if too_dear or solution in self.members:
                continue
            self.members.add(solution)
            self.changes += 1
            if len(heap) < self.k:
                heappush(heap, (-cost, solution))
            else:
                _, dearest = heapreplace(heap, (-cost, solution))
                self.members.remove(dearest)

    def in_order(self) -> list[Solution]:
        self.changes = 0
        return [solution for _, solution in sorted((-negated, solution) for negated, solution in self.heap)]
