"""Cuts a search into many small subproblems, and deals them out to shards.

Every shard does all of this for itself and keeps its own hand. So nothing here may depend on the machine or the clock.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush, heapreplace
from itertools import count
from math import fsum, prod
from random import Random
from typing import Any

from dlx_core._engines.links.search import Links
from dlx_core._engines.scout import Steps
from dlx_core._engines.symmetry.cases import Case, Cases, within_case
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel import stack as stacks
from dlx_core._runtime.parallel.pool import Progress
from dlx_core._runtime.parallel.stack import Stack

FEWEST_EACH, MOST_EACH = 128, 1024  # the subproblems that are wanted for each shard
MANY, MOST_SUBPROBLEMS = 16_000, 500_000  # in all; only a long count pays for more than the first
OUTSIZE = 8  # one that is this many times the wanted size is split although there are enough
SUBPROBLEM_COST = 5_000  # work to make, deal and hash one
START_COST, STEP_COST = 10_000, 1_000  # work to take an engine to a subproblem, and for each step on the way
FEWEST_PROBES, MOST_PROBES = 2, 1000  # of one subproblem
EQUAL = 0.5  # the weight that equal parts keep beside the estimates of probes
LEVELS = 2  # of the tree, over which the probes are expected to be spread
LARGEST = 1e300  # an estimate may be infinite

Subproblem = tuple[
    float, float, Stack
]  # minus its estimated share of the search, a random number that breaks ties, and its path


class Dealer:
    """It splits the largest subproblem again and again. Probes tell which that is, if there is work to spare."""

    def __init__(self, cache: EngineCache, assumed: Case, cases: Sequence[Case] | None, shards: int) -> None:
        self._model, self._assumed, self._cases, self._shards = cache.model, assumed, cases, shards
        self._cache = cache
        self._probes: Any = cache.build("probes", None)
        self._random = Random(0).random  # Python promises the same numbers in every version
        self._open: list[Subproblem] = []  # a heap
        self._found = [0] * shards  # the solutions that turn up on the way go to each shard in turn
        self._turns = count()
        self._work = self._probing = 0  # the work of splitting, and of probes

    def deal(self, index: int, allowance: float) -> Steps[tuple[Progress, str]]:
        """The work of that shard, and a hash of the work of all. It may take about that `allowance` of work."""
        fewest = min(FEWEST_EACH * self._shards, max(MANY, 2 * self._shards))
        allowance = max(allowance / 2, 2 * SUBPROBLEM_COST * fewest)  # for splitting, and as much again for probes
        wanted = min(max(fewest, allowance / (4 * SUBPROBLEM_COST)), MOST_EACH * self._shards, MOST_SUBPROBLEMS)
        links = Links(self._model, self._cache.rules, None, None)  # a kernel would only have to be loaded each time
        engine = links if self._cases is None else Cases(links, self._cases)
        self._open = [(-1.0, 0.0, [])]
        while self._open and self._work < 8 * allowance:
            if len(self._open) >= wanted and -self._open[0][0] < OUTSIZE / wanted:
                break
            before = self._work
            minus_share, _, parent = heappop(self._open)
            children = self._children(engine, parent)
            self._work += SUBPROBLEM_COST * len(children)
            yield self._work - before
            work = -minus_share * allowance / LEVELS if self._probing < 2 * allowance else 0
            for child, part in zip(children, (yield from self._parts(len(parent), children, work))):
                heappush(self._open, (minus_share * part, self._random(), child))
        return (yield from self._hands(index))

    def _parts(self, depth: int, children: list[Stack], work: float) -> Steps[list[float]]:
        """Each child's estimated part of its parent. Probes can be far out, so equal parts keep some weight."""
        equal = [1 / prod(float(level[2]) for level in child[depth:]) for child in children]
        least = FEWEST_PROBES * sum(map(self._start_cost, children))
        if not children or (work < least and (depth or not self._cases)):  # cases differ too widely to go unprobed
            return equal
        sizes = []
        for child in children:
            before = self._probing
            sizes.append(self._probed_nodes(child, int(max(work, least) / len(children))))
            yield self._probing - before
        total = fsum(sizes)
        return [EQUAL * part + (1 - EQUAL) * size / total for part, size in zip(equal, sizes)]

    def _children(self, engine: Any, parent: Stack) -> list[Stack]:
        """Searches the subproblem until it forks or ends, and returns what is left of it."""
        engine.start(self._assumed.chosen, self._assumed.forbidden, stacks.path(parent))
        nodes, children = 0, list[Stack]()
        while not engine.advance(UNLIMITED, nodes, UNLIMITED, False):
            frontier = engine.frontier()
            if sum(len(rest) for _, _, _, rest in frontier) > 1:
                children = stacks.subproblems(stacks.unfold(parent.copy(), frontier) or [])
                break
            nodes = engine.nodes + 1
        if engine.count:
            self._found[next(self._turns) % self._shards] += engine.count
        self._work += engine.work + self._start_cost(parent)
        return children

    def _probed_nodes(self, subproblem: Stack, work: int) -> float:
        """These probes do not fork, since that takes fractions which CPUs may round in different ways."""
        probes, assumed = self._probes, self._assumed
        chosen, forbidden, path = within_case(self._cases, assumed.chosen, assumed.forbidden, stacks.path(subproblem))
        probes.start(chosen, forbidden, path)
        probes.advance(work, UNLIMITED, MOST_PROBES, False)
        self._probing += probes.work + self._start_cost(subproblem) + 50 * len(forbidden)
        return min(probes.tree_size()[0] + 1, LARGEST)

    def _start_cost(self, subproblem: Stack) -> int:
        return START_COST + STEP_COST * len(subproblem) + self._model.n_entries

    def _hands(self, index: int) -> Steps[tuple[Progress, str]]:
        """The largest subproblem that is left goes to the shard that has least."""
        cases = [[list(case.chosen), list(case.forbidden), hex(case.weight)] for case in self._cases or ()]
        digest = hashlib.sha256(json.dumps([cases, list(map(hex, self._found))]).encode())
        loads, hand = [(0.0, 0, shard) for shard in range(self._shards)], []
        for size, _, subproblem in sorted(self._open):
            load, held, shard = loads[0]
            heapreplace(loads, (load - size, held + 1, shard))
            digest.update(f"{shard}{stacks.path(subproblem)}".encode())
            if shard == index:
                hand.append(subproblem)
            yield SUBPROBLEM_COST
        return Progress(self._found[index], _as_one_tree(hand)[::-1], self._cases), digest.hexdigest()


def _as_one_tree(subproblems: list[Stack]) -> list[Stack]:
    """Stacks of these subproblems. Their widths leave out all other branches, so that their shares add up to 1."""
    paths = [tuple(stacks.path(subproblem)) for subproblem in subproblems]
    nodes = {path[:depth] for path in paths for depth in range(1, len(path) + 1)}
    widths = Counter(node[:-1] for node in nodes)
    by_parent: dict[object, Stack] = {}
    for path in paths:
        key = path[:-1], path[-1][0] if path else None
        if key in by_parent:
            by_parent[key][-1][3].append(path[-1][1])
        else:
            by_parent[key] = [(column, option, widths[path[:depth]], []) for depth, (column, option) in enumerate(path)]
    return list(by_parent.values())
