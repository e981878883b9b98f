"""Memoised counting, samples and option counts."""

import random
from collections import Counter
from itertools import combinations, product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost, assumptions, cases
from problems import cycles, dominoes, grid_edges, pigeons, queens

from dlx_core import Coloured, Constraint, GaveUp, Problem, Propagator, SingleLoop, Solver, Stats
from dlx_core._engines.settings import Settings

ENGINES = ["memo", "links", "learn", "auto"]


def capped(problem, cache):
    return Solver(problem, _settings=Settings(cache=cache))


def shuffled(problem, seed=1):
    rng = random.Random(seed)
    options, primary, secondary = (rng.sample(x, len(x)) for x in (problem.options, problem.primary, problem.secondary))
    return Problem(options, primary=primary, secondary=secondary, constraints=problem.constraints)


def uses(problem, solutions):
    counter = Counter(option for solution in solutions for option in solution)
    return [counter[option] for option in range(len(problem.options))]


def switches(n, *constraints):
    """Each of n secondary items gets the colour 0 or 1."""
    options = [{("set", k): None, k: colour} for k in range(n) for colour in (0, 1)]
    return Problem(options, secondary=range(n), constraints=constraints)


@pytest.mark.parametrize(
    ("make", "count", "nodes"),
    [
        (lambda: dominoes(12, 12), 53_060_477_521_960_000, 150_000),
        (lambda: dominoes(16, 16), 2_444_888_770_250_892_795_802_079_170_816, 3_000_000),
        (lambda: cycles(grid_edges(10, 10), (2,)), 467_260_456_608, 400_000),
        (lambda: cycles(grid_edges(9, 9)), 2_318_527_339_461_265, 300_000),
        (lambda: pigeons(14), 0, 500_000),
    ],
)
@pytest.mark.parametrize("arrange", [lambda problem: problem, shuffled], ids=["in order", "shuffled"])
def test_astronomic_counts_take_few_nodes(make, count, nodes, arrange):
    assert arrange(make()).count(engine="memo", max_nodes=nodes) == count


@pytest.mark.parametrize("seed", range(4))
def test_the_sweep_runs_along_a_strip(seed):
    stats = Stats()
    shuffled(cycles(grid_edges(5, 40)), seed).count(engine="memo", stats=stats, max_nodes=30_000)
    assert stats.counters["frontier width"] <= 8 and stats.counters["cache hits"] > 0


def test_counts_of_thousands_of_digits():
    a, b = 1, 1
    for _ in range(20_000):
        a, b = b, a + b
    assert dominoes(2, 20_000).count(engine="memo") == a


@pytest.mark.parametrize(("lower", "upper"), [(0, 3), (40, 40), (17, 64), (90, None), (101, 200)])
def test_bounds(lower, upper):
    problem = Problem([["x"]] * 100, bounds={"x": (lower, upper)})
    assert problem.count(engine="memo") == sum(comb(100, k) for k in range(lower, (upper or 100) + 1))


@pytest.mark.parametrize("n_colours", [1, 2, 3, 4, 6, 7, 10, 11, 300])
def test_no_two_colours_are_confused(n_colours):
    options = [[side, Coloured("x", colour)] for side in "ab" for colour in range(n_colours)]
    problem = Problem([*options, ["a", "x"], ["b", "x"], ["a"], ["b"]], secondary=["x"])
    assert problem.count(engine="memo") == n_colours + 2 * (n_colours + 1) + 1


def test_a_state_too_wide_for_a_key():
    many = list(range(40_000))
    problem = Problem([["a", *many], ["a"], ["b", *many], ["b"]], secondary=many)
    assert problem.count(engine="memo") == 3
    assert problem.option_counts(engine="memo") == [1, 2, 1, 2]


class Implications(Constraint):
    def __init__(self, n, pairs):
        self.facts, self.pairs = [(k, 1) for k in range(n)], pairs

    def holds(self, true):
        return all(b in true for a, b in self.pairs if a in true)

    def propagator(self):
        return Forcing()


