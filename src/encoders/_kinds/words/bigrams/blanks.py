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

from .words import Lexicon

UNIT = 1000  # the score of a factor of e
FORBIDDEN = -60 * UNIT  # for each cell by which a line misses the lengths that can be filled
HEAT = 1100  # the worst change that is accepted at the start
BATCH, SURVIVORS = 32, 20  # patterns annealed side by side, and those of them that the next batch starts from
FIRST, LATER = (5, 4), (8, 8)  # for a batch: steps a cell, and patterns to try

# A move toggles some corners of a rectangle. Mostly it toggles all four, which keeps every line's length.
MOVES = np.array([[1, 1, 1, 1]] * 12 + [[1, 1, 0, 0]] * 3 + [[1, 0, 1, 0]] * 3 + [[1, 0, 0, 0], [0, 1, 0, 0]], bool)

Grids = NDArray[np.bool_]  # [pattern, row, column] -> is it filled?


class Annealer:
    """Makes patterns for a grid whose rows and columns may each fill the given numbers of cells."""

    def __init__(self, lexicon: Lexicon, shape: tuple[int, int], across: Sequence[int], down: Sequence[int]) -> None:
        self.rows, self.cols = shape
        self.fewest = max(self.rows * min(across), self.cols * min(down))
        self.line_scores = [
            np.array(
                [
                    _score(len(lexicon.words[n])) if n in lengths else FORBIDDEN * min(abs(n - k) for k in lengths)
                    for n in range(size + 1)
                ]
            )
            for lengths, size in ((across, self.cols), (down, self.rows))
        ]
        # A slot is a position, from 1, in a word of some length: length * stride + position.
        self.stride = max(shape) + 1
        self.agreement = np.full((self.stride**2, self.stride**2), -5 * UNIT)
        for m, n in product(across, down):
            pairs = len(lexicon.words[m]) * len(lexicon.words[n])
            for (i, j), agreeing in np.ndenumerate(lexicon.frequencies[m] @ lexicon.frequencies[n].T):
                self.agreement[m * self.stride + i + 1, n * self.stride + j + 1] = _score((agreeing + 0.01) / pairs)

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
            rows, cols = self.line_scores[0][grids.sum(axis=2)], self.line_scores[1][grids.sum(axis=1)]
            fitting = {grid.tobytes(): grid for grid in grids[(rows >= 0).all(axis=1) & (cols >= 0).all(axis=1)]}
            yield from list(fitting.values())[:wanted] or [None]
            grids = grids[np.arange(BATCH) % SURVIVORS]

    def _annealed(self, grids: Grids, steps: int, random: Random) -> Grids:
        count, rows, cols = grids.shape
        each = np.arange(count)
        scores = self._scores(grids)
        for step in range(steps, 0, -1):
            dice = (
                np.frombuffer(random.randbytes(count * (rows + cols + 3)), np.uint8).astype(int).reshape(count, -1) + 1
            )
            r, by_row, by_col = dice[:, 0] % rows, dice[:, 3 : 3 + rows], dice[:, 3 + rows :]
            c, d = (grids[each, r] * by_col).argmax(axis=1), (~grids[each, r] * by_col).argmax(axis=1)
            s = ((grids[each, :, d] > grids[each, :, c]) * by_row).argmax(axis=1)
            moved = grids.copy()
            for corner, toggled in zip(product((r, s), (c, d)), MOVES[dice[:, 1] % len(MOVES)].T):
                moved[(each, *corner)] ^= toggled
            changed = self._scores(moved)
            accepted = changed >= scores - dice[:, 2] * (HEAT * step // steps) // 256
            grids[accepted], scores[accepted] = moved[accepted], changed[accepted]
        return grids

    def _scores(self, grids: Grids) -> NDArray[np.intp]:
        across, down = grids.cumsum(axis=2), grids.cumsum(axis=1)
        widths, heights = across[:, :, -1:], down[:, -1:]
        cells = self.agreement.take((across + widths * self.stride) * self.stride**2 + down + heights * self.stride)
        lines = self.line_scores[0][widths].sum(axis=(1, 2)) + self.line_scores[1][heights].sum(axis=(1, 2))
        return lines + (cells * grids).sum(axis=(1, 2))


def _score(factor: float) -> int:
    return round(UNIT * math.log(factor))
