"""The clean `grid` format, and the geometry that the models share."""

from collections import defaultdict
from collections.abc import Iterator

Cell = tuple[int, int]
Edge = tuple[Cell, Cell]
EMPTY = ("-", ".")


class Grid:
    """`tokens` maps every cell to its text, and `labels` does so for the second block of lines, if there is one."""

    def __init__(self, text: str) -> None:
        header, *lines = (line.split() for line in text.splitlines() if line.strip())
        self.rows, self.cols, *self.extra = map(int, header)
        self.tokens = _by_cell(lines[: self.rows])
        self.labels = _by_cell(lines[self.rows :])
        self.clues = {cell: token for cell, token in self.tokens.items() if token not in EMPTY}

    def lines(self) -> list[list[Cell]]:
        rows, cols = range(self.rows), range(self.cols)
        return [[(r, c) for c in cols] for r in rows] + [[(r, c) for r in rows] for c in cols]

    def ray(self, cell: Cell, step: Cell) -> Iterator[Cell]:
        """The cells from the one after `cell` to the border."""
        while (cell := (cell[0] + step[0], cell[1] + step[1])) in self.tokens:
            yield cell

    def table(self, values: dict[Cell, int]) -> list[list[int]]:
        return [[values.get((r, c), 0) for c in range(self.cols)] for r in range(self.rows)]


def _by_cell(lines: list[list[str]]) -> dict[Cell, str]:
    return {(r, c): token for r, line in enumerate(lines) for c, token in enumerate(line)}


def regions(labels: dict[Cell, str]) -> dict[str, list[Cell]]:
    cells = defaultdict(list)
    for cell, label in labels.items():
        cells[label].append(cell)
    return cells


def edges_among(cells: dict[Cell, object]) -> list[Edge]:
    return [((r, c), other) for r, c in cells for other in ((r, c + 1), (r + 1, c)) if other in cells]