class Forcing(Propagator):
    """It has no state of its own, so its empty key is right only if what it forces is part of the engine's key."""

    def notice(self, fact, value):
        for a, b in self.constraint.pairs:
            if fact == (a if value else b):
                self.force(b if value else a, value)

    def key(self):
        return []


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=8))
def test_forced_facts_are_part_of_the_key(pairs):
    expected = sum(all(on[a] <= on[b] for a, b in pairs) for on in product((0, 1), repeat=8))
    assert switches(8, Implications(8, pairs)).count(engine="memo") == expected


def test_a_users_key_lets_subproblems_merge():
    problem = switches(60, AtMost([(k, 1) for k in range(60)], 20, "explain"))
    assert problem.count(engine="memo", max_nodes=20_000) == sum(comb(60, k) for k in range(21))


@pytest.mark.parametrize(
    ("make", "cache"),
    [
        (lambda: dominoes(10, 10), 30_000),
        (lambda: dominoes(4, 100), 20_000),  # too long to record, so each option is counted by itself
        (lambda: cycles(grid_edges(6, 6)), 25_000),
        (lambda: queens(8), 1000),
    ],
)
def test_a_full_cache_changes_no_answer(make, cache):
    problem, stats = make(), Stats()
    assert capped(problem, cache).count(engine="memo", stats=stats) == problem.count(engine="memo")
    assert stats.counters["cache evictions"] > 0 and stats.counters["cache entries"] * 16 < cache
    assert capped(problem, cache).sample(20, 1, engine="memo") == problem.sample(20, 1, engine="memo")
    assert capped(problem, cache).option_counts(engine="memo") == problem.option_counts(engine="memo")


def test_the_environment_sets_the_cap(monkeypatch):
    problem, stats = dominoes(14, 14), Stats()
    monkeypatch.setenv("DLX_CACHE_MB", "1")
    assert problem.count(engine="memo", stats=stats) == 112_202_208_776_036_178_000_000
    assert stats.counters["cache evictions"] > 0


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "2GB", "²", "9" * 5000])
def test_a_bad_cap_is_refused(monkeypatch, text):
    monkeypatch.setenv("DLX_CACHE_MB", text)
    with pytest.raises(ValueError, match="DLX_CACHE_MB must be a whole number"):
        queens(4).count(engine="memo")


def test_an_unfinished_count_is_a_lower_bound():
    solver, counts = Solver(dominoes(12, 12)), []
    with pytest.raises(GaveUp) as error:
        solver.count(engine="memo", max_nodes=10_000)
    total = solver.count(engine="memo", progress=lambda stats: counts.append(stats.count))
    assert 10_000 < error.value.count < total == 53_060_477_521_960_000
    assert counts == sorted(counts) and counts[-1] < total


def test_a_solver_keeps_its_cache():
    solver, stats = Solver(dominoes(10, 10)), Stats()
    assert solver.count(engine="memo") == solver.count(engine="memo", stats=stats) == 258_584_046_368
    assert stats.nodes == 0


def test_listing_is_lazy_and_remembers_dead_ends():
    assert len(set(dominoes(8, 60).solutions(100, engine="memo", max_nodes=100_000))) == 100
    assert dominoes(7, 61).first(engine="memo", max_nodes=1_000_000) is None


@pytest.mark.parametrize(
    ("engine", "chosen_settings"),
    [*((engine, Settings()) for engine in ENGINES), ("memo", Settings(cache=400, slice=1))],
)
@settings(max_examples=60)
@given(cases(), st.integers(0, 99))
def test_samples_and_option_counts_match_the_oracle(engine, chosen_settings, case, seed):
    problem = case.problem()
    solver = Solver(problem, _settings=chosen_settings)
    for keywords in {}, assumptions(case, random.Random(seed)):
        expected = case.solutions(**keywords)
        if len(expected) > 500:
            continue
        assert solver.option_counts(engine=engine, seed=seed % 2 or None, **keywords) == uses(problem, expected)
        drawn = solver.sample(200, seed, engine=engine, **keywords)
        assert len(drawn) == (200 if expected else 0) and set(drawn) <= set(expected)
        assert len(expected) > 10 or set(drawn) == set(expected)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([None, 3000, 800]))
