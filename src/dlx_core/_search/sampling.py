"""Uniform samples, and how many solutions use each option: from memo's diagram, or else from an enumeration."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from random import Random

from dlx_core._entries import Solution
from dlx_core._search import enumeration
from dlx_core._search.engine import Engine
from dlx_core._search.memo.search import Memo
from dlx_core._search.run import UNLIMITED, Run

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
    n_options = run.workshop.model.n_options
    if run.strategy == "auto" and not enumeration.count(run):
        return [0] * n_options
    run.stats.complete, run.stats.done = False, None
    engine = _winner(run) if run.strategy == "auto" else run.engine(run.strategy)
    if isinstance(engine, Memo):
        for begin in engine.record, engine.weigh:
            begin()
            while not run.step(engine, UNLIMITED, False):
                run.check(engine)
        counts = engine.option_counts()
    else:
        uses = _uses(run, engine)
        counts = [uses[option] for option in range(n_options)]
    run.finish()
    return counts


def _winner(run: Run) -> Engine:
    """The engine that finished the count, started again."""
    assert run.stats.engine
    engine = run.engine(run.stats.engine)
    if not isinstance(engine, Memo):
        engine.start(run.chosen, run.forbidden)
    return engine


def _pick(run: Run, memo: Memo, ranks: list[int]) -> list[Solution]:
    found: list[Solution] = []
    memo.pick(ranks)
    while not run.step(memo, UNLIMITED, True):
        found += memo.take()
        run.check(memo)
    return found + memo.take()


def _skim(run: Run, engine: Engine, ranks: list[int]) -> list[Solution]:
    """Counts up to each rank, and keeps the next solution."""
    found: list[Solution] = []
    for rank in ranks:
        while engine.count <= rank:
            keep = engine.count == rank
            if not run.step(engine, 1 if keep else rank - engine.count, keep):
                run.check(engine)
            elif engine.count <= rank:
                raise RuntimeError("a constraint answered differently when it was told the same facts again")
        found += engine.take()
    return found


def _uses(run: Run, engine: Engine) -> Counter[int]:
    uses: Counter[int] = Counter()
    while True:
        finished = run.step(engine, UNLIMITED, True)
        uses.update(chain.from_iterable(engine.take()))
        run.stats.count = max(run.stats.count, engine.count)
        if finished:
            return uses
        run.check(engine)
