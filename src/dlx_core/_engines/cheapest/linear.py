"""The linear relaxation of a problem with costs, which HiGHS solves at the nodes of branch and bound.

It gives advice only: dual values to serve as Lagrangian prices, and an option to branch on. The engine works out for
itself what bound those prices prove, so a mistake here can cost time but no solution.

The rows are those of lagrangian.pxd. The columns are the options, then one for the shortfall of each item that must be
used, and one for each colour. Shortfalls are dear, and they make every program feasible, so it has dual values.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from highspy import HighsBasis, HighsBasisStatus, HighsModelStatus
from numpy.typing import NDArray

from dlx_core._engines.highs import iteration_work, new_highs, run_highs
from dlx_core._engines.scout import Steps

Ints = NDArray[Any]
Floats = NDArray[np.float64]

DEAD, LIVE, CHOSEN = range(3)  # the status of an option at a node
LARGEST_COST = 1e8  # larger costs are scaled down to this
SHORTFALL = 4  # what a shortfall costs, as a multiple of the dearest option
WORK_OF_A_RUN = 200_000_000  # HiGHS is stopped and resumed after about this much
MOST_BASES = 64  # that are kept for the nodes above the current one
CANDIDATES = 8  # the options that are considered for a branch
RELIABLE = 2  # an option that has been probed this often is judged by its pseudo-costs
PROBE_ITERATIONS = 40
DEVEX = 1  # HiGHS's number for the pricing rule that is cheapest to start from a given basis
STATUSES = np.array([HighsBasisStatus(number) for number in range(5)], object)
BASIC = int(HighsBasisStatus.kBasic)


class Advice(NamedTuple):
    prices: Floats  # by row
    shares: Floats  # by option: how much of it the program takes
    option: int  # the one to branch on, or -1


class Basis(NamedTuple):
    depth: int  # of its node
    columns: Ints  # those that are basic
    rows: Ints  # the status of each


class Program:
    def __init__(
        self,
        costs: Sequence[float],
        starts: Sequence[int],
        rows: Sequence[int],
        lower: Sequence[float],
        upper: Sequence[float],
        colours: Sequence[tuple[int, Sequence[int]]],
    ) -> None:
        """Option o is in `rows[starts[o]:starts[o + 1]]`, and each row has bounds. A colour is its item and rows."""
        self.n_options = len(costs)
        self.lower, self.upper = np.array(lower, float), np.array(upper, float)
        dearest = np.abs(costs).max(initial=1)
        self.unit = max(dearest / LARGEST_COST, 1)
        needy = np.flatnonzero(self.lower > 0).tolist()
        further = [[row] for row in needy] + [[item, *its_rows] for item, its_rows in colours]
        self.costs = np.r_[costs, [SHORTFALL * dearest] * len(needy), [0] * len(colours)] / self.unit
        self.starts = np.r_[starts, len(rows) + np.cumsum([*map(len, further)], dtype=int)]
        self.rows = np.fromiter(chain(rows, *further), np.int32)
        self.values = np.ones(len(self.rows))
        self.values[len(rows) :][self.upper[self.rows[len(rows) :]] == 0] = -1
        # An option gets an upper bound only where no row implies it, since a bound would take a part of the prices.
        implied = np.diff(np.r_[0, np.cumsum(self.upper[self.rows] == 1)][self.starts]) > 0
        self.most = np.where(implied | (np.arange(len(implied)) >= self.n_options), np.inf, 1)
        self.highs = new_highs(simplex_scale_strategy=0)
        self.bases: list[Basis] = []  # of the nodes above; that of a root serves the next search too
        self.gains = np.zeros((2, self.n_options))  # [side, option]: the sum of its probes' gains per unit of change
        self.probes = np.zeros(self.n_options)  # by option
        self.credit = 0.0  # the work that probes may still take: in all, as much as the nodes below a root
        self.iteration_work = 0  # in the program that is loaded

    def solve(self, status: bytearray, depth: int, most: float) -> Steps[Advice | None]:
        """Advice for a node where the options have this status, and a solution may cost `most`, which can be inf."""
        highs, cutoff = self.highs, (most + 0.5) / self.unit
        while len(self.bases) > 1 and self.bases[-1].depth > depth:
            self.bases.pop()
        of_columns = np.full(len(self.costs), LIVE)
        of_columns[: self.n_options] = np.frombuffer(status, np.int8)
        columns = self._load(of_columns)
        highs.setOptionValue("objective_bound", cutoff if self.bases else np.inf)
        yield 1_000_000 + 20 * len(status) + 10 * self.iteration_work
        yield from self._optimise(depth)
        solution, basis, value = highs.getSolution(), highs.getBasis(), highs.getObjectiveValue()
        if not (solution.dual_valid and solution.value_valid and basis.valid):
            return None
        prices, shares = np.array(solution.row_dual) * self.unit, np.zeros(len(self.costs))
        shares[columns] = solution.col_value
        option = -1
        if value < cutoff or not self.bases:
            self._keep(basis, columns, depth)
        if value < cutoff:
            too_dear = columns[(np.array(solution.col_dual) > cutoff - value) & (of_columns[columns] == LIVE)]
            too_dear = too_dear[too_dear < self.n_options]
            if 4 * len(too_dear) > len(columns):  # the engine is about to remove them, and probes are quicker without
                of_columns[too_dear] = DEAD
                columns = self._load(of_columns)
                basis = highs.getBasis()
            option = yield from self._branch(columns, shares, basis, value, cutoff)
        return Advice(prices, shares, option)

    def _optimise(self, depth: int) -> Steps[None]:
        """Solves the program that is loaded, in runs of limited work.

        HiGHS perturbs the costs afresh for each run. Where they differ by little for their size, that undoes what the
        last run gained, and so it is turned off once the value falls.
        """
        highs, reached = self.highs, -np.inf
        while True:
            work = self._run(max(WORK_OF_A_RUN // self.iteration_work, 20))
            self.credit += work if depth else 0
            yield work
            if highs.getModelStatus() != HighsModelStatus.kIterationLimit:
                return
            if (value := highs.getObjectiveValue()) < reached:
                highs.setOptionValue("dual_simplex_cost_perturbation_multiplier", 0.0)
            reached = value

    def _load(self, status: Ints) -> Ints:
        """Gives HiGHS the columns that are not dead, or are in the last basis, and returns them."""
        basic = np.zeros(len(status), bool)
        if self.bases:
            basic[self.bases[-1].columns] = True
        columns = np.flatnonzero((status != DEAD) | basic)
        lengths = self.starts[columns + 1] - self.starts[columns]
        starts = np.r_[0, np.cumsum(lengths)].astype(np.int32)
        entries = np.repeat(self.starts[columns] - starts[:-1], lengths) + np.arange(starts[-1])
        least = (status[columns] == CHOSEN).astype(float)
        most = np.where(status[columns] == LIVE, self.most[columns], least)
        sizes, by_column, minimise = (len(columns), len(self.lower), len(entries)), 1, 1
        vectors = self.costs[columns], least, most, self.lower, self.upper
        matrix, continuous = (starts, self.rows[entries], self.values[entries]), np.zeros(len(columns), np.int32)
        self.highs.passModel(*sizes, by_column, minimise, 0.0, *vectors, *matrix, continuous)
        self.iteration_work = iteration_work(len(self.lower), len(entries))
        if self.bases:
            basis = HighsBasis()
            basis.col_status = STATUSES[basic[columns] * BASIC].tolist()
            basis.row_status = STATUSES[self.bases[-1].rows].tolist()
            basis.valid, basis.alien = True, False
            self.highs.setBasis(basis)
            self.highs.setOptionValue("simplex_dual_edge_weight_strategy", DEVEX)
        return columns

    def _keep(self, basis: Any, columns: Ints, depth: int) -> None:
        if self.bases and self.bases[-1].depth >= depth:
            self.bases.pop()
        of_columns, of_rows = (np.fromiter(map(int, part), np.int8) for part in (basis.col_status, basis.row_status))
        self.bases.append(Basis(depth, columns[of_columns == BASIC], of_rows))
        del self.bases[1:-MOST_BASES]

    def _run(self, most_iterations: int) -> int:
        """Runs the dual simplex method, and returns the work that it took."""
        return (run_highs(self.highs, most_iterations) + 12) * self.iteration_work

    def _branch(self, columns: Ints, shares: Floats, basis: Any, value: float, cutoff: float) -> Steps[int]:
        """The fractional option whose two branches promise to raise the bound most (reliability branching).

        A *probe* measures those gains by a few iterations. An option's *pseudo-costs* are the means of its probes.
        """
        shares = shares[: self.n_options]
        options = np.flatnonzero((shares > 1e-6) & (shares < 1 - 1e-6))
        if not len(options):
            return -1
        if cutoff == np.inf:  # any solution is wanted, so the search dives
            return int(options[shares[options].argmax()])
        changes, probes = np.array([shares[options], 1 - shares[options]]), self.probes[options]
        # Until it is probed, an option has the mean pseudo-costs, or more if it is dearer than the other candidates.
        weights = np.sqrt(np.abs(self.costs[options]) + 1)
        guesses = np.outer((self.gains.sum(1) + 1) / (self.probes.sum() + 1), weights / weights.mean())
        gains = changes * np.where(probes, self.gains[:, options] / np.maximum(probes, 1), guesses)
        small = (cutoff - value) / 1000  # so that a gain of 0 on one side does not hide the other
        candidates = np.argsort(-(gains + small).prod(0), kind="stable")[:CANDIDATES]
        self.highs.setOptionValue("objective_bound", cutoff)
        for k in candidates[probes[candidates] < RELIABLE]:
            if self.credit <= 0:
                break
            option, column = options[k], int(np.searchsorted(columns, options[k]))
            for side in 0, 1:
                self.highs.changeColBounds(column, side, side)
                work = self._run(PROBE_ITERATIONS)
                self.credit -= work
                yield work
                gains[side, k] = max(0, min(cutoff, self.highs.getObjectiveValue()) - value)
                self.highs.changeColBounds(column, 0, self.most[option])
                self.highs.setBasis(basis)
            self.gains[:, option] += gains[:, k] / changes[:, k]
            self.probes[option] += 1
            if gains[:, k].max() == cutoff - value:  # one branch will end at once
                return int(option)
        return int(options[candidates[(gains[:, candidates] + small).prod(0).argmax()]])
