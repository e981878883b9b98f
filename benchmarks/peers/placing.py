"""CP-SAT models of shikaku and star battle."""

from collections.abc import Iterator
from itertools import product

from .model import Model
from .text import Cell, Grid, regions


def shikaku(text: str) -> Model:
    grid = Grid(text)
    model = Model()
    covering: dict[Cell, list] = {cell: [] for cell in grid.tokens}
    for clue, token in grid.clues.items():
        for (top, left, bottom, right), flag in model.choose(_rectangles(grid, clue, int(token))).items():
            for cell in product(range(top, bottom + 1), range(left, right + 1)):
                covering[cell].append(flag)
    for flags in covering.values():
        model.add_exactly_one(flags)
    return model


def _rectangles(grid: Grid, clue: Cell, area: int) -> Iterator[tuple[int, int, int, int]]:
    """Those of this area that hold this clue and no other."""
    r, c = clue
    for height in range(1, min(area, grid.rows) + 1):
        width, rest = divmod(area, height)
        if not rest:
            for top in range(max(0, r - height + 1), min(r, grid.rows - height) + 1):
                for left in range(max(0, c - width + 1), min(c, grid.cols - width) + 1):
                    cells = product(range(top, top + height), range(left, left + width))
                    if not any(cell in grid.clues and cell != clue for cell in cells):
                        yield top, left, top + height - 1, left + width - 1


def starbattle(text: str) -> Model:
    grid = Grid(text)
    model = Model()
    labels = {cell: label for cell, label in grid.tokens.items() if label not in ("#", "@")}
    star = model.choose(labels)
    for cells in grid.lines() + list(regions(labels).values()):
        model.add_total((star[cell] for cell in cells if cell in star), grid.extra[0])
    for r, c in product(range(grid.rows - 1), range(grid.cols - 1)):
        model.add_at_most_one(star[cell] for cell in product((r, r + 1), (c, c + 1)) if cell in star)
    return model
