"""Shakashaka: put black triangles in white cells, so that every white area is a rectangle, upright or at 45 degrees."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from encoders import kit
from encoders.kit import Board, Cell

from .quarters import TRIANGLE, WAYS, state_right_angles
from .setters.shakashaka import ShakashakaSetter
from .walls import Walls, check_walls

WALLS = Walls(plain="5")

_CORNERS = ("nw", "ne", "se", "sw")
_CORNER_NAMES = tuple(zip(_CORNERS, ("top left", "top right", "bottom right", "bottom left")))


def _triangles(values: Any) -> list[list[Any]]:
    has_triangle = values[..., TRIANGLE] == 1
    cells, ways = np.argwhere(has_triangle).tolist(), values[has_triangle].tolist()
    return [[r, c, _CORNERS[WAYS.index(tuple(way)) - 1]] for (r, c), way in zip(cells, ways)]


def _unframed(row: int, col: int, _: int) -> str:
    return kit.at(max(row - 1, 0), max(col - 1, 0))


def _mark(picture: kit.Picture, cell: Any, corner: str) -> None:
    if corner:
        picture.triangle(cell[0], cell[1], corner)
    else:
        picture.dot(*cell)


_NOTATION = kit.Notation(
    {"": "is empty", **{corner: f"has a triangle in its {name} corner" for corner, name in _CORNER_NAMES}},
    _mark,
    lambda triangles: (([r, c], corner) for r, c, corner in triangles),
)


def _white_areas(puzzle: Board[int], corners: dict[Cell, str]) -> Iterator[list[tuple[int, int, str]]]:
    """Each white area, as its quarters. A quarter is a cell and the compass point of one of its sides."""
    white = kit.all_cells(puzzle.rows, puzzle.cols) - puzzle.clues.keys()
    left = {(r, c, side) for r, c in white for side in "nesw" if side not in corners.get((r, c), "")}
    for first in sorted(left):
        if first in left:
            left.remove(first)
            area = [first]
            for r, c, side in area:
                over = {"n": (r - 1, c, "s"), "e": (r, c + 1, "w"), "s": (r + 1, c, "n"), "w": (r, c - 1, "e")}[side]
                joined = left.intersection([over, *((r, c, other) for other in "nesw")])
                left -= joined
                area += joined
            yield area


def _is_rectangle(area: list[tuple[int, int, str]]) -> bool:
    """Whether the area fills the upright or the slanting box around it. Lengths are in half cells."""
    tips = {"n": ((0, 0), (0, 2)), "e": ((0, 2), (2, 2)), "s": ((2, 0), (2, 2)), "w": ((0, 0), (2, 0))}
    points = [(2 * r + y, 2 * c + x) for r, c, side in area for y, x in ((1, 1), *tips[side])]
    spans = [max(values) - min(values) for values in zip(*((y, x, y + x, y - x) for y, x in points))]
    return spans[0] * spans[1] == len(area) or spans[2] * spans[3] == 2 * len(area)


class Shakashaka(kit.GridKind[Board[int]], ShakashakaSetter):
    name = "shakashaka"
    rules = "Place black triangles so that every white area is a rectangle; a number counts the triangles beside it."
    example = "https://puzz.link/p?shakashaka/7/7/qdk..hbq.h.g.j5"
    clue_types = (WALLS,)
    genres = ("shakashaka",)
    engine = "learn"
    level_limits = (57.8, 63.6, 71.2)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        white = np.zeros((puzzle.rows + 2, puzzle.cols + 2), bool)  # the grid has a frame of walls
        white[1:-1, 1:-1] = ~kit.mask(puzzle.rows, puzzle.cols, puzzle.clues)
        parts, numbers = (
            model.variables("white", (*white.shape, 5), where=white[..., None], place=_unframed),
            WALLS.on(puzzle),
        )
        model.table(parts[white], WAYS, rule="a white cell is empty or has one triangle")
        state_right_angles(parts, model)
        beside = parts[1:-1, 1:-1, TRIANGLE].around(numbers.cells)
        model.count(beside, numbers.values, rule="a number counts the triangles beside it", clues=numbers)
        if not model.marking:
            return parts[1:-1, 1:-1].answering(_triangles)
        is_white = white[1:-1, 1:-1]
        way = model.variables("way", is_white.shape, range(len(WAYS)), where=is_white)  # which a person marks
        rows = [(*quarters, number) for number, quarters in enumerate(WAYS)]
        model.table((parts[white], way[is_white]), rows, rule="a white cell is empty or has one triangle")
        return parts[1:-1, 1:-1].answering(_triangles, _NOTATION, way)

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        for entry in answer if isinstance(answer, list | tuple) else [answer]:
            if not (isinstance(entry, list | tuple) and len(entry) == 3 and entry[2] in _CORNERS):
                raise kit.WrongAnswer(f'expected triangles such as [0, 2, "nw"], not {reprlib.repr(entry)}')
        check_walls(puzzle, kit.answer_cells([entry[:2] for entry in answer], puzzle.rows, puzzle.cols), "triangle")
        for area in _white_areas(puzzle, {(r, c): corner for r, c, corner in answer}):
            if not _is_rectangle(area):
                raise kit.WrongAnswer(f"the white area at {kit.at(*area[0][:2])} is not a rectangle")

    def draw(self, puzzle: Board[int], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, None)
        for r, c, corner in answer or ():
            picture.triangle(r, c, corner)
        return picture


KIND = Shakashaka()
