"""Heyawake: shade cells so that none touch, the rest are connected, and no unshaded run crosses two room borders."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell

from .setters.heyawake import HeyawakeSetter


class _NumberedRooms(kit.Rooms):
    def paint(self, picture: kit.Picture, cell: Cell, value: int) -> None:
        picture.write(*cell, value, given=True)


ROOMS = _NumberedRooms("room", kit.Numbers(0, kit.MAX_SIDE**2, hidden="empty"), inner_borders=True, connected=True)


def _runs_across_two_borders(puzzle: Board[Any]) -> Iterator[list[Cell]]:
    """Each shortest straight run of cells that crosses two borders."""
    room = puzzle.room_numbers()
    for line in kit.rows_and_columns(puzzle.rows, puzzle.cols):
        kit.poll()
        borders = [
            k for k, (a, b) in enumerate(pairwise(line), 1) if room[a] != room[b] or (a, b) in puzzle.inner_borders
        ]
        for first, second in pairwise(borders):
            yield line[first - 1 : second + 1]


class Heyawake(HeyawakeSetter):
    name = "heyawake"
    rules = "Shade cells as the rooms count them; none touch, the rest are connected, and no run crosses two borders."
    full_rules = (
        "Shade some cells, of which no two share a side, so that the others are connected. A number counts the shaded "
        "cells of its room. No straight run of unshaded cells crosses two borders."
    )
    example = "https://puzz.link/p?heyawake/7/7/qten9kj9g00dvgtv00m01g1i"
    clue_types = (ROOMS,)
    genres = ("heyawake", "heyawacky")
    engine = "learn"
    level_limits = (70, 106.7, 248.8)

    def state_rules(self, puzzle: Board[Any], model: kit.Model) -> kit.Shading:
        shaded, numbers = model.shading((puzzle.rows, puzzle.cols)), ROOMS.on(puzzle)
        model.table(shaded.dominoes(), kit.not_both, rule="shaded cells do not touch")
        model.connected(shaded, value=0, rule="the unshaded cells are connected")
        rooms = shaded.groups(ROOMS.rooms_with(puzzle, numbers))
        model.count(rooms, numbers.values, rule="a number counts the shaded cells of its room", clues=numbers)
        runs = shaded.groups(_runs_across_two_borders(puzzle))
        model.count(runs, at_least=1, rule="no unshaded run crosses two borders")
        return shaded

    def verify(self, puzzle: Board[Any], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        kit.check_apart(shaded, "shaded cells")
        kit.check_connected(kit.all_cells(puzzle.rows, puzzle.cols) - shaded, "unshaded cells")
        for room in puzzle.rooms:
            found, number = len(shaded.intersection(room)), puzzle.room_clues.get(room[0])
            if number not in (None, found):
                raise kit.WrongAnswer(f"the room at {kit.at(*room[0])} has {found} shaded cells, not {number}")
        label = {cell: room for room in puzzle.rooms for cell in room}
        for line in kit.rows_and_columns(puzzle.rows, puzzle.cols):
            for is_shaded, run in groupby(line, shaded.__contains__):
                steps = list(pairwise(run))
                crossed = sum(label[a] is not label[b] or (a, b) in puzzle.inner_borders for a, b in steps)
                if not is_shaded and crossed > 1:
                    raise kit.WrongAnswer(f"the unshaded run from {kit.at(*steps[0][0])} crosses two borders")


KIND = Heyawake()
