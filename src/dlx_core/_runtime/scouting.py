"""Gives the scouts their turns in a race that has gone on for a while.

Each scout earns a share of the work that the engines do, and runs when it has earned some. So a problem without
structure loses little, however long a scout would like to take. A scout is imported only when it may be of use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import cast

from dlx_core._engines.engine import Engine
from dlx_core._engines.residual import Reducer, Residual
from dlx_core._engines.scout import Scout, Steps
from dlx_core._engines.symmetry.cases import Case
from dlx_core._engines.symmetry.group import IMPORT_WORK
from dlx_core._engines.symmetry.planning import Symmetry
from dlx_core._runtime.team import WITHIN_REACH, Slice, Team
from dlx_core._stats import Stats

SHARE = 1 / 48  # of a scout that has found no sign of structure
EARLY_SHARE = 1 / 4  # the same in a count, while the scouts have used only a small part of what links will need
EARLY_PART = 0.01  # that part
TREE_SHARE = 1 / 12  # of the tree, until it knows whether it is hopeful
PLANNING_SHARE = 4  # of the planning of cases for a long count, at first
CASES_HEAD_START = 16_000_000  # in a count, links runs alone on new cases for this long
FAR_AHEAD = 1000  # times as fast
BARREN = 200_000_000  # after this much work without a solution, the tree gets a chance although memo is not ahead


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
        self._reduction = Reduction(team)
        self._to_come = [name for name in team.cache.settings.scouts if self._suits_the_question(name)]
        self._allowances: dict[Scout, float] = {}  # for the scouts that are at work: what each has earned
        self._last_memo_width: int | None = None
        self._enlist(self._reduction)

    def among(self, slices: Iterator[Slice], afresh: Callable[[], Iterator[Slice]]) -> Iterator[Slice]:
        """The slices of a race, with the scouts' between them. The race starts `afresh` when the cases change."""
        team, earned = self._team, 0
        while self._allowances or self._to_come or (self._listing and team.cases):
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

    def _turns(self, earned: int) -> Iterator[Slice]:
        self._spent += earned
        allowances, longest = self._allowances, self._team.cache.settings.slice
        waiting = [*allowances, *self._newcomers()]
        for scout in waiting:
            allowances[scout] += 1e12 if self._eager else earned * self._share(scout)
            while not scout.over and scout.work < allowances[scout]:
                yield cast(Engine, scout), min(longest, int(allowances[scout] - scout.work) + 1)
            if scout.over:
                del allowances[scout]
                waiting += self._newcomers()
                if isinstance(scout, Symmetry):
                    self._take_up_cases(scout)

    def _share(self, scout: Scout) -> float:
        if scout.hopeful:
            return self._planning_share(scout) if isinstance(scout, Symmetry) else 1
        if scout.name == "tree":
            return SHARE if scout.counters() else TREE_SHARE
        if self._listing or self._memo_is_ahead(FAR_AHEAD):
            return SHARE
        early = sum(scout.work for scout in self._team.scouts) < EARLY_PART * self._team.projected_work()
        return EARLY_SHARE if early else SHARE

    def _planning_share(self, symmetry: Symmetry) -> float:
        gain = int(1 / max(symmetry.share, 1e-300))
        if self._listing:  # most problems have a solution, and then the cases are of no use
            # They would also undo the progress of links, so that first gets as much work as they would take.
            projected = self._team.projected_work()
            is_early = 0 < projected < WITHIN_REACH and self._team.engines["links"].work * gain < projected
            if is_early:
                return 0 if symmetry.planned else SHARE  # until then, any split may raise the gain
            return min(SHARE * gain, 1)
        work_left = max(self._team.projected_work() - self._spent, self._spent)
        if work_left < 3 * IMPORT_WORK or self._memo_is_ahead(FAR_AHEAD * gain):
            return SHARE
        if self._memo_is_ahead(2 * gain):
            return EARLY_SHARE
        return PLANNING_SHARE if symmetry.work < 4 * IMPORT_WORK else 1

    def _memo_is_ahead(self, times: int) -> bool:
        """Whether memo counts that many times as fast as links."""
        memo, links = self._team.engines.get("memo"), self._team.engines.get("links")
        if memo is None or links is None:
            return False
        return memo.count * links.work > times * (links.count + 1) * memo.work

    def _suits_the_question(self, name: str) -> bool:
        arguments = self._team.arguments
        if name == "parts":
            return not self._listing and arguments.checkpoint is None
        if name == "symmetry" and self._question == "list":
            return arguments.seed is None  # in a random order, the first option of each orbit must not come first
        if name == "symmetry":
            return self._question == "count" and not self._team.cases
        return name == "sums" or not (self._listing or self._team.cache.rules)

    def _newcomers(self) -> list[Scout]:
        """Enlists the scouts whose time has come. A problem that is like a tree shows first in memo's speed."""
        residual = self._reduction.residual
        if residual is None or not self._to_come:
            return []
        tree_is_due = self._eager or self._memo_is_ahead(2) or (self._spent > BARREN and not self._stats.count)
        names = [name for name in self._to_come if name != "tree" or tree_is_due]
        self._to_come = [name for name in self._to_come if name not in names]
        return [self._enlist(self._new_scout(name, residual)) for name in names]

    def _new_scout(self, name: str, residual: Residual) -> Scout:
        arguments, cache = self._team.arguments, self._team.cache
        if name == "parts":
            from dlx_core._engines.parts.search import Parts

            return Parts(residual)
        if name == "sums":
            from dlx_core._engines.sums.search import Sums

            return Sums(residual.model)
        if name == "tree":
            from dlx_core._engines.tree.search import Tree

            most_bytes, keep = cache.settings.cache_bytes() // 4, self._question == "sample"
            return Tree(residual, self._memo_width, most_bytes, keep, cache.weights)
        assumed, make_links = Case(arguments.chosen, arguments.forbidden, 1), partial(cache.build, "links", None)
        return Symmetry(self._reduction.reducer, residual, assumed, make_links, self._listing, self._eager)

    def _enlist(self, scout: Scout) -> Scout:
        self._team.scouts.append(scout)
        self._allowances[scout] = SHARE * self._spent
        return scout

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
            # Learn could spend long on a case without solutions, so to find one it gets all the cases in one.
            for_learn = [symmetry.one_case] if self._listing else symmetry.cases
            self._team.use_cases({"links": symmetry.cases, "learn": for_learn})

    def _head_start(self) -> Iterator[Slice]:
        links = self._team.engine("links")
        while links.work < CASES_HEAD_START:
            yield links, self._team.cache.settings.slice

    def _note_solution(self) -> None:
        """There is nothing to refute any more. A listing must go back from the cases to the whole problem."""
        self._to_come = [name for name in self._to_come if not self._listing and name != "sums"]
        for scout in list(self._allowances):
            if self._listing or scout.name == "sums":
                del self._allowances[scout]
        if self._listing and self._team.cases:
            self._team.use_cases({})
