"""Costs for the tests of the cheapest solutions, and problems to put them on."""

import random
from dataclasses import replace
from itertools import product

from oracle import Case
from problems import dominoes, grid_edges

from dlx_core import Problem

PRICINGS = [
    lambda rng: rng.randrange(2),
    lambda rng: rng.randrange(100),
    lambda rng: 1000 * rng.randrange(5),
    lambda rng: rng.randrange(2**63),
    lambda rng: 2**63 - 1 - rng.randrange(4),
    lambda rng: rng.choice([0, 0, 2**53, 2**62]) + rng.randrange(3),
    lambda rng: -rng.randrange(100),
    lambda rng: rng.randrange(-3, 4),
    lambda rng: 7 * rng.randrange(-20, 100),
    lambda rng: rng.randrange(1 - 2**63, 2**63),
    lambda rng: rng.choice([-1, 1]) * (rng.choice([0, 2**53, 2**63 - 3]) + rng.randrange(3)),
]


def repriced(case, rng):
    pricing = rng.choice(PRICINGS)
    return replace(case, costs=[pricing(rng) for _ in case.options])


def with_costs(problem, seed=1):
    rng = random.Random(seed)
    costs = [rng.randrange(100) for _ in problem.options]
    return Problem(problem.options, primary=problem.primary, secondary=problem.secondary, costs=costs)


def medium(kind, rng):
    """Large enough for prices to matter, and small enough to list."""
    if kind == "bounds":
        options = [{f"r{r}": None, f"c{c}": None} for r, c in product(range(4), range(5))]
        bounds = {**{f"r{r}": (2, 3) for r in range(4)}, **{f"c{c}": (rng.randrange(3), 2) for c in range(5)}}
        return Case(list(bounds), [], options, bounds)
    if kind == "colours":
        edges = grid_edges(3, 3)
        cells = list(product(range(3), repeat=2))
        options = [{v: None, **{e: rng.choice([0, 1, 1, 1, 2]) for e in edges if v in e}} for v in cells * 7]
        return Case(cells, edges, options)
    board = dominoes(5, 6)
    return Case(list(board.primary), [], [dict.fromkeys(option) for option in board.options])
