"""The Python interface: making problems, limits, statistics, and misuse."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from oracle import cases
from problems import cycles, dominoes, grid_edges, pigeons, queens

from dlx_core import Builder, Coloured, GaveUp, Problem, ProblemWarning, SingleLoop, Solver, Stats

OPTIONS = [["c", "e"], ["a", "d", "g"], ["b", "c", "f"], ["a", "d", "f"], ["b", "g"], ["d", "e", "g"]]
ENGINES = ["auto", "links", "learn"]


def test_the_first_example():
    problem = Problem(OPTIONS, labels="UVWXYZ")
    assert (problem.first(), problem.count(), problem.is_unique()) == ((0, 3, 4), 1, True)
    assert [problem.labels[k] for k in problem.first()] == ["U", "X", "Y"]
    assert problem.first(forbidden=[0]) is None and not problem.is_unique(chosen=[1])
    assert list(problem.solutions(0)) == []


def test_the_empty_problem_has_the_empty_solution():
    assert Problem([]).first() == () and Problem([], primary="a").first() is None


def test_options_are_tried_in_the_order_given():
    assert list(Problem([["a"]] * 200).solutions()) == [(k,) for k in range(200)]


def test_colours_and_items_are_any_hashable_values():
    options = [[1, Coloured((0, 0), None)], [2, Coloured((0, 0), None)], [2, Coloured((0, 0), ())], [2, (0, 0)]]
    problem = Problem(options, secondary=[(0, 0)])
    assert list(problem.solutions()) == [(0, 1)] and problem.colours((0, 1)) == {(0, 0): None}


def test_bounds():
    assert Problem([["a"]] * 5, bounds={"a": 2}).count() == 10
    assert Problem([["a"]] * 5, bounds={"a": (1, None)}).count() == 31
    assert Problem([["a"]], bounds={"b": (0, 1)}).count() == 1


@pytest.mark.parametrize(
    ("options", "keywords", "message"),
    [
        ([["a", "a"]], {}, "twice"),
        ([{"a": 1}], {}, "which is primary"),
        ([["a", "b"]], {"primary": "a"}, "neither"),
        ([["a"]], {"primary": "a", "secondary": "a"}, "both"),
        ([["a"]], {"bounds": {"a": (2, 1)}}, "lower <= upper"),
        ([["a"]], {"bounds": {"a": 1.5}}, "integer"),
        ([["a"]], {"bounds": {"x": 2}, "secondary": "x"}, "cannot have bounds"),
        ([["a"]], {"costs": [1, 2]}, "2 costs"),
        ([["a"]], {"costs": [-(2**63)]}, "between"),
        ([["a"]], {"costs": [0.5]}, "integers"),
        ([["a"]], {"labels": []}, "0 labels"),
        ([["a"]], {"constraints": [SingleLoop({"a": "uv"})]}, "not a secondary item"),
        ([["a"]], {"constraints": [print]}, "Constraint objects"),
    ],
)
def test_bad_problems(options, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Problem(options, **keywords)


@pytest.mark.parametrize(
    "keywords",
    [{"chosen": [6]}, {"forbidden": [-1]}, {"engine": "x"}, {"timeout": -1}, {"max_nodes": -1}, {"jobs": 0}, {"x": 1}],
)
def test_bad_questions_fail_at_once(keywords):
    with pytest.raises((ValueError, TypeError, IndexError)):
        Problem(OPTIONS).solutions(**keywords)


def test_dropped_options_keep_their_numbers():
    with pytest.warns(ProblemWarning, match="option 0 has no primary item"):
        problem = Problem([["x"], [], ["a"]], secondary="x")
    assert list(problem.solutions()) == [(2,)] and problem.count(chosen=[0]) == 0


def test_from_matrix():
    matrix = [[item in option for item in "abcdefg"] for option in OPTIONS]
    assert Problem.from_matrix(np.array(matrix)).first() == (0, 3, 4)
    assert Problem.from_matrix([[1, 0], [1, 0]]).count() == 0
    assert Problem.from_matrix([[1, 0], [1, 1]], secondary=[1]).count() == 2
    for wrong in [[2]], [1, 0], [["1"]], [[float("nan")]]:
        with pytest.raises(ValueError, match="matrix"):
            Problem.from_matrix(wrong)


@given(cases())
def test_verify_accepts_only_solutions(case):
    problem, solutions = case.problem(), set(case.solutions())
    near = {tuple(sorted({*s} ^ {k})) for s in sorted(solutions)[:3] for k in range(len(case.options))}
    for options in solutions | near | set(combinations(range(min(len(case.options), 8)), 2)):
        assert problem.verify(options) == (options in solutions)


def test_fault_names_the_cause():
    problem = Problem(OPTIONS)
    assert problem.fault([0, 3]) == "the item 'g' is covered 0 times, not 1"
    assert problem.fault([0, 0]) == "option 0 is chosen 2 times" and problem.fault([9]) == "there is no option 9"


@pytest.mark.parametrize("engine", ENGINES)
def test_limits_raise_with_the_partial_result(engine):
    problem = queens(30)
    with pytest.raises(GaveUp) as caught:
        problem.count(engine=engine, max_nodes=5000)
    assert caught.value.stats.nodes == 5000 and caught.value.count > 0 and not caught.value.stats.complete
    assert pickle.loads(pickle.dumps(caught.value)).count == caught.value.count
    with pytest.raises(GaveUp):
        pigeons(30).first(engine=engine, timeout=0.01)
    hard = pigeons(30)
    one_easy = Problem([["switch", *hard.primary], ["switch"], *hard.options], secondary=hard.secondary)
    with pytest.raises(GaveUp) as caught:
        one_easy.is_unique(engine=engine, max_nodes=2000)
    assert caught.value.solutions == [(0,)]


def test_progress_can_stop_a_search_and_leaves_the_solver_usable():
    solver, shares, stats = Solver(queens(12)), [], Stats()

    def progress(stats):
        shares.append(stats.done)
        if len(shares) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solver.count(engine="links", progress=progress, stats=stats)
    assert 0 < shares[0] < shares[-1] < 1 and 0 < stats.count < 14200
    assert solver.count(stats=stats) == stats.count == 14200 and stats.complete


@pytest.mark.parametrize("engine", ENGINES)
def test_seeds(engine):
    problem = queens(8)
    firsts = [problem.first(seed=seed, engine=engine) for seed in (*range(-3, 6), 2**80, 0)]
    assert len(set(firsts)) > 4 and firsts[3] == firsts[-1] and all(map(problem.verify, firsts))


def test_solutions_are_lazy_and_iterators_independent():
    solver = Solver(dominoes(20, 20))
    one, other = solver.solutions(), solver.solutions()
    first = next(one)
    assert solver.first() == next(other) == first != next(one)


def test_threads_and_pickles():
    problem = pickle.loads(pickle.dumps(cycles(grid_edges(4, 5))))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda engine: problem.count(engine=engine), ENGINES * 3)) == {1049}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_very_deep_solution(engine):
    problem = Problem([k // 2] for k in range(200_000))
    assert len(problem.first(engine=engine)) == 100_000


def test_order_does_not_depend_on_the_hash_seed(monkeypatch):
    code = (
        "import dlx_core, sys\n"
        "print(list(dlx_core.Problem([{*pair} for pair in 'ab cd ac bd ad bc a b c d'.split()]).solutions()))\n"
        "assert 'numpy' not in sys.modules"
    )
    outputs = set()
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert len(outputs) == 1


def test_builder_matches_the_plain_form():
    builder = Builder()
    edges = builder.secondary("e", 3)
    points = builder.primary("p", (1, 3), name=lambda r, c: "uvw"[c])
    spare = builder.primary("s", 2, bounds=(0, [2, 3]), where=[False, True])
    places = np.column_stack([points[0], edges, np.roll(edges, 1), [-1, -1, -1]])
    plain, skip = Builder.PLAIN, Builder.SKIP
    stamped = builder.stamp(places, [[plain, 1, 1, 0], [plain, 0, 0, 1], [plain, 0, skip, skip]], [[True, True, True]])
    assert stamped.tolist() == [[0, -1, 1], [2, -1, 3], [4, -1, 5]]
    assert builder.add([spare], costs=7) == range(6, 7)
    problem = builder.build([SingleLoop.from_arrays(builder.facts(edges, 1), [[0, 1], [1, 2], [2, 0]], "uvw")])
    for copy in problem, pickle.loads(pickle.dumps(problem)):
        assert list(copy.primary) == ["u", "v", "w", "s1"] and copy.bounds == {"s1": (0, 3)}
        assert copy.options[0] == ("u", ("e0", 1), ("e2", 1)) and copy.options[1] == ("u", ("e0", 0))
        assert sorted(copy.solutions()) == [(0, 2, 4), (0, 2, 4, 6)]
        assert copy.describe((0, 2, 4, 6)) == {"cost": 7, "loop": ["u", "v", "w"]}
    assert builder.colours((0,), [*edges, -1]).tolist() == [1, -1, 1, -1]


@pytest.mark.parametrize(("items", "colours"), [([[0, 0]], None), ([[5]], None), ([[0]], 1), ([[1]], -3), ([0], None)])
def test_builder_refuses_bad_options(items, colours):
    builder = Builder()
    builder.primary("p")
    builder.secondary("s")
    with pytest.raises(ValueError):
        builder.add(items, colours)
