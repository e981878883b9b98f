"""The k cheapest solutions. Three searches share the work, and all offer what they find to one ranking.

The *proof* is branch and bound. *Listing* all solutions wins where they are few. *Large neighbourhood search* (LNS)
improves the solutions of a long search, by solving a part of a good solution again.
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
from dlx_core._runtime.run import Run
from dlx_core._runtime.team import Team
from dlx_core._stats import Stats

BATCH = 256  # the most solutions that are listed in one slice
SLICE_WORK = 10_000  # the work that is charged for any slice, on top of the engine's own
SOLUTION_WORK = 5000  # the work that is charged for ranking a listed solution
OPTION_WORK = 100  # and for each of its options
MANY = 1000  # listing loses a further share of the work for each so many solutions that it finds
LNS_FROM = 50_000_000  # the work of the proof after which LNS begins
LNS_WORK = 4_000_000  # the most work that LNS spends on one neighbourhood
GROWTH = 4  # each pass of the proof should take about this many times the work of the last

# A search yields an engine and the most solutions for its next slice, and is told whether the engine finished.
# The search returns once the ranking is proved.
Search = Generator[tuple[Engine, int], bool, None]


def cheapest(run: Run, k: int, costs: Sequence[int] | None) -> list[Solution]:
    """Call it inside `with run`."""
    if not k:
        return []
    run.arguments.refuse_checkpoint()
    ranking = Ranking(k, costs)
    # Only the proof is shared among threads or a cluster. The other searches have a team that stays in this thread.
    local = Team(run.cache, run.arguments.on_one_thread(), run.budget)
    try:
        _share_work(run, local, ranking)
    except GaveUp as error:
        error.solutions = ranking.in_order()
        raise
    finally:
        local.close()
        run.stats.best = ranking.in_order()
        if "cheapest" in run.team.engines:
            _end_pass(run)
    run.finish()
    return list(run.stats.best)


def _share_work(run: Run, local: Team, ranking: Ranking) -> None:
    """Gives each slice to the search that has been charged least. A search that looks less useful is charged more."""
    stats, entries = run.stats, run.cache.model.n_entries
    listing, proof, lns = _listing(local, ranking), _proof(run, ranking), _lns(local, ranking)
    charged = {listing: 0 if run.cache.rules else min(2_000_000 + 3000 * entries, 100_000_000)}
    if any(ranking.costs or ()):
        charged[proof] = 0
        charged[lns] = LNS_FROM + 20_000 * entries
    finished: dict[Search, bool] = {}  # by search: whether its engine finished in its last slice
    search = listing
    listed = 0  # the solutions that listing has found
    listing_ends_soon = False
    next_estimate = 0  # the work of links after which `listing_ends_soon` is estimated again
    fruitless = 0  # the slices of LNS since it last improved the ranking
    floor = sum(cost for cost in ranking.costs or () if cost < 0)  # no solution can cost less
    while ranking.bound != floor:
        if search is lns or not finished.get(search):  # any other whose engine has finished may have the proof
            ready = [other for other in charged if other is not lns or ranking.heap]
            search = min(ready, key=charged.__getitem__)
        try:
            engine, most = search.send(finished[search]) if search in finished else next(search)
        except StopIteration:
            return
        work_before, changes_before = engine.work, ranking.changes
        try:
            finished[search] = run.step(engine, most, keep_solutions=True)
        finally:  # Ctrl-C must not lose what the slice found
            found = [] if getattr(engine, "broken", False) else engine.take()
            ranking.offer(found)
            stats.count = max(stats.count, len(ranking.heap), engine.count)
        charge = engine.work - work_before + SLICE_WORK
        if search is listing:
            listed += len(found)
            charge += SOLUTION_WORK * len(found) + OPTION_WORK * sum(map(len, found))
            if engine.name == "links" and proof in charged and engine.work > next_estimate:
                next_estimate = 2 * engine.work  # done() can be costly
                listing_ends_soon = (engine.done() or 0) * charged[proof] * 10 > engine.work
            if not listing_ends_soon:
                charge *= 2 + listed // MANY
        elif search is lns:
            fruitless = 0 if ranking.changes > changes_before else fruitless + 1
            charge = (charge + 10 * entries) * min(2 + fruitless // 20, 16)
        charged[search] += charge
        if run.budget.progress and ranking.changes > len(ranking.heap) // 64:
            stats.best = ranking.in_order()
        if search is lns:
            run.check()
        elif not finished[search]:
            searches_everything = getattr(engine, "bound", -1) == ranking.bound  # a pass under a cap does not
            run.check(engine if searches_everything else None)


def _listing(local: Team, ranking: Ranking) -> Search:
    """Lists all solutions. The race between its engines goes by what they have found, and not by the other searches."""
    listed = Stats()
    for engine, _ in race.for_listing(local, listed, "cheapest"):
        finished = yield engine, min(ranking.k, BATCH)
        if finished:
            return
        listed.count = max(listed.count, engine.count)


def _proof(run: Run, ranking: Ranking) -> Search:
    """Dives for first solutions, and then makes passes under rising caps, since a loose bound prunes little."""
    floor = yield from _dive(run, ranking)
    if floor is None:
        return
    if ranking.bound is None:
        work = yield from _pass(run, ranking, None)
        if work is not None:
            return
    assert ranking.bound is not None
    cap, rise, last_work = floor, max((ranking.bound - floor) // 32, 1), 0
    while cap < ranking.bound:
        if 2 * (ranking.bound - cap) < 3 * rise:  # too little would be left for a further pass
            cap = ranking.bound
        else:
            cap += rise
        work = (yield from _pass(run, ranking, cap)) or 1
        if work < 2 * last_work:
            rise *= 2
        elif last_work and work > 2 * GROWTH * last_work:
            rise = max(rise * 2 // 3, 1)
        last_work = work


def _dive(run: Run, ranking: Ranking) -> Generator[tuple[Engine, int], bool, int | None]:
    """Looks for first solutions. It returns a lower bound on the cost of any, or None if it searched everything."""
    arguments = run.arguments
    diver = cast(Cheapest, run.cache.take("cheapest", arguments.seed))
    diver.start(arguments.chosen, arguments.forbidden)
    patience = 500_000_000 + 20_000 * run.cache.model.n_entries
    finished = False
    while not finished and diver.work < patience:
        diver.bound = ranking.bound if diver.count else None  # without a bound, it dives in about linear time
        finished = yield diver, ranking.batch
        if ranking.bound is not None and (diver.count or diver.nodes > 100 + 4 * len(ranking.heap[0][1])):
            patience = min(patience, 2 * diver.work + 2_000_000)
    floor = None if finished else diver.least
    _count_pass(run.stats, diver)
    run.cache.give_back("cheapest", arguments.seed, diver)
    return floor


def _pass(run: Run, ranking: Ranking, cap: int | None) -> Generator[tuple[Engine, int], bool, int | None]:
    """Ranks every solution that costs less than the cap, and returns the work that this took.

    A pass without a cap stops as soon as the ranking is full, and then returns None.
    """
    engine = cast(Cheapest, run.team.engine("cheapest"))
    finished = False
    while not finished:
        if ranking.bound is None:
            engine.bound = None
        elif cap is None:
            break
        else:
            engine.bound = min(cap, ranking.bound)
        finished = yield engine, ranking.batch
    _end_pass(run)
    return engine.work if finished else None


def _end_pass(run: Run) -> None:
    _count_pass(run.stats, run.team.release("cheapest"))


def _count_pass(stats: Stats, engine: Engine) -> None:
    """Adds the work counters of one pass to those of the earlier ones."""
    counters = stats.counters
    counters["passes"] = counters.get("passes", 0) + 1
    for name, value in engine.counters().items():
        earlier = counters.get(name, 0)
        counters[name] = max(earlier, value) if name == "threads" else earlier + value


def _lns(local: Team, ranking: Ranking) -> Search:
    """Keeps most of a good solution and solves the rest again. That rest grows while it takes little work."""
    arguments = local.arguments
    engine = cast(Cheapest, local.engine("cheapest"))
    neighbourhoods, random = Neighbourhoods(local.cache.model), Random(arguments.seed or 0)
    size = 8.0
    while True:
        _, solution = max(ranking.heap[-64:])  # the cheaper solutions lie towards the end of the heap
        fixed = neighbourhoods.fixed_options(solution, int(size), random.getrandbits(64))
        engine.start({*arguments.chosen, *fixed}, arguments.forbidden)
        finished = False
        while not finished and engine.work < LNS_WORK:
            engine.bound = ranking.bound
            finished = yield engine, ranking.batch
        size = min(size * 1.1, len(solution) or 1) if finished else max(size * 0.8, 2)
