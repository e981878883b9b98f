"""A Solver's questions give what its problem's do."""

import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlx_core import GaveUp, Problem, Solver

SINGLES = [[item] for item in range(5)]  # they complete any options that do not clash
OPTIONS = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True), min_size=4, max_size=12)


@given(OPTIONS, st.lists(st.lists(st.integers(0, 3), max_size=3), min_size=1, max_size=4), st.integers(1, 2))
def test_the_same_solutions_in_the_same_order(options, questions, limit):
    problem = Problem(options + SINGLES)
    solver = Solver(problem)
    for chosen in questions:
        expected = list(problem.solutions(limit, chosen=chosen, engine="links"))
        assert list(solver.solutions(limit, chosen=iter(chosen), engine="links")) == expected


def test_a_long_question_keeps_its_assumptions_and_limits():
    holes = range(9)
    solver = Solver(
        Problem([[("pigeon", p), h] for p in range(10) for h in holes] + [[("pigeon", 0)]], secondary=holes)
    )
    assert list(solver.solutions(1, chosen=iter([0]), engine="links")) == []
    with pytest.raises(GaveUp):
        list(solver.solutions(1, chosen=[0], engine="links", max_nodes=100))
    assert len(list(solver.solutions(2, chosen=[90], engine="links"))) == 2
    with pytest.raises(IndexError, match="no option 91"):
        list(solver.solutions(1, chosen=[91], engine="links"))


def test_a_solver_pickled_by_the_first_release_still_answers():
    solver = pickle.loads((Path(__file__).parent / "data" / "solver-b6c404a.pickle").read_bytes())
    assert (solver.count(), solver.first(chosen=[1])) == (2, (1, 2))
