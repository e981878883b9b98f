"""Promising patterns of blanks, by annealing.

A pattern's score is the logarithm of the number of grids it would have if its crossings were independent: the words
that fit each line, times the chance that the two bigrams agree at each cell. Scores are integers, so that a seed gives
the same pattern on every machine.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain, product, repeat
from random import Random

import numpy as np
from numpy.typing import NDArray

from .ranking import Ints
from .words import Lexicon

UNIT = 1000  # the score of a factor of e
FORBIDDEN = -60 * UNIT  # for each cell by which a line misses the lengths that can be filled
HEAT = 1100  # the worst change that is accepted at the start
BATCH = 32  # patterns that are annealed side by side
SURVIVORS = 20  # the best of them, from which the next batch starts
# For the first batch and for later ones: the steps of annealing for each cell, and the patterns to try.
FIRST = (5, 4)
LATER = (8, 8)

# A move toggles some corners of a rectangle. Mostly it toggles all four, which keeps every line's length.
# The corners are in reading order, and a move is listed as often as it is likely.
MOVES = np.array([[1, 1, 1, 1]] * 12 + [[1, 1, 0, 0]] * 3 + [[1, 0, 1, 0]] * 3 + [[1, 0, 0, 0], [0, 1, 0, 0]], bool)

Grids = NDArray[np.bool_]  # [pattern, row, column] -> is it filled?


class Annealer:
    """Makes patterns for a grid whose rows and columns may each fill the given numbers of cells."""

    def __init__(self, lexicon: Lexicon, shape: tuple[int, int], across: Sequence[int], down: Sequence[int]) -> None:
        self.rows, self.cols = shape
        self.fewest = max(self.rows * min(across), self.cols * min(down))
        self.row_scores = _line_scores(lexicon, across, self.cols)
        self.col_scores = _line_scores(lexicon, down, self.rows)
        # A slot is a position, from 1, in a word of some length: length * stride + position.
        self.stride = max(shape) + 1
        self.agreement = np.full((self.stride**2, self.stride**2), -5 * UNIT)  # [slot of the row, slot of the column]
        for width, height in product(across, down):
            pairs = len(lexicon.words[width]) * len(lexicon.words[height])
            for (i, j), agreeing in np.ndenumerate(lexicon.frequencies[width] @ lexicon.frequencies[height].T):
                row_slot = width * self.stride + i + 1
                col_slot = height * self.stride + j + 1
                self.agreement[row_slot, col_slot] = _score((agreeing + 0.01) / pairs)

    def patterns(self, random: Random) -> Iterator[Grids | None]:
        """Patterns without end, the best of each batch first; None for a batch in which none fits the words.

        Each batch is annealed afresh from the best of the last, so that an easy grid does not wait for perfection.
        """
        grids = np.zeros((BATCH, self.rows, self.cols), bool)
        k = np.arange(self.fewest)  # along wrapped diagonals, which spreads the cells evenly over all lines
        grids[:, k % self.rows, (k + k // math.lcm(self.rows, self.cols)) % self.cols] = True
        for steps, wanted in chain([FIRST], repeat(LATER)):
            grids = self._annealed(grids, steps * grids[0].size, random)
            grids = grids[np.argsort(-self._scores(grids), kind="stable")]
            rows_fit = (self.row_scores[grids.sum(axis=2)] >= 0).all(axis=1)
            cols_fit = (self.col_scores[grids.sum(axis=1)] >= 0).all(axis=1)
            fitting = {grid.tobytes(): grid for grid in grids[rows_fit & cols_fit]}
            if fitting:
                yield from list(fitting.values())[:wanted]
            else:
                yield None
            grids = grids[np.arange(BATCH) % SURVIVORS]

    def _annealed(self, grids: Grids, steps: int, random: Random) -> Grids:
        count, rows, cols = grids.shape
        scores = self._scores(grids)
        for step in range(steps, 0, -1):
            # Each pattern gets numbers from 1 to 256: three of its own, then one for each row and each column.
            random_bytes = np.frombuffer(random.randbytes(count * (3 + rows + cols)), np.uint8)
            dice = random_bytes.astype(int).reshape(count, -1) + 1
            row_dice, move_dice, heat_dice = dice[:, :3].T
            moved = _moved(grids, row_dice % rows, dice[:, 3 : 3 + rows], dice[:, 3 + rows :], move_dice % len(MOVES))
            new_scores = self._scores(moved)
            heat = HEAT * step // steps
            accepted = new_scores >= scores - heat_dice * heat // 256
            grids[accepted] = moved[accepted]
            scores[accepted] = new_scores[accepted]
        return grids

    def _scores(self, grids: Grids) -> Ints:
        across = grids.cumsum(axis=2)  # each cell's position in the word of its row
        down = grids.cumsum(axis=1)
        widths = across[:, :, -1:]
        heights = down[:, -1:]
        row_slots = widths * self.stride + across
        col_slots = heights * self.stride + down
        crossings = self.agreement.take(row_slots * len(self.agreement) + col_slots)
        lines = self.row_scores[widths].sum(axis=(1, 2)) + self.col_scores[heights].sum(axis=(1, 2))
        crossings *= grids  # this mask zeroes the blank cells, and is faster than `np.where`
        return lines + crossings.sum(axis=(1, 2))


def _moved(grids: Grids, row: Ints, row_priority: Ints, col_priority: Ints, move: Ints) -> Grids:
    """Each pattern after its move. Where it can, the move's rectangle has these corners, chosen by priority:

               filled_col   blank_col
    row            #            .
    other_row      .            #
    """
    each = np.arange(len(grids))
    is_filled = grids[each, row]
    filled_col = np.where(is_filled, col_priority, 0).argmax(axis=1)
    blank_col = np.where(is_filled, 0, col_priority).argmax(axis=1)
    is_opposite = grids[each, :, blank_col] & ~grids[each, :, filled_col]
    other_row = np.where(is_opposite, row_priority, 0).argmax(axis=1)
    moved = grids.copy()
    for (r, c), toggled in zip(product((row, other_row), (filled_col, blank_col)), MOVES[move].T):
        moved[each, r, c] ^= toggled
    return moved


def _line_scores(lexicon: Lexicon, lengths: Sequence[int], size: int) -> Ints:
    """The score of a line of `size` cells, by the number of them that are filled."""
    scores = []
    for filled in range(size + 1):
        if filled in lengths:
            scores.append(_score(len(lexicon.words[filled])))
        else:
            scores.append(FORBIDDEN * min(abs(filled - length) for length in lengths))
    return np.array(scores)


def _score(factor: float) -> int:
    return round(UNIT * math.log(factor))
