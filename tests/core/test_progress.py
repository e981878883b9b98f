"""The share done and the time left come from sampled subtrees, and sampling changes nothing.

The clock is replaced by one that ticks with the nodes, so the tests do not depend on the machine's speed or load.
"""

import pickle
import random
from contextlib import suppress
from copy import copy
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import cases
from problems import dominoes, queens

from dlx_core import GaveUp, Problem, Solver, Stats
from dlx_core._engines.links.probes import Probes
from dlx_core._engines.settings import Settings
from dlx_core._runtime import forecast
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.parallel.stack import path, unfold

NODE = 1e-5  # seconds


@pytest.fixture
def ticking(monkeypatch):
    ticks = count()
    monkeypatch.setattr(Budget, "elapsed", lambda budget: budget.stats.nodes * NODE)
    monkeypatch.setattr(forecast, "perf_counter", lambda: next(ticks) * 1e-4)


def lopsided(n=13):
    """Queens, behind a choice of five whose other four branches end at once."""
    board = queens(n)
    ways_out = [["switch", *board.primary]] * 4
    return Problem([*ways_out[:3], ["switch"], ways_out[3], *board.options], secondary=board.secondary)


def watch(problem, **keywords):
    seen, stats = [], Stats()
    with suppress(GaveUp):
        problem.count(stats=stats, progress=lambda s: seen.append((s.seconds, s.done, s.seconds_left)), **keywords)
    return seen, stats


def assert_believable(seen, stats, earlier=0.0):
    middle = [entry for entry in seen if 0.1 < entry[0] / stats.seconds < 0.9]
    shown = [entry for entry in middle if entry[2] is not None]
    assert len(shown) > 0.8 * len(middle) > 3
    for seconds, done, left in shown:
        assert abs(done - (earlier + seconds) / (earlier + stats.seconds)) < 0.15
        assert 0.5 < left / (stats.seconds - seconds) < 2
    assert (stats.done, stats.seconds_left) == (1, 0)


@pytest.mark.parametrize(
    "keywords",
    [{"engine": "links"}, {"engine": "links", "seed": 3}, {"engine": "links", "jobs": 2}, {"forbidden": [9]}],
)
def test_unequal_branches_do_not_mislead(ticking, keywords):
    assert_believable(*watch(lopsided(14 if "jobs" in keywords else 13), **keywords))


def test_the_cases_of_a_symmetric_count(ticking):
    seen, stats = watch(queens(15))
    assert stats.counters["cases"] > 1
    assert_believable(seen, stats)


def test_a_resumed_count_knows_what_was_done_before(ticking, tmp_path):
    keywords = {"engine": "links", "checkpoint": tmp_path / "count"}
    _, before = watch(lopsided(14), max_nodes=2_000_000, **keywords)
    assert not before.complete
    assert_believable(*watch(lopsided(14), **keywords), earlier=before.seconds)


@pytest.mark.parametrize("engine", ["auto", "memo"])
def test_nothing_is_said_while_memo_leads(ticking, engine):
    seen, stats = watch(dominoes(12, 12), engine=engine)
    assert stats.complete and seen[-1][1:] == (None, None)
    assert all(left is None for _, _, left in seen)


@pytest.mark.parametrize("problem", [queens(13), lopsided(12), dominoes(10, 10)], ids=repr)
def test_sampling_changes_nothing(ticking, problem):
    plain = Stats()
    problem.count(stats=plain)
    _, watched = watch(problem)
    assert (watched.count, watched.nodes, watched.counters) == (plain.count, plain.nodes, plain.counters)


@given(cases(), st.integers(0, 99))
def test_probes_follow_a_path_as_links_does(case, seed):
    cache = case.problem()._engine_cache()
    links, prober = cache.build("links", seed), Probes(cache.model, cache.rules, 1, cache.order(seed))
    links.start()
    if links.advance(10**9, random.Random(seed).randint(1, 4), 10**9, False):
        return
    steps = path(unfold([], links.frontier()) or [])
    links.start((), (), steps)
    assert links.advance(10**12, 10**12, 10**12, False)
    prober.start_among(3, (), (), steps)
    prober.advance(10**12, 10**12, 400, False)
    mean, error = prober.solution_count()
    assert abs(mean - 3 * links.count) <= 5 * error + 0.3 * links.count


@settings(max_examples=40)
@given(cases(), st.sampled_from(["links", "auto"]), st.sampled_from([1, 2]))
def test_any_problem_can_be_watched_in_tiny_slices(case, engine, jobs):
    solver = Solver(case.problem(), _settings=Settings(slice=1, scouts_from=0))
    seen, stats = watch(solver, engine=engine, jobs=jobs)
    assert stats.count == len(case.solutions())
    assert all(done is None or 0 <= done <= 1 for _, done, _ in seen)


def test_a_tree_too_large_for_a_float(ticking):
    seen, _ = watch(Problem([[k // 2] for k in range(2400)]), engine="links", max_nodes=500_000)
    assert seen[-1][1] < 1e-100 and 1e100 < seen[-1][2] < 1e300


def test_a_pickle_of_stats_may_lack_the_time_left():
    stats = Stats()
    stats.count = 7
    del stats.seconds_left
    again = pickle.loads(pickle.dumps(stats))
    assert (again.count, again.seconds_left) == (7, None)


def test_a_copy_of_stats_keeps_the_attributes_of_a_subclass():
    class Labelled(Stats):
        pass

    stats = Labelled()
    stats.label, stats.seconds_left = "first", 2.0
    again = copy(stats)
    assert (again.label, again.seconds_left) == ("first", 2.0)


def test_a_few_large_cases_among_many_small_ones(ticking):
    """By cases, 16 queens take about an eighth of the nodes of the plain search."""
    plain = queens(16).estimate(2000).nodes
    seen, stats = watch(queens(16), max_nodes=6_000_000)
    assert stats.counters["cases"] > 20
    assert 1 / 16 < (stats.seconds + seen[-1][2]) / NODE / plain < 1 / 4
