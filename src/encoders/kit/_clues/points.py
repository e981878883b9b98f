"""Clues that stand on the lines of the grid."""

from __future__ import annotations

from itertools import product
from typing import Any

from .._answers import Cell, at
from .._board import Board, ClueError, by_cell
from .._codec import DIGITS, Code, gaps
from .._grid import Grid, check_size, number
from .._overlays import Badge, Point
from .._picture import Picture
from ..puzzlink import Link
from .cells import CellClues, Numbers


class PointNumbers(Numbers):
    """Numbers at the corners of cells. The point (0, 0) is the top left corner of the grid."""

    at_points = True
    is_saved_by_cell = False

    def places(self, board: Board[Any]) -> list[Cell]:
        return list(product(range(board.rows + 1), range(board.cols + 1)))

    def describe(self, board: Board[Any], cell: Cell, value: int) -> str:
        r, c = min(cell[0], board.rows - 1), min(cell[1], board.cols - 1)
        corner = f"{'top' if r == cell[0] else 'bottom'} {'left' if c == cell[1] else 'right'}"
        return f"the {self.spell(value)} at the {corner} corner of {at(r, c)}"

    def extents(self, board: Board[Any]) -> dict[str, list[Cell]]:
        def around(r: int, c: int) -> list[Cell]:
            return [(y, x) for y in (r - 1, r) for x in (c - 1, c) if 0 <= y < board.rows and 0 <= x < board.cols]

        return {clue.name: around(*clue.cell) for clue in self.on(board)}

    def centre(self, cell: Cell, value: int) -> Point:
        return cell[0] - 0.5, cell[1] - 0.5

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        texts = {self.centre(cell, value): self.spell(value) for cell, value in board.clues.items()}
        picture.badges += tuple(Badge(point, "circle", 0.58, "white", True, text) for point, text in texts.items())

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        check_size(grid.rows - 1, grid.cols - 1, grid.lines[0])
        return Board(grid.rows - 1, grid.cols - 1, by_cell(grid.cells(self.token, block)))

    def write(self, board: Board[Any]) -> list[list[object]]:
        return super().write(Board(board.rows + 1, board.cols + 1, board.clues))

    def write_link(self, board: Board[Any]) -> str:
        return self.code.write([board.clues.get(point) for point in self.places(board)])


class Dots(CellClues[int]):
    """A dot at a cell's centre (0), on its right side (1), on its bottom side (2) or at its bottom right corner (3).

    A dot's position counts half cells from the centre of the first cell. No cell may touch two dots.
    """

    name = "dot"
    values = range(4)
    is_saved_by_cell = False
    # A URL has an entry for each position. It tells white dots (1) from black ones (2), which no rule does.
    code = Code({**{DIGITS[k]: [1 + k % 2] + [None] * (k // 2) for k in range(16)}, **gaps()})

    @staticmethod
    def positions(board: Board[int]) -> list[Cell]:
        """The positions of a board's dots, in reading order."""
        return sorted((2 * r + value // 2, 2 * c + value % 2) for (r, c), value in board.clues.items())

    @staticmethod
    def touched(position: Cell) -> list[Cell]:
        """The one, two or four cells that a dot touches."""
        y, x = position
        return [(r, c) for r in range(y // 2, (y + 3) // 2) for c in range(x // 2, (x + 3) // 2)]

    @classmethod
    def board(cls, rows: int, cols: int, positions: list[Cell]) -> Board[int]:
        """The board with dots at these positions. It refuses a dot on the border, and a cell that touches two."""
        taken: set[Cell] = set()
        for position in positions:
            cells = cls.touched(position)
            if cells[-1][0] >= rows or cells[-1][1] >= cols:
                raise ClueError.at(cells[0], "this dot is not inside the grid")
            if not taken.isdisjoint(cells):
                raise ClueError.at(min(taken.intersection(cells)), "this cell touches two dots")
            taken.update(cells)
        return Board(rows, cols, dict(sorted(((y // 2, x // 2), 2 * (y % 2) + x % 2) for y, x in positions)))

    def parse(self, token: str) -> int:
        return number(token, 0, 3)

    def describe(self, board: Board[Any], cell: Cell, value: int) -> str:
        where = ("in", "on the right side of", "on the bottom side of", "at the bottom right corner of")[value]
        return f"the dot {where} {at(*cell)}"

    def extents(self, board: Board[Any]) -> dict[str, list[Cell]]:
        return {
            self.describe(board, (r, c), value): self.touched((2 * r + value // 2, 2 * c + value % 2))
            for (r, c), value in board.clues.items()
        }

    def draw(self, picture: Picture, board: Board[Any]) -> None:
        centres = sorted(self.centre(cell, value) for cell, value in board.clues.items())
        picture.badges += tuple(Badge(centre, "circle", 0.38, "white", True, "") for centre in centres)

    def centre(self, cell: Cell, value: int) -> Point:
        return cell[0] + value // 2 / 2, cell[1] + value % 2 / 2

    def check(self, board: Board[Any]) -> None:
        self.board(board.rows, board.cols, self.positions(board))

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        return self.board(board.rows, board.cols, self.positions(super().read(grid, block, board)))

    def read_link(self, link: Link, board: Board[Any]) -> Board[Any]:
        height, width = 2 * board.rows - 1, 2 * board.cols - 1
        colours = link.read(self.code, height * width)
        return self.board(board.rows, board.cols, [divmod(k, width) for k, colour in enumerate(colours) if colour])

    def write_link(self, board: Board[Any]) -> str:
        dots = dict.fromkeys(self.positions(board), 1)
        return self.code.write(Board(2 * board.rows - 1, 2 * board.cols - 1, dots).cells())
