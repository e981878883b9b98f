"""The likeliest words for each line of a pattern, by belief propagation between the lines that cross."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from .words import Lexicon

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Choice = tuple[int, Ints, Ints]  # a line (rows come first), its filled cells, and the words that may stand in them

KEPT = (8000, 2000, 1000, 300)  # words a line after each sweep
NOISE = 0.5  # how much a cell may favour a bigram at random, so that one pattern gives many rankings


def likeliest(lexicon: Lexicon, lines: Sequence[Ints], rows: int, random: Random) -> tuple[list[Choice], int]:
    """The best words of each line, best first, and the pattern's promise. A line is given as its filled cells.

    A line tells each of its cells how much weight its words give to each bigram there, and a word weighs the product
    of what the crossing lines say of its bigrams. Only exactly rounded arithmetic is used, so that the ranking does
    not depend on the processor. The promise is Bethe's estimate of the binary logarithm of the number of grids.
    """
    bigrams = len(lexicon.bigrams)
    said = np.zeros((2, max(line.max() for line in lines) + 1, bigrams))  # [by a column?, cell, bigram]
    liking = 1 + NOISE / 256 * np.frombuffer(random.randbytes(said[0].size), np.uint8).reshape(said[0].shape)
    for i, line in enumerate(lines):
        said[int(i >= rows), line] = lexicon.frequencies[len(line)]
    spellings = [lexicon.spellings[len(line)] for line in lines]
    words = [np.arange(spelling.shape[1]) for spelling in spellings]
    for kept in KEPT:
        for i, line in enumerate(lines):
            heard = said[int(i < rows), line] * liking[line]
            weights = _weights(spellings[i], heard)
            best = heaviest(weights, kept)
            if kept == KEPT[-1]:
                best = best[np.argsort(-weights[best], kind="stable")]
            words[i], spellings[i], weights = words[i][best], spellings[i].take(best, axis=1), weights[best]
            message = np.array([np.bincount(column, weights, bigrams) for column in spellings[i]], float)
            np.divide(message, heard, out=message, where=heard > 0)  # do not echo what the cell said itself
            said[int(i >= rows), line] = message / message.max(axis=1, keepdims=True).clip(1e-300)
    of_lines = [_weights(spellings[i], said[int(i < rows), line]).sum() for i, line in enumerate(lines)]
    of_cells = (said[0] * said[1]).sum(axis=1)[np.concatenate(lines[:rows])]
    promise = sum(math.log2(max(z, 1e-300)) for z in of_lines) - sum(math.log2(z or 1) for z in of_cells)
    return list(zip(range(len(lines)), lines, words)), round(promise)


def _weights(spellings: Ints, heard: Floats) -> Floats:
    weights = heard[0].take(spellings[0])
    for position in range(1, len(heard)):
        weights *= heard[position].take(spellings[position])
    return weights


def heaviest(weights: Floats, count: int) -> Ints:
    """Where the weights are above zero and among the `count` largest, ties included."""
    least = np.partition(weights, -count)[-count] if len(weights) > count else 0
    return np.flatnonzero(weights >= least if least else weights)
