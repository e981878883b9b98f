"""A setter that follows from a kind's rules and its declared clues."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from dlx_core.polling import poll

from .._answers import Cell
from .._board import Board, ClueError
from .._clues.base import ClueType
from .._kind import Setter
from .._plan import Draft, Plan, Thinning
from .._rules import GridKind, Model
from .._rules.model import Answer
from ._answers import Shares, draft_from_rules
from ._places import scattered, shifted
from ._rooms import Cutter, blobs

P = TypeVar("P")

_ROOM_SIZES = (0, 2, 3, 4, 3, 2)
_FEWEST_VALUES_TO_TRY = 100


class GridSetter(GridKind[P], Setter[P]):
    """A `GridKind` that can be generated with no further code. The attributes and methods below tune it.

    It lays out a board without clues, finds a random answer by the kind's rules, and reads the clues off that.
    """

    share: Shares = 0.5  # how many of the answer's variables wish to be 1, such as the cells that wish to be shaded
    # The share of cells that are set aside for clues before there is an answer, as walls are: when easy, and when hard.
    density: tuple[float, float] | None = None
    apart = False  # whether those cells must not share a side
    thinning: Thinning = "switch"

    def cutter(self, plan: Plan) -> Cutter:
        """What makes the rooms, if the kind has any."""
        return blobs(plan, _ROOM_SIZES)

    def with_clues(self, board: Board[Any], answer: Any, plan: Plan) -> Board[Any] | None:
        """The board with every clue that is true of the answer, or None if the answer is too dull for a puzzle.

        By default, each place gets the first value that `verify` accepts there. Computing the clues is much quicker.
        """
        clued = board
        for clue_type in self.clue_types:
            places = list(board.clues) if self.density and clue_type.place == "cell" else clue_type.places(board)
            for place in places:
                poll()
                if (value := self._true_value(clue_type, board, place, answer, plan)) is not None:
                    clued = clue_type.put(clued, place, value)
        return clued

    def _true_value(self, clue_type: ClueType, board: Board[Any], place: Cell, answer: Any, plan: Plan) -> Any:
        for value in islice(clue_type.values, max(board.rows * board.cols + 1, _FEWEST_VALUES_TO_TRY)):
            if value != clue_type.removed:
                try:
                    puzzle = self.assemble(clue_type.put(board, place, value), **plan.flags)
                except ClueError:
                    continue
                if self.check(puzzle, answer) is None:
                    return value
        return None

    def draft(self, plan: Plan) -> Draft[P] | None:
        has_rooms = any(clue_type.place == "room" for clue_type in self.clue_types)
        cutter, density = self.cutter(plan), plan.between(*self.density) if self.density else 0
        blank = next((clue_type.removed for clue_type in self.clue_types if clue_type.place == "cell"), None)
        if density and blank is None:
            raise TypeError(f"{self.name} has a density, so its clues in cells need a value for `removed`")

        def changed(board: Board[Any], cell: Cell) -> Board[Any]:
            if has_rooms and plan.random.random() < 0.5:
                board = replace(board, rooms=cutter.recut(board.rooms, cell))
            if density and plan.random.random() < 0.7:
                places = shifted(plan, frozenset(board.clues), cell, density, self.apart)
                board = replace(board, clues=dict.fromkeys(sorted(places), blank))
            return board

        def rules(board: Board[Any], model: Model) -> Answer:
            return self.state_rules(self.assemble(board, **plan.flags), model)

        def clued(board: Board[Any], answer: Any) -> Draft[P] | None:
            full = self.with_clues(board, answer, plan)
            if full is None:
                return None
            has_clues = full.clues or full.room_clues or full.outside
            thinning = self.thinning if has_clues else "none"
            return Draft(self.assemble(full, **plan.flags), thinning=thinning, images=self._images(plan, full))

        places = sorted(scattered(plan, density, self.apart)) if density else []
        board = Board(plan.rows, plan.cols, dict.fromkeys(places, blank), cutter.cut() if has_rooms else ())
        return draft_from_rules(plan, board, rules, clued, self.share, changed)

    def _images(self, plan: Plan, board: Board[Any]) -> Callable[[Cell], frozenset[Cell]]:
        """A room's clue goes with those of the room's copies, and points have one more row and column than cells."""
        if board.room_clues and not board.clues and not board.outside:
            return {room[0]: frozenset(map(min, plan.copies(room))) for room in board.rooms}.__getitem__
        if any(clue_type.at_points for clue_type in self.clue_types):
            return replace(plan, rows=plan.rows + 1, cols=plan.cols + 1).images
        return plan.images
