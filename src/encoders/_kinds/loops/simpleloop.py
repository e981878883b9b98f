"""Simple loop: draw one loop through the centre of every cell that is not blocked.

Items: a primary one for each open cell; a secondary one for each edge between two, coloured 1 if it is on.
Options: for a cell, each way to have two of its edges on.

A search is slow to see that the open cells are unbalanced as on a chessboard. Then the problem is one item, uncovered.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from dlx_core import Problem
from encoders.kit import EMPTY, Encoding, Format, Kind, Picture, answer_edges, at, puzzlink, pzprv3, read_grid

from .board import Board, tour, with_lines
from .lattice import SPOKES, Lattice, clue_array, with_degree

_VISITS = with_degree(2)


def _blocked(token: str) -> int | None:
    if token not in EMPTY and token not in ("x", "#"):
        raise ValueError("expected x for a blocked cell or - for an open one")
    return None if token in EMPTY else 1


def _read_url(text: str) -> Board[int]:
    link = puzzlink.read(text, "simpleloop")
    if not link.body:  # which is how the site writes a grid without blocked cells
        return Board(link.rows, link.cols, {})
    cells = link.packed(link.rows * link.cols, 2, 5)
    link.end(blanks="0")
    return Board.of(link.table([blocked or None for blocked in cells]))


def _read_saved(text: str) -> Board[int]:
    def blocked(token: str) -> int | None:
        if token not in ("*", "."):
            raise ValueError("expected * for a blocked cell or . for an open one")
        return 1 if token == "*" else None

    return Board.of(pzprv3.read(text, "simpleloop").cells(blocked))


def _write_url(board: Board[int]) -> str:
    body = puzzlink.write_packed([blocked or 0 for blocked in board.cells()], 2, 5)
    return puzzlink.write("simpleloop", board.rows, board.cols, body)


class SimpleLoop(Kind[Board[int]]):
    name = "simpleloop"
    rules = "Draw one loop through every cell that is not blocked."
    example = "https://puzz.link/p?simpleloop/7/7/200200i200"
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format(
            "grid", lambda text: Board.of(read_grid(text).cells(_blocked)), write=lambda b: b.grid_text(lambda _: "x")
        ),
    )

    def encode(self, puzzle: Board[int]) -> Encoding:
        is_open = clue_array(puzzle.rows, puzzle.cols, puzzle.clues) < 0
        dark, total = is_open[::2, ::2].sum() + is_open[1::2, 1::2].sum(), is_open.sum()
        if 2 * dark != total or not total:
            reason = f"a loop through {dark} dark and {total - dark} light cells of a chessboard, as it must alternate"
            return Encoding(Problem([], primary=["parity"]), list, describe=lambda item: reason)
        lattice = Lattice(puzzle.rows, puzzle.cols, is_open)
        lattice.stamp(lattice.around(lattice.points, SPOKES), _VISITS)
        return replace(lattice.encoding(), describe=lambda item: f"the cell at {at(*lattice.point_named(str(item)))}")

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        tour(puzzle, answer_edges(answer, puzzle.rows, puzzle.cols), puzzle.clues, "blocked cell")

    def draw(self, puzzle: Board[int], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for cell in puzzle.clues:
            picture.fill(*cell, "black")
        return with_lines(picture, answer)


KIND = SimpleLoop()
