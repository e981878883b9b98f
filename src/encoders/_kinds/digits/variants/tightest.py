"""Adds and subtracts houses and sums, to find an equation about few cells that forces them to be high or low.

Setters call this *set equivalence theory*. A search that learns clauses cannot make such arguments briefly.

Count each digit from the middle of its range, so that a house adds up to 0. The tightest combination of the equations
has the largest total for the sum of its absolute weights. Iteratively reweighted least squares approach it.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .sums import Linear

_ROUNDS = 12
# No limit is a round number, so that rounding errors decide nothing.
_LEAST_SPREAD = 0.2501  # the share of the digits' variance that the equations must account for, to be worth a try
_LEAST_WEIGHT = 0.4501  # of a cell that stays in a combination, as a share of the highest
_LEAST_TIGHTNESS = 0.6001  # the total, as a share of the most that its cells could give


def tightest(houses: Sequence[Sequence[int]], equations: Sequence[Linear], side: int) -> list[Linear]:
    """A tight equation that follows from these and from the full houses of one grid, if one is found."""
    middle, n_cells = (side + 1) / 2, side * side
    matrix = np.zeros((len(equations) + len(houses), n_cells))
    for row, equation in zip(matrix, equations):
        row[list(equation.weights)] = list(equation.weights.values())
    matrix[np.arange(len(equations), len(matrix))[:, None], houses] = 1
    totals = [equation.total for equation in equations] + [middle * side] * len(houses) - middle * matrix.sum(1)
    ridge = 1e-7 * np.eye(len(matrix))  # since some equations follow from the others

    to_factors = matrix.T @ np.linalg.inv(matrix @ matrix.T + ridge)
    tried = [to_factors @ totals]  # the real solution that is nearest to the middle
    if tried[0] @ tried[0] < _LEAST_SPREAD * n_cells * (n_cells - 1) / 12:
        return []
    for _ in range(_ROUNDS):
        tried[-1] /= abs(tried[-1]).max()
        tried.append(np.linalg.solve(matrix / (abs(tried[-1]) + 0.001) @ matrix.T + ridge, totals) @ matrix)
    tried[-1] /= abs(tried[-1]).max()

    # Rounded weights still give a true equation if they are so near to a combination that no digits could make up
    # the difference between two whole totals.
    weights = np.sign(tried) * (np.abs(tried) > _LEAST_WEIGHT)
    factors, sizes = weights @ to_factors, abs(weights).sum(1)
    is_true, sums = abs(factors @ matrix - weights).sum(1) * side < 0.01, factors @ totals
    (useful,) = (is_true & (sums > _LEAST_TIGHTNESS * sizes * (middle - 1))).nonzero()
    if not len(useful):
        return []
    best = weights[useful[0]]
    total = round(sums[useful[0]] + middle * best.sum())
    return [Linear({cell: int(best[cell]) for cell in best.nonzero()[0].tolist()}, total)]
