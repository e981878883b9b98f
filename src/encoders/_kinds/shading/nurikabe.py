"""Nurikabe: each number is the size of an unshaded island, and the shaded cells form one sea without a 2x2 square."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board

from .setters.nurikabe import NurikabeSetter
from .small_sea import bound_sea, is_worth_bounding

NUMBERS = kit.Numbers(1, kit.MAX_SIDE**2, hidden="kept")


class Nurikabe(NurikabeSetter):
    name = "nurikabe"
    rules = "Each unshaded island holds one number, its size. The shaded cells are connected and cover no 2x2 square."
    example = "https://puzz.link/p?nurikabe/7/7/g3m2i2m5k5o3p4"
    clue_types = (NUMBERS,)
    genres = ("nurikabe",)
    engine = "learn"
    level_limits = (86.4, 192.4, 359.9)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Shading:
        shaded, numbers = model.shading((puzzle.rows, puzzle.cols)), NUMBERS.on(puzzle)
        hidden = sorted(puzzle.clues.keys() - numbers.cells)
        cells, sizes = [*numbers.cells, *hidden], [*numbers.values, *(None for _ in hidden)]
        clues = [*numbers, *(None for _ in hidden)] if model.switching else None
        if model.marking:  # nobody marks that a number is unshaded
            model.given(shaded[cells], 0)
        model.islands(shaded, cells, sizes, rule="each island holds one number, its size", clues=clues)
        # The size of the sea is implied. It helps a search only if the sea is small.
        sea = puzzle.rows * puzzle.cols - sum(numbers.values)
        helps = not model.switching and not hidden and 0 < sea < 2 * (puzzle.rows + puzzle.cols)
        model.connected(shaded, size=sea if helps else None, rule="the shaded cells are connected")
        model.count(shaded.windows(2, 2), at_most=3, rule="no 2x2 square is shaded")
        if helps and not model.marking and is_worth_bounding(puzzle.rows, puzzle.cols, sea, len(cells)):
            bound_sea(model, shaded, sea, len(cells))
        return shaded

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        if covered := shaded.intersection(puzzle.clues):
            raise kit.WrongAnswer(f"the number at {kit.at(*min(covered))} is shaded")
        kit.check_connected(shaded, "shaded cells")
        kit.check_no_square(shaded, "shaded cells")
        for island in kit.connected_groups(kit.all_cells(puzzle.rows, puzzle.cols) - shaded):
            numbers = [puzzle.clues[cell] for cell in island if cell in puzzle.clues]
            if len(numbers) != 1:
                raise kit.WrongAnswer(f"the island at {kit.at(*island[0])} holds {len(numbers)} numbers, not one")
            if numbers[0] not in (kit.puzzlink.UNKNOWN, len(island)):
                raise kit.WrongAnswer(
                    f"the island at {kit.at(*island[0])} has {kit.counted(len(island), 'cell')}, not {numbers[0]}"
                )


KIND = Nurikabe()
