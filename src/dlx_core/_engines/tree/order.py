"""The order in which items are eliminated, and where each has its field in a state.

Two items are *neighbours* if an option has both. To eliminate an item is to make its neighbours into neighbours of each
other, and then to remove it. The neighbours that it has at that time are its *scope*. A quick order takes an item
with the fewest neighbours first. A careful one takes an item that leaves the fewest pairs of neighbours in all.
"""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from typing import NamedTuple

from dlx_core._engines.scout import Steps
from dlx_core._engines.tree.fields import Field
from dlx_core._model import Model

STATE_BITS = 64


class Order(NamedTuple):
    scopes: dict[int, set[int]]  # by item, in the order of elimination
    fields: dict[int, Field]  # by item

    @property
    def width(self) -> int:
        return max(map(len, self.scopes.values()), default=0)

    @property
    def bits(self) -> int:
        """Those of the largest scope."""
        sizes = {item: field.top.bit_length() for item, field in self.fields.items()}
        return max((sum(map(sizes.__getitem__, scope)) for scope in self.scopes.values()), default=0)


def elimination_order(model: Model, fields: list[Field], widest: int, careful: bool) -> Steps[Order | None]:
    """None if some scope has more than `widest` items, or does not fit in a state. The fields have no places yet."""
    neighbours = yield from _neighbours(model, widest)
    if neighbours is None:
        return None

    def score(item: int) -> int:
        around = neighbours[item]
        if not careful:
            return len(around)
        if len(around) > widest:
            return len(around) ** 2
        return sum(len(around - neighbours[other]) - 1 for other in around) // 2 - len(around)

    yield 5000 * model.n_items * careful
    scores = list(map(score, range(model.n_items)))
    heap = [(points, item) for item, points in enumerate(scores)]
    heapify(heap)
    scopes: dict[int, set[int]] = {}
    while heap:
        points, item = heappop(heap)
        if item in scopes or points != scores[item]:
            continue
        scope = neighbours[item]
        size = len(scope)
        if size > widest:
            return None
        scopes[item] = scope
        for other in scope:
            neighbours[other] |= scope
            neighbours[other] -= {item, other}
        for other in scope:
            scores[other] = score(other)
            heappush(heap, (scores[other], other))
        yield 1500 + size * (1000 + (1000 if careful else 15) * size)
    placed = _placed(fields, scopes)
    return None if placed is None else Order(scopes, placed)


def _neighbours(model: Model, widest: int) -> Steps[list[set[int]] | None]:
    neighbours: list[set[int]] = [set() for _ in range(model.n_items)]
    links = 0
    for option in range(model.n_options):
        items = {item for item, _ in model.entries(option)}
        for item in items:
            before = len(neighbours[item])
            neighbours[item] |= items
            links += len(neighbours[item]) - before
        if len(items) > widest + 1 or links > (2 * widest + 1) * model.n_items:  # the scopes must hold all links
            return None
        yield 1000 + len(items) * (400 + 20 * len(items))
    return [around - {item} for item, around in enumerate(neighbours)]


def _placed(fields: list[Field], scopes: dict[int, set[int]]) -> dict[int, Field] | None:
    """Items that are in one table need different bits. Of any two such items, one is in the scope of the other."""
    placed: dict[int, Field] = {}
    for item, scope in reversed(scopes.items()):
        field, taken = fields[item], sum(placed[other].bits for other in scope)
        shifts = range(STATE_BITS + 1 - field.top.bit_length())
        shift = next((shift for shift in shifts if not field.bits << shift & taken), None)
        if shift is None:
            return None
        placed[item] = field._replace(shift=shift)
    return placed
