"""Lets the blanks of a pattern move, by belief propagation over every placing of its likeliest words.

On the largest grids nearly every pattern just misses, while one of its many neighbours has an answer made of the same
few thousand words. Here "blank" is one more value of a cell, which the pattern only favours or discourages. Messages
are odds against a blank, so a placing weighs the product of the odds of its filled cells.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from .ranking import Choice, Floats, Ints, heaviest
from .words import Lexicon

PULL = 6.0  # how much the pattern favours its own cells
KEPT = (800, 500, 400, 300)  # words of each length a line, after each sweep
PLACINGS = 400  # kept for each line in the end


def loosened(lexicon: Lexicon, lines: Sequence[Ints], rows: int, ranked: Sequence[Choice]) -> list[Choice]:
    """The best words and placings for each line, given those for one pattern."""
    cells, bigrams = lines[-1][-1] + 1, len(lexicon.bigrams)
    pull = np.full((cells, 1), 1 / PULL)
    said = np.zeros((2, cells, bigrams))  # [by a column?, cell, bigram]
    said[1] = sum(found.sum(axis=0) for found in lexicon.frequencies.values())
    said[1] *= 0.2 / said[1, 0].sum()
    for i, filled, best in ranked:
        pull[filled] = PULL
        for cell, column in zip(filled, lexicon.spellings[len(filled)][:, best]) if i >= rows else ():
            said[1, cell] += 0.8 * np.bincount(column, minlength=bigrams) / max(len(best), 1)
    lengths = [{len(filled) for i, filled, _ in ranked if (i >= rows) == down} for down in (False, True)]
    core = {
        length: np.unique(np.concatenate([best for _, filled, best in ranked if len(filled) == length]))
        for length in sorted(lengths[0] | lengths[1])
    }
    words = [{length: core[length] for length in core if length in lengths[i >= rows]} for i in range(len(lines))]
    for kept in KEPT:
        for i, line in enumerate(lines):
            heard = said[int(i < rows), line] * pull[line]
            beliefs, total = np.zeros_like(heard), 0.0
            for length, some in words[i].items():
                weights = _weigh(lexicon.spellings[length].take(some, axis=1), heard, beliefs)
                total += weights.sum()
                words[i][length] = some[heaviest(weights, kept)]
            if not 1e-250 < total < 1e250:
                return []
            blank = np.maximum(total - beliefs.sum(axis=1, keepdims=True), total * 1e-9)
            said[int(i >= rows), line] = np.divide(beliefs / blank, heard, out=beliefs, where=heard > 0)
    return [
        (i, line[places], best)
        for i, line in enumerate(lines)
        for places, best in _best_placings(lexicon, words[i], said[int(i < rows), line] * pull[line])
    ]


def _weigh(spellings: Ints, odds: Floats, beliefs: Floats) -> Floats:
    """Each word's weight over all its placings. `beliefs` gains the weight that falls on each cell and bigram.

    Row d of the arrays for a word's k-th bigram is about the placings with d blanks before it.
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
