"""Slant: draw a diagonal in every cell, so that they form no loop and each number counts those that meet at it."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from encoders import kit
from encoders.kit import Board, Cell, puzzlink, tatham

from .setters.slant import SlantSetter

NUMBERS = kit.PointNumbers(0, 4, hidden="empty", code=puzzlink.SMALL_NUMBERS)

_FALLING, _RISING = 0, 1


def _read_game_id(text: str) -> Board[int]:
    rows, cols, description = tatham.sized(text, "Slant", "(?:d[a-z])?")
    marks = tatham.cells(description, (rows + 1) * (cols + 1), "[0-4]")
    return Board(rows, cols, {divmod(k, cols + 1): int(mark) for k, mark in enumerate(marks) if mark})


def _write_game_id(puzzle: Board[int]) -> str:
    clues = Board(puzzle.rows + 1, puzzle.cols + 1, puzzle.clues).cells()
    marks = tatham.marks_of(clues, {str(number): number for number in range(5)})
    return tatham.write(puzzle.rows, puzzle.cols, tatham.write_cells(marks))


def _slashes(is_rising: Any) -> list[str]:
    return ["".join(["\\/"[value] for value in row]) for row in is_rising.tolist()]


def _unframed(row: int, col: int, _: int) -> str:
    return kit.at(max(row - 1, 0), max(col - 1, 0))


_NOTATION = kit.Notation(
    {"\\": "has a falling diagonal", "/": "has a rising diagonal"},
    lambda picture, cell, slash: picture.slash(cell[0], cell[1], rising=slash == "/"),
    kit.cells_of_rows,
)


class Slant(SlantSetter):
    name = "slant"
    rules = "Draw a diagonal in every cell, without a loop; a number counts the diagonals that meet at its point."
    example = "https://puzz.link/p?gokigen/6/6/m0822712c27d32bdh672dah0"
    clue_types = (NUMBERS,)
    genres = ("gokigen",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (63.3, 77.7, 89.7)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        rows, cols, numbers = puzzle.rows, puzzle.cols, NUMBERS.on(puzzle)
        is_inside = np.zeros((rows + 2, cols + 2, 2), bool)  # the grid has a frame of cells without diagonals
        is_inside[1:-1, 1:-1] = True
        framed = model.variables("diagonal", is_inside.shape, where=is_inside, place=_unframed)
        diagonals = framed[1:-1, 1:-1]
        model.count(diagonals, 1, rule="each cell has one diagonal")
        nw, ne, se, sw = framed[:-1, :-1], framed[:-1, 1:], framed[1:, 1:], framed[1:, :-1]  # round each point
        spokes = kit.side_by_side([nw[..., _FALLING], ne[..., _RISING], se[..., _FALLING], sw[..., _RISING]])
        model.count(spokes[numbers.cells], numbers.values, rule="a number counts its diagonals", clues=numbers)

        # A loop is the only thing that can cut a point off from the border, which counts as the one point 0.
        n_points = 1 + (rows - 1) * (cols - 1)
        point = np.zeros((rows + 1, cols + 1), np.intp)
        point[1:-1, 1:-1] = np.arange(1, n_points).reshape(rows - 1, cols - 1)
        ends = np.stack([point[:-1, :-1], point[1:, 1:], point[1:, :-1], point[:-1, 1:]], axis=-1)
        model.spanning(diagonals, ends.reshape(-1, 2), n_points, rule="the diagonals form no loop")
        return diagonals[..., _RISING].answering(_slashes, _NOTATION)

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        lines = answer if isinstance(answer, list | tuple) and len(answer) == puzzle.rows else [None]
        if not all(isinstance(line, str) and re.fullmatch(rf"[/\\]{{{puzzle.cols}}}", line) for line in lines):
            raise kit.WrongAnswer(f"expected {puzzle.rows} strings, each with {puzzle.cols} of / and \\")
        joined: dict[Cell, set[Cell]] = {point: set() for point in NUMBERS.places(puzzle)}
        for r, line in enumerate(answer):
            for c, slash in enumerate(line):
                a, b = ((r + 1, c), (r, c + 1)) if slash == "/" else ((r, c), (r + 1, c + 1))
                joined[a].add(b)
                joined[b].add(a)
        for point, number in puzzle.clues.items():
            if (found := len(joined[point])) != number:
                raise kit.WrongAnswer(f"{found} diagonals meet at the point at {kit.at(*point)}, not {number}")
        loose_ends = [point for point, others in joined.items() if len(others) == 1]
        for point in loose_ends:  # only loops, and lines between them, outlast the removal of loose ends
            if joined[point]:
                other = joined[point].pop()
                joined[other].remove(point)
                if len(joined[other]) == 1:
                    loose_ends.append(other)
        for point, others in joined.items():
            if others:
                raise kit.WrongAnswer(f"the diagonals form a loop at or near the point at {kit.at(*point)}")

    def draw(self, puzzle: Board[int], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, None)
        for r, line in enumerate(answer or ()):
            for c, slash in enumerate(line):
                picture.slash(r, c, rising=slash == "/")
        return picture


KIND = Slant()
