"""New kakuros. Random digits almost never give one answer, so they are changed until the sums say much about them."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import combinations, groupby
from math import exp, log
from typing import TypeVar

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell

P = TypeVar("P")

Run = tuple[Cell, ...]

_SWEEPS = 40  # through all the cells, each colder than the last


def _runs(plan: kit.Plan, white: Set[Cell]) -> list[Run]:
    lines = kit.rows_and_columns(plan.rows, plan.cols)
    return [tuple(run) for line in lines for is_white, run in groupby(line, white.__contains__) if is_white]


def _white_cells(plan: kit.Plan) -> set[Cell] | None:
    """Connected cells in runs of two to nine. Long runs are the first to be cut."""
    white = set(plan.cells())
    wanted, longest = plan.between(0.66, 0.76) * len(white), round(plan.between(4.4, 7))
    for _ in range(4 * len(white)):
        kit.poll()
        too_long = [cell for run in _runs(plan, white) if len(run) > longest for cell in run]
        if not too_long and len(white) <= max(wanted, 9):
            break
        left = white - plan.images(plan.random.choice(too_long or sorted(white)))
        while lone := {run[0] for run in _runs(plan, left) if len(run) == 1}:
            left -= lone
        if len(left) > 0.9 * wanted and len(kit.connected_groups(left)) == 1:
            white = left
    spans_grid = len({r for r, _ in white}) == plan.rows and len({c for _, c in white}) == plan.cols
    return white if spans_grid and max(map(len, _runs(plan, white))) <= 9 else None


@cache
def _usable(length: int, total: int) -> frozenset[int]:
    """The digits that a run with this sum can have."""
    return frozenset(digit for digits in combinations(range(1, 10), length) if sum(digits) == total for digit in digits)


class _Filling:
    """Digits for the white cells."""

    def __init__(self, plan: kit.Plan, white: Set[Cell]) -> None:
        self.plan, self.runs = plan, _runs(plan, white)
        self.runs_at: dict[Cell, list[Run]] = {cell: [] for cell in sorted(white)}
        for run in self.runs:
            for cell in run:
                self.runs_at[cell].append(run)

    def vagueness(self, digits: dict[Cell, int], cell: Cell) -> float:
        """How much choice the sums leave to the cells that are in a run with this one."""
        vagueness = 0.0
        for other in self.runs_at[cell][0] + self.runs_at[cell][1]:
            across, down = (_usable(len(run), sum(map(digits.__getitem__, run))) for run in self.runs_at[other])
            vagueness += log(len(across & down))
        return vagueness

    def changed(self, digits: dict[Cell, int], cells: Sequence[Cell], coldness: float) -> dict[Cell, int]:
        """Give each of these cells in turn a random digit, which is likelier the less vague it makes the sums."""
        digits = dict(digits)
        for cell in cells:
            kit.poll()
            taken = {digits[other] for run in self.runs_at[cell] for other in run if other != cell}
            choices, weights = [digit for digit in range(1, 10) if digit not in taken], []
            for digits[cell] in choices:
                weights.append(exp(-coldness * self.vagueness(digits, cell)))
            (digits[cell],) = self.plan.random.choices(choices, weights)
        return digits

    def board(self, digits: dict[Cell, int]) -> Board[tuple[int, int]]:
        """It has a row and a column more, for the sums."""
        rows, cols = self.plan.rows + 1, self.plan.cols + 1
        blocks = {(r, c): (0, 0) for r in range(rows) for c in range(cols) if (r - 1, c - 1) not in digits}
        for run in self.runs:
            (r, c), total = run[0], sum(map(digits.__getitem__, run))
            if run[1][0] == r:
                blocks[r + 1, c] = blocks[r + 1, c][0], total
            else:
                blocks[r, c + 1] = total, blocks[r, c + 1][1]
        return Board(rows, cols, blocks)


class KakuroSetter(kit.BoardKind[P], kit.Setter[P]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[P] | None:
        if min(plan.rows, plan.cols) < 3:
            raise InputError("a kakuro needs at least three rows and columns, of which the first hold only sums")
        inner, random = replace(plan, rows=plan.rows - 1, cols=plan.cols - 1), plan.random
        white = _white_cells(inner)
        if white is None:
            return None
        filling, cells = _Filling(inner, white), sorted(white)

        def drafted(digits: dict[Cell, int]) -> kit.Draft[P]:
            def mend(doubt: kit.Doubt) -> kit.Draft[P]:
                doubtful = [(r - 1, c - 1) for r, c in doubt.cells if (r - 1, c - 1) in white]
                cell = max(random.choices(doubtful, k=2), key=lambda cell: filling.vagueness(digits, cell))
                near = [cell, *random.choices(random.choice(filling.runs_at[cell]), k=2)]
                return drafted(filling.changed(filling.changed(digits, [cell], 0), near[::-1], 3))

            return kit.Draft(self.assemble(filling.board(digits), **plan.flags), mend, "none")

        digits = {(r, c): 1 + (r + c) % 9 for r, c in cells}
        for coldness in [0, 0] + [0.3 + k * plan.between(0.15, 0.05) for k in range(_SWEEPS)]:
            digits = filling.changed(digits, random.sample(cells, len(cells)), coldness)
        return drafted(digits)
