"""Yajilin: shade some empty cells, no two side by side, and draw one loop through all the others.

A number with an arrow says how many shaded cells there are from it to the border, in that direction.

Items: for each empty cell a primary one, and a secondary one that is coloured 1 if it is shaded; a secondary one for
each edge, coloured 1 if it is on; for each number a primary one, bounded by the shaded cells up to the next number
that points the same way; and a primary "tally" for each cell that some number counts.
Options: for a cell, each way to have two edges on, or none with itself shaded and its neighbours not; for a tally,
to be unshaded, or to be shaded and count towards its numbers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from dlx_core import Builder, InputError
from encoders.kit import (
    EMPTY,
    Clue,
    Encoding,
    Format,
    Grid,
    Kind,
    Picture,
    WrongAnswer,
    answer_cells,
    answer_edges,
    at,
    puzzlink,
    pzprv3,
    read_grid,
)

from .board import Board, Cell, tour, with_lines
from .lattice import SKIP, SPOKES, Ints, Lattice, with_degree


class Arrow(NamedTuple):
    """A clue cell. One without a number has no direction either."""

    number: int = 0
    direction: str = ""


_STEPS = dict(zip("nesw", SPOKES))
_SIGNS = dict(zip("nesw", "↑→↓←"))
_SPELLINGS = {sign: way for signs in ("nesw", "↑→↓←", "^>v<", "urdl") for sign, way in zip(signs, "nesw")}
_GENRES = ("yajilin", "yajirin")
_URL_DIRECTIONS = ("", "n", "s", "w", "e")

_REACH = (*SPOKES, (0, 0), *((2 * y, 2 * x) for y, x in SPOKES))  # edges, own shade, neighbours' shades
_WAYS = np.array([*([*edges, 0, *[SKIP] * 4] for edges in with_degree(2)), [0, 0, 0, 0, 1, 0, 0, 0, 0]])


def _ray(board: Board[Arrow], cell: Cell) -> list[Cell]:
    """The cells from a number to the border."""
    (r, c), (y, x) = cell, _STEPS[board.clues[cell].direction]
    length = {(-1, 0): r, (0, 1): board.cols - 1 - c, (1, 0): board.rows - 1 - r, (0, -1): c}[y, x]
    return [(r + k * y, c + k * x) for k in range(1, length + 1)]


def _impossible(board: Board[Arrow]) -> tuple[Cell, str] | None:
    for (r, c), (count, way) in board.clues.items():
        room = r if way == "n" else c if way == "w" else board.rows - 1 - r if way == "s" else board.cols - 1 - c
        if count > room:
            return (r, c), f"{count}{way} is impossible, with {room} cells between it and the border"
    return None


def _arrow(token: str) -> Arrow | None:
    if token in EMPTY:
        return None
    if token in ("x", "@", "?"):
        return Arrow()
    match = re.fullmatch("([0-9]{1,4})(.)", token)
    if not match or match[2] not in _SPELLINGS:
        raise ValueError("expected a count and a direction (n, e, s or w) such as 2n, or x, or -")
    return Arrow(int(match[1]), _SPELLINGS[match[2]])


def _saved_arrow(token: str) -> Arrow | None:
    if token == ".":
        return None
    if re.fullmatch("#|[0-4],-", token):
        return Arrow()
    if re.fullmatch("0,[0-9]+", token):
        raise ValueError("expected an arrow with the number, to say what it counts")
    match = re.fullmatch("([1-4]),([0-9]{1,4})", token)
    if not match:
        raise ValueError("expected . or DIRECTION,COUNT")
    return Arrow(int(match[2]), _URL_DIRECTIONS[int(match[1])])


def _board(grid: Grid, arrow: Callable[[str], Arrow | None]) -> Board[Arrow]:
    board = Board.of(grid.cells(arrow))
    if fault := _impossible(board):
        raise grid.error(*fault[0], fault[1])
    return board


def _read_grid(text: str) -> Board[Arrow]:
    return _board(read_grid(text), _arrow)


def _read_saved(text: str) -> Board[Arrow]:
    return _board(pzprv3.read(text, *_GENRES), _saved_arrow)


def _url_cells(link: puzzlink.Link) -> list[Arrow | None]:
    """The next clue, or the next run of empty cells."""
    start, mark = link.place, link.body[link.place]
    if mark.isalpha():
        return [None] * (link.digit(36) - 9)
    if mark == "+":
        link.take()
        return [Arrow()]
    if mark == "-":
        link.take()
        direction, digits = link.digit(5), 3
    else:
        code = link.digit(10)
        direction, digits = code % 5, 1 + code // 5
    if link.body.startswith(".", link.place):
        link.take()
        return [Arrow()]
    count = link.digit(16, digits)
    if not direction:
        raise InputError(
            f"the {count} at character {start + 1} of the URL's body has no arrow to say what it counts; "
            "give it one, or make it a ? if it counts nothing"
        )
    return [Arrow(count, _URL_DIRECTIONS[direction])]


def _read_url(text: str) -> Board[Arrow]:
    link = puzzlink.read(text, *_GENRES, flags="b")  # b only greys the clue cells
    board = Board.of(link.table(link.cells(link.rows * link.cols, lambda: _url_cells(link))))
    link.end(blanks=ascii_lowercase)
    if fault := _impossible(board):
        raise InputError(f"{at(*fault[0])}: {fault[1]}")
    return board


def _write_url(board: Board[Arrow]) -> str:
    def token(arrow: Arrow) -> str:
        count, direction = arrow.number, _URL_DIRECTIONS.index(arrow.direction)
        if not direction:
            return "0."
        return f"{direction + 5 * (count > 15)}{count:x}" if count < 256 else f"-{direction}{count:x}"

    body = puzzlink.write_runs([arrow and token(arrow) for arrow in board.cells()], "a")
    return puzzlink.write("yajilin", board.rows, board.cols, body)


def _write_grid(board: Board[Arrow]) -> str:
    return board.grid_text(lambda arrow: f"{arrow.number}{arrow.direction}" if arrow.direction else "x")


def _stretches(board: Board[Arrow]) -> tuple[Ints, Ints]:
    """How many shaded cells each number needs before the next that points its way; and, for each cell and direction,
    the stretch that it is in, or -1."""
    stretch = np.full((board.rows, board.cols, 4), -1)
    needs: list[int] = []
    last: dict[tuple[int, int], int] = {}
    arrows = [("nesw".index(way), r, c, count) for (r, c), (count, way) in board.clues.items() if way]
    for way, r, c, count in sorted(arrows, key=lambda a: a[1] * SPOKES[a[0]][0] + a[2] * SPOKES[a[0]][1]):
        line, place = (stretch[r, :, way], c) if way % 2 else (stretch[:, c, way], r)
        line[slice(place, None) if way in (1, 2) else slice(place)] = len(needs)
        key = way, r if way % 2 else c
        if key in last:
            needs[last[key]] -= count
        last[key] = len(needs)
        needs.append(count)
    return np.array(needs, int), stretch


class Yajilin(Kind[Board[Arrow]]):
    name = "yajilin"
    rules = "Shade cells, none side by side, as the arrows count them, and draw one loop through all other empty cells."
    example = "https://puzz.link/p?yajilin/6/6/f20a21q10a11g"
    aliases = _GENRES
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format("grid", _read_grid, write=_write_grid),
    )

    def encode(self, puzzle: Board[Arrow]) -> Encoding:
        is_open = np.ones((puzzle.rows, puzzle.cols), bool)
        is_open.flat[[r * puzzle.cols + c for r, c in puzzle.clues]] = False
        needs, stretch = _stretches(puzzle)
        shadeable = is_open & (np.append(needs, 1)[stretch] > 0).all(axis=2)
        lattice = Lattice(puzzle.rows, puzzle.cols, is_open)
        builder = lattice.builder
        shades = builder.secondary("shade", is_open.shape, where=shadeable)
        lattice.put(shades)
        lattice.stamp(lattice.around(lattice.points, _REACH), _WAYS)

        # Nothing counts towards a need below zero, so that it cannot be met.
        numbers = builder.primary("count", needs.shape, bounds=(np.maximum(abs(needs), 1),) * 2, where=needs != 0)
        counted = shadeable & (stretch >= 0).any(axis=2)
        tallies = builder.primary("tally", is_open.shape, where=counted)
        places = np.column_stack([tallies[counted], shades[counted], np.append(numbers, -1)[stretch[counted]]])
        lattice.stamp(places[:, :2], [[0]])
        builder.add(places, [Builder.PLAIN, 1, *[Builder.PLAIN] * 4])

        def decode(solution: Any) -> dict[str, Any]:
            shaded = np.argwhere(builder.colours(solution, shades) == 1)
            return {"loop": lattice.lines(solution), "shaded": shaded.tolist()}

        return replace(lattice.encoding(), decode=decode)

    def verify(self, puzzle: Board[Arrow], answer: Any) -> None:
        if not isinstance(answer, dict) or not {"loop", "shaded"} <= answer.keys():
            raise WrongAnswer('expected an object with the keys "loop" and "shaded"')
        shaded = answer_cells(answer["shaded"], puzzle.rows, puzzle.cols)
        edges = answer_edges(answer["loop"], puzzle.rows, puzzle.cols)
        for r, c in sorted(shaded):
            if (r, c) in puzzle.clues:
                raise WrongAnswer(f"the clue at {at(r, c)} is shaded")
            if (r + 1, c) in shaded or (r, c + 1) in shaded:
                raise WrongAnswer(f"the shaded cell at {at(r, c)} shares a side with another")
        tour(puzzle, edges, shaded | set(puzzle.clues), "clue or shaded cell")
        for cell, (count, way) in puzzle.clues.items():
            if way and (seen := len(shaded.intersection(_ray(puzzle, cell)))) != count:
                raise WrongAnswer(f"the {count}{way} at {at(*cell)} points at {seen} shaded cells")

    def draw(self, puzzle: Board[Arrow], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for cell, (count, way) in puzzle.clues.items():
            picture.fill(*cell, "grey")
            if way:
                picture.write(*cell, f"{count}{_SIGNS[way]}", given=True)
        for r, c in answer["shaded"] if answer else ():
            picture.fill(r, c, "black")
        return with_lines(picture, answer and answer["loop"])

    def clues(self, puzzle: Board[Arrow]) -> list[Clue]:
        return [Clue(f"the {count}{way} at {at(*cell)}", cell) for cell, (count, way) in puzzle.clues.items() if way]

    def keep(self, puzzle: Board[Arrow], cells: Iterable[Cell]) -> Board[Arrow]:
        return Board(puzzle.rows, puzzle.cols, dict.fromkeys(puzzle.clues, Arrow()) | puzzle.only(cells).clues)


KIND = Yajilin()
