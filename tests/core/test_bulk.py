"""Questions that are settled in bulk get the answers that brute force gives."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import cases
from problems import pigeons, queens

from dlx_core import Problem
from dlx_core._engines.links.search import KERNELS
from dlx_core._engines.settings import Settings
from dlx_core._questions.bulk import UNSETTLED, Bulk
from dlx_core.polling import Watcher


def settled(bulk, questions):
    """For each question, the list of its solutions, or None."""
    width = max(map(len, questions)) + 1
    counts, solutions = bulk.settle(np.array([[*own, *[-1] * (width - len(own))] for own in questions], np.int32))
    rows = (tuple(row[row >= 0].tolist()) for row in solutions)
    return [None if count == UNSETTLED else [row] * count for count, row in zip(counts, rows)]


def expected(solutions, questions):
    found = ([solution for solution in solutions if set(own) <= set(solution)] for own in questions)
    return [own if len(own) < 2 else None for own in found]


@given(cases(bounds=False, constraints=False), st.sampled_from(KERNELS), st.sampled_from([1, 20, 600]), st.integers())
def test_the_lanes_agree_with_brute_force(case, kernel, n_questions, seed):
    case.options = [dict.fromkeys(option) for option in case.options]
    rng, bulk, solutions = random.Random(seed), Bulk(case.problem(), Settings(kernel)), case.solutions()
    options = range(len(case.options))
    for _ in range(2):
        questions = [rng.choices(options, k=rng.randint(0, 3)) if options else [] for _ in range(n_questions)]
        assert settled(bulk, questions) == expected(solutions, questions)


@given(cases())
def test_any_problem_is_settled_rightly_or_not_at_all(case):
    questions = [[], *([option] for option in range(len(case.options)))]
    for found, right in zip(settled(Bulk(case.problem()), questions), expected(case.solutions(), questions)):
        assert found in (None, right)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("n", [9, 13])  # the items of the larger are too long to be unrolled
def test_deep_searches_are_shared_among_the_lanes(kernel, n):
    problem, rng = queens(n), random.Random(n)
    known = list(problem.solutions(100))
    questions = [[*rng.sample(rng.choice(known), n // 4), rng.randrange(n * n)] for _ in range(700)]
    solutions = (list(problem.solutions(2, chosen=own)) for own in questions)
    right = [own if len(own) < 2 else None for own in solutions]
    bulk = Bulk(problem, Settings(kernel))
    assert settled(bulk, questions) == right and any(right) and bulk.lanes.splits


def test_a_question_that_is_too_long_or_too_deep_is_left():
    assert settled(Bulk(pigeons(8)), [[]]) == [[]]
    assert settled(Bulk(pigeons(8), Settings(lane_work=10_000)), [[], [0, 7]]) == [None, []]
    assert settled(Bulk(Problem([[k // 2] for k in range(600)])), [[]]) == [None]


def test_an_interrupted_call_leaves_nothing_behind():
    def stop():
        raise KeyboardInterrupt

    bulk = Bulk(pigeons(9))
    with pytest.raises(KeyboardInterrupt), Watcher(stop):
        settled(bulk, [[]] * 300)
    assert settled(bulk, [[0], [1]]) == [[], []]
    with pytest.raises(IndexError, match="no option 72"):
        settled(bulk, [[72]])
