"""The models of an exported problem, as an unrelated solver finds them, are its solutions, once each."""

import gzip
import io
from itertools import product

import pytest
from hypothesis import given, settings
from oracle import cases
from problems import cycles, grid_edges, queens
from pysat.solvers import Solver

from dlx_core import Coloured, Problem, ProblemWarning


def exported(problem):
    stream = io.BytesIO()
    problem.write_cnf(stream)
    header, *lines = [line.split() for line in stream.getvalue().decode().splitlines() if line[0] != "c"]
    assert header[:2] == ["p", "cnf"] and int(header[3]) == len(lines) and all(line[-1] == "0" for line in lines)
    clauses = [[*map(int, line[:-1])] for line in lines]
    assert {abs(literal) for clause in clauses for literal in clause} == set(range(1, int(header[2]) + 1))
    return clauses


def models(problem):
    clauses = exported(problem)
    if not clauses:
        return [()]
    with Solver(name="glucose4", bootstrap_with=clauses) as solver:
        return sorted(tuple(v - 1 for v in model if 0 < v <= len(problem.options)) for model in solver.enum_models())


@settings(max_examples=300)
@given(cases(constraints=False))
def test_one_model_a_solution(case):
    assert models(case.problem()) == case.solutions()


@pytest.mark.parametrize(
    "bounds", [(0, 1), (1, 1), (2, 3), (3, 11), (0, 7), (0, 8), (9, 9), (8, 10), (10, 40), (12, 12)]
)
def test_wide_bounds(bounds):
    subsets = [tuple(k for k in range(11) if bits[k]) for bits in product((0, 1), repeat=11)]
    expected = sorted(subset for subset in subsets if bounds[0] <= len(subset) <= bounds[1])
    assert models(Problem([["a"]] * 11, bounds={"a": bounds})) == expected


def test_queens():
    assert len(models(queens(8))) == 92


@pytest.mark.parametrize("bounds", [(1, 1), (3, 5), (900, 1100)])
def test_size_is_linear(bounds):
    options = [["a", Coloured("x", k // 2)] for k in range(2000)]
    assert len(exported(Problem(options, secondary=["x"], bounds={"a": bounds}))) < 50 * len(options)


def test_costs_are_left_out_with_a_warning(tmp_path):
    with pytest.warns(ProblemWarning, match="costs"):
        Problem([["a"], ["a"]], costs=[1, 2]).write_cnf(tmp_path / "a.cnf.gz")
    assert gzip.decompress((tmp_path / "a.cnf.gz").read_bytes()).endswith(b"left out\np cnf 2 2\n1 2 0\n-1 -2 0\n")


def test_constraints_are_refused_before_anything_is_written():
    stream = io.BytesIO()
    with pytest.raises(ValueError, match="SingleLoop cannot be exported"):
        cycles(grid_edges(2, 2)).write_cnf(stream)
    assert not stream.getvalue()
