"""Chooses between engines by racing them. It goes by their work and never by the clock, so results can be repeated.

A *schedule* yields, without end, the engine that is to run next and the work of its slice. The first engine to finish
has the answer. A schedule reads the number of solutions found so far from the statistics that it is given.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from itertools import repeat
from math import inf

from dlx_core._engines.engine import Engine
from dlx_core._runtime.team import WITHIN_REACH, Slice, Team
from dlx_core._stats import Stats

RACE_SOLUTIONS = 64  # once this many are listed, one engine goes on alone
SMALL = 1000  # a problem of up to this many entries tries links first even with constraints, and so keeps its order
TELLING_COUNT = 256  # from this many solutions on, an engine's rate of finding them says whether it will win
# The next two are small because the bitset kernel does twice its usual work in a second if the CPU has AVX-512.
TRIAL = 0.01  # a rival may run at full speed for this part of the work that links is projected to need
OUTSIDER = 1 / 128  # the share of an engine that is not expected to win
TRIAL_WITH_CONSTRAINTS = 0.04  # there is no kernel then, and links seldom wins
ON_COURSE = 8  # in a listing, links is on course if what it has left is less than this many times what it has done
LUCK = 500_000_000  # after this much work, a listing stops hoping for luck if links has its end within reach
SHORT_CLAUSE = 32  # learn does well if its clauses have fewer literals than this, on average
LEARN_ODDS = 8  # with constraints, learn gets this many times the work of links
LONG = 10  # a count gets scouts early if it looks this many times as long as the setting `scouts_from`
SCOUTS_AT_LAST = 8  # and any race gets them after this many times that work


def for_listing(team: Team, stats: Stats, question: str = "list") -> Iterator[Slice]:
    """`question` is "list" or "cheapest". Under "list" the team may take up cases, until it has found a solution."""
    if team.arguments.engine == "auto":
        return _with_scouts(_race_to_list, team, stats, question)
    return _alone(team, team.engine(team.arguments.engine))


def for_counting(team: Team, stats: Stats, question: str = "count") -> Iterator[Slice]:
    """`question` is "count" or "sample". Under "sample" the winner can search again for particular solutions."""
    if team.arguments.engine == "auto":
        return _with_scouts(_race_to_count, team, stats, question)
    return _alone(team, team.engine(team.arguments.engine))


def links_head_start(entries: int) -> int:
    """The work for which links runs alone, which is about what a rival takes to set up."""
    return 200_000 + 50 * entries


def _alone(team: Team, engine: Engine) -> Iterator[Slice]:
    return repeat((engine, team.cache.settings.slice))


def _with_scouts(
    race: Callable[[Team, Stats], Iterator[Slice]], team: Team, stats: Stats, question: str
) -> Iterator[Slice]:
    """The race, which the scouts join once it looks long enough to pay for importing them."""
    slices, spent, least = race(team, stats), 0, team.cache.settings.scouts_from
    listing = question in ("list", "cheapest")
    while spent < least or (spent < SCOUTS_AT_LAST * least and (listing or team.projected_work() < LONG * least)):
        engine, work = next(slices)
        before = engine.work
        yield engine, work
        spent += engine.work - before
        if listing and stats.count:
            yield from slices
    from dlx_core._runtime.scouting import Scouting

    yield from Scouting(team, stats, question, spent).among(slices, lambda: race(team, stats))


def _opening(team: Team, stats: Stats) -> Generator[Slice, None, int]:
    """Gives the favourite a head start, and returns its length. The favourite is links or, with constraints, learn."""
    cache = team.cache
    entries = cache.model.n_entries
    if cache.rules and entries > SMALL:
        favourite, head_start = team.engine("learn"), 20_000_000 + 1000 * entries
    else:
        favourite, head_start = team.engine("links"), links_head_start(entries)
    next_slice = favourite, min(cache.settings.slice, head_start)
    while favourite.work < head_start and stats.count < RACE_SOLUTIONS:
        yield next_slice
    return head_start


def _race_to_list(team: Team, stats: Stats) -> Iterator[Slice]:
    """The engines take turns until enough solutions are listed, and then the fastest of them goes on alone.

    They run in rounds, each as long as all before it. What links gets done in one sets the shares of the next.
    """
    head_start = yield from _opening(team, stats)
    raced, done, work = 0, 0.0, 0
    while stats.count < RACE_SOLUTIONS:
        links = team.engine("links")
        done_before, work_before = done, work
        done, work = (links.done() or 0) if links.work else 0, links.work
        work_left = (1 - done) * (work - work_before) / (done - done_before) if done > done_before else inf
        shares = _listing_shares(team, stats, raced, work_left)
        spent = dict.fromkeys(shares, 0)
        length = max(raced, head_start)
        while sum(spent.values()) < length and stats.count < RACE_SOLUTIONS:
            name = min(shares, key=lambda name: spent[name] / shares[name])
            engine = team.engine(name)
            before = engine.work
            yield engine, min(team.cache.settings.slice, length // 4)
            spent[name] += max(engine.work - before, 1)
        raced += length
    winner = max(team.engines.values(), key=_rate)
    team.leader = winner.name
    if winner.name != "links":
        team.stop("links")
    yield from _alone(team, winner)


def _listing_shares(team: Team, stats: Stats, raced: int, work_left: float) -> dict[str, float]:
    """Restart joins when no solution turns up, unless there are constraints, and leaves if another finds the first.

    It depends on luck, so it gives way to an engine that makes steady progress. `work_left` is what links would need
    at its latest rate.
    """
    if team.cache.rules:
        return {"learn": LEARN_ODDS, "links": 1}
    restart = team.engines.get("restart")
    if raced < team.cache.settings.restart_from or (stats.count and not (restart and restart.count)):
        return {"learn": 1, "links": 1}
    counters = team.engine("learn").counters()
    if counters.get("learned literals", 0) < SHORT_CLAUSE * counters.get("conflicts", 0):
        return {"restart": 1 / 8, "learn": 1, "links": 1 if work_left < WITHIN_REACH else 1 / 3}
    if raced > LUCK and work_left < WITHIN_REACH and not stats.count:
        return {"restart": 1 / 10, "learn": 1 / 16, "links": 1}
    if work_left < ON_COURSE * team.engine("links").work:
        return {"restart": 1 / 8, "learn": 1 / 2, "links": 1}
    return {"restart": 1, "learn": 1 / 2, "links": 1 / 3}


def _race_to_count(team: Team, stats: Stats) -> Iterator[Slice]:
    """Runs rounds of growing length, in which each engine gets work in proportion to its share."""
    longest_slice = team.cache.settings.slice
    head_start = yield from _opening(team, stats)
    length = min(head_start, longest_slice)
    racers = ["links", "memo", "learn"]
    owed = dict.fromkeys(racers, 0.0)
    while True:
        work = min(length, longest_slice)
        for name, share in _shares(team, racers).items():
            owed[name] += share * length
            while owed[name] >= work / 2:
                engine = team.engine(name)
                before = engine.work
                yield engine, work
                spent = max(engine.work - before, 1)
                owed[name] -= min(spent, 4 * length)  # a cluster reports its work in huge lumps
        if length < 100 * longest_slice:
            length += length // 4 + 1
        _retire(team, racers)


def _rate(engine: Engine) -> int:
    """Its solutions for each second of work. This is an integer, since a count can be too large for a float."""
    return engine.count * 10**9 // (engine.work + 1)


def _leader(team: Team, racers: list[str]) -> str | None:
    """The fastest of the engines that have found enough solutions to tell."""
    telling = [name for name in racers if name in team.engines and team.engines[name].count >= TELLING_COUNT]
    return max(telling, key=lambda name: _rate(team.engines[name]), default=None)


def _shares(team: Team, racers: list[str]) -> dict[str, float]:
    """The share of a round that each engine gets. All have the same number to reach, so the fastest counter leads.

    Memo may start slowly and overtake, and learn wins where solutions are few. So they keep up with links until they
    have used their trial, which is endless if links is never going to finish.
    """
    leader = team.leader = _leader(team, racers)
    shares = dict.fromkeys(racers, OUTSIDER)
    shares[leader or "links"] = 1
    if leader == "memo":
        return shares
    links = team.engine("links")
    done = (links.done() or 0) if links.work else 0

    def on_trial(name: str) -> bool:
        work = team.engines[name].work if name in team.engines else links_head_start(team.cache.model.n_entries)
        return work * done <= (TRIAL_WITH_CONSTRAINTS if team.cache.rules else TRIAL) * links.work

    if "memo" in racers and on_trial("memo"):
        shares["memo"] = 1
    if leader is None and "learn" in racers and on_trial("learn"):
        shares["learn"] = LEARN_ODDS if team.cache.rules else 1
    return shares


def _retire(team: Team, racers: list[str]) -> None:
    """Takes out of the race the engines that cannot win any more, and would go on using memory or threads."""
    engines, leader = team.engines, _leader(team, racers)
    if "memo" in racers and "memo" in engines and leader == "links" and engines["memo"].counters()["cache evictions"]:
        racers.remove("memo")
        team.discard("memo")
    if "learn" in racers and leader and leader != "learn" and engines[leader].count > TELLING_COUNT**2:
        racers.remove("learn")
    if "links" in racers and leader == "memo" and team.arguments.checkpoint is None and engines["memo"].count > 10**15:
        racers.remove("links")
        team.stop("links")
