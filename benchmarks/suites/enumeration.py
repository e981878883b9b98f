"""Counting every solution of the benchmark problems, on one thread.

Times are CPU seconds of search; those of programs include reading the file, which is negligible here.
"""

import shlex
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from ..harness import Bench, Run, geometric_mean, ratio, seconds, speed_up, timed
from ..harness.runs import TIMEOUT
from ..peers.exact_cover import READERS

Row = dict[str, Run]  # by solver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", nargs="+", metavar="NAME", help="some of the problems, not all")
    parser.add_argument("--engines", nargs="+", default=["links", "auto"], choices=["auto", "links", "memo", "learn"])
    parser.add_argument(
        "--kernels",
        nargs="+",
        default=[],
        choices=["off", "portable", "avx2", "avx512"],
        help="also run links on these",
    )
    parser.add_argument("--peers", nargs="*", default=list(READERS), choices=list(READERS))
    parser.add_argument(
        "--programs", nargs="+", default=[], metavar="PATH", help="peers that read a DLX file, such as DLX2 and SSXCC"
    )
    parser.add_argument(
        "--bounds-programs", nargs="+", default=[], metavar="PATH", help="the same for bounds, such as DLX3 and SSMCC"
    )


def count_with_dlx(path: str, engine: str) -> int:
    from dlx_core import Problem

    problem = Problem.read(path)
    with timed():
        return problem.count(engine=engine)


def count_with_package(path: str, name: str) -> int:
    count = READERS[name](path)
    with timed():
        return count()


def _commands(programs: list[str]) -> dict[str, list[str]]:
    commands = [[program] if Path(program).exists() else shlex.split(program) for program in programs]
    return {Path(command[0]).name: command for command in commands}


def run(bench: Bench) -> None:
    args, counts = bench.args, bench.counts()
    if unknown := set(args.problems or ()) - set(counts):
        raise SystemExit(f"there is no problem {min(unknown)}; choose from {', '.join(counts)}")
    ours = {engine: (engine, {}) for engine in args.engines}
    ours |= {f"links {kernel}": ("links", {"DLX_KERNEL": kernel}) for kernel in args.kernels}
    tiny = bench.scratch / "tiny.dlx"
    tiny.write_text("a b | c\na c:1\nb c:1\n")
    plain: dict[str, Row] = {}
    bounded: dict[str, Row] = {}
    for name in args.problems or counts:
        path = bench.problem(name)
        has_bounds = any("|" in item[1:] for item in path.read_text().partition("\n")[0].split())
        row = (bounded if has_bounds else plain)[name] = {}
        for label, (engine, env) in ours.items():
            row[label] = bench.once(count_with_dlx, path, engine, env=env)
            bench.finished(row[label], f"{label} on {name}")
        for peer in [] if has_bounds else args.peers:
            row[peer] = bench.once(count_with_package, path, peer, warm_up=[tiny, peer])
        for label, command in _commands(args.bounds_programs if has_bounds else args.programs).items():
            row[label] = bench.count_with(command, path)
        for label, result in row.items():
            bench.expect(result, counts[name], f"{label} on {name}")
        bench.note(f"{name}: " + ", ".join(f"{label} {seconds(result)}" for label, result in row.items()))
    _report(bench, "Enumeration", plain, list(ours), list(_commands(args.programs)))
    _report(bench, "Enumeration with bounds", bounded, list(ours), list(_commands(args.bounds_programs)))
    if "auto" in args.engines and len(args.engines) > 1:
        rows = [*plain.values(), *bounded.values()]
        totals = {engine: sum(row[engine].cpu for row in rows) for engine in args.engines}
        bench.table(
            "auto against each engine",
            ["engine", "finished", "total seconds", "auto / engine"],
            ([e, sum(not row[e].failure for row in rows), t, ratio(totals["auto"], t)] for e, t in totals.items()),
        )


def _report(bench: Bench, title: str, rows: dict[str, Row], ours: list[str], programs: list[str]) -> None:
    if not rows:
        return
    solvers = list(next(iter(rows.values())))
    bench.table(
        f"{title}: CPU seconds",
        ["problem", *solvers],
        ([name, *map(seconds, row.values())] for name, row in rows.items()),
    )
    peers = [solver for solver in solvers if solver not in ours]
    for rivals in [programs, peers] if programs not in ([], peers) else [peers]:
        fastest = {name: _fastest(row[rival] for rival in rivals) for name, row in rows.items()}
        if any(fastest.values()):
            lines = [[name, *(speed_up(fastest[name], row[label]) for label in ours)] for name, row in rows.items()]
            means = [_mean([(fastest[name], row[label]) for name, row in rows.items()]) for label in ours]
            caption = f"{title}: times faster than the best of {', '.join(rivals)}"
            bench.table(caption, ["problem", *ours], [*lines, ["geometric mean", *means]])


def _fastest(runs: Iterable[Run]) -> Run | None:
    return min((run for run in runs if run.failure in (None, TIMEOUT)), key=lambda run: run.cpu, default=None)


def _mean(pairs: list[tuple[Run | None, Run]]) -> str:
    """Only over all the problems: leaving out those that dlx did not finish would flatter it."""
    if any(peer is None or ours.failure for peer, ours in pairs):
        return "-"
    mean = geometric_mean(ratio(peer.cpu, ours.cpu) for peer, ours in pairs)
    return "over " * any(peer.failure for peer, _ in pairs) + f"{mean:.3g}"
