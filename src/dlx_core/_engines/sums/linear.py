"""Weights from a linear program, which HiGHS solves.

The program may take any fraction of each option, and must keep each item within its bounds. An item may fall short of
its lower bound at a price of 1. If the least price is above 0, the dual values of the items are weights that refute the
problem (Farkas' lemma). They are floating-point numbers, so they are scaled, rounded and checked.
"""

from __future__ import annotations

from typing import Any

from dlx_core._engines.highs import IMPORT_WORK, MOST_ENTRIES, new_highs, run_highs
from dlx_core._engines.scout import Steps
from dlx_core._engines.sums.weights import matrix, refutes, uses
from dlx_core._model import Model

WORK_OF_A_RUN = 20_000_000  # HiGHS is stopped and resumed after about this much
SCALES = (*range(1, 13), 60, 2520, 10**6)  # the first that works gives the simplest weights


def linear_weights(model: Model) -> Steps[list[int] | None]:
    if model.n_entries > MOST_ENTRIES:
        return None
    yield IMPORT_WORK + 200 * model.n_entries
    from highspy import HighsModelStatus

    highs = _program(model)
    work_of_an_iteration = 5_000 + model.n_entries + 30 * model.n_items
    iterations = max(WORK_OF_A_RUN // work_of_an_iteration, 20)
    while True:
        yield iterations * work_of_an_iteration + 30 * model.n_entries
        run_highs(highs, iterations)
        if highs.getModelStatus() != HighsModelStatus.kIterationLimit:
            break
    if highs.getModelStatus() != HighsModelStatus.kOptimal or highs.getObjectiveValue() < 1e-7:
        return None
    duals = highs.getSolution().row_dual
    for scale in SCALES:
        yield 2 * model.n_entries + 500 * model.n_items
        weights = [round(scale * dual) for dual in duals]
        if refutes(model, weights):
            return weights
    return None


def _program(model: Model) -> Any:
    import numpy as np

    highs = new_highs()
    highs.addVars(model.n_options, np.zeros(model.n_options), np.ones(model.n_options))
    lower, upper = np.array(uses(model), float).reshape(-1, 2).T.copy()
    starts, columns = map(np.asarray, matrix(model))
    highs.addRows(model.n_items, lower, upper, len(columns), starts[:-1], columns, np.ones(len(columns)))
    needy = np.flatnonzero(lower).astype(np.int32)
    n = len(needy)  # each gets a variable for its shortfall
    highs.addCols(n, np.ones(n), np.zeros(n), np.full(n, np.inf), n, np.arange(n, dtype=np.int32), needy, np.ones(n))
    return highs
