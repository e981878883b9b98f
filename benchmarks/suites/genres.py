"""Published puzzles of the kinds in `data/genres`, from text to a proof of uniqueness, beside cspuz_core.

`--cspuz` names a program, built from semiexp/cspuz_core with its Glucose, that reads lines `KIND URL`. For each, it
calls that kind's functions to read and to solve, and prints a word (`solved` if it was) and the seconds taken.
Kenken and galaxies, which cspuz_core lacks, are compared with CP-SAT. dlx's times are CPU seconds.
"""

import json
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from ..harness import Bench, Run, ratio

KINDS = ["heyawake", "lits", "nurikabe", "nurimisaki", "hitori", "kurodoko", "cave", "norinori", "tapa", "nonogram"]
KINDS += ["akari", "shakashaka", "fillomino", "hashi", "slant", "skyscrapers", "galaxies", "kenken"]
FOR_CPSAT = ("galaxies", "kenken")

Case = dict[str, Any]  # a line of the shared data


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=10)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, metavar="KIND", help="by default, all that dlx has")
    parser.add_argument("--cspuz", type=Path, metavar="PROGRAM", help="the peer; without it, only dlx is run")
    parser.add_argument("--cpsat", action="store_true", help="run CP-SAT on the kinds that cspuz_core lacks")


def solve(solver: str, kind: str, text: str) -> list[Any]:
    """The answers, two at most."""
    if solver == "cpsat":
        return import_module("benchmarks.peers.genres").solve(kind, text)
    import encoders

    result = encoders.solve(kind, text, unique=True)
    return [answer for answer in (result.answer, result.other_answer) if answer is not None]


def _solved(bench: Bench, solver: str, name: str, cases: list[Case]) -> list[Run]:
    import encoders

    kind, calls = encoders.kind(name), [(solver, name, case["puzzle"]) for case in cases]
    runs = bench.each(solve, calls, warm_up=calls[0])
    for case, run in zip(cases, runs):
        what = f"{solver} on {case['id']}"
        if not run.failure if solver == "cpsat" else bench.finished(run, what):
            faults = [kind.check(kind.parse(case["puzzle"]), answer) for answer in run.value]
            bench.check(run.value and not any(faults), f"{what}: {faults}")
            bench.check(not case["unique"] or run.value == [case["answer"]], f"{what}: not just the recorded answer")
    return runs


def _cspuz_seconds(bench: Bench, kind: str, case: Case) -> float | None:
    line = bench.scratch / "line"
    line.write_text(f"{kind} {case['url']}\n")
    run = bench.program([bench.args.cspuz], stdin=line)
    words = [] if run.failure else run.value.stdout.split()
    return float(words[1]) if words[:1] == ["solved"] else None


def _peer_seconds(bench: Bench, kind: str, cases: list[Case]) -> list[float | None]:
    """The peer's time for each puzzle, or None where it did not finish or was not run."""
    if kind in FOR_CPSAT and bench.args.cpsat:
        return [None if run.failure else run.cpu for run in _solved(bench, "cpsat", kind, cases)]
    if kind not in FOR_CPSAT and bench.args.cspuz:
        return [_cspuz_seconds(bench, kind, case) for case in cases]
    return [None] * len(cases)


def run(bench: Bench) -> None:
    import encoders

    rows, against_cspuz = [], []
    for kind in bench.args.kinds or [kind for kind in KINDS if kind in encoders.kinds()]:
        lines = (bench.args.shared / "data/genres" / f"{kind}.jsonl").read_text().splitlines()
        cases = list(map(json.loads, lines))
        ours, theirs = _solved(bench, "dlx", kind, cases), _peer_seconds(bench, kind, cases)
        cpu, solved = [run.cpu for run in ours], sum(not run.failure for run in ours)
        peak = round(max(run.megabytes for run in ours))
        row = [kind, f"{solved}/{len(cases)}", sum(cpu), 1000 * median(cpu), max(cpu), peak, "", "", ""]
        if both := [(seconds, run.cpu) for seconds, run in zip(theirs, ours) if seconds and not run.failure]:
            peer_total, our_total = map(sum, zip(*both))
            row[-3:] = f"{len(cases) - theirs.count(None)}/{len(cases)}", peer_total, ratio(peer_total, our_total)
            if kind not in FOR_CPSAT:
                against_cspuz.append(peer_total / our_total)
        rows.append(row)
        bench.note(f"{kind}: {sum(cpu):.3g} s")
    header = ["kind", "solved", "total s", "median ms", "worst s", "peak MB", "peer solved", "peer s", "times faster"]
    bench.table("Genres; the last two columns are for the puzzles that both finish", header, rows)
    if against_cspuz:
        bench.table(
            "Against cspuz_core", ["kinds", "geometric mean"], [[len(against_cspuz), geometric_mean(against_cspuz)]]
        )
