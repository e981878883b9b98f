"""Every way to put one piece on the board, and how many of each piece the board's area allows."""

from __future__ import annotations

from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from dlx_core import InputError
from encoders.kit import poll

from .area import area, can_be_filled, piece_areas
from .shapes import Puzzle, Shape

MAX_ENTRIES = 30_000_000  # placings times the cells of the largest piece

Ints = NDArray[np.integer]
Bounds = tuple[int, int]


def _cell_numbers(puzzle: Puzzle) -> dict[str, Ints]:
    """For each suffix, [layer, row, column] -> the cell's index in `puzzle.board`, or -1 if there is none."""
    box = puzzle.box
    suffixes = {suffix for _, _, _, suffix in puzzle.board}
    numbers: dict[str, Ints] = {suffix: np.full(box, -1, np.int32) for suffix in suffixes}
    for number, (z, y, x, suffix) in enumerate(puzzle.board):
        numbers[suffix][z, y, x] = number
    return numbers


class Placings:
    """Placing k puts the piece `piece[k]` on the board's cells `cells[k]`, which are sorted and padded with -1."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.area = area(puzzle.board)
        self.area_can_be_filled = can_be_filled(puzzle)
        self.orientations = [puzzle.orientations(piece) for piece in puzzle.pieces]
        self.cells, self.piece = self._all_placings()
        if puzzle.placed:
            self._keep_clear_of_placed_pieces()

    def _fitting_orientations(self) -> list[tuple[int, Shape, list[int]]]:
        """Each orientation that fits in the board's box, as its piece, its shape and its offsets along each axis."""
        if not self.area_can_be_filled:
            return []
        box = self.puzzle.box
        fitting = []
        for piece, shapes in enumerate(self.orientations):
            for shape in shapes:
                offsets = [side - max(coordinates) for side, coordinates in zip(box, zip(*shape))]
                if min(offsets) > 0:
                    fitting.append((piece, shape, offsets))
        return fitting

    def _all_placings(self) -> tuple[Ints, Ints]:
        """The cells and the piece of every placing that lies on the board."""
        fitting = self._fitting_orientations()
        width = max((len(shape) for _, shape, _ in fitting), default=1)
        if width * sum(prod(offsets) for _, _, offsets in fitting) > MAX_ENTRIES:
            raise InputError(f"this is too large: the placings of the pieces would cover over {MAX_ENTRIES} cells")
        numbers = _cell_numbers(self.puzzle)
        cells = [np.zeros((0, width), np.int32)]
        pieces = [np.zeros(0, np.int32)]
        for piece, shape, (layers, rows, cols) in fitting:
            poll()
            if all(suffix in numbers for _, _, _, suffix in shape):
                padding = width - len(shape)
                covered = np.full((layers * rows * cols, width), -1, np.int32)
                for column, (z, y, x, suffix) in enumerate(shape, padding):
                    covered[:, column] = numbers[suffix][z : z + layers, y : y + rows, x : x + cols].ravel()
                on_board = covered[:, padding:].min(axis=1) >= 0
                cells.append(covered[on_board])
                pieces.append(np.full(len(cells[-1]), piece, np.int32))
        return np.concatenate(cells), np.concatenate(pieces)

    def _keep_clear_of_placed_pieces(self) -> None:
        """Drop every placing that overlaps a placed piece, except the one that is that piece."""
        numbers = {cell: k for k, cell in enumerate(self.puzzle.board)}
        pieces, sizes = np.array([(piece, len(cells)) for piece, cells in self.puzzle.placed]).T
        owners = np.full(len(numbers) + 1, -1, np.int32)  # the placed piece on each cell; the last is for the padding
        for k, (_, cells) in enumerate(self.puzzle.placed):
            owners[[numbers[cell] for cell in cells]] = k
        owners_met = owners[self.cells]
        owner = owners_met.max(axis=1)  # a placed piece that each placing overlaps, or -1
        shared_cells = (owners_met == owner[:, None]).sum(axis=1)
        is_given = (self.piece == pieces[owner]) & (shared_cells == sizes[owner])
        kept = (owner < 0) | is_given
        self.cells, self.piece = self.cells[kept], self.piece[kept]

    @cached_property
    def bounds(self) -> list[Bounds | None]:
        """How many of each piece to use; None where covering the board sees to that by itself."""
        bounds: list[Bounds | None] = []
        for piece in self.puzzle.pieces:
            if piece.most is None:
                bounds.append(None)
            else:
                most = min(piece.most, self.area)
                bounds.append((piece.fewest, max(piece.fewest, most)))
        sizes = piece_areas(self.puzzle)
        if sizes is None or not len(self.piece):
            return bounds
        most_copies = [pair[1] for pair in bounds if pair is not None]
        all_bounded = len(most_copies) == len(bounds)
        if all_bounded and sum(size * most for size, most in zip(sizes, most_copies)) == self.area:
            bounds = [(most, most) for most in most_copies]  # every copy is needed
        # If all other pieces are used exactly once, the area that they leave decides the number of the last.
        loose = [k for k, pair in enumerate(bounds) if pair != (1, 1)]
        if len(loose) == 1:
            bounds[loose[0]] = None
        return bounds
