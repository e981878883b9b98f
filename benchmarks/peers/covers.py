"""Any exact-cover problem by CaDiCaL and by CP-SAT. Each function counts the solutions, up to `wanted`."""

import io
from collections import defaultdict

from dlx_core import Coloured, Problem

from ..harness import timed


def cadical(problem: Problem, wanted: int | None) -> int:
    """It reads dlx's own CNF. To count, it forbids each solution and solves again."""
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    stream, found = io.BytesIO(), 0
    problem.write_cnf(stream)
    clauses, n_options = CNF(from_string=stream.getvalue().decode()).clauses, len(problem.options)
    # With a bound that is a range, one solution may contain another.
    may_nest = any(lower < upper for lower, upper in problem.bounds.values())
    with Cadical195(bootstrap_with=clauses) as solver, timed():
        while found != wanted and solver.solve():
            found += 1
            solver.add_clause([-literal for literal in solver.get_model()[:n_options] if literal > 0 or may_nest])
    return found


def cpsat(problem: Problem, wanted: int | None) -> int:
    """On one worker. To find one solution it keeps its presolve, its linear relaxation and its symmetry breaking."""
    from ortools.sat.python import cp_model

    model, users = cp_model.CpModel(), defaultdict(list)
    for option in problem.options:
        taken = model.new_bool_var("")
        for entry in option:
            users[entry].append(taken)
    for item in problem.primary:
        model.add_linear_constraint(cp_model.LinearExpr.sum(users[item]), *problem.bounds.get(item, (1, 1)))
    ways = {item: list(users.get(item, ())) for item in problem.secondary}
    for entry, options in users.items():
        if isinstance(entry, Coloured):
            given = model.new_bool_var("")
            model.add_bool_and([~option for option in options]).only_enforce_if(~given)
            model.add_bool_or([~given, *options])
            ways[entry.item].append(given)
    for rivals in ways.values():
        model.add_at_most_one(rivals)

    class Tally(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    solver, tally = cp_model.CpSolver(), Tally()
    solver.parameters.num_workers = 1
    if wanted is None:
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.linearization_level = 0
    else:
        solver.parameters.linearization_level = 2  # by default, it would leave the at-most-ones out of the relaxation
    with timed():
        solver.solve(model, tally)
    return tally.found


SOLVERS = {"CaDiCaL": cadical, "CP-SAT": cpsat}
