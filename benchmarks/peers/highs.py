"""The least cost of a set partitioning problem, by the MIP solver of HiGHS on one thread."""

from __future__ import annotations

import numpy as np
from highspy import Highs, HighsModelStatus

from dlx_core import Problem


def least_cost(problem: Problem, presolve: str) -> int | None:
    """None if there is no solution. Every item must be primary, and used exactly once."""
    assert problem.costs and not (problem.secondary or problem.bounds or problem.constraints)
    number = {item: k for k, item in enumerate(problem.primary)}
    options = list(problem.options)
    starts = np.cumsum([0, *map(len, options)], dtype=np.int32)
    rows = np.array([number[item] for option in options for item in option], np.int32)
    highs, n, once = Highs(), len(options), np.ones(len(number))
    # Costs are integers, so a gap below 1 is a proof. The default relative gap would stop short of one.
    settings = {"output_flag": False, "threads": 1, "presolve": presolve, "mip_rel_gap": 0.0, "mip_abs_gap": 0.99}
    for name, value in settings.items():
        highs.setOptionValue(name, value)
    by_column, minimise, integer = 1, 1, np.ones(n, np.int32)
    vectors = np.array(problem.costs, float), np.zeros(n), np.ones(n), once, once
    highs.passModel(
        n, len(once), len(rows), by_column, minimise, 0.0, *vectors, starts, rows, np.ones(len(rows)), integer
    )
    highs.run()
    return round(highs.getObjectiveValue()) if highs.getModelStatus() == HighsModelStatus.kOptimal else None
