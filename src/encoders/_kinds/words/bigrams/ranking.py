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

BY_ROW, BY_COLUMN = 0, 1  # the two lines that send messages to a cell

KEPT = (8000, 2000, 1000, 300)  # the words that each line keeps after each sweep
NOISE = 0.5  # how much a cell may favour a bigram at random, so that one pattern gives many rankings


def directions(line: int, rows: int) -> tuple[int, int]:
    """The direction of a line, and that of the lines that cross it. Lines are numbered with the rows first."""
    return (BY_ROW, BY_COLUMN) if line < rows else (BY_COLUMN, BY_ROW)


def likeliest(lexicon: Lexicon, lines: Sequence[Ints], rows: int, random: Random) -> tuple[list[Choice], int]:
    """The best words of each line, best first, and the pattern's promise. A line is given as its filled cells.

    A line tells each of its cells how much weight its words give to each bigram there, and a word weighs the product
    of what the crossing lines say of its bigrams. Only exactly rounded arithmetic is used, so that the ranking does
    not depend on the processor. The promise is Bethe's estimate of the binary logarithm of the number of grids.
    """
    bigrams = len(lexicon.bigrams)
    cells = max(line.max() for line in lines) + 1
    messages = np.zeros((2, cells, bigrams))  # [direction, cell, bigram]
    random_bytes = np.frombuffer(random.randbytes(messages[0].size), np.uint8).reshape(cells, bigrams)
    noise = 1 + NOISE / 256 * random_bytes
    for i, line in enumerate(lines):
        own, _ = directions(i, rows)
        messages[own, line] = lexicon.frequencies[len(line)]
    spellings = [lexicon.spellings[len(line)] for line in lines]
    words = [np.arange(spelling.shape[1]) for spelling in spellings]
    for kept in KEPT:
        for i, line in enumerate(lines):
            own, crossing = directions(i, rows)
            incoming = messages[crossing, line] * noise[line]
            weights = _weights(spellings[i], incoming)
            best = heaviest(weights, kept)
            if kept == KEPT[-1]:
                best = best[np.argsort(-weights[best], kind="stable")]
            words[i] = words[i][best]
            spellings[i] = spellings[i].take(best, axis=1)
            messages[own, line] = _outgoing(spellings[i], weights[best], incoming)
    return list(zip(range(len(lines)), lines, words)), _promise(lines, rows, spellings, messages)


def _outgoing(spellings: Ints, weights: Floats, incoming: Floats) -> Floats:
    """[position, bigram] -> the weight of a line's words that have it there, scaled so that the largest is 1."""
    bigrams = incoming.shape[1]
    message = np.array([np.bincount(column, weights, bigrams) for column in spellings], float)
    np.divide(message, incoming, out=message, where=incoming > 0)  # a cell must not get its own message back
    return message / message.max(axis=1, keepdims=True).clip(1e-300)


def _promise(lines: Sequence[Ints], rows: int, spellings: Sequence[Ints], messages: Floats) -> int:
    """Bethe's estimate of the binary logarithm of the number of grids."""
    line_totals = []
    for i, line in enumerate(lines):
        _, crossing = directions(i, rows)
        line_totals.append(_weights(spellings[i], messages[crossing, line]).sum())
    filled = np.concatenate(lines[:rows])
    cell_totals = (messages[BY_ROW] * messages[BY_COLUMN]).sum(axis=1)[filled]
    of_lines = sum(math.log2(max(total, 1e-300)) for total in line_totals)
    of_cells = sum(math.log2(total) for total in cell_totals if total)
    return round(of_lines - of_cells)


def _weights(spellings: Ints, incoming: Floats) -> Floats:
    """Each word's weight: the product of the messages about its bigrams."""
    weights = incoming[0].take(spellings[0])
    for position in range(1, len(incoming)):
        weights *= incoming[position].take(spellings[position])
    return weights


def heaviest(weights: Floats, count: int) -> Ints:
    """Where the weights are above zero and among the `count` largest, ties included."""
    least = np.partition(weights, -count)[-count] if len(weights) > count else 0
    if least > 0:
        return np.flatnonzero(weights >= least)
    return np.flatnonzero(weights)
