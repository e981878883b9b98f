"""The hook, from Python and from Cython, and the loop's edge cases."""

import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
from problems import cycles, grid_edges

import dlx_core
from dlx_core import Constraint, Problem, Propagator, SingleLoop, Solver

ENGINES = ["auto", "links", "learn", "memo"]


def switches(n, constraint):
    """Each of the items 0 .. n - 1 gets colour 1 or is left alone."""
    options = [option for k in range(n) for option in ({f"p{k}": None, k: 1}, {f"p{k}": None})]
    return Problem(options, secondary=range(n), constraints=[constraint])


class Rule(Constraint):
    def __init__(self, n, holds, propagator=Propagator):
        self.facts, self.holds, self.propagator = [(k, 1) for k in range(n)], holds, propagator


@pytest.mark.parametrize("engine", ENGINES)
def test_demanding_a_fact_demands_an_option(engine):
    class Chain(Propagator):
        def notice(self, fact, value):
            if value and fact < 5:
                self.force(fact + 1, True)

    rule = Rule(6, lambda true: all(k + 1 in true for k in true if k < 5), Chain)
    assert switches(6, rule).count(engine=engine) == 7


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("where", ["start", "notice", "holds"])
def test_an_exception_reaches_the_caller_and_leaves_the_solver_usable(engine, where):
    fuse = [1 if where == "start" else 9]

    def burn(*arguments):
        fuse[0] -= 1
        if not fuse[0]:
            raise ZeroDivisionError(where)
        return True

    propagator = Propagator if where == "holds" else type("Burning", (Propagator,), {where: burn})
    solver = Solver(switches(5, Rule(5, burn if where == "holds" else lambda true: True, propagator)))
    with pytest.raises(ZeroDivisionError, match=where):
        solver.count(engine=engine)
    assert solver.count(engine=engine) == 32


def test_misuse_is_an_error():
    class Lying(Propagator):
        def notice(self, fact, value):
            return fact != 0

        def reason(self, fact):
            return range(6)

    class Stray(Propagator):
        def start(self):
            self.force(6, True)

    one = Propagator()
    for propagator, error in (Lying, ValueError), (Stray, IndexError), (object, TypeError), (lambda: one, ValueError):
        problem = switches(6, Rule(6, bool, propagator))
        with pytest.raises(error):
            problem.count(engine="learn")
            problem.count(engine="learn")
    with pytest.raises(RuntimeError):
        Propagator().value(0)


@pytest.mark.parametrize("engine", ENGINES)
def test_cycles_of_any_graph(engine):
    assert cycles(list(combinations(range(6), 2))).count(engine=engine) == 197
    assert switches(3, SingleLoop({0: "uv", 1: "uv", 2: "vw"})).count(engine=engine) == 1  # two parallel edges
    assert switches(2, SingleLoop({0: "uv", 1: "vw"})).count(engine=engine) == 0  # neither a path nor nothing


@pytest.mark.parametrize("engine", ENGINES)
def test_a_subclass_of_the_loop_can_narrow_the_rule(engine):
    class Triangle(SingleLoop):
        def holds(self, true):
            return len(true) == 3 and super().holds(true)

    assert switches(6, Triangle(dict(enumerate(combinations("uvwx", 2))))).count(engine=engine) == 4


def test_an_early_cycle_is_forbidden_before_it_is_tried():
    """Three sides of one square and a side of another are on, so the fourth side needs no node to be refuted."""
    edges = {0: "ab", 1: "bc", 2: "cd", 3: "da", 4: "ef", 5: "de", 6: "fa"}
    problem, stats = switches(7, SingleLoop(edges)), dlx_core.Stats()
    assert list(problem.solutions(engine="links", chosen=[0, 2, 4, 8], stats=stats)) == [(0, 2, 4, 7, 8, 10, 12)]
    assert stats.nodes == 3


def test_a_long_loop_is_listed_in_order():
    ring = [(k, (k + 1) % 5000) for k in range(5000)]
    problem = cycles(ring)
    assert problem.describe(problem.first())["loop"] == list(range(5000))
    problem = cycles(grid_edges(40, 2), (2,))
    loop = problem.describe(problem.first())["loop"]
    assert len(set(loop)) == 80 and all(abs(r - y) + abs(c - x) == 1 for (r, c), (y, x) in zip(loop, loop[1:] + loop))


def test_the_cython_example_builds_and_runs(tmp_path):
    pytest.importorskip("Cython")
    shutil.copy(Path(__file__).parents[2] / "examples" / "at_most.pyx", tmp_path)
    code = f"""
import os
os.environ["CFLAGS"] = "-O0"
from Cython.Build import cythonize
from setuptools import setup
modules = cythonize("at_most.pyx", include_path=[{str(Path(dlx_core.__file__).parents[1])!r}])
setup(ext_modules=modules, script_args=["build_ext", "--inplace"])
from at_most import AtMost
from dlx_core import Problem
options = [{{f"p{{k}}": None, k: colour}} for k in range(8) for colour in (0, 1)]
problem = Problem(options, secondary=range(8), constraints=[AtMost([(k, 1) for k in range(8)], 2)])
print([problem.count(engine=engine) for engine in {ENGINES}])
"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.endswith("[37, 37, 37, 37]\n"), result.stderr
