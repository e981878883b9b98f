"""The least cost of a problem, by CP-SAT on one worker."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ortools.sat.python import cp_model

from dlx_core import Coloured, Problem, SingleLoop


def least_cost(problem: Problem, linearization: int) -> int | None:
    """None if there is no solution. A loop must be a tour of the primary items, with an option a road."""
    model: Any = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in problem.options]
    plain, coloured = defaultdict(list), defaultdict(lambda: defaultdict(list))
    homes: dict[Any, Any] = {}
    bounds = problem.bounds
    for variable, option in zip(taken, problem.options):
        homes[variable.index] = option[0] if option[0] not in bounds else variable.index
        for entry in option:
            (coloured[entry.item][entry.colour] if isinstance(entry, Coloured) else plain[entry]).append(variable)
    for item in problem.primary:
        model.add_linear_constraint(cp_model.LinearExpr.sum(plain[item]), *bounds.get(item, (1, 1)))
    for item in problem.secondary:
        ways = plain[item]
        for users in coloured[item].values() if len(coloured[item]) + len(ways) > 1 else ():
            ways.append(model.new_bool_var(""))
            rivals = defaultdict(list)  # options with the same first item exclude each other: a tighter relaxation
            for variable in users:
                rivals[homes[variable.index]].append(variable)
            for group in rivals.values():
                model.add_at_most_one([*group, ~ways[-1]])
        model.add_at_most_one(ways)
    if any(isinstance(constraint, SingleLoop) for constraint in problem.constraints):
        number, arcs = {city: k for k, city in enumerate(problem.primary)}, []
        for variable, (u, v, _) in zip(taken, problem.options):
            there, back = model.new_bool_var(""), model.new_bool_var("")
            model.add(there + back == variable)
            arcs += [(number[u], number[v], there), (number[v], number[u], back)]
        model.add_circuit(arcs)
    model.minimize(cp_model.LinearExpr.weighted_sum(taken, problem.costs))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = linearization
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None
