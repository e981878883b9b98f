"""Counts that are too large to enumerate: tilings beside Knuth's DLX6, and graphs beside Graphillion.

Times are CPU seconds on one thread, without building the problem. Each solver gets the problem row by row, the order
that suits the peers; dlx also gets it shuffled. DLX6 counts modulo 2**64, so that is how its counts are checked.
"""

import shlex
from argparse import ArgumentParser
from itertools import combinations, product
from pathlib import Path
from random import Random
from typing import Any

from ..harness import Bench, Run, seconds, speed_up, timed

SHAPES = {
    "domino": ["##"],
    "tromino": ["## #."],
    "tetromino": ["####", "### #..", "### .#.", "## ##", "##. .##"],
}
TILINGS = {
    ("domino", 12, 12): 53_060_477_521_960_000,
    ("domino", 16, 16): 2_444_888_770_250_892_795_802_079_170_816,
    ("tromino", 24, 10): 3_500_449_641_804_493_332_918,
    ("tetromino", 8, 8): 19_077_209_438,
}
GRAPHS = {  # by vertices
    ("hamiltonian", 8, 8): 4_638_576,
    ("hamiltonian", 10, 10): 467_260_456_608,
    ("cycles", 9, 9): 2_318_527_339_461_265,
    ("slitherlink", 9, 9): 2_318_527_339_461_265,  # through the encoder, on 8x8 cells without clues
    ("connected", 10, 10): 284_374_318_545_830_329_487_309_785,
}

Cell = tuple[int, int]


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=60)
    parser.add_argument("--engine", default="auto", choices=["auto", "memo"])
    parser.add_argument("--dlx6", metavar="COMMAND", help="Knuth's DLX6; as published it needs --memory 50000")
    parser.add_argument("--peers", nargs="*", default=["graphillion"], choices=["graphillion"])
    parser.add_argument("--match", default="", metavar="TEXT", help="only problems with this in their name")


def _forms(picture: str) -> set[tuple[Cell, ...]]:
    cells = [(r, c) for r, row in enumerate(picture.split()) for c, mark in enumerate(row) if mark == "#"]
    images = [
        sorted((a * c, b * r) if turn else (a * r, b * c) for r, c in cells)
        for turn, a, b in product((False, True), (1, -1), (1, -1))
    ]
    return {tuple((r - image[0][0], c - image[0][1]) for r, c in image) for image in images}


def _edges(rows: int, columns: int) -> list[tuple[Cell, Cell]]:
    cells = product(range(rows), range(columns))
    return [((r, c), (y, x)) for r, c in cells for y, x in [(r, c + 1), (r + 1, c)] if y < rows and x < columns]


def _problem(name: str, rows: int, columns: int) -> Any:
    from dlx_core import Connected, Problem, SingleLoop

    cells = {(r, c): f"{r},{c}" for r, c in product(range(rows), range(columns))}
    if name in SHAPES:
        forms = sorted(form for picture in SHAPES[name] for form in _forms(picture))
        placed = [[cells.get((r + y, c + x)) for y, x in form] for r, c in cells for form in forms]
        return Problem([option for option in placed if all(option)], primary=cells.values())
    if name == "slitherlink":
        import encoders

        kind = encoders.kind(name)
        return kind.part(kind.parse(("." * (columns - 1) + "\n") * (rows - 1)), 1, 0)[0].problem
    edges = _edges(rows, columns)
    if name == "connected":
        choices = [{label: None, cell: on} for cell, label in cells.items() for on in (0, 1)]
        return Problem(choices, primary=cells.values(), secondary=cells, constraints=[Connected(edges)])
    options = [
        {vertex: None, **{edge: int(edge in on) for edge in near}}
        for vertex in cells
        for near in [[edge for edge in edges if vertex in edge]]
        for degree in ((2,) if name == "hamiltonian" else (0, 2))
        for on in combinations(near, degree)
    ]
    return Problem(options, primary=cells, secondary=edges, constraints=[SingleLoop({edge: edge for edge in edges})])


def count_with_dlx(name: str, rows: int, columns: int, engine: str, shuffle: bool) -> int:
    from dlx_core import Problem

    problem = _problem(name, rows, columns)
    if shuffle:
        options, primary, secondary = (
            Random(1).sample(list(part), len(part)) for part in (problem.options, problem.primary, problem.secondary)
        )
        problem = Problem(options, primary=primary, secondary=secondary, constraints=problem.constraints)
    with timed():
        return problem.count(engine=engine)


def count_with_graphillion(name: str, rows: int, columns: int) -> int:
    from graphillion import GraphSet

    GraphSet.set_universe(_edges(rows, columns), traversal="as-is")
    with timed():
        if name == "connected":
            return GraphSet.induced_graphs().len() + rows * columns  # it leaves out the single vertices
        return GraphSet.cycles(is_hamilton=name == "hamiltonian").len()


def _count_with_peer(bench: Bench, case: tuple[str, int, int], count: int) -> Run | None:
    program = bench.args.dlx6
    if case in GRAPHS and bench.args.peers:
        return bench.expect(
            bench.once(count_with_graphillion, *case, warm_up=[case[0], 6, 6]), count, f"Graphillion on {case}"
        )
    if case in TILINGS and program:
        path = bench.scratch / "tiling.dlx"
        _problem(*case).write(path)
        command = [program] if Path(program).exists() else shlex.split(program)
        return bench.expect(bench.count_with(command, path), count % 2**64, f"DLX6 on {case}")
    return None


def run(bench: Bench) -> None:
    engine = bench.args.engine
    for title, peer, cases in ("Tilings", "DLX6", TILINGS), ("Graphs", "Graphillion", GRAPHS):
        rows = []
        for case, count in cases.items():
            name = "{}-{}x{}".format(*case)
            if bench.args.match not in name:
                continue
            ours = [
                bench.once(count_with_dlx, *case, engine, shuffle, warm_up=[case[0], 6, 6, engine, False])
                for shuffle in (False, True)
            ]
            for result in ours:
                bench.finished(bench.expect(result, count, f"dlx on {name}"), f"dlx on {name}")
            theirs = _count_with_peer(bench, case, count)
            megabytes = round(max(result.megabytes for result in ours))
            rows.append([name, count, *map(seconds, [*ours, theirs]), speed_up(theirs, ours[0]), megabytes])
            bench.note(f"{name}: dlx {seconds(ours[0])}, {peer} {seconds(theirs)}")
        if rows:
            header = ["problem", "count", "dlx", "dlx, shuffled", peer, "times faster", "dlx MB"]
            bench.table(f"{title}: CPU seconds", header, rows)