def test_larger_problems_match_links(seed, cache):
    """A loop, colours and bounds together, on graphs large enough for subproblems to merge."""
    rng = random.Random(seed)
    edges = rng.sample(grid_edges(4, 5), 29)
    base = cycles(edges)
    teams = [("team", k) for k in range(3)]
    options = [[*option, *(team for team in teams if rng.random() < 0.08)] for option in base.options]
    bounds = {team: rng.choice([(0, 1), (1, 3), (0, 4), (1, None)]) for team in teams}
    problem = Problem(options, secondary=edges, bounds=bounds, constraints=base.constraints)
    expected = sorted(problem.solutions(engine="links"))
    solver = capped(problem, cache)
    assert solver.count(engine="memo") == len(expected)
    assert solver.option_counts(engine="memo") == uses(problem, expected)
    assert sorted(solver.solutions(engine="memo")) == expected


def test_option_counts_of_a_large_board():
    problem = dominoes(12, 12)
    counts = problem.option_counts(engine="memo")
    assert sum(counts) == 72 * problem.count(engine="memo")
    assert all(counts[k] == problem.count(engine="memo", chosen=[k]) for k in (0, 77, 150, 263))


def chi_squared(observed, expected):
    return sum((seen - mean) ** 2 / mean for seen, mean in zip(observed, expected, strict=True))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("make", "critical"),  # for one less than the number of solutions, at the level 0.001
    [(lambda: dominoes(4, 4), 66.6), (lambda: cycles(grid_edges(4, 4)), 281.4)],
)
def test_samples_are_uniform(make, critical, engine):
    problem = make()
    solutions = list(problem.solutions(engine="links"))
    drawn = Counter(problem.sample(50 * len(solutions), seed=7, engine=engine))
    assert chi_squared([drawn[solution] for solution in solutions], [50] * len(solutions)) < critical


def test_samples_are_independent():
    problem = dominoes(2, 4)
    drawn = problem.sample(5000, seed=7, engine="memo")
    pairs = Counter(zip(drawn[::2], drawn[1::2]))
    assert chi_squared([pairs[pair] for pair in product(problem.solutions(), repeat=2)], [100] * 25) < 51.2


def test_samples_are_uniform_beyond_64_bits():
    problem = switches(150)
    observed = uses(problem, problem.sample(1000, seed=7, engine="memo"))
    assert chi_squared(observed, [500] * 300) < 209.3  # 150 degrees of freedom


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seed_alone_fixes_a_sample(engine):
    problem = queens(8)
    solver = Solver(problem)
    solver.count(engine=engine, forbidden=[0])
    drawn = problem.sample(10, seed=1, engine=engine)
    assert drawn == solver.sample(10, seed=1, engine=engine) == solver.sample(10, seed=1, engine=engine, jobs=2)
    assert drawn[:3] == problem.sample(3, seed=1, engine=engine)
    assert all(a != b for a, b in combinations([problem.sample(10, s, engine=engine) for s in (1, -1, None, None)], 2))


def test_sample_checks_its_arguments():
    problem = queens(4)
    assert problem.sample(0) == [] == queens(3).sample(5)
    for k, keywords in (-1, {}), (10**9, {}), (1, {"jobs": 0}), (1, {"checkpoint": "file"}):
        with pytest.raises(ValueError):
            problem.sample(k, **keywords)
    with pytest.raises(TypeError):
        problem.sample(1.5)


@pytest.mark.parametrize("engine", ["memo", "links"])
def test_limits_stop_samples_and_option_counts(engine):
    problem, stats = dominoes(6, 6), Stats()
    problem.count(engine=engine, stats=stats)
    with pytest.raises(GaveUp) as error:
        problem.sample(1000, engine=engine, max_nodes=stats.nodes + 10)
    assert not error.value.stats.complete
    with pytest.raises(GaveUp):
        problem.option_counts(engine=engine, max_nodes=100)


def test_a_loop_whose_edges_share_no_option():
    edges = grid_edges(7, 7)
    options = [{("set", edge): None, edge: colour} for edge in edges for colour in (0, 1)]
    problem = shuffled(Problem(options, secondary=edges, constraints=[SingleLoop({edge: edge for edge in edges})]))
    assert problem.count(engine="memo", max_nodes=500_000) == 487_150_371
