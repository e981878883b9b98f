"""A flat board as an editor sees it: a rectangle in which some cells are holes."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, Picture

from .drawing import CELL
from .shapes import Puzzle


class _Holes(kit.CellClues[bool]):
    name = "hole"
    values = (True,)

    def parse(self, token: str) -> bool:
        if token != "x":
            raise ValueError("expected x for a hole")
        return True

    def spell(self, value: bool) -> str:
        return "x"

    def describe(self, board: Board[bool], cell: Cell, value: bool) -> str:
        return f"the hole at {kit.at(*cell)}"

    def paint(self, picture: Picture, cell: Cell, value: bool) -> None:
        picture.fill(*cell, "hole")

    def check(self, board: Board[bool]) -> None:
        """A puzzle's picture ends with its last cells, so holes beyond them could not be filled again."""
        cells = _cells(board)
        for axis, last, line in (0, board.rows - 1, "row"), (1, board.cols - 1, "column"):
            if not {0, last} <= {cell[axis] for cell in cells}:
                raise InputError(f"a {line} at the rim has only holes; start from a smaller grid")


HOLES = _Holes()


def _cells(board: Board[bool]) -> list[Cell]:
    return [cell for cell in HOLES.places(board) if cell not in board.clues]


def board_of(puzzle: Puzzle) -> Board[bool]:
    if puzzle.solid:
        raise InputError("its board is solid")
    (_, rows, cols), cells = puzzle.box, {(r, c) for _, r, c, _ in puzzle.board}
    return Board(rows, cols, {cell: True for cell in product(range(rows), range(cols)) if cell not in cells})


def drawing_of(board: Board[bool]) -> str:
    """The board in the format `drawing`."""
    rows = ("".join("." if is_hole else CELL for is_hole in row) for row in board.table(board.clues))
    return "\n".join(["board", *rows, ""])


def on_board(puzzle: Puzzle, board: Board[bool]) -> Puzzle:
    """The puzzle's pieces on another board."""
    for piece, cells in puzzle.placed:
        for _, r, c, _ in cells:
            if (r, c) in board.clues:
                raise kit.ClueError.at((r, c), f"the piece {puzzle.pieces[piece].name} is placed here")
    return replace(puzzle, board=tuple((0, r, c, "") for r, c in _cells(board)))
