"""The scout that splits a symmetric problem into cases.

What is left of the problem in one case may have symmetries of its own, even some that the whole problem lacks. Then
that case is split again. The largest cases go first, for as long as their search would take much longer than splitting.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from dlx_core._engines.engine import Engine
from dlx_core._engines.residual import Reducer, Residual
from dlx_core._engines.scout import Scout, Steps
from dlx_core._engines.symmetry.cases import Case
from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core._engines.symmetry.group import IMPORT_WORK, Group
from dlx_core._engines.symmetry.splitting import Split, Splitter

MOST_CASES = 2000
MOST_CASES_TO_REFUTE = 64
MOST_IDLE_SPLITS = 2  # in a row; they gain nothing themselves, but may lead to a split that does
RESTART_WORK = 150_000_000  # the price of disturbing a search that may be about to find a solution
WORTH = 16  # a case is split only if its search looks this many times as long as splitting it
NO_LIMIT = 1 << 62


class Node(NamedTuple):
    """A case that may yet be split."""

    case: Case
    share: float  # its estimated part of the plain search
    work: float  # the estimated work of its search
    idle_splits: int


class Symmetry(Scout):
    """It never wins the race itself. Once it is over, the other engines can take up its `cases`."""

    name = "symmetry"

    def __init__(
        self,
        reducer: Reducer,
        root: Residual,
        assumed: Case,
        make_links: Callable[[], Engine],
        refuting: bool,
        eager: bool,
        worth: int = WORTH,
    ) -> None:
        """`root` is the residual under what is `assumed`. `make_links` makes an engine for trying cases briefly.

        If it is `eager`, it splits cases however small they are. `worth` is larger if every shard repeats the planning.
        """
        self._reducer, self._root, self._assumed, self._pilot = reducer, root, assumed, cache(make_links)
        self._refuting, self._eager, self._worth = refuting, eager, worth
        self.cases: list[Case] = []
        self.share = 1.0  # the estimated part of the plain search that the cases make up
        self.one_case = Case((), (), 1)  # when refuting: this has a solution if any case has one
        self.planned = False  # the cases are final, though it may still have to earn the price of taking them up
        self._root_group: Group | None = None
        self._splits = 0
        super().__init__()

    def counters(self) -> dict[str, int]:
        if self._root_group is None:
            return {}
        order = self._root_group.order()
        return {**({} if order is None else {"symmetries": order}), "symmetric splits": self._splits}

    def steps(self) -> Steps[bool]:
        most, serial = MOST_CASES_TO_REFUTE if self._refuting else MOST_CASES, count()
        heap = [(-1.0, next(serial), Node(self.one_case, 1.0, inf, 0))]
        while heap:
            node = heappop(heap)[2]
            children = yield from self._children(node, most - len(heap) - len(self.cases))
            if children is None:
                self.cases.append(node.case)
                continue
            self.share += sum(child.share for child in children) - node.share
            for child in children:
                heappush(heap, (-child.share, next(serial), child))
        self.planned = True
        if self._refuting and self.share < 1:
            yield RESTART_WORK
        return False

    def _children(self, node: Node, room: int) -> Steps[list[Node] | None]:
        """The nodes that take its place, of which there may be `room`, or None if it stays whole."""
        case, work, residual = node.case, node.work, self._root
        if case.chosen:
            chosen, forbidden = [*self._assumed.chosen, *case.chosen], [*self._assumed.forbidden, *case.forbidden]
            least = 0 if self._eager else self._worth * (100_000 + 200 * residual.model.n_entries)
            if room < 2 or work < least:
                return None
            work = yield from self._projected_work(chosen, forbidden, least // self._worth)
            if work < least:
                return None
            before = self._reducer.work
            reduced = self._reducer.reduce(chosen, forbidden)
            yield self._reducer.work - before
            if reduced is None:
                return []
            residual = reduced
        split = yield from self._split(residual, case.weight, room)
        if split is None or len(split.cases) > room or (split.share >= 1 and node.idle_splits == MOST_IDLE_SPLITS):
            return None
        self._splits += split.share < 1
        cases = [_narrowed(case, residual, *further) for further in split.cases]
        if case is self.one_case:
            self.one_case = cases[0] if len(cases) == 1 else _narrowed(case, residual, (), split.mirrors, 1)
        share, idle_splits = split.share / len(cases), 0 if split.share < 1 else node.idle_splits + 1
        return [Node(child, node.share * share, work * share, idle_splits) for child in cases]

    def _projected_work(self, chosen: Sequence[int], forbidden: Sequence[int], trial: int) -> Steps[float]:
        pilot = self._pilot()
        pilot.start(chosen, forbidden)
        finished = pilot.advance(trial, NO_LIMIT, NO_LIMIT, False)
        yield pilot.work + 3 * self._root.model.n_entries
        done = 1.0 if finished else pilot.done()
        return pilot.work / done if done else inf

    def _split(self, residual: Residual, weight: int, room: int) -> Steps[Split | None]:
        """None if the residual has no symmetry that is worth finding."""
        model, group = residual.model, Group(residual.model, residual.rules)
        if not (yield from group.likely(probe_if_small=not (self.hopeful or self._eager))):
            return None
        if not self.hopeful:
            self.hopeful = True
            yield IMPORT_WORK
        generators = yield from group.generators()
        orbits = lowest_of_orbits(model.n_options, generators)
        if len(set(orbits)) == len(orbits):
            return None
        if residual is self._root:
            self._root_group = group
        yield 40 * model.n_entries + 60 * model.n_options
        splitter = Splitter(model, generators, orbits)
        return splitter.to_refute() if self._refuting else (yield from splitter.to_count(weight, room))


def _narrowed(case: Case, residual: Residual, chosen: Sequence[int], forbidden: Sequence[int], weight: int) -> Case:
    """The case with further assumptions, which are in terms of its residual."""
    return Case(
        [*case.chosen, *residual.in_problem(chosen)], [*case.forbidden, *residual.in_problem(forbidden)], weight
    )
