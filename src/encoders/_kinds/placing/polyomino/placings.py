"""Every way to put one piece on the board, and how many of each piece the board's area allows."""

from __future__ import annotations

from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from dlx_core import InputError
from encoders.kit import poll

from .area import area, can_be_filled, piece_areas
from .shapes import Puzzle

MAX_ENTRIES = 30_000_000  # placings times the cells of the largest piece

Ints = NDArray[np.integer]
Bounds = tuple[int, int]


class Placings:
    """Placing k puts the piece `piece[k]` on the board's cells `cells[k]`, which are sorted and padded with -1."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.area = area(puzzle.board)
        self.area_can_be_filled = can_be_filled(puzzle)
        self.orientations = [puzzle.orientations(piece) for piece in puzzle.pieces]
        box = puzzle.box
        rooms = [
            (k, shape, room)
            for k, shapes in enumerate(self.orientations if self.area_can_be_filled else ())
            for shape in shapes
            if min(room := [side - max(axis) for side, axis in zip(box, zip(*shape))]) > 0
        ]
        width = max((len(shape) for _, shape, _ in rooms), default=1)
        if width * sum(prod(room) for _, _, room in rooms) > MAX_ENTRIES:
            raise InputError(f"this is too large: the placings of the pieces would cover over {MAX_ENTRIES} cells")
        numbers = {suffix: np.full(box, -1, np.int32) for suffix in {cell[3] for cell in puzzle.board}}
        for number, (z, y, x, suffix) in enumerate(puzzle.board):
            numbers[suffix][z, y, x] = number
        cells, pieces = [np.zeros((0, width), np.int32)], [np.zeros(0, np.int32)]
        for k, shape, (layers, rows, cols) in rooms:
            poll()
            if all(cell[3] in numbers for cell in shape):
                covered = np.full((layers * rows * cols, width), -1, np.int32)
                for column, (z, y, x, suffix) in enumerate(shape, width - len(shape)):
                    covered[:, column] = numbers[suffix][z : z + layers, y : y + rows, x : x + cols].ravel()
                cells.append(covered[covered[:, -len(shape) :].min(axis=1) >= 0])
                pieces.append(np.full(len(cells[-1]), k, np.int32))
        self.cells: Ints = np.concatenate(cells)
        self.piece: Ints = np.concatenate(pieces)
        if puzzle.placed:
            self._keep_clear_of_placed_pieces()

    def _keep_clear_of_placed_pieces(self) -> None:
        """Leave to the cells of a placed piece just the one placing that is given."""
        numbers = {cell: k for k, cell in enumerate(self.puzzle.board)}
        pieces, sizes = np.array([(piece, len(cells)) for piece, cells in self.puzzle.placed]).T
        owners = np.full(len(numbers) + 1, -1, np.int32)  # the last is for the padding
        for k, (_, cells) in enumerate(self.puzzle.placed):
            owners[[numbers[cell] for cell in cells]] = k
        met = owners[self.cells]
        owner = met.max(axis=1)
        shared = (met == owner[:, None]).sum(axis=1)
        given = (self.piece == pieces[owner]) & (shared == sizes[owner])
        kept = (owner < 0) | given
        self.cells, self.piece = self.cells[kept], self.piece[kept]

    @cached_property
    def bounds(self) -> list[Bounds | None]:
        """How many of each piece to use; None where covering the board sees to that by itself."""
        pieces, sizes = self.puzzle.pieces, piece_areas(self.puzzle)
        bounds = [None if p.most is None else (p.fewest, max(p.fewest, min(p.most, self.area))) for p in pieces]
        if sizes is None or not len(self.piece):
            return bounds
        if sum(size * (pair[1] if pair else self.area + 1) for size, pair in zip(sizes, bounds)) == self.area:
            bounds = [pair and (pair[1], pair[1]) for pair in bounds]
        loose = [k for k, pair in enumerate(bounds) if pair != (1, 1)]
        if len(loose) == 1:
            bounds[loose[0]] = None
        return bounds
