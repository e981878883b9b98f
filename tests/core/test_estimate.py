"""Probes are unbiased, seeded and resumable, and an estimate says how far to trust it."""

import math
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import cycles, dominoes, grid_edges, queens

from dlx_core import Estimate, GaveUp, Problem, Solver, Stats
from dlx_core._engines.settings import Settings


def probed(problem, n, work=10**12, **keywords):
    engine = problem._engine_cache().take("probes", 1)
    engine.start(**keywords)
    while engine.count < n:
        assert not engine.advance(work, 10**12, n - engine.count, False)
    return engine


@given(cases(), st.integers(0, 99))
def test_probes_find_the_oracles_count(case, seed):
    keywords = assumptions(case, random.Random(seed))
    keywords["chosen"] = sorted(set(keywords["chosen"]))
    count = len(case.solutions(**keywords))
    mean, error = probed(case.problem(), 4000, **keywords).solution_count()
    assert abs(mean - count) <= 5 * error + 0.1 * count
    exact = case.problem().estimate(**keywords)
    assert (exact.solutions, exact.solutions_error, exact.probes, exact.rough) == (count, 0, 0, False)


@pytest.mark.parametrize("problem", [queens(9), dominoes(6, 6), cycles(grid_edges(4, 5))], ids=repr)
def test_probes_measure_the_tree_of_links(problem):
    stats = Stats()
    Solver(problem, _settings=Settings(kernel="off")).count(engine="links", stats=stats)
    mean, error = probed(problem, 20_000).tree_size()
    assert abs(mean - stats.nodes) <= 4 * error + 0.05 * stats.nodes
    assert 0 < error < 0.1 * mean


def test_slices_change_nothing():
    whole, sliced = probed(queens(8), 200), probed(queens(8), 200, work=1)
    assert (whole.tree_size(), whole.solution_count()) == (sliced.tree_size(), sliced.solution_count())


def test_estimate_is_seeded_and_close():
    problem = queens(16)
    guess = problem.estimate(5000, seed=1)
    assert isinstance(guess, Estimate) and guess.probes == 5000 and not guess.rough
    assert abs(guess.solutions - 14_772_512) < 4 * guess.solutions_error < guess.solutions
    assert 0 < guess.seconds_error < math.inf and guess.seconds > 0
    assert guess[:4] == problem.estimate(5000, seed=1)[:4] != problem.estimate(5000, seed=2)[:4]


def test_heavy_tails_are_admitted():
    assert cycles(grid_edges(14, 14)).estimate(100).rough


@pytest.mark.parametrize(("items", "solutions"), [(900, 2.0**900), (1100, math.inf)])
def test_astronomic_trees(items, solutions):
    guess = Problem([[k // 2] for k in range(2 * items)]).estimate(3)
    assert guess.solutions == solutions and not any(map(math.isnan, guess))


def test_limits_and_bad_arguments():
    with pytest.raises(GaveUp):
        queens(20).estimate(10**30, timeout=0.2)
    with pytest.raises(ValueError, match="at least 2"):
        queens(4).estimate(0)
    with pytest.raises(ValueError, match="checkpoint"):
        queens(4).estimate(checkpoint="file")


def test_warnings_give_their_reasons():
    assert queens(16).estimate(2000).warnings == queens(4).estimate().warnings == ()
    assert queens(16).estimate(5).warnings == ("no error bar can be trusted: there were only 5 probes",)
    nodes, solutions = cycles(grid_edges(14, 14)).estimate(100).warnings
    assert "nodes and time cannot be trusted: one probe supplies" in nodes and "solutions cannot" in solutions
    pigeons = Problem(
        [[k, ("hole", h)] for k in range(15) for h in range(14)], secondary=[("hole", h) for h in range(14)]
    )
    guess = pigeons.estimate(100)
    assert [warning.partition(": ")[2] for warning in guess.warnings] == [
        "no probe met a solution, but there may be many"
    ]
    assert pickle.loads(pickle.dumps(guess)).warnings == guess.warnings and len(guess) == 7
