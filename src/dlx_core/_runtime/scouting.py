"""Gives the scouts their turns in a race that has gone on for a while.

Each scout earns a share of the work that the engines do, and runs when it has earned some. So a problem without
structure loses little, however long a scout would like to take.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import cast

from dlx_core._engines.engine import Engine
from dlx_core._engines.parts.search import Parts
from dlx_core._engines.residual import Reducer, Residual
from dlx_core._engines.scout import Scout, Steps
from dlx_core._engines.sums.search import Sums
from dlx_core._engines.symmetry.cases import Case
from dlx_core._engines.symmetry.group import IMPORT_WORK
from dlx_core._engines.symmetry.planning import Symmetry
from dlx_core._engines.tree.search import Tree
from dlx_core._runtime.team import Slice, Team
from dlx_core._stats import Stats

SHARE = 1 / 48  # of a scout that has found no sign of structure
EARLY_SHARE = 1 / 4  # the same in a count, while the scouts have used only a small part of what links will need
EARLY_PART = 0.02  # that part
TREE_SHARE = 1 / 12  # of the tree's search for an order, if the problem is of a sort that suits memo
PLANNING_SHARE = 4  # of the planning of cases for a long count, at first
CASES_HEAD_START = 16_000_000  # in a count, links runs alone on new cases for this long
FAR_AHEAD = 1000  # times as fast


class Reduction(Scout):
    """Makes the residual, on which the other scouts work. It wins if the assumptions fail without a search."""

    name = "reduction"

    def __init__(self, team: Team) -> None:
        self._team = team
        self.residual: Residual | None = None
        super().__init__()

    def steps(self) -> Steps[bool]:
        cache, arguments = self._team.cache, self._team.arguments
        yield 30 * cache.model.n_entries
        self.reducer = Reducer(cache.model, cache.rules)
        self.residual = self.reducer.reduce(arguments.chosen, arguments.forbidden)
        return self.residual is None


class Scouting:
    def __init__(self, team: Team, stats: Stats, question: str, spent: int) -> None:
        """`question` is "count", "sample", "list" or "cheapest". The engines have `spent` that much work already."""
        self._team, self._stats, self._question, self._spent = team, stats, question, spent
        self._listing = question in ("list", "cheapest")
        self._eager = not team.cache.settings.scouts_from
        self._allowances: dict[Scout, float] = {}  # for the scouts that are not over: the work that each has earned
        self._last_memo_width: int | None = None
        self._enlist(Reduction(team), SHARE * spent)

    def among(self, slices: Iterator[Slice], afresh: Callable[[], Iterator[Slice]]) -> Iterator[Slice]:
        """The slices of a race, with the scouts' between them. The race starts `afresh` when the cases change."""
        team, earned = self._team, 0
        while self._allowances or (self._listing and team.cases):
            cases = team.cases
            if self._stats.count:
                self._note_solution()
            yield from self._turns(earned)
            if team.cases is not cases:
                slices = afresh() if self._listing else chain(self._head_start(), afresh())
            engine, work = next(slices)
            before = engine.work
            yield engine, work
            earned = min(engine.work - before, 4 * work)  # a cluster reports its work in huge lumps
        yield from slices

    def _head_start(self) -> Iterator[Slice]:
        links = self._team.engine("links")
        while links.work < CASES_HEAD_START:
            yield links, self._team.cache.settings.slice

    def _turns(self, earned: int) -> Iterator[Slice]:
        self._spent += earned
        allowances, longest = self._allowances, self._team.cache.settings.slice
        if not allowances:
            return
        projected = 0.0 if self._listing else self._team.projected_work()
        early = sum(scout.work for scout in self._team.scouts) < EARLY_PART * projected
        early = early and not self._memo_is_far_ahead(1)
        waiting = list(allowances)
        for scout in waiting:
            allowances[scout] += 1e12 if self._eager else earned * self._share(scout, early, projected)
            while not scout.over and scout.work < allowances[scout]:
                yield cast(Engine, scout), min(longest, int(allowances[scout] - scout.work) + 1)
            if scout.over:
                del allowances[scout]
                self._follow_up(scout)
                waiting += (other for other in allowances if other not in waiting)

    def _share(self, scout: Scout, early: bool, projected: float) -> float:
        if isinstance(scout, Sums) and scout.hopeful:
            return 1
        if isinstance(scout, Tree):
            return 1 if scout.hopeful else TREE_SHARE if not scout.width and self._memo_is_far_ahead(1) else SHARE
        if isinstance(scout, Symmetry) and scout.promising:
            if self._listing:  # most problems have a solution, and then the cases are of no use
                return min(SHARE / max(scout.share, 1e-9), 1)
            if max(projected - self._spent, self._spent) > 3 * IMPORT_WORK and not self._memo_is_far_ahead(scout.share):
                return PLANNING_SHARE if scout.work < 4 * IMPORT_WORK else 1
        return EARLY_SHARE if early else SHARE

    def _memo_is_far_ahead(self, share: float) -> bool:
        """Whether memo counts much faster than links would if it had only that share to search."""
        memo, links = self._team.engines.get("memo"), self._team.engines.get("links")
        if memo is None or links is None:
            return False
        gain = int(1 / max(share, 1e-300))
        return memo.count * links.work > FAR_AHEAD * gain * (links.count + 1) * memo.work

    def _enlist(self, scout: Scout, allowance: float) -> None:
        self._team.scouts.append(scout)
        self._allowances[scout] = allowance

    def _follow_up(self, scout: Scout) -> None:
        if isinstance(scout, Reduction):
            for follower in self._scouts_after(scout):
                if follower.name in self._team.cache.settings.scouts:
                    self._enlist(follower, SHARE * self._spent)
        elif isinstance(scout, Symmetry):
            self._take_up_cases(scout)

    def _scouts_after(self, reduction: Reduction) -> Iterator[Scout]:
        team, question, residual = self._team, self._question, reduction.residual
        assert residual is not None
        arguments, cache = team.arguments, team.cache
        if not self._listing and arguments.checkpoint is None:
            yield Parts(residual)
        if not self._stats.count:
            yield Sums(residual.model)
        # A seed asks for a random order of solutions, in which the first of each orbit must not come first.
        if (question == "count" and not team.cases) or (question == "list" and arguments.seed is None):
            assumed = Case(arguments.chosen, arguments.forbidden, 1)
            make_links = partial(cache.build, "links", None)
            yield Symmetry(reduction.reducer, residual, assumed, make_links, self._listing, self._eager)
        if not self._listing and not residual.rules:
            yield Tree(residual, self._memo_width, cache.settings.cache_bytes() // 4, keep=question == "sample")

    def _memo_width(self) -> int | None:
        """It is remembered, since memo may have left the race."""
        if "memo" in self._team.engines and not self._eager:
            self._last_memo_width = self._team.engines["memo"].counters()["frontier width"] or None
        return self._last_memo_width

    def _take_up_cases(self, symmetry: Symmetry) -> None:
        """Starts links and learn again on the cases, unless links has less than that left to do."""
        links = self._team.engines.get("links")
        done = links.done() or 0 if links and links.work and not self._eager else 0
        if symmetry.share < 0.99 * (1 - done):
            # What learn finds out about one case does not help it to leave a hopeless case for a hopeful one.
            for_learn = [symmetry.one_case] if symmetry.one_case else symmetry.cases
            self._team.use_cases({"links": symmetry.cases, "learn": for_learn})

    def _note_solution(self) -> None:
        """There is nothing to refute any more. A listing must go back from the cases to the whole problem."""
        for scout in list(self._allowances):
            if self._listing or isinstance(scout, Sums):
                del self._allowances[scout]
        if self._listing and self._team.cases:
            self._team.use_cases({})
