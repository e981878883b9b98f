"""Branch and bound proves a ranking: it dives for first solutions, and then makes passes under rising caps on the cost.

Two engines can make a pass. One finds its prices by ascents, which are quick but rough. The other gets them from a
linear program, at far more work for a node. It joins only a long proof, and the two then race in each pass.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeVar, cast

from dlx_core._engines.cheapest.search import Cheapest
from dlx_core._engines.engine import Engine
from dlx_core._engines.highs import IMPORT_WORK, MOST_ENTRIES, iteration_work
from dlx_core._questions.ranking import Ranking
from dlx_core._runtime.run import Run

GROWTH = 4  # each pass should take about this many times the work of the last
PROGRAM_FROM = 2 * IMPORT_WORK  # the work of the proof after which the program joins, apart from that of solving it
FEW_ROWS = 256  # ascents converge well with fewer priced rows than this,
FEW_ROWS_DELAY = 40  # so the program joins that many times later
PATIENCE = 8  # the first program may take this many times the work after which it joined
MOST_ODDS = 16  # the engine that has been winning gets up to this many times the work of the other

# A search yields an engine and the most solutions for its next slice, and is told whether the engine finished.
T = TypeVar("T")
Slices = Generator[tuple[Engine, int], bool, T]
Search = Slices[None]  # it returns once the ranking is proved


class Proof:
    def __init__(self, run: Run, ranking: Ranking) -> None:
        self._run, self._ranking = run, ranking
        self._floor = 0  # every solution that costs less has been ranked
        self._work = 0  # of the passes that have ended
        self._program_from = float("inf")  # the work after which `_linear` is made
        self._linear: Cheapest | None = None  # the engine with the linear program; it stays in this thread
        self._odds = 1.0  # the work that it gets for each unit of the other engine's

    def search(self) -> Search:
        ranking = self._ranking
        if (yield from self._dive()):
            return
        if ranking.bound is None and (yield from self._pass(None)):
            return
        assert ranking.bound is not None
        rise, last_work, last_winner = max((ranking.bound - self._floor) // 32, 1), 0, None
        while self._floor < ranking.bound:
            cap = self._floor + rise
            if 2 * (ranking.bound - self._floor) < 3 * rise:  # too little would be left for a further pass
                cap = ranking.bound
            winner = yield from self._pass(cap)
            assert winner is not None
            self._floor, work = max(self._floor, cap), winner.work or 1
            if winner is self._linear and last_winner is not winner:  # its passes grow at a rate of their own
                rise, work = max(min(rise, (ranking.bound - self._floor) // 32), 1), 0
            elif work < 2 * last_work:
                rise *= 2
            elif last_work and work > 2 * GROWTH * last_work:
                rise = max(rise * 2 // 3, 1)
            last_work, last_winner = work, winner

    def _dive(self) -> Slices[bool]:
        """Looks for first solutions, and says whether it searched everything."""
        cache, arguments, ranking = self._run.cache, self._run.arguments, self._ranking
        diver, entries = cast(Cheapest, cache.take("cheapest", arguments.seed)), cache.model.n_entries
        diver.start(arguments.chosen, arguments.forbidden)
        patience = 500_000_000 + 20_000 * entries
        finished = False
        while not finished and diver.work < patience:
            diver.bound = ranking.bound if diver.count else None  # without a bound, it dives in about linear time
            finished = yield diver, ranking.batch
            if ranking.bound is not None and (diver.count or diver.nodes > 100 + 4 * len(ranking.heap[0][1])):
                patience = min(patience, 2 * diver.work + 2_000_000)
        self._floor = diver.least
        if entries <= MOST_ENTRIES:
            self._program_from = PROGRAM_FROM + diver.rows * iteration_work(diver.rows, entries) // 2
            self._program_from *= FEW_ROWS_DELAY if diver.priced_rows < FEW_ROWS else 1
        self._count(diver)
        cache.give_back("cheapest", arguments.seed, diver)
        return finished

    def _pass(self, cap: int | None) -> Slices[Engine | None]:
        """Ranks every solution that costs less than the cap, and returns the engine that did so.

        A pass without a cap stops as soon as the ranking is full, and then returns None.
        """
        run, ranking = self._run, self._ranking
        ascending, winner = cast(Cheapest, run.team.engine("cheapest")), None
        head_start = 0  # its work in this pass before the program joined
        if self._linear:
            self._linear.start(run.arguments.chosen, run.arguments.forbidden)
        while winner is None and (cap is not None or ranking.bound is None):
            if self._linear is None and self._work + ascending.work >= self._program_from:
                self._linear, head_start = (yield from self._first_program()), ascending.work
                if self._linear and cap is not None and self._floor >= cap:
                    winner = self._linear
                continue
            engine = ascending
            if self._linear and self._linear.work * run.arguments.jobs <= self._odds * (engine.work - head_start):
                engine = self._linear
            engine.bound = None if cap is None or ranking.bound is None else min(cap, ranking.bound)
            if (yield engine, ranking.batch):
                winner = engine
        if self._linear and winner:
            odds = max(self._odds, 1) * 4 if winner is self._linear else min(self._odds / 2, 1)
            self._odds = min(max(odds, 1 / MOST_ODDS), MOST_ODDS)
        self.end_pass()
        return winner

    def _first_program(self) -> Slices[Cheapest | None]:
        """Solves the program at the root, and returns its engine, ready for a pass. If it is slow, it is put off."""
        arguments = self._run.arguments
        engine = cast(Cheapest, self._run.cache.build("cheapest", arguments.seed))
        engine.use_program()
        engine.start(arguments.chosen, arguments.forbidden)
        finished = False
        while not (finished or engine.has_prices):
            if engine.work > PATIENCE * self._program_from:
                self._count(engine)
                self._program_from = PATIENCE * self._work
                return None
            finished = yield engine, self._ranking.batch
        if engine.least <= self._floor:  # the passes have proved as much already, so the program promises less
            self._odds = 2 / MOST_ODDS
        self._floor = max(self._floor, engine.least)
        self._count(engine)
        engine.start(arguments.chosen, arguments.forbidden)
        return engine

    def end_pass(self) -> None:
        if "cheapest" in self._run.team.engines:
            self._count(self._run.team.release("cheapest"), *filter(None, [self._linear]))

    def _count(self, *engines: Engine) -> None:
        """Adds the work counters of one pass to those of the earlier ones."""
        counters = self._run.stats.counters
        counters["passes"] = counters.get("passes", 0) + 1
        for engine in engines:
            self._work += engine.work
            for name, value in engine.counters().items():
                earlier = counters.get(name, 0)
                counters[name] = max(earlier, value) if name == "threads" else earlier + value
