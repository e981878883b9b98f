"""Branch and bound with the linear program gives the oracle's solutions, whatever the program advises."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest
from cost_cases import medium, repriced, with_costs
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import queens

from dlx_core import Problem, Solver, Stats
from dlx_core._engines.cheapest import linear
from dlx_core._engines.settings import Settings
from dlx_core._questions import proof


def with_program(problem, seed=None):
    engine = problem._engine_cache().build("cheapest", seed)
    engine.use_program()
    return engine


def below(engine, bound, **keywords):
    engine.start(**keywords)
    engine.bound = bound
    assert engine.advance(10**15, 10**9, 10**9, True)
    return sorted(engine.take())


@settings(max_examples=60)
@given(cases(), st.integers(0, 999))
def test_finds_all_below_its_bound_once(case, seed):
    rng = random.Random(seed)
    case = repriced(case, rng)
    keywords = {key: set(options) for key, options in assumptions(case, rng).items()} if seed % 3 == 0 else {}
    problem, everything = case.problem(), case.solutions(**keywords)
    engine, costs = with_program(problem, rng.choice([None, seed])), sorted(map(problem.cost, everything)) or [0]
    for bound in costs[0], costs[0] + 1, rng.choice(costs[:8]) + 1:
        assert below(engine, bound, **keywords) == [s for s in everything if problem.cost(s) < bound]


@pytest.mark.parametrize("kind", ["bounds", "colours", "tiling"])
@pytest.mark.parametrize("error", [0, 3, 1e30, np.nan])
def test_wrong_advice_loses_no_solution(kind, error, monkeypatch):
    solve, noise, rng = linear.Program.solve, np.random.default_rng(1), random.Random(1)

    def misleading(program, *node):
        prices, shares, option = yield from solve(program, *node)
        if error:
            prices, option = prices + error * noise.normal(size=len(prices)), rng.randrange(program.n_options)
        return linear.Advice(prices, shares, option)

    monkeypatch.setattr(linear.Program, "solve", misleading)
    case = medium(kind, rng)
    case.costs = [rng.randrange(-30, 100) for _ in case.options]
    problem = case.problem()
    chosen = set(problem.first(engine="links")[: 3 if error else 0])  # a search without good prices must be small
    everything = sorted((problem.cost(s), s) for s in problem.solutions(engine="links", chosen=chosen))
    most, _ = everything[:4][-1]
    assert below(with_program(problem), most + 1, chosen=chosen) == sorted(s for c, s in everything if c <= most)


def test_the_program_closes_the_gap_of_an_assignment():
    """Its optimum is integral, so the first prices prove the least cost that the rearrangement inequality gives."""
    pairs = [(w, t) for w in range(20) for t in range(20)]
    engine = with_program(Problem([[("w", w), ("t", t)] for w, t in pairs], costs=[w * t for w, t in pairs]))
    assert below(engine, sum(w * (19 - w) for w in range(20))) == [] and engine.nodes == 0


def test_a_program_is_solved_in_short_runs_if_its_costs_differ_by_little(monkeypatch):
    """Each item adds a million to an option's cost, which must change only the total."""
    monkeypatch.setattr(linear, "WORK_OF_A_RUN", 1)
    rng, bounds = random.Random(1), []
    options = [rng.sample(range(100), rng.randint(2, 8)) for _ in range(1000)]
    costs = [rng.randrange(100) for _ in options]
    for each in 0, 10**6:
        engine = with_program(Problem(options, costs=[c + each * len(o) for c, o in zip(costs, options)]))
        engine.start()
        while not engine.has_prices and engine.work < 10**9:
            engine.advance(10**5, 1, 10**9, True)
        bounds.append(engine.least - 100 * each)
    assert abs(bounds[0] - bounds[1]) <= 1


@pytest.mark.parametrize(("k", "jobs", "patience"), [(1, 1, 10**6), (20, 1, 10**6), (5, 2, 10**6), (1, 1, 2)])
def test_the_program_joins_a_long_proof(k, jobs, patience, monkeypatch):
    problem, stats = with_costs(queens(16)), Stats()
    by_ascents = problem.cheapest(k, stats=stats)
    assert "linear bounds" not in stats.counters
    monkeypatch.setattr(proof, "FEW_ROWS_DELAY", 1e-4)
    monkeypatch.setattr(proof, "MOST_ODDS", 1)
    monkeypatch.setattr(proof, "PATIENCE", patience)
    found = Solver(problem, _settings=Settings(slice=100_000)).cheapest(k, jobs=jobs, stats=stats)
    assert [*map(problem.cost, found)] == [*map(problem.cost, by_ascents)] and all(map(problem.verify, found))
    assert stats.counters["linear bounds"]


def test_an_easy_problem_does_not_import_highs():
    program = """
import sys, dlx_core
pairs = [(w, t) for w in range(40) for t in range(40)]
dlx_core.Problem([[("w", w), ("t", t)] for w, t in pairs], costs=[w * t % 101 for w, t in pairs]).cheapest()
assert not {"highspy", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("name", ["nw41", "nw11", "nw13", "nw18", "aa02", "aa03"])
def test_crew_schedules_have_their_known_optima(name, shared):
    folder, file = shared / "data/costs", f"{name}.dlx.gz"
    problem = Problem.read(folder / file)
    (best,) = problem.cheapest(max_nodes=10**7)
    assert problem.verify(best)
    assert problem.cost(best) == json.loads((folder / "optima.json").read_text())[file]["optimum"]
