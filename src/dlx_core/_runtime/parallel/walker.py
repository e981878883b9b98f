"""One engine at work on a stack."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from time import perf_counter, perf_counter_ns
from typing import Any, NamedTuple

from dlx_core._engines.symmetry.cases import Case, Cases
from dlx_core._entries import Solution
from dlx_core._runtime.parallel import stack as stacks
from dlx_core._runtime.parallel.stack import Frontier, Stack

STEP_COST = 200  # work to follow one step of a path
START_COST = 5_000  # work to take up a subproblem, apart from its path
SMALL_COST = 1_000_000  # a split that adds no more work than this is always worth it
SAVING_COST = 2_000_000_000  # the same for a checkpoint


class Quota(NamedTuple):
    """How much a walker may do at one go, and what it looks for."""

    work: int
    nodes: int
    solutions: int
    keep_solutions: bool  # the solutions are wanted, and not only their number
    bound: int | None = None  # only those that cost less are wanted


class Gain:
    """What some searching has yielded."""

    __slots__ = ("count", "nodes", "solutions", "work")

    def __init__(self, count: int = 0) -> None:
        self.count, self.nodes, self.work = count, 0, 0
        self.solutions: list[Solution] = []

    def add(self, other: Gain) -> None:
        """Adds the numbers only."""
        self.count += other.count
        self.nodes += other.nodes
        self.work += other.work


class Walker:
    """Searches a stack's subproblems, deepest first. The engine needs start(path=) and frontier()."""

    def __init__(
        self, engine: Any, chosen: Sequence[int], forbidden: Sequence[int], cases: Sequence[Case] | None = None
    ) -> None:
        self.engine, self._assumptions = engine, (chosen, forbidden)
        self._search: Any = engine if cases is None else Cases(engine, cases)
        self.ledger = self._search.ledger  # in a refined count, for the pool to empty
        self.stack: Stack | None = None  # None when there is nothing to do
        self._started = False  # the engine is partway through the subproblem at the end of the path
        self._patience = 0  # the engine's work on it before it is worth looking at its frontier again
        self._counters = {"subproblems": 0}  # summed over the subproblems that it has left behind

    def advance(self, quota: Quota) -> Gain:
        engine, gain = self._search, Gain()
        while self.stack is not None and gain.work < quota.work and gain.count < quota.solutions:
            if gain.nodes >= quota.nodes and self.stack:  # a tiny problem may be solved without any node
                break
            if self._started:
                count_before, nodes_before, work_before = engine.count, engine.nodes, engine.work
            else:
                count_before = nodes_before = work_before = 0
                began = perf_counter_ns()
                engine.start(*self._assumptions, stacks.path(self.stack))
                self._started, self._patience = True, 0
                if self.stack:
                    gain.nodes += 1
                    gain.work += START_COST + perf_counter_ns() - began  # the engine's work leaves out the path
            if quota.bound is not None:
                engine.bound = quota.bound
            finished = engine.advance(
                max(quota.work - gain.work, 1),
                quota.nodes - gain.nodes,
                quota.solutions - gain.count,
                quota.keep_solutions,
            )
            gain.count += engine.count - count_before
            gain.nodes += engine.nodes - nodes_before
            gain.work += engine.work - work_before
            if quota.keep_solutions:
                gain.solutions += engine.take()
            if not finished:
                break
            self._leave([])
        return gain

    def split(self) -> Stack | None:
        """Gives away part of the work, but never all. None means that it does not pay yet."""
        given = stacks.split(self.stack) if self.stack else None
        if given is None and self._started and (frontier := self._ripe_frontier()):
            self._leave(frontier)
            given = stacks.split(self.stack) if self.stack else None
        return given

    def turn(
        self, stack: Stack, quota: Quota, seconds: float, clock: Callable[[], float] = perf_counter
    ) -> tuple[Stack | None, Gain]:
        """Works on a stack for about that long, in slices of `quota.work`. Returns what is left, and what it gained."""
        self.stack, total, end = stacks.copy(stack), Gain(), clock() + seconds
        while self.stack is not None:
            nodes, solutions = quota.nodes - total.nodes, quota.solutions - total.count
            gain = self.advance(Quota(quota.work, nodes, solutions, quota.keep_solutions, quota.bound))
            total.add(gain)
            total.solutions += gain.solutions
            spent = gain.nodes >= nodes or gain.count >= solutions
            if spent or clock() >= end:
                if not self._started:
                    break
                frontier = self._search.frontier() if spent else self._ripe_frontier()
                if frontier is not None:
                    self._leave(frontier)
                    break
        left, self.stack = self.stack, None
        return left, total

    def remaining(self) -> tuple[Stack | None, int]:
        """A copy of the work that is left, and the number of solutions already counted that lie within it.

        That number is 0 unless the search is so deep that starting its subproblem again is cheaper than resuming it.
        """
        stack = None if self.stack is None else stacks.copy(self.stack)
        if stack is None or not self._started:
            return stack, 0
        frontier = self._search.frontier()
        if self._cost(frontier) > self._search.work + SAVING_COST:
            return stack, self._search.count
        return stacks.unfold(stack, frontier), 0

    def share(self) -> float:
        """The estimated part of the whole tree that it has left."""
        if self.stack is None:
            return 0.0
        done = self._search.done() if self._started else None
        return stacks.share(self.stack, done or 0.0)

    def counters(self) -> Counter[str]:
        counters = Counter(self._counters)
        if self._started and not self._search.broken:
            counters.update(self._search.counters(), subproblems=1)
        return counters

    def _ripe_frontier(self) -> Frontier | None:
        """The engine's frontier, once it has done as much work as following the paths to its parts would add."""
        work = self._search.work
        if work < self._patience:
            return None
        frontier: Frontier = self._search.frontier()
        cost, parts = self._cost(frontier), sum(len(rest) for _, _, _, rest in frontier)
        if parts > 1 and cost <= work + SMALL_COST:
            return frontier
        self._patience = max(min(cost, 2 * work), work + work // 4)
        return None

    def _cost(self, frontier: Frontier) -> int:
        above = len(self.stack or ())
        return STEP_COST * sum(depth * len(rest) for depth, (_, _, _, rest) in enumerate(frontier, above))

    def _leave(self, frontier: Frontier) -> None:
        assert self.stack is not None
        self._counters["subproblems"] += 1
        for name, value in self._search.counters().items():
            self._counters[name] = self._counters.get(name, 0) + value
        self.stack, self._started = stacks.unfold(self.stack, frontier), False
