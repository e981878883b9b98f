"""However a search is cut up, its parts hold each solution once."""

import random
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import cases

from dlx_core import Problem, Solver
from dlx_core._engines.settings import Settings
from dlx_core._runtime.parallel.stack import share, split, spread
from dlx_core._runtime.parallel.walker import Quota, Walker


def walker(problem, kernel):
    return Walker(Solver(problem, _settings=Settings(kernel=kernel))._engine_cache().build("links", None), (), ())


@settings(max_examples=400)
@given(cases(), st.integers(0, 99))
def test_any_cuts_on_any_kernels(case, seed):
    rng, problem = random.Random(seed), case.problem()
    walkers, stacks, found = [walker(problem, None), walker(problem, "off")], [[]], []
    while stacks:
        stacks = spread(stacks, rng.randint(1, 4))
        quota = Quota(rng.choice([1, 10**6]), rng.randint(1, 6), rng.randint(1, 3), True)
        left, gain = rng.choice(walkers).turn(stacks.pop(rng.randrange(len(stacks))), quota, rng.choice([0, 100]))
        assert gain.nodes <= quota.nodes and gain.count == len(gain.solutions) <= quota.solutions
        found += gain.solutions
        stacks += [] if left is None else [left]
    assert sorted(found) == case.solutions()


def test_the_shallowest_level_is_halved():
    stack = [(0, 1, 1, []), (2, 3, 8, [9, 8, 7, 6, 5]), (4, 10, 2, [11])]
    before = share(stack)
    given_ = split(stack)
    assert given_ == [(0, 1, 1, []), (2, 5, 8, [9, 7])]
    assert stack == [(0, 1, 1, []), (2, 3, 8, [8, 6]), (4, 10, 2, [11])]
    assert share(stack) + share(given_) == pytest.approx(before) == 6 / 8


def test_a_million_options_stay_one_level():
    parts = spread([[(0, 0, 10**6, [*range(1, 10**6)])]], 16)
    assert [(len(part), len(part[0][3]) + 1) for part in parts] == [(1, 62_500)] * 16


def test_following_paths_counts_towards_a_slice(monkeypatch):
    """Here each subproblem is empty but takes a millisecond to reach, as in a problem of very many options."""
    monkeypatch.setattr("dlx_core._runtime.parallel.walker.perf_counter_ns", count(step=10**6).__next__)
    searcher = walker(Problem([["a"]] * 100), "off")
    searcher.stack = [(0, 0, 100, [*range(1, 100)])]
    assert searcher.advance(Quota(3 * 10**6, 10**9, 10**9, False)).count == 3
