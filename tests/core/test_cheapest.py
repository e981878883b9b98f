"""The cheapest solutions are the oracle's, whichever of the racing searches finds them."""

import pickle
import random
from itertools import product

import pytest
from cost_cases import medium, repriced, with_costs
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import dominoes, queens

from dlx_core import Builder, Coloured, GaveUp, InputError, Problem, Solver, Stats
from dlx_core._engines.settings import Settings
from dlx_core._questions import optimisation
from dlx_core._runtime.arguments import ENGINES


def below(problem, bound, nodes=10**9, seed=None, **keywords):
    """What branch and bound finds by itself, when it is split up after every so many nodes."""
    engine, found, paths = problem._engine_cache().build("cheapest", seed), [], [[]]
    while paths:
        path = paths.pop()
        engine.start(path=path, **keywords)
        engine.bound = bound
        if not engine.advance(10**12, nodes, 10**9, True):
            for column, option, _, rest in engine.frontier():
                paths += [[*path, (column, other)] for other in rest]
                path = [*path, (column, option)]
        found += engine.take()
    return sorted(found)


@settings(max_examples=250)
@given(cases(), st.integers(0, 999))
def test_branch_and_bound_finds_all_below_its_bound_once(case, seed):
    rng = random.Random(seed)
    case = repriced(case, rng)
    keywords = {key: set(options) for key, options in assumptions(case, rng).items()} if seed % 3 == 0 else {}
    problem, everything = case.problem(), case.solutions(**keywords)
    costs = sorted(map(problem.cost, everything)) or [0]
    assert below(problem, None, **keywords) == everything
    for bound in costs[0], costs[0] + 1, rng.choice(costs), rng.choice(costs) + 1:
        expected = [solution for solution in everything if problem.cost(solution) < bound]
        assert below(problem, bound, rng.choice([1, 3, 10**9]), rng.choice([None, seed]), **keywords) == expected


@settings(max_examples=200)
@given(cases(), st.integers(0, 999), st.sampled_from(ENGINES))
def test_matches_oracle(case, seed, engine):
    rng = random.Random(seed)
    case = repriced(case, rng) if seed % 8 else case
    problem = case.problem()
    solver = Solver(problem, _settings=Settings(slice=rng.choice([1, 2_000_000])))
    for keywords in {}, assumptions(case, rng):
        k, everything = rng.choice([0, 1, 1, 2, 5, 10**30]), case.solutions(**keywords)
        found = solver.cheapest(k, engine=engine, seed=rng.choice([None, seed]), **keywords)
        assert [*map(problem.cost, found)] == sorted(map(problem.cost, everything))[:k]
        assert found == sorted(set(found) & set(everything), key=lambda s: (problem.cost(s), s))


@settings(max_examples=30)
@given(st.sampled_from(["bounds", "colours", "tiling"]), st.integers(0, 10**6))
def test_prices_never_cut_off_a_solution(kind, seed):
    rng = random.Random(seed)
    problem = repriced(medium(kind, rng), rng).problem()
    everything = sorted((problem.cost(s), s) for s in problem.solutions(engine="links"))
    for bound, _ in everything[:1] + everything[20:21]:
        assert below(problem, bound + 1) == sorted(s for cost, s in everything if cost <= bound)


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("k", [1, 40])
def test_passes_mending_and_threads(k, jobs, monkeypatch):
    monkeypatch.setattr(optimisation, "LNS_FROM", -(10**7))
    problem, stats = with_costs(queens(12)), Stats()
    found = Solver(problem, _settings=Settings(slice=100_000)).cheapest(k, jobs=jobs, stats=stats)
    assert [*map(problem.cost, found)] == sorted(map(problem.cost, problem.solutions()))[:k]
    assert all(map(problem.verify, found)) and stats.complete and stats.best == found


@pytest.mark.parametrize("base", [0, 2**63 - 1000])
def test_assignment_needs_hardly_any_search(base):
    """By the rearrangement inequality the best of the 30! solutions pairs the largest with the smallest."""
    pairs = list(product(range(30), repeat=2))
    problem = Problem([[("w", w), ("t", t)] for w, t in pairs], costs=[base + w * t for w, t in pairs])
    assert [pairs[o] for o in problem.cheapest(max_nodes=10**6)[0]] == [(w, 29 - w) for w in range(30)]


def test_colours_are_priced():
    """Each link of a chain is free in one colour, but its neighbours are free in the other."""
    options = [[k, Coloured(("s", k), c), Coloured(("s", k + 1), d)] for k in range(60) for c in (0, 1) for d in (0, 1)]
    costs = [0 if (c, d) == (0, 1) else 7 for _ in range(60) for c in (0, 1) for d in (0, 1)]
    problem = Problem(options, secondary=[("s", k) for k in range(61)], costs=costs)
    assert problem.cost(problem.cheapest(max_nodes=10**6)[0]) == 30 * 7


def test_negative_costs_maximise():
    """The heaviest matching of a long path, where every edge is optional, by the recurrence for it."""
    rng = random.Random(1)
    weights = [rng.randrange(-20, 100) for _ in range(300)]
    before = best = 0
    for weight in weights:
        before, best = best, max(best, before + weight)
    bounds = dict.fromkeys(range(301), (0, 1))
    problem = Problem([[v, v + 1] for v in range(300)], bounds=bounds, costs=[-weight for weight in weights])
    assert problem.cost(problem.cheapest(max_nodes=10**7)[0]) == -best


def test_negative_costs_come_in_every_way(tmp_path):
    costs = (-12, 1 - 2**63, 5)
    builder = Builder()
    builder.add(builder.primary("x", 1)[[[0], [0], [0]]], costs=costs)
    read = Problem.parse(f"x\nx |-15 |3\nx |{costs[1]}\nx |-0 |5\n")
    matrix = Problem.from_matrix([[1], [1], [1]], costs=costs)
    for problem in builder.build(), read, matrix:
        problem.write(tmp_path / "p.dlx")
        for copy in problem, pickle.loads(pickle.dumps(problem)), Problem.read(tmp_path / "p.dlx"):
            assert tuple(copy.costs) == costs and copy.cheapest(3) == [(1,), (0,), (2,)]
    with pytest.raises(ValueError, match="must lie between"):
        Problem([["x"]], costs=[-(2**63)])


def test_without_costs_any_solutions_will_do():
    problem = dominoes(20, 20)
    assert len(set(problem.cheapest(3))) == 3


def test_the_best_so_far_survives_giving_up_and_interruption():
    problem, stats = with_costs(queens(60)), Stats()
    with pytest.raises(GaveUp) as error:
        problem.cheapest(2, max_nodes=5000, stats=stats)
    assert error.value.solutions == stats.best and len(stats.best) == 2 and not stats.complete
    assert all(map(problem.verify, stats.best)) and problem.cost(stats.best[0]) <= problem.cost(stats.best[1])

    def interrupt(stats):
        if stats.best:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        problem.cheapest(stats=stats, progress=interrupt)
    assert problem.verify(*stats.best)


def test_bad_arguments(tmp_path):
    with pytest.raises(ValueError, match="negative"):
        queens(4).cheapest(-1)
    with pytest.raises(InputError, match="checkpoint"):
        queens(4).cheapest(checkpoint=tmp_path / "saved")
