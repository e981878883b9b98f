"""Aquarium: fill some cells with water. Try `dlx puzzle examples/kinds/aquarium.py examples/kinds/aquarium.txt`."""

from itertools import pairwise
from typing import Any

from encoders import kit

TOTALS = kit.Outside(["top", "left"], kit.Numbers(0, 99))
TANKS = kit.Rooms("tank")


class Aquarium(kit.GridKind):
    name = "aquarium"
    rules = "Fill cells with water, which lies level in each tank; a number counts the water in its row or column."
    example = "3 3\n2 2 1\n0 2 3\na a b\na a b\nc c b\n"
    clue_types = (TOTALS, TANKS)

    def state_rules(self, puzzle: kit.Board, model: kit.Model) -> kit.Shading:
        water = model.shading((puzzle.rows, puzzle.cols))
        totals = TOTALS.on(puzzle)
        lines = water.groups(TOTALS.line(puzzle, cell) for cell in totals.cells)
        model.count(lines, totals.values, rule="a number counts the water in its line", clues=totals)
        successive = [pair for tank in puzzle.rooms for pair in pairwise(tank)]  # a room's cells are in reading order
        beside = [(first, second) for first, second in successive if first[0] == second[0]]
        model.table(water.groups(beside), lambda left, right: left == right, rule="the water in a tank is level")
        model.table(water.groups(successive), lambda first, second: first <= second, rule="water sinks")
        return water

    def verify(self, puzzle: kit.Board, answer: Any) -> None:
        water = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        for (r, c), total in puzzle.outside.items():
            found = sum(x == c if r < 0 else y == r for y, x in water)
            if found != total:
                line = f"column {c + 1}" if r < 0 else f"row {r + 1}"
                raise kit.WrongAnswer(f"{line} has {found} cells of water, not {total}")
        for tank in puzzle.rooms:
            surface = min((r for r, c in tank if (r, c) in water), default=puzzle.rows)
            for r, c in tank:
                if r >= surface and (r, c) not in water:
                    raise kit.WrongAnswer(f"{kit.at(r, c)} is dry, but lies under the surface of its tank")
