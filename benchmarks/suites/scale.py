"""Large inputs, deep solutions, many small questions and start-up time. Times are CPU seconds unless said otherwise."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from ..harness import Bench, peak_megabytes, ratio, seconds, speed_up, timed
from ..peers.exact_cover import xcover

Rows = Iterator[tuple[str, object]]
TINY = "a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n"
BARE_TYPER = "import typer\ndef main(file: str): print(file)\ntyper.run(main)"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS), help="the parts to run")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="make everything N times smaller")


def _write_wide(path: Path, options: int) -> Path:
    """Options of five items each. The first of them are a solution, which is found at once."""
    items, random = max(options // 500, 2) * 5, Random(1)
    with path.open("w") as file:
        print(*(f"i{k}" for k in range(items)), file=file)
        for k in range(options):
            chosen = range(5 * k, 5 * k + 5) if 5 * k < items else random.sample(range(items), 5)
            file.write(" ".join([f"i{item}" for item in chosen]) + "\n")
    return path


def read_with_dlx(path: str) -> int:
    """Ready means that the search has begun."""
    from dlx_core import GaveUp, Problem

    with timed():
        problem = Problem.read(path)
        with suppress(GaveUp):
            problem.first(max_nodes=1)
    return len(problem.options)


def read_with_xcover(path: str) -> None:
    """Only up to its arrays: setting up its search comes on top."""
    xcover(path)


def _reading(bench: Bench) -> Rows:
    size = 1_000_000 // bench.args.shrink
    small, large = (_write_wide(bench.scratch / f"{n}.dlx", n) for n in (size // 10, size))
    tiny = _write_wide(bench.scratch / "warm.dlx", 10)
    tenth = bench.expect(bench.once(read_with_dlx, small, warm_up=[tiny]), size // 10, "reading")
    whole = bench.expect(bench.once(read_with_dlx, large, warm_up=[tiny]), size, "reading")
    peer = bench.once(read_with_xcover, large, warm_up=[tiny])
    yield f"{size:,} options of five items, read and ready", seconds(whole)
    yield "  peak MB", round(whole.megabytes)
    yield "  xcover", seconds(peer)
    yield "  xcover's peak MB", round(peer.megabytes)
    yield "  times faster than xcover", speed_up(peer, whole)
    yield "  times as long as a tenth of the input", ratio(whole.cpu, tenth.cpu)


def solve_deep(depth: int) -> bool:
    """Dominoes and single squares in a strip: there is a choice at every level."""
    from dlx_core import Problem

    problem = Problem([option for k in range(depth) for option in ([k], [k, k + 1])][:-1])
    with timed():
        solution = problem.first()
    return len(solution) == depth and problem.verify(solution)


def _depth(bench: Bench) -> Rows:
    depth = 100_000 // bench.args.shrink
    tenth, whole = (bench.once(solve_deep, n, warm_up=[10]) for n in (depth // 10, depth))
    yield f"a solution {depth:,} options deep", seconds(bench.expect(whole, True, "the deep problem"))
    yield "  times as long as a tenth of the depth", ratio(whole.cpu, tenth.cpu)


def solve_many(times: int) -> tuple[bool, float]:
    """Each problem is built anew. Returns whether all were right, and the growth after the first tenth."""
    from dlx_core import Problem

    options = [line.split() for line in TINY.splitlines()[1:]]
    right, before = True, 0.0
    for k in range(times):
        right &= Problem(options).first() == (0, 3, 4)
        if k == times // 10:
            before = peak_megabytes()
    return right, peak_megabytes() - before


def _tiny(bench: Bench) -> Rows:
    times = 1_000_000 // bench.args.shrink
    run = bench.once(solve_many, times, warm_up=[1])
    yield f"{times:,} tiny problems, built and solved", seconds(run)
    if bench.finished(run, "tiny problems"):
        bench.check(run.value[0], "a tiny problem was solved wrongly")
        yield "  growth in MB", run.value[1]


def _start_up(bench: Bench) -> Rows:
    path = bench.scratch / "tiny.dlx"
    path.write_text(TINY)
    # As when installed, both sides find their bytecode: the first round writes it.
    env = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(bench.scratch / "bytecode")}
    bare_command = [sys.executable, "-c", BARE_TYPER, path]
    pairs = [(bench.dlx("solve", path, env=env), bench.program(bare_command, env=env)) for _ in range(8)]
    bench.check(all(run.value and run.value.stdout == "c e\na d f\nb g\n" for run, _ in pairs), "dlx solve, tiny file")
    ours, bare = (min(run.wall for run in runs) for runs in zip(*pairs))
    yield "dlx solve on a tiny file, wall seconds", ours
    yield "  a bare Typer command", bare
    yield "  difference", ours - bare


PARTS = {"reading": _reading, "depth": _depth, "tiny": _tiny, "start-up": _start_up}


def run(bench: Bench) -> None:
    bench.table("Scale", ["measure", "figure"], [row for part in bench.args.parts for row in PARTS[part](bench)])
