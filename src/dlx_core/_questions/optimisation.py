"""The k cheapest solutions. Three searches share the work, and all offer what they find to one ranking.

The *proof* is branch and bound. *Listing* all solutions wins where they are few. *Large neighbourhood search* (LNS)
improves the solutions of a long search, by solving a part of a good solution again.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import cast

from dlx_core._engines.cheapest.neighbourhood import Neighbourhoods
from dlx_core._engines.cheapest.search import Cheapest
from dlx_core._entries import Solution
from dlx_core._errors import GaveUp
from dlx_core._questions.proof import Proof, Search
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


def cheapest(run: Run, k: int, costs: Sequence[int] | None) -> list[Solution]:
    """Call it inside `with run`."""
    if not k:
        return []
    run.arguments.refuse_checkpoint()
    ranking = Ranking(k, costs)
    # Only the proof is shared among threads or a cluster. The other searches have a team that stays in this thread.
    local = Team(run.cache, run.arguments.on_one_thread(), run.budget)
    proof = Proof(run, ranking)
    try:
        _share_work(run, local, ranking, proof.search())
    except GaveUp as error:
        error.solutions = ranking.in_order()
        raise
    finally:
        local.close()
        run.stats.best = ranking.in_order()
        proof.end_pass()
    run.finish()
    return list(run.stats.best)


def _share_work(run: Run, local: Team, ranking: Ranking, proof: Search) -> None:
    """Gives each slice to the search that has been charged least. A search that looks less useful is charged more."""
    stats, entries = run.stats, run.cache.model.n_entries
    listing, lns = _listing(local, ranking), _lns(local, ranking)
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
        if search is lns or not finished[search]:
            run.check()


def _listing(local: Team, ranking: Ranking) -> Search:
    """Lists all solutions. The race between its engines goes by what they have found, and not by the other searches."""
    listed = Stats()
    for engine, _ in race.for_listing(local, listed, "cheapest"):
        finished = yield engine, min(ranking.k, BATCH)
        if finished:
            return
        listed.count = max(listed.count, engine.count)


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
