"""The k cheapest solutions. Three searches share the work, and all offer what they find to one ranking.

The *proof* is branch and bound. *Listing* wins where solutions are few, and *mending* improves those of a long search.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from random import Random
from typing import cast

from dlx_core._engines.cheapest.neighbourhood import Neighbourhoods
from dlx_core._engines.cheapest.search import Cheapest
from dlx_core._engines.engine import Engine
from dlx_core._entries import Solution
from dlx_core._errors import GaveUp
from dlx_core._questions.ranking import Ranking
from dlx_core._runtime import race
from dlx_core._runtime.run import IDLE, Run

BATCH = 256  # solutions listed in one slice
HANDLING = 5000, 100  # work charged for ranking a solution, and for each of its options
MANY = 1000  # listing loses a further share of the work for each so many solutions that it finds
MENDING_FROM = 50_000_000  # work of the proof
GROWTH = 4  # of the work from one pass of the proof to the next

# A search yields an engine and the most solutions for its next slice, and is told whether it finished.
# The search returns once the ranking is proved.
Search = Generator[tuple[Engine, int], bool, None]


def cheapest(run: Run, k: int, costs: Sequence[int] | None) -> list[Solution]:
    """Call it inside `with run`."""
    if not k:
        return []
    ranking = Ranking(k, costs)
    aside = Run(run.workshop, chosen=run.chosen, forbidden=run.forbidden, engine=run.strategy, seed=run.seed)
    if run.checkpoint is not None:
        run.engine("cheapest")  # refuses it
    try:
        with aside:  # its engines stay in this thread
            _race(run, aside, ranking)
    except GaveUp as error:
        error.solutions = ranking.in_order()
        raise
    finally:
        run.stats.best = ranking.in_order()
        if "cheapest" in run.engines:
            _end_pass(run)
    run.finish()
    return list(run.stats.best)


def _race(run: Run, aside: Run, ranking: Ranking) -> None:
    """Gives the next slice to the search that has had least of its share."""
    stats, entries = run.stats, run.workshop.model.n_entries
    listing = _listing(aside, ranking)
    spent = {listing: 0 if run.workshop.rules else min(2_000_000 + 3000 * entries, 100_000_000)}
    proof, mending = _proof(run, ranking), _mending(aside, ranking)
    if any(ranking.costs or ()):
        spent |= {proof: 0, mending: MENDING_FROM + 20_000 * entries}
    finished: dict[Search, bool] = {}
    search, listed, fruitless = listing, 0, 0
    looked, in_sight = 0, False  # the work of links when last asked, and whether it would then end soon enough
    while ranking.bound != 0:
        if search is mending or not finished.get(search):  # one that has finished may have the proof
            search = min((s for s in spent if s is not mending or ranking.heap), key=spent.__getitem__)
        try:
            engine, most = search.send(finished[search]) if search in finished else next(search)
        except StopIteration:
            return
        work, changes = engine.work, ranking.changes
        try:
            finished[search] = run.step(engine, most, True)
        finally:  # Ctrl-C must not lose what the slice found
            found = [] if getattr(engine, "broken", False) else engine.take()
            ranking.offer(found)
            stats.count = max(stats.count, len(ranking.heap), engine.count)
        work = engine.work - work + 10_000
        if search is listing:
            listed += len(found)
            work += HANDLING[0] * len(found) + HANDLING[1] * sum(map(len, found))
            if engine.name == "links" and proof in spent and engine.work > 2 * looked:  # done() can be costly
                looked, in_sight = engine.work, (engine.done() or 0) * spent[proof] * 10 > engine.work
            work *= 1 if in_sight else 2 + listed // MANY
        elif search is mending:
            fruitless = 0 if ranking.changes > changes else fruitless + 1
            work = (work + 10 * entries) * min(2 + fruitless // 20, 16)
        spent[search] += work
        if run.progress and ranking.changes > len(ranking.heap) // 64:
            stats.best = ranking.in_order()
        if not finished[search] or search is mending:
            whole = search is not mending and getattr(engine, "bound", -1) == ranking.bound  # not under a cap
            run.check(engine if whole else IDLE)


def _listing(aside: Run, ranking: Ranking) -> Search:
    for engine in race.for_listing(aside):
        if (yield engine, min(ranking.k, BATCH)):
            return
        aside.stats.count = max(aside.stats.count, engine.count)


def _proof(run: Run, ranking: Ranking) -> Search:
    """A dive for first solutions, and then passes under rising caps, since a loose bound prunes little."""
    scout = cast(Cheapest, run.workshop.take("cheapest", run.seed))
    scout.start(run.chosen, run.forbidden)
    patience = 500_000_000 + 20_000 * run.workshop.model.n_entries
    while scout.work < patience:
        scout.bound = ranking.bound if scout.count else None  # without one, it dives in about linear time
        if (yield scout, ranking.batch):
            return _retire(run, scout)
        if ranking.bound is not None and (scout.count or scout.nodes > 100 + 4 * len(ranking.heap[0][1])):
            patience = min(patience, 2 * scout.work + 2_000_000)
    floor = scout.least
    _retire(run, scout)
    if ranking.bound is None and (yield from _pass(run, ranking, None)) is not None:
        return
    assert ranking.bound is not None
    cap, rise, before = floor, max((ranking.bound - floor) // 32, 1), 0
    while cap < ranking.bound:
        cap = ranking.bound if 2 * (ranking.bound - cap) < 3 * rise else cap + rise
        work = (yield from _pass(run, ranking, cap)) or 1
        rise = max(rise * 2 if work < before * 2 else rise * 2 // 3 if work > before * 2 * GROWTH > 0 else rise, 1)
        before = work


def _pass(run: Run, ranking: Ranking, cap: int | None) -> Generator[tuple[Engine, int], bool, int | None]:
    """Ranks all that costs less than the cap, and returns the work. Without one, it returns None at the first bound."""
    engine = cast(Cheapest, run.engine("cheapest"))
    finished = False
    while not finished and (cap is None) == (ranking.bound is None):
        engine.bound = cap and min(cap, cast(int, ranking.bound))
        finished = yield engine, ranking.batch
    _end_pass(run)
    return engine.work if finished else None


def _end_pass(run: Run) -> None:
    run.dismiss("cheapest")
    _retire(run, run.engines.pop("cheapest"), pooled=run.pools.pop("cheapest", None) is not None)


def _retire(run: Run, engine: Engine, pooled: bool = False) -> None:
    """Adds up the counters of all passes, and gives the engine back, unless its pool has."""
    counters = run.stats.counters
    counters["passes"] = counters.get("passes", 0) + 1
    for name, value in engine.counters().items():
        counters[name] = max(counters.get(name, 0), value) if name == "threads" else counters.get(name, 0) + value
    if not pooled:
        run.workshop.give_back("cheapest", run.seed, engine)


def _mending(aside: Run, ranking: Ranking) -> Search:
    """Keeps most of a good solution and solves the rest again: as much of it as takes little work."""
    engine, size = cast(Cheapest, aside.engine("cheapest")), 8.0
    neighbourhoods, random = Neighbourhoods(aside.workshop.model), Random(aside.seed or 0)
    while True:
        solution = max(ranking.heap[-64:])[1]
        engine.start(
            {*aside.chosen, *neighbourhoods.kept(solution, int(size), random.getrandbits(64))}, aside.forbidden
        )
        finished = False
        while not finished and engine.work < 4_000_000:
            engine.bound = ranking.bound
            finished = yield engine, ranking.batch
        size = min(size * 1.1, len(solution)) if finished else max(size * 0.8, 2)
