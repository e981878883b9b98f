"""Decides how a count is split into shards.

Every shard must come to the same decision. So it goes by work and never by the clock, on one thread, and with settings
that no machine or environment variable changes. Every shard also pays for it, so it takes a small part of their work.
"""

from __future__ import annotations

from functools import partial
from math import fsum, inf, prod
from typing import Any, NamedTuple

from dlx_core._engines.parts.search import Parts
from dlx_core._engines.residual import Reducer, Residual
from dlx_core._engines.scout import Steps
from dlx_core._engines.settings import Settings
from dlx_core._engines.symmetry.cases import Case
from dlx_core._engines.symmetry.group import IMPORT_WORK
from dlx_core._engines.symmetry.planning import WORTH, Symmetry
from dlx_core._questions import enumeration
from dlx_core._questions.parts import part_key
from dlx_core._runtime import race
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import UNLIMITED, Budget
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.dealing import FEWEST_PROBES, LARGEST, Dealer
from dlx_core._runtime.parallel.pool import Progress
from dlx_core._runtime.run import Run
from dlx_core._runtime.team import WITHIN_REACH

WHOLE = "whole"  # in place of the hash of a split: shard 0 counts everything, as if there were no shards
FIXED = Settings(kernel="portable", cache=250_000_000)

# These are parts of the work that one shard seems to have, and then the most work.
TRIAL, LONGEST_TRIAL = 1 / 200, 10_000_000_000  # for the other engines
DEALING, LONGEST_DEALING = 1 / 50, 6_000_000_000
SEEKING, LONGEST_SEEKING = 1 / 16, WITHIN_REACH  # for a sign of symmetry; after one, eight times as much
SHORTEST_TRIAL = 4_000_000  # and some time to set the engines up; ten times that with constraints, which mislead probes
FAR_AHEAD = 100  # memo takes the whole count if it is this many times as fast as all shards together


class Plan(NamedTuple):
    split: str  # a hash of the work of all shards, or WHOLE
    start: Progress  # the work of this one


class Size(NamedTuple):
    """What links seems to need."""

    nodes: float
    work: float
    is_tiny: bool = False  # it has finished while it was being measured


class _Whole(Exception):
    """Backtracking would be far slower than a count without shards."""

    def __init__(self, total: int | None = None) -> None:
        self.total = total


class _Seeking:
    """The search for symmetric cases, which can be done a little at a time."""

    def __init__(self, steps: Steps[tuple[list[Case] | None, float]]) -> None:
        self.cases: list[Case] | None = None
        self.share = 1.0  # the part of the plain search that is left, as far as is known
        self._steps, self._work, self._over = steps, 0, False

    def up_to(self, work: float) -> Steps[None]:
        """Goes on until it is over, or has done that much work in all."""
        while not self._over and self._work < work:
            try:
                step = next(self._steps)
            except StopIteration as stop:
                self._over, (self.cases, self.share) = True, stop.value
            else:
                self._work += step
                yield step


def plan(run: Run, index: int, shards: int) -> Plan:
    """The plan for shard `index`. Making it takes the run's time, but none of its nodes."""
    with run.budget.watching():
        try:
            return run.complete(_Planner(run, shards).plan(index))
        except _Whole as whole:
            if index:
                return Plan(WHOLE, Progress(0, []))
            return Plan(WHOLE, Progress(0, [[]]) if whole.total is None else Progress(whole.total, []))


