"""Cave: the unshaded cells are connected, the shaded ones reach the border, and a number counts the cells it sees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from encoders import kit
from encoders.kit import Board

from .setters.views import CaveSetter
from .views import check_views

NUMBERS = kit.Numbers(1, 2 * kit.MAX_SIDE - 1, hidden="kept")


@kit.Relation
def _is_not_chequered(square: Sequence[int]) -> bool:
    """This is implied: the cave would enclose one of the two shaded cells."""
    return not square[0] == square[3] != square[1] == square[2]


class Cave(CaveSetter):
    name = "cave"
    rules = "Leave one connected cave whose shaded walls reach the border; a number counts the cells that it sees."
    full_rules = (
        "Shade some cells without a number, so that the others are connected and every shaded area reaches the "
        "border. A number counts the cells that it sees in its row and column, up to a shaded cell and including its "
        "own."
    )
    example = "https://puzz.link/p?cave/7/7/i8g3i8i2j5k8l9h27i87h7k"
    clue_types = (NUMBERS,)
    genres = ("cave", "bag", "corral", "correl")
    engine = "learn"
    level_limits = (23.4, 32.8, 49.3)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Shading:
        size, numbers = (puzzle.rows, puzzle.cols), NUMBERS.on(puzzle)
        shaded = model.shading(size, where=~kit.mask(*size, list(puzzle.clues)))
        model.connected(shaded, value=0, rule="the cave is connected")
        model.connected(shaded, through_outside=True, rule="every shaded group reaches the border")
        model.sight(shaded, numbers.cells, numbers.values, rule="a number counts the cells it sees", clues=numbers)
        model.table((shaded.windows(2, 2),), _is_not_chequered, rule="no 2x2 square is chequered")
        return shaded

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        cave = kit.all_cells(puzzle.rows, puzzle.cols) - shaded
        kit.check_connected(cave, "unshaded cells")
        for group in kit.connected_groups(shaded):
            if not any(r in (0, puzzle.rows - 1) or c in (0, puzzle.cols - 1) for r, c in group):
                raise kit.WrongAnswer(f"the shaded group at {kit.at(*group[0])} does not reach the border")
        check_views(puzzle, cave)


KIND = Cave()
