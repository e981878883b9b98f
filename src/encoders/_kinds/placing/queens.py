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
from numpy.typing import NDArray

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


def _write_size(puzzle: Puzzle) -> str:
    if puzzle.given or puzzle.blocked:
        raise InputError("a size cannot hold placed queens or blocked squares")
    return f"{puzzle.side}\n"


class _Marks(kit.CellClues[str]):
    """A queen that is already placed, or a blocked square."""

    name = "mark"
    values = ("Q", "x")

    def parse(self, token: str) -> str:
        if token not in ("q", "x", "#"):
            raise ValueError("expected Q, x or - (for queens in coloured regions, see starbattle)")
        return "Q" if token == "q" else "x"


def _open_squares(puzzle: Puzzle) -> tuple[NDArray[np.intp], ...]:
    """The rows and the columns of the squares where a queen may stand, in reading order."""
    is_open = np.ones((puzzle.side, puzzle.side), bool)
    for cell in puzzle.blocked:
        is_open[cell] = False
    for row, col in puzzle.given:
        is_open[row, :col] = False
        is_open[row, col + 1 :] = False
    return np.nonzero(is_open)


def _encoding(puzzle: Puzzle, random: Random | None = None) -> Encoding:
    """The puzzle's problem. With `random`, its options are shuffled."""
    side = puzzle.side
    builder = Builder()
    distance_from_middle = abs(np.arange(side) - (side - 1) / 2)
    outwards = np.argsort(distance_from_middle, kind="stable")
    lines = builder.primary("line", (side, 2), name=lambda k, axis: f"{('row', 'col')[axis]}{outwards[k]}")
    rows, cols = lines[np.argsort(outwards)].T  # the same items, by the number of the row or the column
    rising = builder.secondary("rising", 2 * side - 1)
    falling = builder.secondary("falling", 2 * side - 1)

    r, c = _open_squares(puzzle)
    if random:
        order = np.frombuffer(random.randbytes(4 * len(r)), "<u4").argsort(kind="stable")
        r, c = r[order], c[order]
    builder.add(np.stack([rows[r], cols[c], rising[r + c], falling[r - c + side - 1]], axis=1))

    def decode(solution: Sequence[int]) -> list[list[int]]:
        return sorted([int(r[option]), int(c[option])] for option in solution)

    def describe(item: Hashable) -> str:
        name = str(item)
        if name.startswith("row"):
            return f"row {int(name.removeprefix('row')) + 1}"
        return f"column {int(name.removeprefix('col')) + 1}"

    return Encoding(builder.build(), decode, describe=describe)


def _mark(picture: Picture, cell: Any, has_queen: int) -> None:
    if not has_queen:
        picture.dot(*cell)
    elif tuple(cell) not in picture.texts:
        picture.write(cell[0], cell[1], "♛")


_NOTATION = kit.Notation({0: "has no queen", 1: "has a queen"}, _mark)


class Queens(kit.BoardKind[Puzzle]):
    name = "queens"
    rules = "Put N queens on an N x N board so that no two share a row, a column or a diagonal."
    example = "8"
    clue_types = (_Marks(),)
    more_formats = (kit.Format("size", _read_size, read_size, one_line=True, write=_write_size),)

    def assemble(self, board: Board[str], **flags: Any) -> Puzzle:
        given = frozenset(cell for cell, mark in board.clues.items() if mark == "Q")
        return Puzzle(_square(board.rows, board.cols), given, frozenset(board.clues) - given)

    def board(self, puzzle: Puzzle) -> Board[str]:
        return Board(puzzle.side, puzzle.side, dict.fromkeys(puzzle.blocked, "x") | dict.fromkeys(puzzle.given, "Q"))

    def encode(self, puzzle: Puzzle) -> Encoding:
        return _encoding(puzzle)

    def worksheet(self, puzzle: Puzzle, switching: bool) -> kit.Worksheet:
        side, model, given = puzzle.side, kit.Model(switching), sorted(puzzle.given)
        queens = model.variables("queen", (side, side), where=~kit.mask(side, side, list(puzzle.blocked)))
        model.given(queens[given], 1, clues=[kit.Clue(f"the queen at {at(*cell)}", cell) for cell in given])
        model.count(queens.rows(), 1, rule="a row has one queen")
        model.count(queens.columns(), 1, rule="a column has one queen")
        r, c = np.indices((side, side))
        for diagonal in r + c, r - c + side - 1:
            model.count(queens.labelled(diagonal, 2 * side - 1), at_most=1, rule="a diagonal has at most one queen")
        return model.worksheet(queens.answering(lambda values: np.argwhere(values).tolist(), _NOTATION))

    def attempts(self, puzzle: Puzzle, seed: int | None) -> Iterator[Encoding]:
        """In reading order a large board leads into vast dead ends; in a random order it seldom does."""
        if puzzle.side <= SMALL:
            return
        random = Random(str(seed or 0))
        for attempt in range(ATTEMPTS):
            yield replace(_encoding(puzzle, random), engine="links", max_nodes=puzzle.side + 1000 * 2**attempt)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        queens = answer_cells(answer, puzzle.side, puzzle.side)
        if missing := puzzle.given - queens:
            raise WrongAnswer(f"the given queen at {at(*min(missing))} is missing")
        if misplaced := puzzle.blocked & queens:
            raise WrongAnswer(f"the queen at {at(*min(misplaced))} is on a blocked square")
        seen: dict[tuple[str, int], Cell] = {}
        for r, c in sorted(queens):
            for line in (("row", r), ("column", c), ("rising diagonal", r + c), ("falling diagonal", r - c)):
                if line in seen:
                    raise WrongAnswer(f"the queens at {at(*seen[line])} and {at(r, c)} share a {line[0]}")
                seen[line] = (r, c)
        if len(queens) != puzzle.side:
            raise WrongAnswer(f"there are {len(queens)} queens, not {puzzle.side}")

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        picture = Picture(puzzle.side, puzzle.side)
        for r in range(puzzle.side):
            for c in range(puzzle.side):
                if (r + c) % 2 == 1:  # a dark square of the chessboard
                    picture.fill(r, c, 0)
        for r, c in sorted(puzzle.blocked):
            picture.fill(r, c, "black")
        for r, c in answer or sorted(puzzle.given):
            picture.write(r, c, "♛", given=(r, c) in puzzle.given)
        return picture


KIND = Queens()
