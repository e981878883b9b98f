"""Problems on which reasoning matters more than the speed of a node, and counts with and without symmetry.

Times are CPU seconds of search on one thread. Those of dlx include importing whatever its scouts need, and those of
programs include reading the file.
"""

import json
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from random import Random

from ..harness import Bench, Run, geometric_mean, ratio, seconds, speed_up, timed
from ..peers.covers import SOLVERS

PARTS = ["hard", "symmetric", "uneven"]
SYMMETRIC = ["queens-14", "langford-12", "transversals-13", "pentacube-2x5x6", "macmahon-4x6"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--problems", nargs="+", metavar="NAME", help="some of the hard problems, not all")
    parser.add_argument("--shuffles", type=int, default=2, metavar="N", help="also shuffle each hard problem N times")
    parser.add_argument("--peers", nargs="*", default=list(SOLVERS), choices=list(SOLVERS))
    parser.add_argument("--programs", nargs="+", default=[], metavar="PATH", help="Knuth's, such as DLX2 and SSXCC")
    parser.add_argument("--bounds-programs", nargs="+", default=[], metavar="PATH", help="such as DLX3 and SSMCC")


def with_dlx(path: str, wanted: int | None, engine: str = "auto", shuffle: int = 0) -> int:
    """The number of solutions, up to `wanted`. Any `shuffle` but 0 is a seed for the order of everything."""
    from dlx_core import Problem

    problem, random = Problem.read(path), Random(shuffle)
    if shuffle:

        def shuffled(things: Iterable) -> list:
            return sorted(things, key=lambda _: random.random())

        options, primary, secondary = map(shuffled, (problem.options, problem.primary, problem.secondary))
        problem = Problem(map(shuffled, options), primary=primary, secondary=secondary, bounds=dict(problem.bounds))
    with timed():
        return problem.count(engine=engine) if wanted is None else int(problem.first(engine=engine) is not None)


def with_peer(path: str, wanted: int | None, name: str) -> int:
    from dlx_core import Problem

    return SOLVERS[name](Problem.read(path), wanted)


def run(bench: Bench) -> None:
    if "hard" in bench.args.parts:
        _hard(bench)
    if "symmetric" in bench.args.parts:
        _symmetric(bench)
    if "uneven" in bench.args.parts:
        _uneven(bench)


def _fastest_program(bench: Bench, path: Path, wanted: int | None, expected: int) -> Run | None:
    has_bounds = any("|" in item[1:] for item in path.read_text().partition("\n")[0].split())
    programs = bench.args.bounds_programs if has_bounds else bench.args.programs
    runs = [bench.count_with([program, *([f"t{wanted}"] if wanted else [])], path) for program in programs]
    for program, result in zip(programs, runs):
        bench.expect(result, expected, f"{program} on {path.stem}")
    return min(runs, key=lambda result: (result.failure not in (None, "timeout"), result.cpu), default=None)


def _hard(bench: Bench) -> None:
    args, folder = bench.args, bench.args.shared / "bench"
    known, rows = json.loads((folder / "hard.json").read_text()), []
    if unknown := set(args.problems or ()) - set(known):
        raise SystemExit(f"there is no problem {min(unknown)}; choose from {', '.join(known)}")
    for name in args.problems or known:
        subprocess.run([sys.executable, folder / "hard.py", bench.scratch, name], check=True)
        path, answer = bench.scratch / f"{name}.dlx", known[name]
        wanted, expected = (None, answer["count"]) if answer["question"] == "count" else (1, int(answer["solvable"]))
        ours = [bench.once(with_dlx, path, wanted, "auto", shuffle) for shuffle in range(args.shuffles + 1)]
        for result in ours:
            bench.finished(bench.expect(result, expected, f"dlx on {name}"), f"dlx on {name}")
        peers = [bench.expect(bench.once(with_peer, path, wanted, p), expected, f"{p} on {name}") for p in args.peers]
        slowest = max(ours[1:], key=lambda result: result.cpu, default=None)
        others = map(seconds, [_fastest_program(bench, path, wanted, expected), *peers])
        question = "count" if wanted is None else "find" if expected else "refute"
        megabytes = round(max(result.megabytes for result in ours))
        rows.append([name, question, seconds(ours[0]), seconds(slowest), megabytes, *others])
        bench.note(" ".join(map(str, rows[-1])))
    header = ["problem", "question", "dlx", "slowest shuffle", "MB", "Knuth's fastest", *args.peers]
    bench.table("Hard problems: CPU seconds", header, rows)


def _symmetric(bench: Bench) -> None:
    counts, rows, gains, over_programs = bench.counts(), [], [], []
    for name in SYMMETRIC:
        path = bench.problem(name)
        links, auto = (bench.once(with_dlx, path, None, engine) for engine in ("links", "auto"))
        for result in links, auto:
            bench.finished(bench.expect(result, counts[name], f"dlx on {name}"), f"dlx on {name}")
        program = _fastest_program(bench, path, None, counts[name])
        rows.append([name, *map(seconds, (links, auto, program)), speed_up(links, auto), speed_up(program, auto)])
        gains.append(ratio(links.cpu, auto.cpu))
        over_programs += [ratio(program.cpu, auto.cpu)] if program else []
    rows.append(
        ["geometric mean", "", "", "", *(geometric_mean(some) if some else "-" for some in (gains, over_programs))]
    )
    header = ["problem", "links", "auto", "Knuth's fastest", "times faster than links", "than Knuth's"]
    bench.table("Symmetric counts: CPU seconds", header, rows)


def _uneven(bench: Bench) -> None:
    rows = []
    for name in [*SYMMETRIC, "words-4x5"]:
        path = _without_symmetry(bench, name)
        links, auto = (bench.once(with_dlx, path, None, engine) for engine in ("links", "auto"))
        if bench.finished(links, f"links on {path.stem}") and bench.finished(auto, f"auto on {path.stem}"):
            bench.expect(auto, links.value, f"auto on {path.stem}")
        rows.append([name, seconds(links), seconds(auto), ratio(auto.cpu, links.cpu)])
    bench.table("With a few options removed: CPU seconds", ["problem", "links", "auto", "auto / links"], rows)


def _without_symmetry(bench: Bench, name: str) -> Path:
    """The problem without three of its options, which are drawn at random."""
    header, *options = bench.problem(name).read_text().splitlines(keepends=True)
    gone = Random(0).sample(range(len(options)), 3)
    path = bench.scratch / f"{name}-uneven.dlx"
    path.write_text("".join([header, *(option for k, option in enumerate(options) if k not in gone)]))
    return path
