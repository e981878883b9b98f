"""Promising patterns of blanks, by annealing.

A pattern's score is the logarithm of the number of grids it would have if its crossings were independent: the words
that fit each line, times the chance that the two bigrams agree at each cell. Scores are integers, so that a seed gives
the same pattern on every machine.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from .words import Lexicon

UNIT = 1000  # the score of a factor of e
FORBIDDEN = -60 * UNIT  # for a line of a length that cannot be filled, and again for each cell it is away from one
HEAT = 2.5 * UNIT  # the worst change that is accepted at the start
STEPS_PER_CELL = 40


class Annealer:
    """Makes patterns for a grid whose rows and columns may each fill the given numbers of cells."""

    def __init__(
        self, lexicon: Lexicon, shape: tuple[int, int], row_lengths: Sequence[int], col_lengths: Sequence[int]
    ) -> None:
        self.rows, self.cols = shape
        self.lengths = row_lengths, col_lengths
        self.line_score = [
            [
                round(UNIT * math.log(len(lexicon.words[n])))
                if n in lengths
                else FORBIDDEN * min(abs(n - length) for length in lengths)
                for n in range(size + 1)
            ]
            for lengths, size in ((row_lengths, self.cols), (col_lengths, self.rows))
        ]
        # A slot is a position in a word of some length; those of length n start at n * (n - 1) / 2.
        slots = _first_slot(max(shape) + 1)
        self.agreement = [[-5 * UNIT] * slots for _ in range(slots)]
        frequencies = lexicon.frequencies
        for across in row_lengths:
            for down in col_lengths:
                pairs = len(lexicon.words[across]) * len(lexicon.words[down])
                for (i, j), agreeing in np.ndenumerate(frequencies[across] @ frequencies[down].T):
                    score = round(UNIT * math.log((int(agreeing) + 0.01) / pairs))
                    self.agreement[_first_slot(across) + i][_first_slot(down) + j] = score

    def pattern(self, random: Random) -> NDArray[np.bool_] | None:
        """Which cells are filled, or None if the annealing ended on a line that no word fits."""
        rows, cols = self.rows, self.cols
        filled = max(rows * min(self.lengths[0]), cols * min(self.lengths[1]))
        grid = [[False] * cols for _ in range(rows)]
        for k in range(filled):  # along wrapped diagonals, which spreads the cells evenly over all lines
            grid[k % rows][(k + k // math.lcm(rows, cols)) % cols] = True
        score, steps = self._score(grid), STEPS_PER_CELL * rows * cols
        for step in range(steps, 0, -1):
            move = self._move(grid, random)
            for r, c in move:
                grid[r][c] ^= True
            changed = self._score(grid)
            if changed >= score - HEAT * step / steps * random.random():
                score = changed
            else:
                for r, c in move:
                    grid[r][c] ^= True
        found = np.array(grid)
        fits = np.isin(found.sum(1), self.lengths[0]).all() and np.isin(found.sum(0), self.lengths[1]).all()
        return found if fits else None

    def _move(self, grid: list[list[bool]], random: Random) -> list[tuple[int, int]]:
        """Cells to toggle: mostly the corners of a rectangle, chosen so that no line changes its length."""
        for _ in range(20):
            r, s = int(random.random() * self.rows), int(random.random() * self.rows)
            c, d = int(random.random() * self.cols), int(random.random() * self.cols)
            if grid[r][c] == grid[s][d] != grid[r][d] == grid[s][c]:
                if random.random() < 0.8:
                    return [(r, c), (r, d), (s, c), (s, d)]
                return [(r, c), (r, d) if random.random() < 0.5 else (s, c)]
        return [(r, c)]

    def _score(self, grid: list[list[bool]]) -> int:
        heights = [sum(column) for column in zip(*grid)]
        total = sum(self.line_score[1][height] for height in heights)
        down = [_first_slot(height) for height in heights]
        for row in grid:
            width = sum(row)
            total += self.line_score[0][width]
            across = _first_slot(width)
            for c, filled in enumerate(row):
                if filled:
                    total += self.agreement[across][down[c]]
                    across += 1
                    down[c] += 1
        return total


def _first_slot(length: int) -> int:
    return length * (length - 1) // 2