class _Planner:
    def __init__(self, run: Run, shards: int) -> None:
        given, arguments = run.cache.settings, run.arguments
        self._run, self._shards = run, shards
        self._scouts, self._eager = given.scouts, not given.scouts_from
        racing = tuple(name for name in given.scouts if name in ("sums", "tree"))
        self._settings = FIXED._replace(scouts=racing, scouts_from=given.scouts_from)
        self._cache = EngineCache(run.cache.model, run.cache.rules, self._settings)
        self._assumed = Case(arguments.chosen, arguments.forbidden, 1)

    def plan(self, index: int) -> Steps[Plan]:
        size = yield from _size(self._cache, self._assumed)
        cases = None
        if self._run.arguments.engine == "auto" and (self._eager or not size.is_tiny):
            cases, size = yield from self._use_structure(size)
        dealer = Dealer(self._cache, self._assumed, cases, self._shards)
        start, split = yield from dealer.deal(index, min(self._part(DEALING, size), LONGEST_DEALING))
        return Plan(split, start)

    def _part(self, part: float, size: Size) -> float:
        return part * size.work / self._shards

    def _use_structure(self, size: Size) -> Steps[tuple[list[Case] | None, Size]]:
        """The cases that are to be searched in place of the problem, if any, and their size."""
        reducer = Reducer(self._cache.model, self._cache.rules)
        residual = reducer.reduce(self._assumed.chosen, self._assumed.forbidden)
        if residual is None:
            return None, size
        parts = Parts(residual)
        if "parts" in self._scouts and (yield from parts.steps()):
            fixed, size = yield from self._fix_easy_parts(parts.parts)
            seeking = _Seeking(self._symmetric_cases(reducer, residual, fixed, size))
        else:
            seeking = _Seeking(self._symmetric_cases(reducer, residual, None, size))
            total, winner = yield from self._trial(self._cache, self._assumed, size, seeking)
            if total is not None and winner != "links":
                raise _Whole(total)
            if total is not None and not self._eager:
                return None, size
        yield from seeking.up_to(inf)
        return seeking.cases, Size(seeking.share * size.nodes, seeking.share * size.work)

    def _trial(
        self, cache: EngineCache, assumed: Case, size: Size, seeking: _Seeking | None = None
    ) -> Steps[tuple[int | None, str]]:
        """Races the engines for a while, as a count without shards does. Returns the count, if any, and its engine.

        The `seeking` keeps pace with them, since they are worth only a part of the search that it leaves.
        """
        keywords = {"chosen": assumed.chosen, "forbidden": assumed.forbidden}
        with Run(cache, Arguments(keywords, cache.model.n_options), Budget()) as trial:
            spent, share = 0, 1.0
            least = (SHORTEST_TRIAL + 5 * race.links_head_start(cache.model.n_entries)) * (10 if cache.rules else 1)
            for engine, work in race.for_counting(trial.team, trial.stats):
                before = engine.work
                if trial.step(engine, UNLIMITED, keep_solutions=False, work=work):
                    return engine.count, engine.name
                spent += max(engine.work - before, 1)
                yield engine.work - before
                if seeking:
                    yield from seeking.up_to(spent - least)
                    share = seeking.share
                projected = share * max(size.work, trial.team.projected_work())
                if spent > min(max(least, TRIAL * projected / self._shards), LONGEST_TRIAL):
                    break
            memo, links = trial.team.engines.get("memo"), trial.team.engines.get("links")
            lead = memo.count * links.work // ((links.count + 1) * (memo.work + 1)) if memo and links else 0
            if memo and memo.count > race.TELLING_COUNT**2 and lead > FAR_AHEAD * self._shards / share:
                raise _Whole
        return None, ""

    def _fix_easy_parts(self, parts: list[Residual]) -> Steps[tuple[Case, Size]]:
        """Only one part can be split. Returns its size, and a case in which one solution of the rest stands for all."""
        nothing, keys = Case((), (), 1), [part_key(part) for part in parts]
        caches = {key: EngineCache(part.model, part.rules, self._settings) for key, part in zip(keys, parts)}
        sizes, totals = {}, {}
        for key, cache in caches.items():
            sizes[key] = yield from _size(cache, nothing)
        largest = max(sizes.values(), key=lambda size: size.work)
        hard = None
        for key in sorted(caches, key=lambda key: sizes[key].work):
            total, _ = yield from self._trial(caches[key], nothing, largest)
            if total == 0:
                raise _Whole(0)
            if total is not None:
                totals[key] = total
            elif hard is None and keys.count(key) == 1:
                hard = key
            else:
                raise _Whole
        weight = prod(totals[key] for key in keys if key != hard)
        if hard is None:
            raise _Whole(weight)
        firsts = {key: self._first_solution(caches[key]) for key in totals}
        easy = [(part, firsts[key]) for key, part in zip(keys, parts) if key != hard]
        chosen = {option for part, first in easy for option in part.in_problem(first)}
        forbidden = {option for part, _ in easy for option in part.options} - chosen
        return Case(sorted(chosen), sorted(forbidden), weight), sizes[hard]

    def _first_solution(self, cache: EngineCache) -> tuple[int, ...]:
        budget = Budget(progress=lambda _: self._run.budget.check())
        (solution,) = enumeration.solutions(Run(cache, Arguments({}, cache.model.n_options), budget), 1)
        return solution

    def _symmetric_cases(
        self, reducer: Reducer, residual: Residual, fixed: Case | None, size: Size
    ) -> Steps[tuple[list[Case] | None, float]]:
        """The cases within the `fixed` one, and the part of its search that they make up."""
        plain = None if fixed is None else [fixed], 1.0
        if "symmetry" not in self._scouts:
            return plain
        assumed = self._assumed
        if fixed is not None:
            assumed = _within(assumed, fixed)
            residual = reducer.reduce(assumed.chosen, assumed.forbidden) or residual
        make_links = partial(self._cache.build, "links", None)
        scout = Symmetry(reducer, residual, assumed, make_links, False, self._eager, WORTH * self._shards)
        # The size may be far too low, and a symmetry that is missed costs much more than a search for it.
        allowance = max(min(self._part(SEEKING, size), LONGEST_SEEKING), IMPORT_WORK + 2000 * residual.model.n_entries)
        while not scout.over:
            if not self._eager and scout.work > (8 * allowance if scout.hopeful else allowance):
                return plain
            before = scout.work
            scout.advance(self._settings.slice, UNLIMITED, UNLIMITED, False)
            yield scout.work - before
        if scout.share >= 0.99:
            return plain
        # The scout's share takes all options to be alike, and can be far too high for cases that choose many.
        nodes = yield from _probed_nodes(self._cache, [_within(assumed, case) for case in scout.cases])
        share = max(min(scout.share, nodes / max(size.nodes, 1)), 1 / LARGEST)
        return [case if fixed is None else _within(fixed, case) for case in scout.cases], share


