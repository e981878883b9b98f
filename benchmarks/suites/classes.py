"""Counts up to symmetry, checked against published numbers, beside the plain count of the same problem.

Each problem is written as a DLX file and read back. Times are CPU seconds on one thread, with the imports that the
question needs.
"""

import subprocess
import sys
from argparse import ArgumentParser
from itertools import combinations, product
from math import factorial
from typing import Any

from ..harness import Bench, seconds, timed

# By name: the number of classes, and of symmetries. The comments name the sequences of the OEIS.
KNOWN = {
    "queens-12": (1787, 8),  # A002562
    "queens-14": (45_752, 8),
    "langford-12": (108_144, 2),  # A014552
    "pentominoes-5x12": (1010, 4),
    "pentominoes-6x10": (2339, 4),
    "soma-3x3x3": (240, 48),
    "tours-8": (580_717, 8),  # Hamiltonian cycles of a square grid, A209077
    "cubic-10": (21, factorial(10)),  # A005638
    "graphs-12": (165_091_172_592, factorial(12)),  # A000088
    "latin-5": (2, 6 * factorial(5) ** 3),  # main classes, A003090
    "latin-6": (12, 6 * factorial(6) ** 3),
    "latin-7": (147, 6 * factorial(7) ** 3),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", nargs="+", default=list(KNOWN), choices=list(KNOWN), metavar="NAME")


def _problem(name: str) -> Any:
    from dlx_core import Problem, SingleLoop

    family, size = name.split("-")
    if family == "queens" or "x" in size:
        puzzle = ["queens", size] if family == "queens" else ["polyomino", f"{size} {family}"]
        return Problem.parse(subprocess.check_output([sys.executable, "-m", "dlx_cli", "encode", *puzzle], text=True))
    n = int(size)
    if family == "langford":
        return Problem([[("digit", d), p, p + d + 1] for d in range(1, n + 1) for p in range(2 * n - d - 1)])
    if family == "latin":
        return Problem([[("cell", r, c), ("row", r, d), ("column", c, d)] for r, c, d in product(range(n), repeat=3)])
    if family in ("cubic", "graphs"):
        return Problem(combinations(range(n), 2), bounds=dict.fromkeys(range(n), 3 if family == "cubic" else (0, n)))
    cells = list(product(range(n), repeat=2))
    edges = [(a, b) for a, b in combinations(cells, 2) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
    around = {cell: [edge for edge in edges if cell in edge] for cell in cells}
    options = [
        {cell: None, **{edge: int(edge in pair) for edge in near}}
        for cell, near in around.items()
        for pair in combinations(near, 2)
    ]
    return Problem(options, secondary=edges, constraints=[SingleLoop(edges)])


def with_dlx(path: str, up_to_symmetry: bool) -> list[int] | int:
    from dlx_core import Problem, Stats

    problem, stats = Problem.read(path), Stats()
    with timed():
        if not up_to_symmetry:
            return problem.count()
        return [problem.count(up_to_symmetry=True, stats=stats), stats.counters["symmetries"]]


def run(bench: Bench) -> None:
    rows = []
    for name in bench.args.problems:
        path = bench.scratch / f"{name}.dlx"
        _problem(name).write(path)
        classes, plain = (bench.once(with_dlx, path, up_to_symmetry) for up_to_symmetry in (True, False))
        bench.finished(bench.expect(classes, list(KNOWN[name]), f"dlx on {name}"), f"dlx on {name}")
        rows.append([name, *(f"{number:,}" for number in KNOWN[name]), seconds(classes), seconds(plain)])
    header = ["problem", "classes", "symmetries", "up to symmetry", "plain count"]
    bench.table("Counts up to symmetry: CPU seconds", header, rows)
