"""Chooses between strategies by racing them on budgets of work, never by the clock.

A schedule yields the engine that is to run the next slice. The first engine to finish has the answer.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from itertools import repeat

from dlx_core._engines.engine import Engine
from dlx_core._runtime.run import Run

RACE_SOLUTIONS = 64  # once this many are listed, one engine goes on alone
SMALL = 1000  # entries; a problem this small tries links first even with constraints, and so keeps the order given
TELLING_COUNT = 256  # solutions; from here on, an engine's rate of finding them says whether it will win
TRIAL = 0.04  # of the work that links is projected to need: what a rival may spend at full speed
OUTSIDER = 1 / 32  # the share of an engine that is not expected to win


def for_listing(run: Run) -> Iterator[Engine]:
    return _race_to_list(run) if run.strategy == "auto" else repeat(run.engine(run.strategy))


def for_counting(run: Run) -> Iterator[Engine]:
    return _race_to_count(run) if run.strategy == "auto" else repeat(run.engine(run.strategy))


def links_head_start(entries: int) -> int:
    return 200_000 + 50 * entries


def _opening(run: Run) -> Generator[Engine, None, int]:
    """Links run alone for about as long as a rival takes to set up. With constraints, learn does, and for longer."""
    entries = run.workshop.model.n_entries
    if run.workshop.rules and entries > SMALL:
        favourite, head_start = run.engine("learn"), 20_000_000 + 1000 * entries
    else:
        favourite, head_start = run.engine("links"), links_head_start(entries)
    run.slice = min(run.slice, head_start)
    while favourite.work < head_start and run.stats.count < RACE_SOLUTIONS:
        yield favourite
    return head_start


def _race_to_list(run: Run) -> Iterator[Engine]:
    head_start = yield from _opening(run)
    odds = 8 if run.workshop.rules else 1
    while run.stats.count < RACE_SOLUTIONS:
        links, learn = run.engine("links"), run.engine("learn")
        run.slice = min(run.workshop.settings.slice, max(head_start, links.work // 2))
        yield links if links.work * odds < learn.work else learn
    run.slice = run.workshop.settings.slice
    winner = max(run.engines.values(), key=_rate)
    if winner.name != "links":
        run.dismiss("links")
    yield from repeat(winner)


def _race_to_count(run: Run) -> Iterator[Engine]:
    """Rounds of growing length, in which each engine gets work in proportion to its share."""
    length = min((yield from _opening(run)), run.workshop.settings.slice)
    racers = ["links", "memo", "learn"]
    owed = dict.fromkeys(racers, 0.0)
    while True:
        for name, share in _shares(run, racers).items():
            owed[name] += share * length
            while owed[name] >= min(length, run.workshop.settings.slice) / 2:
                engine = run.engine(name)
                before, run.slice = engine.work, min(run.workshop.settings.slice, length)
                yield engine
                owed[name] -= min(max(engine.work - before, 1), 4 * length)  # a cluster reports in huge lumps
        length += length // 4 + 1 if length < 100 * run.workshop.settings.slice else 0
        _retire(run, racers)


def _rate(engine: Engine) -> int:
    """Solutions a second of work. Counts can be too large for a float."""
    return engine.count * 10**9 // (engine.work + 1)


def _leader(run: Run, racers: list[str]) -> str | None:
    telling = [name for name in racers if name in run.engines and run.engines[name].count >= TELLING_COUNT]
    return max(telling, key=lambda name: _rate(run.engines[name]), default=None)


def _shares(run: Run, racers: list[str]) -> dict[str, float]:
    """All engines have the same number to reach, so the fastest counter leads.

    Memo may start slowly and overtake, and learn wins where solutions are few. So they keep up with links until they
    have used their trial, which is endless if links is never going to finish.
    """
    leader = _leader(run, racers)
    shares = dict.fromkeys(racers, OUTSIDER)
    shares[leader or "links"] = 1
    if leader != "memo":
        links = run.engine("links")
        done = (links.done() or 0) if links.work else 0
        for name in ("memo",) if leader else ("memo", "learn"):
            if name in racers and (name not in run.engines or run.engines[name].work * done <= TRIAL * links.work):
                shares[name] = 8 if name == "learn" and run.workshop.rules else 1
    return shares


def _retire(run: Run, racers: list[str]) -> None:
    """Takes out of the race those that cannot win any more, and would go on using memory or threads."""
    engines, leader = run.engines, _leader(run, racers)
    if "memo" in racers and "memo" in engines and leader == "links" and engines["memo"].counters()["cache evictions"]:
        racers.remove("memo")
        del engines["memo"]
    if "learn" in racers and leader and leader != "learn" and engines[leader].count > TELLING_COUNT**2:
        racers.remove("learn")
    if "links" in racers and leader == "memo" and run.checkpoint is None and engines["memo"].count > 10**15:
        racers.remove("links")
        run.dismiss("links")
