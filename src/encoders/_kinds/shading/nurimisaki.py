"""Nurimisaki: the unshaded cells are connected, no 2x2 square has one colour, and the circles are the dead ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, puzzlink

from .setters.nurimisaki import NurimisakiSetter
from .views import check_views


class _Circles(kit.Numbers):
    def paint(self, picture: kit.Picture, cell: Cell, value: int) -> None:
        picture.circle(*cell)
        if value != puzzlink.UNKNOWN:
            picture.write(*cell, value, given=True)


CIRCLES = _Circles(1, kit.MAX_SIDE, hidden="kept")


@kit.Relation
def _has_both_colours(square: Sequence[int]) -> bool:
    return any(cell != square[0] for cell in square)


@cache
def _is_dead_end(n_neighbours: int) -> kit.Relation:
    """For the cells that have so many neighbours inside the grid."""
    return kit.Relation(lambda shaded, neighbours: not shaded and n_neighbours - sum(neighbours) == 1)


class Nurimisaki(kit.GridKind[Board[int]], NurimisakiSetter):
    name = "nurimisaki"
    rules = "Leave connected paths whose dead ends are the circles, with no 2x2 of one colour; numbers count the view."
    full_rules = (
        "Shade some cells, so that the others are connected and no 2x2 square is all shaded or all unshaded. The "
        "circles are exactly the unshaded cells that have one unshaded neighbour. A number counts the unshaded cells "
        "in a straight line from it, including its own."
    )
    example = "https://puzz.link/p?nurimisaki/7/7/4k.p.h.h4g.k4h.j.k.h."
    clue_types = (CIRCLES,)
    genres = ("nurimisaki",)
    engine = "learn"
    level_limits = (44.9, 59, 77.9)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Shading:
        rows, cols, numbers = puzzle.rows, puzzle.cols, CIRCLES.on(puzzle)
        shaded = model.shading((rows, cols), where=~kit.mask(rows, cols, list(puzzle.clues)))
        model.connected(shaded, value=0, rule="the unshaded cells are connected")
        model.table((shaded.windows(2, 2),), _has_both_colours, rule="no 2x2 square has one colour")
        by_neighbours = defaultdict(list)
        for r, c in product(range(rows), range(cols)):
            by_neighbours[(r > 0) + (r < rows - 1) + (c > 0) + (c < cols - 1)].append((r, c))
        for n, cells in by_neighbours.items():
            scope, circled = (shaded[cells], shaded.around(cells)), [cell in puzzle.clues for cell in cells]
            model.table(scope, _is_dead_end(n), equals=circled, rule="the circles are exactly the dead ends")
        model.sight(shaded, numbers.cells, numbers.values, rule="a number counts the cells it sees", clues=numbers)
        return shaded

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        unshaded = kit.all_cells(puzzle.rows, puzzle.cols) - shaded
        kit.check_connected(unshaded, "unshaded cells")
        kit.check_no_square(shaded, "shaded cells")
        kit.check_no_square(unshaded, "unshaded cells")
        for cell in sorted(unshaded):
            exits = len(unshaded.intersection(kit.beside(cell)))
            if cell in puzzle.clues and exits != 1:
                raise kit.WrongAnswer(f"the circle at {kit.at(*cell)} has {exits} unshaded neighbours, not 1")
            if cell not in puzzle.clues and exits == 1:
                raise kit.WrongAnswer(f"the dead end at {kit.at(*cell)} has no circle")
        check_views(puzzle, unshaded)


KIND = Nurimisaki()
