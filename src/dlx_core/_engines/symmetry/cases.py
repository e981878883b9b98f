"""A search that goes through some *cases* in place of the whole problem, and multiplies what it finds in each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dlx_core._entries import Solution

CASE = -2  # in place of a column: the step (CASE, k) of a path means case k
START_WORK = 5_000  # to take up a case


class Case(NamedTuple):
    """Further assumptions, and the number of solutions that each solution under them stands for."""

    chosen: Sequence[int]
    forbidden: Sequence[int]
    weight: int


def within_case(
    cases: Sequence[Case] | None, chosen: Sequence[int], forbidden: Sequence[int], path: list[tuple[int, int]]
) -> tuple[Sequence[int], Sequence[int], list[tuple[int, int]]]:
    """The assumptions and the path for an engine that knows no cases. If there are any, the first step names one."""
    if not cases:
        return chosen, forbidden, path
    case = cases[path[0][1]]
    return [*chosen, *case.chosen], [*forbidden, *case.forbidden], path[1:]


class Cases:
    """It has the attributes and methods of the engine that it wraps. Its frontier has a first level for the cases."""

    def __init__(self, engine: Any, cases: Sequence[Case]) -> None:
        self.engine, self._cases = engine, cases
        self.name: str = engine.name
        self.ledger = engine.ledger and engine.ledger.blank()

    @property
    def broken(self) -> bool:
        return bool(self.engine.broken)

    def start(
        self, chosen: Iterable[int] = (), forbidden: Iterable[int] = (), path: Iterable[tuple[int, int]] = ()
    ) -> None:
        self.count = self.nodes = self.work = 0
        self._chosen, self._forbidden, self._path = list(chosen), list(forbidden), list(path)
        self._todo = [self._cases[self._path[0][1]]] if self._path else self._cases
        self._finished = 0  # of those
        self._started = False  # the engine is partway through the next
        self._found: list[Solution] = []
        self._counters: Counter[str] = Counter()  # of the finished cases

    def advance(self, work: int, nodes: int, solutions: int, keep_solutions: bool) -> bool:
        most_work, most_nodes, most_solutions = self.work + work, self.nodes + nodes, self.count + solutions
        while self._finished < len(self._todo):
            work, nodes, solutions = most_work - self.work, most_nodes - self.nodes, most_solutions - self.count
            if not self._advance_case(work, nodes, solutions, keep_solutions):
                return False
            if self.work >= most_work or self.nodes >= most_nodes or self.count >= most_solutions:
                break
        return self._finished == len(self._todo)

    def _advance_case(self, work: int, nodes: int, solutions: int, keep_solutions: bool) -> bool:
        engine, case = self.engine, self._todo[self._finished]
        if not self._started:
            engine.start([*self._chosen, *case.chosen], [*self._forbidden, *case.forbidden], self._path[1:])
            self._started = True
            self.work += START_WORK
        count_before, nodes_before, work_before = engine.count, engine.nodes, engine.work
        finished: bool = engine.advance(work, nodes, solutions, keep_solutions)
        self.count += case.weight * (engine.count - count_before)
        if self.ledger is not None and engine.count > count_before:
            self.ledger.add(engine.ledger.take() * self.ledger.weights.constant(case.weight))
        self.nodes += engine.nodes - nodes_before
        self.work += engine.work - work_before
        self._found += engine.take()
        if finished:
            self._counters.update(engine.counters())
            self._finished, self._started = self._finished + 1, False
        return finished

    def take(self) -> list[Solution]:
        found, self._found = self._found, []
        return found

    def frontier(self) -> list[tuple[int, int | None, int, list[int]]]:
        below = self.engine.frontier() if self._started else []
        if self._path:
            return below
        current = self._finished if self._started else None
        return [(CASE, current, self._finished, list(range(self._finished + self._started, len(self._cases)))), *below]

    def done(self) -> float | None:
        within = self.engine.done() if self._started else 0.0
        return None if within is None else (self._finished + within) / max(len(self._todo), 1)

    def counters(self) -> dict[str, int]:
        counters = self._counters.copy()
        if self._started:
            counters.update(self.engine.counters())
        return counters
