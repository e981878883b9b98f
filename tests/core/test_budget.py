"""One budget over a series of questions."""

from itertools import count

import pytest
from recording import queens

from dlx_core import GaveUp, Problem, Stats
from dlx_core._runtime.budget import Budget, add_stats
from dlx_core.polling import poll


def ask(budget, problem, max_nodes=None):
    with budget.question(max_nodes) as limits:
        return problem.count(engine="links", **limits)


def test_statistics_are_summed():
    one, total = Stats(), Stats()
    queens(6).count(engine="links", stats=one)
    budget = Budget(stats=total)
    assert [ask(budget, queens(6)) for _ in range(3)] == [4, 4, 4]
    assert (total.count, total.nodes, total.engine, total.complete) == (12, 3 * one.nodes, "links", True)
    assert total.counters == {name: 3 * value for name, value in one.counters.items()}
    add_stats(total, one)
    assert (total.count, total.nodes) == (16, 4 * one.nodes)


def test_the_node_limit_spans_the_questions():
    budget = Budget(max_nodes=5000)
    with pytest.raises(GaveUp, match="gave up after 5,000 nodes") as caught:
        for _ in count():
            ask(budget, queens(8))
    assert caught.value.stats.nodes == 5000 and caught.value.count > 92


def test_a_series_of_questions_without_nodes_ends():
    budget, asked = Budget(max_nodes=5), 0
    with pytest.raises(GaveUp):
        for _ in range(100):
            asked += ask(budget, Problem([]))
    assert asked == 5


def test_the_timeout_spans_the_questions_and_progress_sees_the_sums():
    seen = []
    budget = Budget(timeout=0.3, progress=lambda stats: seen.append(stats.count))
    ask(budget, queens(8))
    with pytest.raises(GaveUp, match=r"gave up after 0\.3 s"):
        ask(budget, queens(20))
    assert seen == sorted(seen) and seen[-1] >= 92


def test_a_question_that_reaches_only_its_own_limit_just_ends():
    budget = Budget(max_nodes=150)
    assert ask(budget, queens(12), max_nodes=100) is None
    with pytest.raises(GaveUp, match="150 nodes"):
        ask(budget, queens(12), max_nodes=100)


def test_the_solutions_of_a_side_question_do_not_count():
    budget = Budget()
    with budget.side_question() as limits:
        assert queens(6).count(**limits) == 4
    assert budget.stats.count == 0 and budget.stats.nodes > 0


def test_only_the_making_of_results_is_watched():
    def results():
        yield 1
        poll()
        yield 2

    watched = Budget(timeout=0).watched(results())
    assert next(watched) == 1
    poll()
    with pytest.raises(GaveUp):
        next(watched)
