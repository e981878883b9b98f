"""Implied rules for a nurikabe that has a few huge islands, which a small sea must keep apart.

Two islands have a *contact* where they meet at a corner, and an island has one with the outside along each stretch of
the border that it holds. A circle of contacts would cut the sea, so there are at most as many contacts as islands. For
each that is missing, the sea has a cycle. Call two shaded cells side by side a *link*. By Euler's formula,

    links + contacts <= cells of the sea - 1 + islands.

The sea has a link across each line of the grid that has shaded cells on both sides. Those links are counted before the
others, so that a search sees how few are left for detours as soon as it knows how far the sea reaches.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise

import numpy as np

from encoders import kit

_RULE = "the sea is long enough to part the islands"
_LEAST_MEAN_ISLAND = 12
_MOST_HELPERS = 40_000

_same = kit.Relation(lambda a: a)
_either = kit.Relation(lambda a, b: a | b)
_both = kit.Relation(lambda a, b: a & b)
_falls = kit.Relation(lambda a, b: int(a > b))
_is_chequered = kit.Relation(lambda a, b, c, d: int(a == d != b == c))
_carries = kit.Relation(lambda reached, one_short, term: reached | (one_short & term))
_is_both = kit.Relation(lambda result, a, b: result == a & b)


class _Circuit:
    """Helpers that are 0 or 1, by number. The first are the cells, and each other is a function of earlier ones."""

    def __init__(self, n_cells: int) -> None:
        self.size = n_cells
        self.gates: dict[kit.Relation, list[tuple[int, ...]]] = defaultdict(list)  # a result, and then its arguments

    def gate(self, function: kit.Relation, *arguments: int) -> int:
        self.gates[function].append((self.size, *arguments))
        self.size += 1
        return self.size - 1

    def exceeds(self, terms: Sequence[int], most: int) -> list[int]:
        """The helper that says whether more than so many terms are 1, or none if there are too few terms for that.

        A search learns more from these lower bounds on the running total than from the exact totals of `Model.count`.
        """
        above: list[int] = []  # entry k says whether the total is above k
        for term in terms:
            kit.poll()
            first = self.gate(_either, above[0], term) if above else term
            middle = [self.gate(_carries, reached, one_short, term) for one_short, reached in pairwise(above)]
            last = [self.gate(_both, above[-1], term)] if 0 < len(above) <= most else []
            above = [first, *middle, *last]
        return above[most:]

    def state(self, model: kit.Model, shaded: kit.Variables) -> kit.Variables:
        helpers, cells = model.variables("sea", self.size), shaded.reshape(-1, 1)
        model.define(helpers[: len(cells)], cells, _same, rule=_RULE)
        for function, gates in self.gates.items():
            numbers = np.array(gates)
            model.define(helpers[numbers[:, 0]], helpers[numbers[:, 1:]], function, rule=_RULE)
        return helpers


def is_worth_bounding(rows: int, cols: int, sea: int, n_islands: int) -> bool:
    """Whether `bound_sea` is likely to save more time than it takes. A sea that cannot cross the grid needs no help."""
    if min(rows, cols) < 2 or sea < max(rows, cols):
        return False
    n_helpers = 3 * rows * cols * (sea + n_islands)
    return rows * cols - sea >= _LEAST_MEAN_ISLAND * n_islands and n_helpers <= _MOST_HELPERS


def bound_sea(model: kit.Model, shaded: kit.Variables, sea: int, n_islands: int) -> None:
    """State the rules for a sea of so many cells, at least one, in a grid of at least two rows and columns."""
    rows, cols = shaded.shape
    cells, circuit = np.arange(rows * cols).reshape(rows, cols), _Circuit(rows * cols)
    either, both = partial(circuit.gate, _either), partial(circuit.gate, _both)

    squares = (cells[r : r + 2, c : c + 2].ravel() for r in range(rows - 1) for c in range(cols - 1))
    border = [*cells[0, :-1], *cells[:-1, -1], *cells[-1, :0:-1], *cells[::-1, 0]]  # round to its first cell again
    contacts = [circuit.gate(_is_chequered, *square) for square in squares]
    contacts += [circuit.gate(_falls, *pair) for pair in pairwise(border)]

    crossings: list[tuple[int, int, int]] = []  # whether a line has a link, and shaded cells on its one side and other
    further_links: list[int] = []
    for lines in cells.tolist(), cells.T.tolist():
        has_sea = [reduce(either, line) for line in lines]
        before, after = list(accumulate(has_sea, either)), list(accumulate(has_sea[::-1], either))[::-1]
        for k, (line, next_line) in enumerate(pairwise(lines)):
            links = list(map(both, line, next_line))
            any_so_far = list(accumulate(links, either))
            crossings.append((any_so_far[-1], before[k], after[k + 1]))
            further_links += map(both, links[1:], any_so_far)

    first_links = [crossing[0] for crossing in crossings]
    excesses = circuit.exceeds([*contacts, *first_links, *further_links], sea - 1 + n_islands)
    excesses += circuit.exceeds(contacts, n_islands)
    helpers = circuit.state(model, shaded)
    model.table(helpers[np.array(crossings)], _is_both, rule=_RULE)
    model.given(helpers[np.array(excesses, np.intp)], 0, rule=_RULE)
