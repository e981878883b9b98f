"""The local rules of slitherlink and masyu as DIMACS clauses over the edges; "one loop" is left to the solver."""

from itertools import combinations

from .text import Edge, Grid

NEVER = 1  # the variable of every edge that leaves the board


class LoopClauses:
    """Vertices are numbered row by row, with a margin of two so that looking past the border needs no test."""

    def __init__(self, kind: str, text: str) -> None:
        grid = Grid(text)
        lattice = kind == "slitherlink"
        rows, cols = grid.rows + lattice, grid.cols + lattice
        self.width = width = cols + 2
        self.vertices = [(r + 2) * width + c for r in range(rows) for c in range(cols)]
        self.ends = [(0, 0)] * (NEVER + 1)  # by variable
        self.east, self.south = ([NEVER] * ((rows + 4) * width) for _ in "es")
        for v in self.vertices:
            if v % width + 1 < cols:
                self.east[v] = len(self.ends)
                self.ends.append((v, v + 1))
            if v // width < rows + 1:
                self.south[v] = len(self.ends)
                self.ends.append((v, v + width))
        self.edges = range(NEVER + 1, len(self.ends))
        clues = {(r + 2) * width + c: token for (r, c), token in grid.clues.items()}
        self.visited = {} if lattice else clues
        self.needs = [list(self.edges)]  # the clauses that can fail when whole cycles are taken away
        self.limits = [[-NEVER]]  # the others
        for v in self.vertices:
            if v not in self.visited:
                self._none_or_two(*self._spokes(v))
        for v, token in clues.items():
            (self._number if lattice else self._pearl)(v, token)

    def _spokes(self, v: int) -> tuple[int, int, int, int]:
        return self.east[v], self.south[v], self.east[v - 1], self.south[v - self.width]

    def _none_or_two(self, a: int, b: int, c: int, d: int) -> None:
        self.limits += (
            [-a, -b, -c], [-a, -b, -d], [-a, -c, -d], [-b, -c, -d],
            [-a, b, c, d], [a, -b, c, d], [a, b, -c, d], [a, b, c, -d],
        )  # fmt: skip

    def _number(self, v: int, token: str) -> None:
        sides = (self.east[v], self.south[v], self.east[v + self.width], self.south[v + 1])
        self.limits += map(list, combinations([-side for side in sides], int(token) + 1))
        self.needs += map(list, combinations(sides, 5 - int(token)))

    def _pearl(self, v: int, token: str) -> None:
        e, s, w, n = self._spokes(v)
        ee, ss, ww, nn = self.east[v + 1], self.south[v + self.width], self.east[v - 2], self.south[v - 2 * self.width]
        if token in ("w", "1"):
            self.needs.append([e, s])
            self.limits += ([-e, w], [e, -w], [-s, n], [s, -n], [-e, -s], [-e, -ee, -ww], [-s, -ss, -nn])
        else:
            self.needs += ([e, w], [s, n])
            self.limits += ([-e, -w], [-s, -n], [-e, ee], [-s, ss], [-w, ww], [-n, nn])

    def answer(self, on: list[int]) -> list[Edge]:
        width = self.width
        pairs = (self.ends[edge] for edge in on)
        return [((u // width - 2, u % width), (v // width - 2, v % width)) for u, v in pairs]
