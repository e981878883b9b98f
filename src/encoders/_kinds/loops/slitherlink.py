"""Slitherlink: draw one loop along the grid's lines. A number says how many sides of its cell the loop uses.

Items: a primary one for each lattice point and for each number; a secondary one for each edge, coloured 1 if it is on.
Two more at each point say whether its corners have exactly one edge on; opposite corners agree. They are implied, but
carry deductions along the diagonals as a person would, which saves most of the search.
Options: for a point, each way to have none or two of its edges on; for a number, each way to have that many sides on.
Both also colour their corners.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np

from dlx_core import InputError, ProblemWarning
from encoders.kit import (
    EMPTY,
    Clue,
    Encoding,
    Format,
    Picture,
    Setter,
    WrongAnswer,
    answer_edges,
    at,
    number,
    puzzlink,
    pzprv3,
    read_grid,
    tatham,
)

from .board import Board, Cell, read_game_id, single_loop, with_lines
from .lattice import PASSING, SPOKES, Ints, Lattice, clue_array, switch, with_degree
from .random_loop import Region

_GENRES = ("slither", "slitherlink")


def _with_corners(ways: Ints) -> Ints:
    """Adds to colourings of four edges whether each corner, clockwise from the top left, has exactly one on."""
    return np.hstack([ways, ways ^ np.roll(ways, 1, axis=1)])


_POINTS = _with_corners(PASSING)[:, :6]
_SIDES = _with_corners(with_degree(0, 1, 2, 3, 4))
_SIDES_ON = _SIDES[:, :4].sum(axis=1)


def _number(token: str) -> int | None:
    return None if token in EMPTY or token == "?" else number(token, 0, 4)


def _read_grid(text: str) -> Board[int]:
    return Board.of(read_grid(text).cells(_number))


def _read_url(text: str) -> Board[int]:
    link = puzzlink.read(text, *_GENRES)

    def step() -> list[int | None]:
        if link.body[link.place] == ".":
            link.take()
            return [None]
        code = link.digit(36)
        if code == 15:
            raise link.error()
        return [code % 5, *[None] * (code // 5)] if code < 15 else [None] * (code - 15)

    cells = link.cells(link.rows * link.cols, step)
    link.end()
    return Board.of(link.table(cells))


def _read_saved(text: str) -> Board[int]:
    return Board.of(pzprv3.read(text, *_GENRES).cells(_number))


def _write_url(board: Board[int]) -> str:
    cells, k = board.cells(), 0
    tokens: list[str | None] = []
    while k < len(cells):
        clue = cells[k]
        blanks = (
            0 if clue is None else next((n for n in (0, 1) if any(c is not None for c in cells[k + 1 : k + n + 2])), 2)
        )
        tokens.append(None if clue is None else puzzlink.DIGITS[clue + 5 * blanks])
        k += 1 + blanks
    return puzzlink.write("slither", board.rows, board.cols, puzzlink.write_runs(tokens))


def _read_game_id(text: str) -> Board[int]:
    """Loopy reads a bare size as parameters, but never writes one. Several other games do."""
    board = read_game_id(text, "Loopy", "(?:t0)?(?:d[a-z])?", {str(clue): clue for clue in range(5)})
    size, description = tatham.split(text)
    if tatham.game(text) is None and re.fullmatch("[0-9x]+", size):
        advice = f"if it is Loopy's, start it with {size}t0:"
        areas_add_up = sum(board.clues.values()) == board.rows * board.cols
        if areas_add_up and not re.search("0|[0-9]{2}", description):
            raise InputError(f"this looks like a game ID of Rectangles, whose kind is shikaku; {advice}")
        warnings.warn(f"a game ID without t0 may be another game's; {advice}", ProblemWarning, stacklevel=2)
    return board


def _lay_out(board: Board[int]) -> tuple[Lattice, Ints, Ints, Ints]:
    """The lattice with its points' options; then the numbers' places, their patterns, and which each allows."""
    lattice = Lattice(board.rows + 1, board.cols + 1)
    numbers = clue_array(board.rows, board.cols, board.clues)
    numbered = numbers >= 0
    points, sides = lattice.around(lattice.points, SPOKES), lattice.around(lattice.face_items(numbered), SPOKES, 1)
    agrees = numbers[numbered][:, None] == _SIDES_ON
    if 6 * len(board.clues) < numbers.size:  # too few numbers touch for corners to help, and they slow counting down
        lattice.stamp(points, PASSING)
        return lattice, sides, _SIDES[:, :4], agrees
    corners = lattice.builder.secondary("c", (board.rows + 1, board.cols + 1, 2))
    lattice.stamp(np.concatenate([points, corners.reshape(-1, 2)], axis=1), _POINTS)
    own = np.concatenate([corners[:-1, :-1, :1], corners[:-1, 1:, 1:], corners[1:, 1:, :1], corners[1:, :-1, 1:]], 2)
    return lattice, np.concatenate([sides, own[numbered]], axis=1), _SIDES, agrees


class Slitherlink(Setter[Board[int]]):
    name = "slitherlink"
    rules = "Draw one loop along the grid's lines; a number says how many sides of its cell the loop uses."
    example = "https://puzz.link/p?slither/7/7/g2222d3chcicg31c0cdbdg76b"
    aliases = (*_GENRES, "loopy")
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format("tatham", _read_game_id, tatham.recognise, one_line=True),
        Format("grid", _read_grid, write=Board.grid_text),
        Format("knuth", _read_grid),
    )

    def encode(self, puzzle: Board[int]) -> Encoding:
        lattice, places, patterns, agrees = _lay_out(puzzle)
        lattice.stamp(places, patterns, agrees)
        if not any(puzzle.clues.values()):
            lattice.demand_an_edge()
        return lattice.encoding()

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        edges = answer_edges(answer, puzzle.rows + 1, puzzle.cols + 1)
        single_loop(edges)
        for (r, c), clue in puzzle.clues.items():
            nw, ne, sw, se = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
            used = len(edges & {(nw, ne), (nw, sw), (ne, se), (sw, se)})
            if used != clue:
                raise WrongAnswer(f"the loop uses {used} of the sides of the {clue} at {at(r, c)}")

    def draw(self, puzzle: Board[int], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols, "dots")
        for cell, clue in puzzle.clues.items():
            picture.write(*cell, clue, given=True)
        return with_lines(picture, answer)

    def switches(self, puzzle: Board[int]) -> tuple[Encoding, list[Clue]]:
        lattice, places, patterns, agrees = _lay_out(puzzle)
        cells = sorted(puzzle.clues)
        names = (f"the {puzzle.clues[cell]} at {at(*cell)}" for cell in cells)
        clues = switch(names, cells, lattice.stamp(places, patterns), agrees)
        return lattice.encoding(), clues

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Board[int]:
        region = Region(rows, cols, random).grow(winding=0.6)
        return Board.of([[region.sides(region.place(r, c)) for c in range(cols)] for r in range(rows)])

    def keep(self, puzzle: Board[int], cells: Iterable[Cell]) -> Board[int]:
        return puzzle.only(cells)


KIND = Slitherlink()
