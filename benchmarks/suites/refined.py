"""Counts by size or cost, and weighted sums, beside the plain count of the same problem.

The matchings of a 10x10 grid are modelled in several ways, each with its options shuffled, and every distribution is
checked against a transfer matrix. Times are CPU seconds on one thread, without building the problem.
"""

from argparse import ArgumentParser
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from ..harness import Bench, seconds, timed

SIDE = 10
CELLS = list(product(range(SIDE), repeat=2))
EDGES = [((r, c), (y, x)) for r, c in CELLS for y, x in [(r, c + 1), (r + 1, c)] if y < SIDE and x < SIDE]
MODELS = {  # what each is counted by, and the size or cost of a matching of k edges
    "vertices with bounds 0 to 1": ("size", lambda k: k),
    "a monomer option for each vertex": ("size", lambda k: len(CELLS) - k),
    "edges as items with bounds 0 to 1": ("size", lambda k: k),
    "edges as items, on or off": ("cost", lambda k: k),
    "vertices that colour their edges": ("cost", lambda k: 2 * k),
    "one item for 0 to 50 edges": ("size", lambda k: k),
}
QUEENS = {"queens-14": 365_596, "up to 10 queens": None}


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=30)


def _matchings(model: str) -> Any:
    from dlx_core import Problem

    random = Random(1)
    cells, edges = random.sample(CELLS, len(CELLS)), random.sample(EDGES, len(EDGES))
    if model == "vertices with bounds 0 to 1":
        return Problem(edges, bounds=dict.fromkeys(cells, (0, 1)))
    if model == "a monomer option for each vertex":
        return Problem([*edges, *([cell] for cell in cells)])
    if model == "one item for 0 to 50 edges":
        return Problem([["edge", *edge] for edge in edges], secondary=cells, bounds={"edge": (0, 50)})
    on = [[edge, *edge] for edge in edges]
    if model == "edges as items with bounds 0 to 1":
        return Problem(on, secondary=cells, bounds=dict.fromkeys(edges, (0, 1)))
    if model == "edges as items, on or off":
        return Problem(on + [[edge] for edge in edges], secondary=cells, costs=[1] * len(edges) + [0] * len(edges))
    options, costs = [], []
    for cell in cells:
        near = [edge for edge in edges if cell in edge]
        options += [{cell: None, **{edge: int(edge == used) for edge in near}} for used in [None, *near]]
        costs += [0] + [1] * len(near)
    return Problem(options, secondary=edges, costs=costs)


def _by_transfer_matrix() -> list[int]:
    """The matchings of each size. A state has a bit for each of the next cells that is already matched."""
    digit = 2 ** len(EDGES)  # a polynomial is kept as its value at this number
    ways = Counter({0: 1})
    for r, c in CELLS:
        before, ways = ways, Counter()
        for state, n in before.items():
            ways[state >> 1] += n
            if not state & 1 and r + 1 < SIDE:
                ways[state >> 1 | 1 << SIDE - 1] += n * digit
            if not state & 3 and c + 1 < SIDE:
                ways[state >> 1 | 1] += n * digit
    return [ways[0] // digit**k % digit for k in range(len(CELLS) // 2 + 1)]


def _queens(name: str) -> Any:
    """Problems on which memoising does not pay. The cost of a queen is its distance from the main diagonal."""
    from dlx_core import Problem

    n = 14 if name == "queens-14" else 10
    squares = list(product(range(n), repeat=2))
    return Problem(
        [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares],
        secondary=[(way, k) for way in ("up", "down") for k in range(-n, 2 * n)],
        bounds={} if name == "queens-14" else {(line, k): (0, 1) for line in ("row", "column") for k in range(n)},
        costs=[abs(r - c) for r, c in squares],
    )


def ask(name: str, question: str) -> Any:
    """A weighted sum gives an option 2/3 for each unit of what the problem is counted by."""
    problem = _matchings(name) if name in MODELS else _queens(name)
    by = MODELS[name][0] if name in MODELS else "cost"
    weights = [Fraction(2, 3) ** units for units in (problem.costs if by == "cost" else [1] * len(problem.options))]
    with timed():
        if question == "weighted":
            return str(problem.weighted_count(weights))
        return problem.count() if question == "plain" else [*map(list, problem.count(by=by).items())]


def run(bench: Bench) -> None:
    matchings, rows = _by_transfer_matrix(), []
    bench.check((matchings[1], matchings[50]) == (180, 258_584_046_368), "the transfer matrix")
    for name in [*MODELS, *QUEENS]:
        by, value = MODELS.get(name, ("cost", None))
        runs = bench.each(ask, [[name, question] for question in ("plain", "by", "weighted")])
        if all(bench.finished(result, name) for result in runs):
            plain, counts, weighted = (result.value for result in runs)
            if value:
                bench.check(counts == sorted([value(k), n] for k, n in enumerate(matchings)), f"{name} by {by}")
            bench.check(plain == sum(n for _, n in counts) == (QUEENS.get(name) or plain), f"the count of {name}")
            bench.check(Fraction(weighted) == sum(n * Fraction(2, 3) ** k for k, n in counts), f"{name}, weighted")
        rows.append([name, by, *map(seconds, runs)])
    bench.table("CPU seconds", ["problem", "by", "plain count", "distribution", "weighted sum"], rows)
