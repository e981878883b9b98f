"""Families of problems with costs. Each takes a random generator and a size."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, product
from math import dist
from random import Random

from dlx_core import Coloured, Problem, SingleLoop

PENTOMINOES = (
    "011 110 010,11111,1111 1000,1110 0011,111 110,111 010 010,"
    "101 111,100 100 111,100 110 011,010 111 010,1111 0100,110 010 011"
)


def assignment(rng: Random, n: int) -> Problem:
    options = [[f"w{w}", f"t{t}"] for w, t in product(range(n), repeat=2)]
    return Problem(options, costs=[rng.randrange(1000) for _ in options])


def triples(rng: Random, n: int) -> Problem:
    """Assignment in three dimensions, which is NP-hard."""
    options = [[f"a{a}", f"b{b}", f"c{c}"] for a, b, c in product(range(n), repeat=3)]
    return Problem(options, costs=[rng.randrange(1000) for _ in options])


def partitioning(rng: Random, n: int) -> Problem:
    """Crew pairings: each flies a few legs that are close in time. Any leg can be flown alone, at a price."""
    pairings = [[leg] for leg in range(n)]
    for _ in range(20 * n):
        first = rng.randrange(n)
        pairings.append([(first + gap) % n for gap in rng.sample(range(n // 3), rng.randint(2, 7))])
    costs = [1000 if len(legs) == 1 else 200 + 100 * len(legs) + rng.randrange(400) for legs in pairings]
    return Problem([[f"l{leg}" for leg in legs] for legs in pairings], costs=costs)


def pentominoes(rng: Random, rows: int) -> Problem:
    """Tilings of a box of 60 cells, with a random cost for each placement."""
    options, columns = [], 60 // rows
    for piece, picture in enumerate(PENTOMINOES.split(",")):
        cells = [(r, c) for r, row in enumerate(picture.split()) for c, mark in enumerate(row) if mark == "1"]
        shapes = set()
        for turn in range(8):
            cells = [(c, r) if turn == 4 else (c, -r) for r, c in cells]
            top, left = map(min, zip(*cells))
            shapes.add(tuple(sorted((r - top, c - left) for r, c in cells)))
        for shape, y, x in product(sorted(shapes), range(rows), range(columns)):
            if all(y + r < rows and x + c < columns for r, c in shape):
                options.append([f"p{piece}", *(f"{y + r},{x + c}" for r, c in shape)])
    return Problem(options, costs=[rng.randrange(100) for _ in options])


def trominoes(rng: Random, n: int) -> Problem:
    """Tilings of a square by any number of bent and straight trominoes."""
    shapes = [*combinations(product(range(2), repeat=2), 3), ((0, 0), (0, 1), (0, 2)), ((0, 0), (1, 0), (2, 0))]
    options = [
        [f"{y + r},{x + c}" for r, c in shape]
        for y, x, shape in product(range(n), range(n), shapes)
        if all(y + r < n and x + c < n for r, c in shape)
    ]
    return Problem(options, costs=[rng.randrange(100) for _ in options])


def queens(rng: Random, n: int) -> Problem:
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r, c in product(range(n), repeat=2)]
    diagonals = dict.fromkeys(item for option in options for item in option[2:])
    return Problem(options, secondary=diagonals, costs=[rng.randrange(100) for _ in options])


def roster(rng: Random, nurses: int) -> Problem:
    """Four weeks of three shifts: one shift a day at most, no early after a night, and limits on totals and nights."""
    options, rests, bounds = [], [], {}
    for nurse, day, shift in product(range(nurses), range(28), range(3)):
        limits = {
            f"d{day}s{shift}": (nurses // 5, nurses // 4 + 1),
            f"n{nurse}d{day}": (0, 1),
            f"n{nurse}w{day // 7}": (4, 5),
            **({f"n{nurse}nights": (4, 7)} if shift == 2 else {}),
        }
        rest = [f"n{nurse}r{day + shift // 2}"] if shift != 1 else []
        options.append([*limits, *rest])
        rests += rest
        bounds.update(limits)
    return Problem(options, secondary=rests, bounds=bounds, costs=[rng.randrange(20) for _ in options])


def labelling(rng: Random, n: int) -> Problem:
    """Each cell of a grid picks one of 30 tiles, whose sides must match in colour."""
    options = [
        [f"{r},{c}", *map(Coloured, (f"h{r},{c}", f"h{r + 1},{c}", f"v{r},{c}", f"v{r},{c + 1}"), tile)]
        for r, c in product(range(n), repeat=2)
        for tile in rng.sample(list(product("abc", repeat=4)), 30)
    ]
    sides = dict.fromkeys(side.item for option in options for side in option[1:] if isinstance(side, Coloured))
    return Problem(options, secondary=sides, costs=[rng.randrange(100) for _ in options])


def salesman(rng: Random, n: int) -> Problem:
    """Cities in a square. Each is on exactly two roads, and the roads form one loop."""
    cities = {f"c{k}": (rng.randrange(1000), rng.randrange(1000)) for k in range(n)}
    roads = {u + v: (u, v) for u, v in combinations(cities, 2)}
    return Problem(
        [[u, v, Coloured(road, 1)] for road, (u, v) in roads.items()],
        secondary=roads,
        bounds=dict.fromkeys(cities, 2),
        costs=[round(dist(cities[u], cities[v])) for u, v in roads.values()],
        constraints=[SingleLoop(roads)],
    )


FAMILIES: list[tuple[Callable[[Random, int], Problem], tuple[int, ...]]] = [
    (assignment, (30, 100)),
    (triples, (12, 20)),
    (partitioning, (40, 70)),
    (pentominoes, (4, 6)),
    (trominoes, (12, 18)),
    (queens, (16, 32)),
    (roster, (10, 30)),
    (labelling, (6, 10)),
    (salesman, (20, 40)),
]
