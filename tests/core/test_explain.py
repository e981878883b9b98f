"""An explanation has no solution, and every smaller one has."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import cycles, dominoes, pigeons

from dlx_core import GaveUp, Problem, Solver, Stats
from dlx_core._runtime.arguments import ENGINES


@settings(max_examples=250)
@given(cases(), st.integers(0, 99), st.sampled_from(ENGINES))
def test_minimal_by_the_oracle(case, seed, engine):
    rng = random.Random(seed)
    if case.graph is None:  # relaxed items leave the oracle many subsets, and fewer options more to explain
        case = replace(case, options=case.options[: rng.randint(0, 12)])
    keywords = assumptions(case, rng)
    among = rng.choice([None, rng.sample(case.primary, len(case.primary) // 2)])
    if len(case.options) > 20:
        among = case.primary[:3]
    relaxable = set(case.primary if among is None else among)

    def coverable(items):
        lifted = {x: (0, case.bounds.get(x, (1, 1))[1]) for x in relaxable - items}
        return bool(replace(case, bounds=case.bounds | lifted).solutions(**keywords))

    found = Solver(case.problem()).explain(among, engine=engine, **keywords)
    assert (found is None) == coverable(relaxable)
    if found is not None:
        assert found == [x for x in case.primary if x in found and x in relaxable]
        assert not coverable(set(found))
        assert all(coverable(set(found) - {x}) for x in found)


def test_a_small_fault_in_a_large_problem_takes_few_questions():
    options = [*dominoes(20, 20).options, ["a", "b"], ["b", "c"]]
    stats = Stats()
    assert Problem(options).explain(stats=stats) == ["a", "c"]
    assert stats.complete and stats.counters["questions"] < 30


def test_a_bound_that_nothing_can_meet():
    assert Problem([["a"], ["b"]], bounds={"b": 2**31 - 1}).explain() == ["b"]


def test_the_loop_stays_in_force():
    triangles = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]
    assert cycles(triangles, (2,)).explain() == [0, 3]
    assert cycles([(0, 1), (1, 2)]).explain() == []


def test_limits_span_all_the_questions():
    stats = Stats()
    assert pigeons(6).explain(engine="links", stats=stats) == list(range(6))
    with pytest.raises(GaveUp) as error:
        pigeons(6).explain(engine="links", max_nodes=stats.nodes - 5)
    assert error.value.stats.nodes == stats.nodes - 5
    with pytest.raises(GaveUp):
        pigeons(30).explain(engine="links", timeout=0.01)


def test_among_takes_primary_items():
    with pytest.raises(ValueError, match="'hole', 0"):
        pigeons(3).explain([("hole", 0)])
