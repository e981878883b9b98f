"""The least cost of a set partitioning problem, by the MIP solver of HiGHS on one thread."""

from __future__ import annotations

from typing import Any

import numpy as np
from highspy import Highs, HighsModelStatus

from dlx_core import Problem

_LEFT_OUT = (
    "heuristic_run_rins heuristic_run_rens heuristic_run_root_reduced_cost heuristic_run_feasibility_jump "
    "detect_symmetry allow_restart allow_cut_separation_at_nodes"
)
TUNINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "no presolve": {"presolve": "off"},
    "lean": {
        "presolve": "off",
        "mip_heuristic_effort": 0.0,
        "mip_pscost_minreliable": 0,
        **{f"mip_{step}": False for step in _LEFT_OUT.split()},
    },
}


def least_cost(problem: Problem, tuning: str) -> int | None:
    """None if there is no solution. Every item must be primary, and used exactly once."""
    assert problem.costs and not (problem.secondary or problem.bounds or problem.constraints)
    number = {item: k for k, item in enumerate(problem.primary)}
    options = list(problem.options)
    starts = np.cumsum([0, *map(len, options)], dtype=np.int32)
    rows = np.array([number[item] for option in options for item in option], np.int32)
    highs, n, once = Highs(), len(options), np.ones(len(number))
    # Costs are integers, so a gap below 1 is a proof. The default relative gap would stop short of one.
    settings = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_abs_gap": 0.99}
    for name, value in {**settings, **TUNINGS[tuning]}.items():
        highs.setOptionValue(name, value)
    by_column, minimise, integer = 1, 1, np.ones(n, np.int32)
    vectors = np.array(problem.costs, float), np.zeros(n), np.ones(n), once, once
    highs.passModel(
        n, len(once), len(rows), by_column, minimise, 0.0, *vectors, starts, rows, np.ones(len(rows)), integer
    )
    highs.run()
    return round(highs.getObjectiveValue()) if highs.getModelStatus() == HighsModelStatus.kOptimal else None
