"""Families of problems with well-known counts."""

from itertools import combinations, product

from dlx_core import Problem, SingleLoop


def queens(n):
    return Problem(
        [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r in range(n) for c in range(n)],
        secondary=[(name, k) for name in ("up", "down") for k in range(-n, 2 * n)],
    )


def dominoes(rows, columns):
    cells = list(product(range(rows), range(columns)))
    return Problem([[u, v] for u, v in grid_edges(rows, columns)], primary=cells)


def pigeons(n):
    """n pigeons in n - 1 holes: no solution, and no short proof of that."""
    return Problem(
        [[p, ("hole", h)] for p in range(n) for h in range(n - 1)], secondary=[("hole", h) for h in range(n)]
    )


def grid_edges(rows, columns):
    cells = product(range(rows), range(columns))
    return [((r, c), (y, x)) for r, c in cells for y, x in [(r, c + 1), (r + 1, c)] if y < rows and x < columns]


def cycles(edges, degrees=(0, 2)):
    """The cycles of a graph; with degrees (2,), the Hamiltonian ones."""
    around = {}
    for edge in edges:
        for v in edge:
            around.setdefault(v, []).append(edge)
    options = [
        {v: None, **{edge: int(edge in on) for edge in near}}
        for v, near in around.items()
        for degree in degrees
        for on in combinations(near, degree)
    ]
    return Problem(options, primary=around, secondary=edges, constraints=[SingleLoop({edge: edge for edge in edges})])


def free(vertices, constraint):
    """Each vertex is on or off as it likes."""
    options = [{f"choose {vertex}".replace(" ", "-"): None, vertex: on} for vertex in vertices for on in (0, 1)]
    return Problem(options, secondary=vertices, constraints=[constraint])
