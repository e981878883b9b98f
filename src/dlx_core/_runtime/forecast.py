"""The share of a search that is done, and the time that it has left.

The nodes that links has left are sampled between slices, and its recent pace turns them into time. This goes by the
clock, so nothing that steers a search may read it. The race has `Engine.done` instead, which can be repeated.
"""

from __future__ import annotations

from collections import deque
from math import inf, sqrt
from time import perf_counter
from typing import Any

from dlx_core._engines.engine import Engine
from dlx_core._runtime.parallel.stack import unfold
from dlx_core._runtime.remainder import Remainder, extrapolate
from dlx_core._runtime.team import Team
from dlx_core._stats import Stats

COST = 0.018  # the part of the time that goes to sampling
ADVANCE = 0.0005  # seconds that a count may spend on it before it has earned them
LARGEST_LOAN = 0.04  # the same, once it is clear that the count will last long enough to earn them
SETTLING = 0.25  # seconds for which a search must have run, if it began late, before its pace gives a time
REFRESH = 0.015  # the most seconds for which the figures stay the same
LONGEST_BURST = 0.002  # seconds of sampling at one go
SET_UP = 2e-8  # seconds for each entry of the problem, to build the engine that probes
PROBE_WORK = 300_000  # between looks at the clock
STALE = 0.2  # the stacks are read again when the search has done this part of what they held
FRESH = 0.02  # but not before it has grown by this part, or probes that came out low would never add up
FEWEST_PROBES = 2
SHARE_ERROR = 0.15  # a share is given only if its standard error is below this
TIME_ERROR = 0.7  # and a time only if its standard error is below this part of it
HOPELESS = 1e10  # or if it is more seconds than this, when its order of magnitude is enough
OPEN_RACE = 0.02  # until this share is done, a race that has no leader may end at any moment
MEMO_START = 200_000_000  # and so may one in which memo, which can start slowly, has had less work than this
NOTHING = None, None


