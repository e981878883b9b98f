"""The models of an exported problem, as an unrelated solver finds them, are its solutions, once each."""

import gzip
import io
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost, cases
from problems import cycles, grid_edges, queens
from pysat.solvers import Solver

from dlx_core import (
    BrokenPromise,
    Coloured,
    Connected,
    InputError,
    NoCycle,
    Problem,
    ProblemWarning,
    Regions,
    SingleLoop,
    UnequalRegions,
    check_constraint,
)
from dlx_core.constraints import _clauses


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
@given(cases())
def test_one_model_a_solution(case):
    case = replace(case, at_most=None)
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


def random_constraint(kind, rng):
    """A constraint on a random graph, which may have parallel edges, and whose facts may repeat."""
    n = rng.randint(2, 5 if kind == "unequal" else 6 if kind in ("loop", "paths") else 8)
    pairs = list(combinations(range(n), 2))
    most = {"unequal": 4, "loop": 8, "paths": 8}.get(kind, 14)
    ends = rng.sample(pairs, min(len(pairs), rng.randint(1, most))) + rng.sample(pairs, rng.randint(0, 1))
    if kind in ("loop", "paths") and rng.random() < 0.15:  # a vertex with many edges
        ends = [(0, rng.randint(1, 3)) for _ in range(7)] + [(1, 2), (2, 3)]

    def facts(name, count):
        return [(f"{name}{k if rng.random() < 0.95 else 0}", 1) for k in range(count)]

    if kind in ("loop", "paths"):
        return (SingleLoop if kind == "loop" else NoCycle).from_arrays(facts("e", len(ends)), ends)
    if kind == "connected":
        return Connected.from_arrays(facts("v", n), ends, may_be_empty=rng.random() < 0.5)
    if kind == "unequal":
        return UnequalRegions(facts("v", n), facts("e", len(ends)), ends, rng.randint(0, 2))
    least = rng.randint(1, 4)
    size = least, rng.choice([least, least, least + 1, least + 3, None])
    root = rng.randrange(n) if kind == "rooted" else None
    return Regions.from_arrays(facts("v", n), ends, size, single=kind == "single", root=root)


@pytest.mark.filterwarnings("ignore::dlx_core.ProblemWarning")
@pytest.mark.parametrize("kind", ["loop", "paths", "connected", "regions", "single", "rooted", "unequal"])
@settings(max_examples=60)
@given(seed=st.integers(0, 2**48))
def test_one_model_for_each_set_of_facts_that_a_constraint_accepts(kind, seed):
    rng = Random(seed)
    constraint = random_constraint(kind, rng)
    items = sorted({item for item, _ in constraint.facts})
    possible = [item for item in items if rng.random() < 0.93]  # no option makes the others true
    options = [{("choose", item): None, item: 1} for item in possible]
    bounds = {("choose", item): (0, 1) for item in possible}
    problem = Problem(options, secondary=items, bounds=bounds, constraints=[constraint])
    subsets = [subset for size in range(len(possible) + 1) for subset in combinations(range(len(possible)), size)]

    def true(subset):
        on = {possible[option] for option in subset}
        return {k for k, (item, _) in enumerate(constraint.facts) if item in on}

    with pytest.MonkeyPatch.context() as patch:  # graphs so small would all be counted in unary
        if rng.random() < 0.4:
            patch.setattr(_clauses, "UNARY_FOR_ONE_PART", 0)
            patch.setattr(_clauses, "UNARY_FOR_MANY_PARTS", 0)
        assert models(problem) == sorted(subset for subset in subsets if constraint.holds(true(subset)))


def test_the_loops_of_a_grid():
    assert len(models(cycles(grid_edges(4, 4)))) == 213


class Exported(AtMost):
    slip = 0

    def write_clauses(self, formula, literals):
        formula.between(literals, 0, self.k + self.slip)


def lamps(constraint):
    options = [{("lamp", k): None, k: state} for k in range(5) for state in (0, 1)]
    return Problem(options, secondary=range(5), constraints=[constraint])


FACTS = [(k, 1) for k in range(5)]


def test_a_users_constraint_supplies_clauses():
    constraint = Exported([*FACTS, (0, "never")], 2, "judge")
    assert models(lamps(constraint)) == sorted(lamps(constraint).solutions())
    check_constraint(constraint, cases=1)


@pytest.mark.parametrize(("slip", "words"), [(1, "they accept"), (-1, "they reject")])
def test_the_checker_finds_wrong_clauses(slip, words):
    constraint = Exported(FACTS, 2, "judge")
    constraint.slip = slip
    with pytest.raises(BrokenPromise, match=words) as broken:
        check_constraint(constraint)
    assert broken.value.promise == "clauses"


def test_the_checker_finds_a_facts_number_in_place_of_its_literal():
    class Confused(AtMost):
        def write_clauses(self, formula, literals):
            formula.add(-1, -2)

    with pytest.raises(BrokenPromise, match="no literal"):
        check_constraint(Confused(FACTS, 2, "judge"))


class EvenAndConnected(Connected):
    only_adds = True

    def holds(self, true):
        return super().holds(true) and len(true) % 2 == 0


@pytest.mark.parametrize("constraint", [AtMost(FACTS, 2, "judge"), EvenAndConnected([(0, 1), (1, 2)])])
def test_a_constraint_without_clauses_of_its_own_is_refused_before_anything_is_written(constraint):
    stream = io.BytesIO()
    with pytest.raises(InputError, match=f"{type(constraint).__name__} cannot be exported"):
        lamps(constraint).write_cnf(stream)
    assert not stream.getvalue()


def test_too_many_clauses_are_refused(monkeypatch):
    class Endless(AtMost):
        def write_clauses(self, formula, literals):
            while True:
                formula.add(*literals)

    monkeypatch.setattr("dlx_core._format.cnf.MOST_CLAUSES", 500)
    for problem, name in (cycles(grid_edges(8, 8)), "SingleLoop"), (lamps(Endless(FACTS, 2, "judge")), "Endless"):
        stream = io.BytesIO()
        with pytest.raises(InputError, match=f"with {name}, .* more than the limit"):
            problem.write_cnf(stream)
        assert not stream.getvalue()


@pytest.mark.parametrize("stray", [0, 999, -999])
def test_a_literal_that_the_formula_lacks_is_never_written(stray):
    class Careless(AtMost):
        def write_clauses(self, formula, literals):
            formula.add(literals[0], stray)

    with pytest.raises(ValueError, match=f"^{stray} is no literal"):
        models(lamps(Careless(FACTS, 2, "judge")))