def _within(outer: Case, inner: Case) -> Case:
    return Case([*outer.chosen, *inner.chosen], [*outer.forbidden, *inner.forbidden], outer.weight * inner.weight)


def _size(cache: EngineCache, assumed: Case) -> Steps[Size]:
    """Links shows the work of a node, and probes estimate the number of nodes."""
    work = race.links_head_start(cache.model.n_entries)
    links = cache.take("links", None)
    links.start(assumed.chosen, assumed.forbidden)
    finished = False
    while not finished and links.work < work:
        finished = links.advance(min(work, cache.settings.slice), UNLIMITED, UNLIMITED, False)
        yield min(work, cache.settings.slice)
    cache.give_back("links", None, links)
    if finished:
        return Size(links.nodes, links.work, is_tiny=True)
    probed = yield from _probed_nodes(cache, [assumed])
    nodes = min(max(probed, 2 * links.nodes), LARGEST)
    return Size(nodes, min(nodes * (links.work / max(links.nodes, 1)), LARGEST))


def _probed_nodes(cache: EngineCache, cases: list[Case]) -> Steps[float]:
    """An estimate of the nodes in all these cases."""
    probes: Any = cache.build("probes", None)
    head_start, sizes = race.links_head_start(cache.model.n_entries), []
    work = min(max(head_start // max(len(cases), 1), head_start // 16), cache.settings.slice)
    for case in cases:
        probes.start(case.chosen, case.forbidden)
        while probes.work < 4 * head_start / len(cases) or probes.count < FEWEST_PROBES:
            probes.advance(work, UNLIMITED, UNLIMITED, False)
            yield work
        sizes.append(min(probes.tree_size()[0], LARGEST))
    return fsum(sizes)
