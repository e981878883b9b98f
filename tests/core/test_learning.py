"""What `learn` learns is true, also on problems too large for the oracle, where links is the reference."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import cycles, grid_edges, pigeons, queens

from dlx_core import NoCycle, Problem, Solver, Stats
from dlx_core._engines.settings import Settings

CHECKED = [
    Settings(audit=True),
    Settings(audit=True, tables=False),
    Settings(audit=True, restart_conflicts=1, first_reduction=1),
]


def audited(solver, solutions):
    """How many clauses the solver learned, after checking each against these solutions."""
    engine, learned = solver._engine_cache().take("learn", None), 0
    for solution in solutions:
        learned, broken = engine.audit(solution)
        assert not broken
    return learned


@settings(max_examples=150)
@given(cases(), st.sampled_from(CHECKED), st.integers(0, 99))
def test_learned_clauses_hold_in_every_solution(case, checked, seed):
    solver, rng = Solver(case.problem(), _settings=checked), random.Random(seed)
    for _ in range(3):
        keywords = assumptions(case, rng)
        assert solver.count(engine="learn", seed=seed, **keywords) == len(case.solutions(**keywords))
    audited(solver, case.solutions()[:100])


def maze(rng):
    """Cycles of a grid with missing edges and a few long ones; they must visit some of the vertices."""
    edges = [edge for edge in grid_edges(7, 7) if rng.random() < 0.78]
    edges += [((rng.randrange(3), rng.randrange(7)), (rng.randrange(5, 7), rng.randrange(7))) for _ in range(2)]
    problem = cycles(list(dict.fromkeys(edges)))
    idle = [k for k, (_, *around) in enumerate(problem.options) if len(around) > 1 and not any(c for _, c in around)]
    return problem, rng.sample(idle, len(idle) * 2 // 5)


@pytest.mark.parametrize("checked", CHECKED)
def test_cuts_of_long_loops_are_sound(checked):
    learned = solutions = 0
    for seed in range(25):
        rng = random.Random(seed)
        problem, forbidden = maze(rng)
        expected = sorted(problem.solutions(engine="links", forbidden=forbidden))
        solver = Solver(problem, _settings=checked)
        assert sorted(solver.solutions(engine="learn", forbidden=forbidden)) == expected
        others = problem.solutions(5, engine="links", seed=seed)
        learned += audited(solver, [*expected[:: len(expected) // 5 + 1], *others])
        solutions += len(expected)
    assert learned > 500 and solutions > 500


def test_paths_without_cycles():
    edges = grid_edges(3, 4)
    options = [{("on?", edge): None, edge: on} for edge in edges for on in (0, 1)]
    problem = Problem(options, secondary=edges, constraints=[NoCycle({edge: edge for edge in edges})])
    assert problem.count(engine="learn") == problem.count(engine="links") > 10_000


def test_clauses_are_deleted():
    stats = Stats()
    assert Solver(pigeons(8), _settings=Settings(first_reduction=100)).first(engine="learn", stats=stats) is None
    assert stats.counters["learned"] < stats.counters["conflicts"] / 2
    assert stats.counters["restarts"] > 5


def test_a_solver_keeps_what_it_learned():
    solver, first, second = Solver(pigeons(7)), Stats(), Stats()
    assert solver.count(engine="learn", stats=first) == solver.count(engine="learn", stats=second, seed=1) == 0
    assert first.nodes > 100 and second.nodes == 0


def test_auto_learns_its_way_out_of_a_local_failure():
    """Backtracking proves the pigeons impossible anew under each of 2**60 unrelated choices."""
    free = [[("free", k)] for k in range(60) for _ in range(2)]
    stuck = pigeons(5)
    problem, stats = Problem([*free, *stuck.options], secondary=stuck.secondary), Stats()
    assert problem.first(max_nodes=10**7, stats=stats) is None
    assert stats.engine == "learn"
    assert problem.count(max_nodes=10**8) == 0


@pytest.mark.parametrize("slice", [1, 20_000])
def test_racing_engines_list_each_solution_once(slice):
    problem = queens(10)
    found = list(Solver(problem, _settings=Settings(slice=slice)).solutions())
    assert len(found) == len(set(found)) == 724
