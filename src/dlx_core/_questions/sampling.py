"""Uniform samples, and how many solutions use each option: from whatever won the race to count them.

Memo and the tree can go straight to a solution, and links and learn enumerate. Independent parts are asked one by one.
"""

from __future__ import annotations

from collections import Counter
from itertools import chain
from math import prod
from random import Random

from dlx_core._engines.engine import Engine
from dlx_core._engines.memo.search import Memo
from dlx_core._engines.parts.search import Parts
from dlx_core._engines.residual import Residual
from dlx_core._engines.tree.search import Tree
from dlx_core._entries import Solution
from dlx_core._questions import enumeration
from dlx_core._questions.parts import ask
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.run import Run

MOST_SAMPLES = 10**7


def sample(run: Run, k: int, random: Random) -> list[Solution]:
    """Counts the solutions, draws ranks, and searches again for the solutions that have them."""
    winner = _winner(run)
    if winner is None:
        return []
    if isinstance(winner, Parts):
        return _sample_parts(run, winner, k, random)
    drawn = [random.randrange(run.stats.count) for _ in range(k)]
    ranks = sorted(set(drawn))
    if isinstance(winner, Tree):
        found = [_solution(winner.residual, options) for options in run.complete(winner.pick(ranks))]
    else:
        found = _pick(run, winner, ranks) if isinstance(winner, Memo) else _skim(run, winner, ranks)
    run.finish()
    solutions = dict(zip(ranks, found, strict=True))
    return [solutions[rank] for rank in drawn]


def option_counts(run: Run) -> list[int]:
    options = range(run.cache.model.n_options)
    engine = run.team.engine(run.arguments.engine) if run.arguments.engine in ("links", "learn") else _winner(run)
    if engine is None:
        return [0] * len(options)
    if isinstance(engine, Parts):
        counts = _option_counts(run, engine.whole, _option_counts_of_parts(run, engine))
    elif isinstance(engine, Tree):
        counts = _option_counts(
            run, engine.residual, dict(zip(engine.residual.options, run.complete(engine.option_counts())))
        )
    elif not isinstance(engine, Memo):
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


def _winner(run: Run) -> Engine | Tree | Parts | None:
    """What finished the count, ready to search again. It is None, and the run is finished, if there is no solution."""
    winner: Engine | Tree | Parts = enumeration.race_to_count(run, "sample")
    if not (enumeration.parts_are_solvable(run, winner) if isinstance(winner, Parts) else winner.count):
        run.finish()
        return None
    run.stats.done = run.stats.seconds_left = None
    if not isinstance(winner, Memo | Tree | Parts):
        winner.start(run.arguments.chosen, run.arguments.forbidden)
    return winner


def _solution(residual: Residual, options: list[int]) -> Solution:
    return tuple(sorted([*residual.taken, *residual.in_problem(options)]))


def _sample_parts(run: Run, found: Parts, k: int, random: Random) -> list[Solution]:
    """Each solution of the whole is one solution of each part, so independent uniform draws make a uniform one."""

    def sample_part(part: Run) -> tuple[list[Solution], int]:
        with part:
            return sample(part, k, random), part.stats.count

    wholes, total = [list(found.whole.taken) for _ in range(k)], 1
    for part in found.parts:
        drawn, count = ask(run, part, sample_part)
        total *= count
        for whole, solution in zip(wholes, drawn, strict=True):
            whole += part.in_problem(solution)
        run.check()
    run.stats.count = total
    run.finish()
    return [tuple(sorted(whole)) for whole in wholes]


def _option_counts_of_parts(run: Run, found: Parts) -> dict[int, int]:
    def ask_part(part: Run) -> tuple[list[int], int]:
        with part:
            return option_counts(part), part.stats.count

    answers = [ask(run, part, ask_part) for part in found.parts]
    run.stats.count = prod(count for _, count in answers)
    by_option = {}
    for part, (counts, count) in zip(found.parts, answers):
        others = run.stats.count // count
        by_option.update({option: n * others for option, n in zip(part.options, counts)})
        run.check()
    return by_option


def _option_counts(run: Run, residual: Residual, by_option: dict[int, int]) -> list[int]:
    """The counts of all options, given those of the options that are in the residual."""
    by_option.update(dict.fromkeys(residual.taken, run.stats.count))
    return [by_option.get(option, 0) for option in range(run.cache.model.n_options)]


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
