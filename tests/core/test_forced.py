"""What all solutions share, which assumptions failed, and the deductions behind hints, against the oracle."""

import pickle
import random
from array import array
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import dominoes, queens

from dlx_core import Coloured, GaveUp, Problem, Solver
from dlx_core._engines.deduction.cones import Deducer
from dlx_core._engines.settings import Settings


def contents(case, solution):
    facts = (Coloured(x, colour) for k in solution for x, colour in case.options[k].items() if colour is not None)
    return {*solution, *facts}


@settings(max_examples=300)
@given(cases(), st.integers(0, 99))
def test_forced_is_what_all_solutions_share(case, seed):
    rng, everything = random.Random(seed), contents(case, range(len(case.options)))
    solver = Solver(case.problem(), _settings=Settings(tables=seed % 4 > 0, slice=rng.choice([1, 10**6])))
    for keywords in {}, assumptions(case, rng), {}:
        solutions = [contents(case, solution) for solution in case.solutions(**keywords)]
        expected = (set.intersection(*solutions), everything.difference(*solutions)) if solutions else None
        assert solver.forced(**keywords) == expected
        some = {each for each in sorted(everything, key=repr) if rng.random() < 0.5}
        assert solver.forced(some, **keywords) == (expected and (expected[0] & some, expected[1] & some))


def test_among_is_checked():
    problem = Problem([["a", Coloured("x", "red")]], secondary=["x"])
    assert problem.forced([("x", "red"), ("x", "blue")]) == ({("x", "red")}, {("x", "blue")})
    with pytest.raises(ValueError, match="'a', which is not a secondary item"):
        problem.forced([("a", "red")])
    with pytest.raises(IndexError, match="no option 1"):
        problem.forced([1])


def test_giving_up_keeps_what_was_proved():
    board, partial = dominoes(6, 6), 0
    whole = board.forced(chosen=[0, 5])
    for nodes in range(1, 400, 7):
        try:
            board.forced(chosen=[0, 5], max_nodes=nodes)
        except GaveUp as error:
            proved = pickle.loads(pickle.dumps(error)).forced
            assert proved is None or (proved.always <= whole.always and proved.never <= whole.never)
            partial += bool(proved and proved.always)
    assert partial


def test_the_failed_assumptions_allow_no_solution():
    reached = Counter()

    @settings(max_examples=300)
    @given(cases(), st.integers(0, 99))
    def check(case, seed):
        rng, options = random.Random(seed), range(len(case.options))
        solver = Solver(case.problem(), _settings=Settings(tables=seed % 4 > 0, restart_conflicts=1, first_reduction=1))
        for _ in range(4):
            chosen, forbidden = ([option for option in options if rng.random() < odds] for odds in (0.07, 0.3))
            failed = solver._failed_assumptions({"chosen": chosen, "forbidden": forbidden, "engine": "learn"})
            if failed is None:
                assert case.solutions(chosen, forbidden)
            else:
                assert not case.solutions(failed.intersection(chosen), failed.intersection(forbidden))
                reached["fewer"] += 0 < len(failed) < len({*chosen, *forbidden})

    check()
    assert reached["fewer"] > 100


def test_failed_assumptions_that_take_a_search():
    board, solver = queens(8), Solver(queens(8))
    for seed in range(30):
        forbidden = random.Random(seed).sample(range(64), 30)
        failed = solver._failed_assumptions({"forbidden": forbidden, "engine": "learn"})
        assert (board.first(forbidden=forbidden if failed is None else failed) is None) == (failed is not None)


def test_each_deduction_follows_from_the_assumptions_in_its_cone():
    reached = Counter()

    @settings(max_examples=400)
    @given(cases(), st.integers(0, 99))
    def check(case, seed):
        rng, problem = random.Random(seed), case.problem()
        model, atoms = problem._model, problem._atoms(None)
        solutions = [{atoms[each] for each in contents(case, solution)} for solution in case.solutions()]
        usable = [atom for atom in atoms.values() if atom not in model.dropped()]
        if not solutions:
            return
        true = [2 * atom + (atom not in solutions[0]) for atom in usable]
        assumed = [literal for literal in true if rng.random() < 0.2]
        deducer = Deducer(model, problem._rules, array("i", range(model.n_items)), array("i", [1] * model.n_items), 1)
        assert deducer.assume(array("i", assumed))
        for goal in set(true) - set(assumed):
            goals, nothing = array("i", [goal]), array("i", [0])
            direct = deducer.easiest_direct(goals, nothing)[1]
            if direct or deducer.easiest_by_contradiction(goals, nothing, 10**6, 10**6, array("i", [0]))[1]:
                used = [assumed[place] for place in deducer.cone(goal).assumptions]
                for solution in solutions:
                    holds = [(literal >> 1 in solution) != literal & 1 for literal in (goal, *used)]
                    assert holds[0] or not all(holds[1:])
                reached[bool(direct), bool(used)] += 1

    check()
    assert len(reached) == 4 and min(reached.values()) > 10, reached
