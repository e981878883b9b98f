"""Threads give exactly the answers of one, and leave nothing behind."""

import gc
import random
import threading
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost, assumptions, cases
from problems import cycles, dominoes, grid_edges, pigeons, queens

from dlx_core import Constraint, GaveUp, Problem, Solver, Stats
from dlx_core._engines.settings import Settings


def workers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("dlx-")]


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not workers()


@pytest.mark.parametrize("kernel", [None, "off"])
@settings(max_examples=80)
@given(cases(), st.integers(0, 99))
def test_matches_oracle(kernel, case, seed):
    """Slices of one node make even these problems split."""
    rng = random.Random(seed)
    solver = Solver(case.problem(), _settings=Settings(kernel=kernel, slice=1))
    for given_ in {}, assumptions(case, rng):
        expected = case.solutions(**given_)
        keywords = {**given_, "engine": rng.choice(["links", "links", "auto"]), "jobs": rng.randint(2, 4)}
        keywords["seed"] = rng.choice([None, seed])
        assert solver.count(**keywords) == len(expected)
        assert sorted(solver.solutions(**keywords)) == expected
        assert solver.is_unique(**keywords) == (len(expected) == 1)
        assert solver.first(**keywords) in (expected or [None])


@settings(max_examples=60)
@given(cases(costs=True), st.integers(1, 4))
def test_cheapest_matches_oracle(case, k):
    problem = case.problem()
    found = Solver(problem, _settings=Settings(slice=1)).cheapest(k, jobs=3)
    assert len(set(found)) == len(found) and all(map(problem.verify, found))
    assert [*map(problem.cost, found)] == sorted(map(problem.cost, case.solutions()))[:k]


@pytest.mark.parametrize("jobs", [2, 3, 1000])
@pytest.mark.parametrize(
    ("make", "count"),
    [(lambda: queens(12), 14200), (lambda: dominoes(6, 8), 167089), (lambda: cycles(grid_edges(5, 5)), 9349)],
)
def test_known_counts(make, count, jobs):
    stats, solver = Stats(), Solver(make(), _settings=Settings(slice=100_000))
    assert solver.count(engine="links", jobs=jobs, stats=stats) == count
    assert (stats.count, stats.complete, stats.engine) == (count, True, "links")
    assert stats.counters["threads"] > 1 and stats.counters["subproblems"] > 1


def test_lists_each_solution_once():
    problem = dominoes(6, 7)
    assert sorted(problem.solutions(engine="links", jobs=3)) == sorted(problem.solutions(engine="links"))
    assert len({*problem.solutions(20_000, engine="links", jobs=3)}) == 20_000


def test_a_tiny_search_starts_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)
    assert queens(6).count(jobs=8) == len([*queens(6).solutions(jobs=8)]) == 4


def test_goes_on_with_the_threads_that_the_system_allows(monkeypatch):
    start = threading.Thread.start

    def only_one(thread):
        if workers():
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", only_one)
    assert queens(12).count(engine="links", jobs=4) == 14200


@pytest.mark.parametrize("in_a_cycle", [False, True])
def test_an_abandoned_iterator_stops_its_threads(in_a_cycle):
    held = [dominoes(12, 12).solutions(engine="links", jobs=3)]
    assert len({*islice(held[0], 20_000)}) == 20_000 and workers()
    if in_a_cycle:
        held.append(held)
    del held
    gc.collect()
    assert not workers()


def test_workers_wait_for_a_slow_reader():
    stats = Stats()
    found = dominoes(12, 12).solutions(engine="links", jobs=2, stats=stats)
    assert sum(1 for _ in islice(found, 5000)) == 5000
    read = stats.nodes
    threading.Event().wait(0.3)  # unchecked, they would visit millions of nodes
    found.close()
    assert stats.nodes - read < 100_000


@pytest.mark.parametrize("nodes", [0, 1, 1000, 300_000])
def test_the_node_limit_is_never_passed(nodes):
    with pytest.raises(GaveUp) as caught:
        queens(14).count(engine="links", jobs=3, max_nodes=nodes)
    assert caught.value.stats.nodes == nodes


def test_timeout():
    with pytest.raises(GaveUp, match="gave up after"):
        pigeons(30).count(engine="links", jobs=2, timeout=0.05)


def test_progress_comes_in_the_asking_thread_and_may_stop_the_search():
    seen = []

    def watch(stats):
        seen.append((threading.current_thread(), stats.done or 0))
        if seen[-1][1] > 0.1:
            raise KeyboardInterrupt

    stats = Stats()
    with pytest.raises(KeyboardInterrupt):
        queens(15).count(engine="links", jobs=2, progress=watch, stats=stats)
    assert {thread for thread, _ in seen} == {threading.current_thread()}
    assert 0.02 < stats.count / 2_279_184 < 0.6 and not stats.complete


class Failing(Constraint):
    """Fails in the second worker, while `error` is set."""

    facts = ()

    def holds(self, true):
        if self.error and threading.current_thread().name == "dlx-1":
            raise self.error
        return True


@pytest.mark.parametrize("error", [ZeroDivisionError("mine"), MemoryError()])
def test_a_workers_exception_reaches_the_caller(error):
    rule = Failing()
    solver = Solver(Problem(dominoes(12, 12).options, constraints=[rule]))
    rule.error = error
    with pytest.raises(type(error)) as caught:
        solver.count(engine="links", jobs=2)
    assert caught.value is error and not workers()
    rule.error = None
    assert solver.problem.verify(solver.first(engine="links", jobs=2))


def test_a_propagator_in_python_gets_one_thread():
    stats, problem = Stats(), Problem(dominoes(4, 8).options, constraints=[AtMost([], 1, "prune")])
    assert Solver(problem, _settings=Settings(slice=1000)).count(engine="links", jobs=4, stats=stats) == 2245
    assert stats.counters["threads"] == 1


def test_other_engines_use_one_thread():
    assert queens(8).count(engine="learn", jobs=4) == 92


@pytest.mark.parametrize("choices", [False, True])
def test_a_deep_search_is_not_split_at_a_loss(choices):
    """With `choices`, every level has further options that fail at once; each would cost a path to reach."""
    shapes = [(0, 1, 2), (0, 1), (0, 2), (1, 2)] if choices else [(0, 1, 2)]
    options = [[3 * k + x for x in shape] for k in range(100_000) for shape in shapes]
    stats = Stats()
    assert Problem(options).count(engine="links", jobs=2, stats=stats) == 1
    assert stats.counters["subproblems"] < 100
