"""Lets the blanks of a pattern move, by belief propagation over every placing of its likeliest words.

On the largest grids nearly every pattern just misses, while one of its many neighbours has an answer made of the same
few thousand words. Here "blank" is one more value of a cell, which the pattern only favours or discourages. Messages
are odds against a blank, so a placing weighs the product of the odds of its filled cells.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from .ranking import BY_COLUMN, Choice, Floats, Ints, directions, heaviest
from .words import Lexicon

PULL = 6.0  # how much the pattern favours its own cells
KEPT = (800, 500, 400, 300)  # the words of each length that a line keeps after each sweep
PLACINGS = 400  # kept for each line in the end


def loosened(lexicon: Lexicon, lines: Sequence[Ints], rows: int, ranked: Sequence[Choice]) -> list[Choice]:
    """The best words and placings for each line, given those for one pattern."""
    cells = lines[-1][-1] + 1
    pull = np.full((cells, 1), 1 / PULL)
    for _, filled, _ in ranked:
        pull[filled] = PULL
    messages = _first_messages(lexicon, cells, rows, ranked)
    words = _first_words(len(lines), rows, ranked)
    for kept in KEPT:
        for i, line in enumerate(lines):
            own, crossing = directions(i, rows)
            incoming = messages[crossing, line] * pull[line]
            beliefs = np.zeros_like(incoming)
            total = 0.0
            for length, some in words[i].items():
                weights = _weigh(lexicon.spellings[length].take(some, axis=1), incoming, beliefs)
                total += weights.sum()
                words[i][length] = some[heaviest(weights, kept)]
            if not 1e-250 < total < 1e250:  # the weights are about to underflow or overflow
                return []
            blank = np.maximum(total - beliefs.sum(axis=1, keepdims=True), total * 1e-9)
            messages[own, line] = np.divide(beliefs / blank, incoming, out=beliefs, where=incoming > 0)
    choices = []
    for i, line in enumerate(lines):
        _, crossing = directions(i, rows)
        for places, best in _best_placings(lexicon, words[i], messages[crossing, line] * pull[line]):
            choices.append((i, line[places], best))
    return choices


def _first_messages(lexicon: Lexicon, cells: int, rows: int, ranked: Sequence[Choice]) -> Floats:
    """[direction, cell, bigram] -> the odds to start from. Rows are swept first, so only the columns' are needed.

    A fifth of the weight comes from the whole dictionary, and the rest from the column's best words.
    """
    bigrams = len(lexicon.bigrams)
    messages = np.zeros((2, cells, bigrams))
    messages[BY_COLUMN] = sum(found.sum(axis=0) for found in lexicon.frequencies.values())
    messages[BY_COLUMN] *= 0.2 / messages[BY_COLUMN, 0].sum()
    for i, filled, best in ranked:
        if i >= rows:
            for cell, there in zip(filled, lexicon.spellings[len(filled)][:, best]):
                messages[BY_COLUMN, cell] += 0.8 * np.bincount(there, minlength=bigrams) / max(len(best), 1)
    return messages


def _first_words(lines: int, rows: int, ranked: Sequence[Choice]) -> list[dict[int, Ints]]:
    """For each line, the words to start from by length: the best of all lines, in the lengths of its direction."""
    across = {len(filled) for i, filled, _ in ranked if i < rows}
    down = {len(filled) for i, filled, _ in ranked if i >= rows}
    pool = {
        length: np.unique(np.concatenate([best for _, filled, best in ranked if len(filled) == length]))
        for length in across | down
    }
    return [{length: pool[length] for length in sorted(across if i < rows else down)} for i in range(lines)]


def _weigh(spellings: Ints, odds: Floats, beliefs: Floats) -> Floats:
    """Each word's weight over all its placings. `beliefs` gains the weight that falls on each cell and bigram.

    This is the forward-backward algorithm: `up_to` is the forward pass, and `after` the backward one. Row d of the
    arrays for a word's k-th bigram is about the placings with d blanks before it.
    """
    shifts = len(odds) - len(spellings) + 1
    here = [odds[k : k + shifts].take(column, axis=1) for k, column in enumerate(spellings)]
    up_to = [here[0]]
    for factor in here[1:]:
        up_to.append(_accumulated(up_to[-1].copy()) * factor)
    after = np.ones_like(here[0])
    for k in reversed(range(len(spellings))):
        for shift, through in enumerate(up_to[k] * after):
            beliefs[k + shift] += np.bincount(spellings[k], through, odds.shape[1])
        after *= here[k]
        _accumulated(after[::-1])
    return up_to[-1].sum(axis=0)


def _accumulated(table: Floats) -> Floats:
    """Running sums down the rows, in place: far faster than `cumsum` on few long rows."""
    for k in range(1, len(table)):
        table[k] += table[k - 1]
    return table


def _best_placings(lexicon: Lexicon, words: Mapping[int, Ints], odds: Floats) -> Iterator[tuple[Ints, Ints]]:
    """The filled places and the words of a line's heaviest placings, best first."""
    found: list[tuple[Ints, Ints, Floats]] = []
    for length, some in words.items():
        places = np.array(list(combinations(range(len(odds)), length)))
        weights = np.ones((len(places), len(some)))
        for k, column in enumerate(lexicon.spellings[length][:, some]):
            weights *= odds.take(column, axis=1)[places[:, k]]
        found += [(filled, some, row) for filled, row in zip(places, weights)]
    every = np.concatenate([row for _, _, row in found])
    least = every[heaviest(every, PLACINGS)].min(initial=np.inf)
    found = [(filled, some[good], row[good]) for filled, some, row in found if (good := row >= least).any()]
    for filled, some, row in sorted(found, key=lambda entry: -entry[2].max()):
        yield filled, some[np.argsort(-row, kind="stable")]