class Forecast:
    def __init__(self, team: Team, stats: Stats, counting: bool) -> None:
        self._team, self._stats, self._counting = team, stats, counting
        self._remainder: Remainder | None = None
        self._spent = -ADVANCE if counting else 0.0  # seconds, on sampling
        self._loan = 0.0  # further seconds that it may have, against the time that the count has left
        self._links: Any = None  # the search that is being followed: an engine, its cases or a pool
        self._checked = 0.0  # the time of the previous slice
        self._searched = 0.0  # the seconds that the search has had
        self._marks: deque[tuple[float, int]] = deque()  # those seconds and its nodes, over their latest half
        self._origin = 0, 0.0  # its nodes and its own `done`, at the start of this run's part of the tree
        self._latest: tuple[float | None, float | None] = NOTHING  # the figures
        self._due = 0.0  # the time at which to work them out again
        self._looked = False  # the remainder has been shown its stacks

    def after_slice(self, engine: Engine) -> tuple[float | None, float | None]:
        """The share that is done and the seconds that are left. Each is None unless it can be believed."""
        team, now = self._team, self._stats.seconds
        links, passed, self._checked = team.engines.get("links"), now - self._checked, now
        if links is None or not links.work:
            return NOTHING
        if links is not self._links or links.nodes < self._marks[-1][1]:
            is_first = self._links is None and not team.pool("links")
            self._follow(links, 0 if is_first else links.nodes)
            passed = passed if is_first else 0.0  # that time went to planning, or to starting workers
        if engine is links or not self._counting or team.pool("links"):  # in a count, its rivals soon give way
            self._searched += passed
        if team.leader not in (None, "links"):
            return NOTHING
        if now >= self._due:
            self._due = now + min(now / 25, REFRESH)
            self._sample(COST * now + self._loan - self._spent)
            self._latest = self._figures(self._pace())
        return self._latest

    def _follow(self, links: Engine, untimed_nodes: int) -> None:
        self._links, self._searched, self._marks, self._looked = links, 0.0, deque([(0.0, untimed_nodes)]), False
        self._due = 0.0
        self._origin = (links.nodes, links.done() or 0.0) if self._team.pool("links") else (0, 0.0)
        if self._remainder:
            self._remainder.forget()

    def _pace(self) -> float:
        """The seconds that a node has lately taken. A cluster reports its nodes in lumps, so a mark needs new ones."""
        marks, searched, nodes = self._marks, self._searched, self._links.nodes
        if searched > 1.05 * marks[-1][0] and nodes > marks[-1][1]:
            marks.append((searched, nodes))
            while len(marks) > 2 and marks[1][0] <= searched / 2:
                marks.popleft()
        return (searched - marks[0][0]) / (nodes - marks[0][1]) if nodes > marks[0][1] else inf

    def _sample(self, seconds: float) -> None:
        """Spends about that long, if that is worth beginning. Any excess is taken from later turns."""
        team, began = self._team, perf_counter()
        if seconds < min(COST * self._checked / 16, LONGEST_BURST / 2):
            return
        if self._remainder is None:
            if seconds < SET_UP * team.cache.model.n_entries:
                return
            try:
                self._remainder = Remainder(team.cache, team.arguments)
            except MemoryError:  # the search matters more than its forecast
                self._spent = inf
                return
        remainder = self._remainder
        if not remainder.probing and (not self._looked or self._is_stale(remainder)):
            self._read_stacks(remainder)
        end = perf_counter() + min(seconds, LONGEST_BURST)
        for _ in range(FEWEST_PROBES):
            remainder.probe(PROBE_WORK)
        while perf_counter() < end:
            remainder.probe(PROBE_WORK)
        self._spent += perf_counter() - began

    def _is_stale(self, remainder: Remainder) -> bool:
        held = remainder.left(remainder.nodes)
        visited: int = self._links.nodes - remainder.nodes
        return held is not None and visited > max(STALE * held.nodes, FRESH * remainder.nodes)

    def _read_stacks(self, remainder: Remainder) -> None:
        if pool := self._team.pool("links"):
            if progress := pool.progress():
                remainder.look_at(progress.stacks, progress.cases, pool.nodes + pool.unreported_nodes())
        else:
            stack = unfold([], self._links.frontier())
            remainder.look_at([] if stack is None else [stack], self._team.cases.get("links"), self._links.nodes)
        self._looked = True

    def _figures(self, pace: float) -> tuple[float | None, float | None]:
        remainder, stats = self._remainder, self._stats
        if remainder is None or remainder.made < FEWEST_PROBES or not 0 < pace < inf:
            return NOTHING
        nodes, (nodes_before, done_before) = self._links.nodes, self._origin
        by_branches = ((self._links.done() or 0) - done_before) / (1 - done_before) if done_before < 1 else 1
        extrapolated = extrapolate(nodes - nodes_before, by_branches, "links" in self._team.cases)
        left = remainder.blend(nodes, extrapolated)
        if left is None:
            return NOTHING
        spent, seconds = stats.seconds + pace * stats.counters.get("earlier_nodes", 0), pace * left.nodes
        done, error = spent / (spent + seconds), sqrt(left.variance)
        is_settled = not self._may_be_overtaken(done)
        if self._counting and is_settled:
            self._loan = min(COST * seconds / 2, stats.seconds / 10, LARGEST_LOAN)
        if done * (1 - done) * error > SHARE_ERROR:
            return NOTHING
        is_known = (error <= TIME_ERROR or seconds > HOPELESS) and self._searched >= min(SETTLING, stats.seconds / 8)
        return done, seconds if is_known and is_settled else None

    def _may_be_overtaken(self, done: float) -> bool:
        """Whether a race is still open, or a scout has found structure that is about to shorten the count."""
        team = self._team
        memo_is_new = "memo" in team.engines and team.engines["memo"].work < MEMO_START
        if done < OPEN_RACE and len(team.engines) > 1 and (team.leader is None or memo_is_new):
            return True
        scouts = team.scouts if self._counting else ()
        return any(scout.hopeful and not scout.over and scout.name != "sums" for scout in scouts)
