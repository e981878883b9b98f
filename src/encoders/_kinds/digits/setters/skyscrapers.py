"""New skyscrapers. The givens are removed first, so that few or none are left."""

from __future__ import annotations

from itertools import accumulate
from typing import cast

from encoders import kit
from encoders.kit import Board, setting

from ..latin import check_square


class SkyscrapersSetter(kit.BoardKind[Board[int]], kit.Setter[Board[int]]):
    usual_side = 6

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]]:
        check_square(plan.rows, plan.cols)
        board, outside = Board.of(setting.latin_square(plan.rows, plan.random)), cast(kit.Outside, self.clue_types[0])
        views = {
            place: len(set(accumulate(map(board.clues.__getitem__, outside.line(board, place)), max)))
            for place in outside.places(board)
        }
        return kit.Draft(Board(plan.rows, plan.cols, board.clues, outside=views), last=views, max_nodes=1_000)
