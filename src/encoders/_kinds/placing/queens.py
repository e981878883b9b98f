"""N queens.

Rules: put N queens on a board of N x N squares so that no two share a row, a column or a diagonal. Some queens may
be given, and some squares blocked; a blocked square holds no queen, but does not stop one's attack.

Items: each row and column is primary, listed from the middle outwards, which makes the search tree smaller. Each
diagonal is secondary.

Options: a queen on a square that is neither blocked nor in the row of a given queen.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from dlx_core import Builder, InputError
from encoders import kit
from encoders.kit import Board, Cell, Encoding, Picture, WrongAnswer, answer_cells, at, check_size, read_size

MAX_SIDE = 1000
SMALL = 20  # up to this side, any order of the options finds an answer at once
ATTEMPTS = 8


@dataclass(frozen=True)
class Puzzle:
    side: int
    given: frozenset[Cell] = frozenset()
    blocked: frozenset[Cell] = frozenset()


def _square(rows: int, cols: int) -> int:
    check_size(rows, cols, limit=MAX_SIDE)
    if rows != cols:
        raise kit.ClueError(f"the board is square, not {rows}x{cols}")
    return rows


def _read_size(text: str) -> Puzzle:
    if (size := read_size(text)) is None:
        raise InputError("expected a size, such as 8")
    return Puzzle(_square(*size))


class _Marks(kit.CellClues[str]):
    """A queen that is already placed, or a blocked square."""

    name = "mark"
    values = ("Q", "x")

    def parse(self, token: str) -> str:
        if token not in ("q", "x", "#"):
            raise ValueError("expected Q, x or - (for queens in coloured regions, see starbattle)")
        return "Q" if token == "q" else "x"


def _encoding(puzzle: Puzzle, random: Random | None = None) -> Encoding:
    n, b = puzzle.side, Builder()
    outwards = np.argsort(abs(2 * np.arange(n) - n + 1), kind="stable")
    lines = b.primary("line", (n, 2), name=lambda k, axis: f"{('row', 'col')[axis]}{outwards[k]}")
    rows, cols = lines[np.argsort(outwards)].T
    rising, falling = b.secondary("rising", 2 * n - 1), b.secondary("falling", 2 * n - 1)
    free = np.ones((n, n), bool)
    for cell in puzzle.blocked:
        free[cell] = False
    for row, col in puzzle.given:
        free[row] &= np.arange(n) == col
    r, c = np.nonzero(free)
    if random:
        order = np.frombuffer(random.randbytes(4 * len(r)), "<u4").argsort(kind="stable")
        r, c = r[order], c[order]
    b.add(np.stack([rows[r], cols[c], rising[r + c], falling[r - c + n - 1]], axis=1))

    def decode(solution: Sequence[int]) -> list[list[int]]:
        return sorted([int(r[k]), int(c[k])] for k in solution)

    def describe(item: Hashable) -> str:
        return f"{'row' if str(item)[0] == 'r' else 'column'} {int(str(item)[3:]) + 1}"

    return Encoding(b.build(), decode, describe=describe)


class Queens(kit.BoardKind[Puzzle]):
    name = "queens"
    rules = "Put N queens on an N x N board so that no two share a row, a column or a diagonal."
    example = "8"
    clue_types = (_Marks(),)
    more_formats = (kit.Format("size", _read_size, read_size, one_line=True),)

    def assemble(self, board: Board[str], **flags: Any) -> Puzzle:
        given = frozenset(cell for cell, mark in board.clues.items() if mark == "Q")
        return Puzzle(_square(board.rows, board.cols), given, frozenset(board.clues) - given)

    def board(self, puzzle: Puzzle) -> Board[str]:
        return Board(puzzle.side, puzzle.side, dict.fromkeys(puzzle.blocked, "x") | dict.fromkeys(puzzle.given, "Q"))

    def encode(self, puzzle: Puzzle) -> Encoding:
        return _encoding(puzzle)

    def attempts(self, puzzle: Puzzle, seed: int | None) -> Iterator[Encoding]:
        """In reading order a large board leads into vast dead ends; in a random order it seldom does."""
        random = Random(str(seed or 0))
        for k in range(ATTEMPTS if puzzle.side > SMALL else 0):
            yield replace(_encoding(puzzle, random), engine="links", max_nodes=puzzle.side + (1000 << k))

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        queens = answer_cells(answer, puzzle.side, puzzle.side)
        for cell in sorted(puzzle.given - queens):
            raise WrongAnswer(f"the given queen at {at(*cell)} is missing")
        for cell in sorted(puzzle.blocked & queens):
            raise WrongAnswer(f"the queen at {at(*cell)} is on a blocked square")
        seen: dict[tuple[str, int], Cell] = {}
        for r, c in sorted(queens):
            for line in (("row", r), ("column", c), ("rising diagonal", r + c), ("falling diagonal", r - c)):
                if seen.setdefault(line, (r, c)) != (r, c):
                    raise WrongAnswer(f"the queens at {at(*seen[line])} and {at(r, c)} share a {line[0]}")
        if len(queens) != puzzle.side:
            raise WrongAnswer(f"there are {len(queens)} queens, not {puzzle.side}")

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        picture = Picture(puzzle.side, puzzle.side)
        for r in range(puzzle.side):
            for c in range(1 - r % 2, puzzle.side, 2):
                picture.fill(r, c, 0)
        for r, c in sorted(puzzle.blocked):
            picture.fill(r, c, "black")
        for r, c in answer or sorted(puzzle.given):
            picture.write(r, c, "♛", given=(r, c) in puzzle.given)
        return picture


KIND = Queens()
