"""Uniform samples, and how many solutions use each option: from memo's diagram, or else from an enumeration."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from random import Random

from dlx_core._engines.engine import Engine
from dlx_core._engines.memo.search import Memo
from dlx_core._entries import Solution
from dlx_core._questions import enumeration
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.run import Run

MOST_SAMPLES = 10**7


def sample(run: Run, k: int, random: Random) -> list[Solution]:
    """Counts the solutions, draws ranks, and searches again for the solutions that have them."""
    total = enumeration.count(run)
    if not total:
        return []
    run.stats.complete, run.stats.done = False, None
    drawn = [random.randrange(total) for _ in range(k)]
    ranks = sorted(set(drawn))
    engine = _winner(run)
    found = _pick(run, engine, ranks) if isinstance(engine, Memo) else _skim(run, engine, ranks)
    run.finish()
    solutions = dict(zip(ranks, found, strict=True))
    return [solutions[rank] for rank in drawn]


def option_counts(run: Run) -> list[int]:
    options = range(run.cache.model.n_options)
    if run.arguments.engine in ("links", "learn"):
        engine = run.team.engine(run.arguments.engine)
    elif enumeration.count(run):
        run.stats.complete, run.stats.done = False, None
        engine = _winner(run)
    else:
        return [0] * len(options)
    if not isinstance(engine, Memo):
        uses = _uses(run, engine)
        counts = [uses[option] for option in options]
    elif _record(run, engine):
        engine.weigh()
        _count(run, engine)
        counts = engine.option_counts()
    else:
        counts = []
        for option in options:
            engine.start([*run.arguments.chosen, option], run.arguments.forbidden)
            counts.append(_count(run, engine))
            run.check(engine)
    run.finish()
    return counts


def _winner(run: Run) -> Engine:
    """The engine that finished the count, started again."""
    assert run.stats.engine
    engine = run.team.engine(run.stats.engine)
    if not isinstance(engine, Memo):
        engine.start(run.arguments.chosen, run.arguments.forbidden)
    return engine


def _count(run: Run, engine: Engine) -> int:
    while not run.step(engine, UNLIMITED, keep_solutions=False):
        run.check(engine)
    return engine.count


def _record(run: Run, memo: Memo) -> bool:
    """Has memo record its diagram, and says whether it did.

    Recording needs more memory than counting, so it is given up if a count for each option looks quicker.
    """
    patience, evictions = None, memo.counters()["cache evictions"]
    memo.record()
    while not run.step(memo, UNLIMITED, keep_solutions=False):
        run.check(memo)
        if patience is None and memo.counters()["cache evictions"] > evictions:
            patience = memo.work * run.cache.model.n_options // 4
        if patience is not None and memo.work > patience:
            return False
    return True


def _pick(run: Run, memo: Memo, ranks: list[int]) -> list[Solution]:
    found: list[Solution] = []
    memo.pick(ranks)
    while not run.step(memo, UNLIMITED, keep_solutions=True):
        found += memo.take()
        run.check(memo)
    return found + memo.take()


def _skim(run: Run, engine: Engine, ranks: list[int]) -> list[Solution]:
    """Counts up to each rank, and keeps the next solution."""
    found: list[Solution] = []
    for rank in ranks:
        while engine.count <= rank:
            keep_solutions = engine.count == rank
            if not run.step(engine, 1 if keep_solutions else rank - engine.count, keep_solutions):
                run.check(engine)
            elif engine.count <= rank:
                raise RuntimeError("a constraint answered differently when it was told the same facts again")
        found += engine.take()
    return found


def _uses(run: Run, engine: Engine) -> Counter[int]:
    uses: Counter[int] = Counter()
    while True:
        finished = run.step(engine, UNLIMITED, keep_solutions=True)
        uses.update(chain.from_iterable(engine.take()))
        run.stats.count = max(run.stats.count, engine.count)
        if finished:
            return uses
        run.check(engine)
