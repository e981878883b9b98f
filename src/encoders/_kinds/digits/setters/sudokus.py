"""New jigsaw and killer sudokus."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from encoders import kit
from encoders.kit import Board, Cell, setting

from ..family import SharedProblem, SudokuFamily, without_givens
from ..puzzle import Sudoku


class JigsawSetter(SharedProblem, kit.Setter[Sudoku]):
    def draft(self, plan: kit.Plan) -> kit.Draft[Sudoku] | None:
        """The regions start as the rows. The symmetry is that of the givens."""
        side = plan.rows

        def fits(region: frozenset[Cell]) -> bool:
            return len(region) == side

        rows = tuple(map(tuple, kit.rows_and_columns(side, plan.cols)[:side]))
        self.assemble(Board(side, plan.cols, rooms=rows), **plan.flags)  # which refuses a bad size
        regions = setting.mixed_rooms(plan.without_symmetry(), rows, fits, rounds=8)
        blank = self.assemble(Board(side, side, rooms=regions), **plan.flags)
        answer = setting.random_answer(plan, replace(self.encode(blank), engine="learn"))
        return None if answer is None else kit.Draft(replace(blank, givens=tuple(chain(*answer))))


class KillerSetter(SudokuFamily, kit.Setter[Sudoku]):
    def draft(self, plan: kit.Plan) -> kit.Draft[Sudoku] | None:
        blank = self.assemble(Board(plan.rows, plan.cols), **plan.flags)
        answer = setting.random_answer(plan, without_givens(blank)[0])
        if answer is None:
            return None

        def fits(cage: frozenset[Cell]) -> bool:
            return len({answer[r][c] for r, c in cage}) == len(cage)

        def clued(cages: tuple[tuple[Cell, ...], ...]) -> kit.Draft[Sudoku] | None:
            if sum(len(cage) == 1 for cage in cages) > 2 + plan.between(0.25, 0) * len(cages):
                return None
            sums = {cage[0]: sum(answer[r][c] for r, c in cage) for cage in cages}
            return kit.Draft(self.assemble(Board(plan.rows, plan.cols, {}, cages, sums), **plan.flags), thinning="none")

        sizes = max(plan.between(2, -2), 0), plan.between(9, 3), plan.between(1, 5), plan.between(0, 3), plan.boldness
        return setting.draft_from_rooms(setting.blobs(plan, sizes, fits), clued)
