"""Between a `Sudoku`, which may have diagonals, regions and cages, and the `Variant` that is the same puzzle."""

from __future__ import annotations

from dlx_core import InputError
from encoders.kit import Board

from ..clues import REGIONS, groups_of, summed_cages
from ..puzzle import Sudoku
from .marks import Cage
from .puzzle import Rule, Variant, boxes, givens_by_cell
from .whole_grid import Diagonal

_DIAGONALS = (Diagonal(rising=True), Diagonal())


def as_variant(puzzle: Sudoku | Variant) -> Variant:
    """The puzzle, but for its holes and its symbols."""
    if isinstance(puzzle, Variant):
        return puzzle
    side = puzzle.side
    regions = [tuple(divmod(cell, side) for cell in region.cells) for region in puzzle.regions]
    rules: list[Rule] = [Cage([divmod(cell, side) for cell in cage.cells], cage.total) for cage in puzzle.cages]
    rules += _DIAGONALS * puzzle.diagonals
    return Variant(
        side, givens_by_cell(puzzle), (*(boxes(side, puzzle.box) if puzzle.box else ()), *regions), (*rules,)
    )


def as_sudoku(puzzle: Sudoku | Variant, with_cages: bool = False) -> Sudoku | None:
    """The puzzle, or None if it has rules that a `Sudoku` lacks."""
    if isinstance(puzzle, Sudoku):
        return puzzle
    side = puzzle.side
    cages = {tuple(sorted(rule.cells)): rule.total for rule in puzzle.rules if with_cages and type(rule) is Cage}
    diagonals = all(diagonal in puzzle.rules for diagonal in _DIAGONALS)
    if len(puzzle.corners) > 1 or len(puzzle.rules) != len(cages) + 2 * diagonals or None in cages.values():
        return None
    if len(set().union(*cages)) < sum(map(len, cages)):
        raise InputError("the cages of a killer sudoku do not overlap; read this as the kind sudoku")
    regions = groups_of(Board(side, side, rooms=tuple(sorted(puzzle.regions))), REGIONS)
    sums = {room[0]: total for room, total in cages.items()}
    summed = summed_cages(Board(side, side, rooms=tuple(sorted(cages)), room_clues=sums))
    givens = tuple(puzzle.givens.get(cell, 0) for cell in sorted(puzzle.cells))
    return Sudoku(side, givens, None, diagonals, regions, summed).boxed()
