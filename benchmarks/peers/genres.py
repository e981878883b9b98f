"""CP-SAT models of kenken and galaxies. Both list their candidates first, as dlx does, and cover each item once."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product
from math import prod

from .model import Model
from .text import Cell, Grid, regions

_CANDIDATES = 8  # divisions into galaxies that one search lists, before their cuts are added


@cache
def _by_result(side: int, size: int, operator: str) -> dict[float, list[tuple[int, ...]]]:
    results = {"+": sum, "*": prod, "x": prod, "-": lambda d: max(d) - min(d), "/": lambda d: max(d) / min(d)}
    rows = defaultdict(list)
    for digits in product(range(1, side + 1), repeat=size):
        rows[results[operator](digits)].append(digits)
    return rows


def kenken(text: str) -> list:
    """A Boolean for each way to fill a cage."""
    grid = Grid(text)
    cages, items = regions(grid.labels), defaultdict(list)
    model = Model(lambda keys: grid.table({cell: d for cage, digits in keys for cell, d in zip(cage, digits)}))
    for cell, token in grid.clues.items():
        cage = tuple(cages[grid.labels[cell]])
        target, operator = (token, "+") if token.isdigit() else (token[:-1], token[-1])
        apart = [(j, k) for (j, a), (k, b) in combinations(enumerate(cage), 2) if a[0] == b[0] or a[1] == b[1]]
        rows = _by_result(grid.rows, len(cage), operator)[int(target)]
        flags = model.choose((cage, row) for row in rows if all(row[j] != row[k] for j, k in apart))
        model.add_exactly_one(flags.values())
        for (_, row), flag in flags.items():
            for (r, c), digit in zip(cage, row):
                items["row", r, digit].append(flag)
                items["column", c, digit].append(flag)
    for flags in items.values():
        model.add_exactly_one(flags)
    return model.answers(2)


def _beside(cell: Cell) -> list[Cell]:
    r, c = cell
    return [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)]


def _reached(start: list[Cell], cells: set[Cell]) -> set[Cell]:
    reached, waiting = set(start), list(start)
    for cell in waiting:
        new = [other for other in _beside(cell) if other in cells and other not in reached]
        reached.update(new)
        waiting += new
    return reached


def galaxies(text: str) -> list:
    """A Boolean for each dot and pair of opposite cells that it can reach. Connection is added lazily, as cuts."""
    grid = Grid(text)
    dots = sorted((2 * r + int(token) // 2, 2 * c + int(token) % 2) for (r, c), token in grid.clues.items())
    cores = [list(product({y // 2, (y + 1) // 2}, {x // 2, (x + 1) // 2})) for y, x in dots]
    fixed = {cell: dot for dot, core in enumerate(cores) for cell in core}
    model, holds, covering = Model(list), {}, {cell: [] for cell in grid.tokens if cell not in fixed}
    for dot, (y, x) in enumerate(dots):
        waiting = list(cores[dot])
        for cell in waiting:
            for other in _beside(cell):
                opposite = y - other[0], x - other[1]
                if other in covering and opposite in covering and (dot, other) not in holds:
                    flag = model.choices[dot, other, opposite] = holds[dot, other] = holds[dot, opposite] = model.flag()
                    covering[other].append(flag)
                    covering[opposite].append(flag)
                    waiting.append(other)
    for flags in covering.values():
        model.add_exactly_one(flags)

    def add_cut(dot: int, cells: set[Cell]) -> None:
        """If the galaxy has the first of these cells, it has one on their rim."""
        rim = {other for cell in cells for other in _beside(cell)} - cells
        model.add_bool_or([~holds[dot, min(cells)], *(holds[dot, cell] for cell in rim if (dot, cell) in holds)])

    for dot, cell, _ in model.choices:
        if all(fixed.get(other) != dot for other in _beside(cell)):
            add_cut(dot, {cell})
    while True:
        candidates, answers = model.answers(_CANDIDATES), []
        for keys in candidates:
            answer, is_connected = fixed | {cell: dot for dot, *pair in keys for cell in pair}, True
            for dot, cells in regions(answer).items():
                loose = set(cells) - _reached(cores[dot], set(cells))
                while loose:
                    part = _reached([min(loose)], loose)
                    add_cut(dot, part)
                    loose, is_connected = loose - part, False
            if is_connected:
                answers.append(grid.table(answer))
        if len(answers) > 1 or len(candidates) < _CANDIDATES:
            return answers[:2]


def solve(kind: str, text: str) -> list:
    """The answers, two at most."""
    return {"kenken": kenken, "galaxies": galaxies}[kind](text)
