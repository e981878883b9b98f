"""The engine `restart` lists exactly the oracle's solutions, and finding one does not hang on an early mistake."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Case, assumptions, cases
from problems import queens

from dlx_core import Problem, Solver, Stats
from dlx_core._engines.settings import Settings

RESTLESS = Settings(restart_dead_ends=1, effect_chunks=20)


def listed(engine, work=10**9, chosen=(), forbidden=()):
    engine.start(chosen, forbidden)
    while not engine.advance(work, 10**9, 3, True):
        pass
    return sorted(engine.take())


@settings(max_examples=400)
@given(cases(constraints=False), st.sampled_from([Settings(), RESTLESS]), st.sampled_from([1, 10**9]), st.randoms())
def test_matches_oracle(case, chosen_settings, work, rng):
    engine = Solver(case.problem(), _settings=chosen_settings)._engine_cache().take("restart", rng.randrange(99))
    for keywords in {}, assumptions(case, rng), assumptions(case, rng), {}:
        assert listed(engine, work, **keywords) == case.solutions(**keywords)


def tight(rng):
    """Each primary item allows some pairs of colours for two of a few variables. Most choices lead to dead ends."""
    variables = [f"x{k}" for k in range(7)]
    case = Case([f"p{k}" for k in range(12)], variables, [])
    for item in case.primary:
        x, y = rng.sample(variables, 2)
        case.options += [{item: None, x: a, y: b} for a, b in rng.sample(list(product(range(4), repeat=2)), 8)]
    return case


def test_runs_that_are_cut_short_lose_no_solution():
    restarted = 0
    for seed in range(40):
        case = tight(random.Random(seed))
        problem = case.problem()
        engine = Solver(problem, _settings=RESTLESS)._engine_cache().take("restart", seed)
        assert listed(engine) == sorted(problem.solutions(engine="links"))
        restarted += engine.counters()["runs"] > 1
    assert restarted >= 5


def test_items_that_a_shortlist_misses_are_covered_too():
    """There are more items than an option has neighbours, and than a node inherits."""
    dull = [[("dull", k), ("end", k)] for k in range(600)] + [[("dull", k)] for k in range(600)]
    base = queens(7)
    problem = Problem([*base.options, *dull], secondary=base.secondary)
    found = listed(Solver(problem, _settings=RESTLESS)._engine_cache().take("restart", None))
    assert len(set(found)) == len(found) == 40 and all(map(problem.verify, found))


def partridge(n, rng):
    """k squares of side k, for k up to n, in one square. The items and options are shuffled."""
    side = n * (n + 1) // 2
    options = [
        [k, *product(range(r, r + k), range(c, c + k))]
        for k in range(1, n + 1)
        for r, c in product(range(side - k + 1), repeat=2)
    ]
    items = [*range(1, n + 1), *product(range(side), repeat=2)]
    rng.shuffle(options)
    rng.shuffle(items)
    return Problem(options, primary=items, bounds={k: (k, k) for k in range(1, n + 1)})


@pytest.mark.parametrize("seed", range(2))
def test_auto_packs_the_partridge_squares_and_goes_on_listing(seed):
    """A free choice makes one packing give more solutions than the race lasts for."""
    packing, stats = partridge(8, random.Random(seed)), Stats()
    problem = Problem([*packing.options, *[["free"]] * 100], primary=[*packing.primary, "free"], bounds=packing.bounds)
    found = list(problem.solutions(100, max_nodes=3_000_000, stats=stats))
    assert len(set(found)) == 100 and all(map(problem.verify, found))
    assert stats.engine == "restart"
