"""Published variant sudokus, from text to a proof of uniqueness, beside CP-SAT. The times are CPU seconds."""

import json
import warnings
from argparse import ArgumentParser
from importlib import import_module
from statistics import geometric_mean, median
from typing import Any

from ..harness import Bench, Run, ratio

FILES = ("fpuzzles", "overlapping")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=60)
    parser.add_argument("--peers", nargs="*", choices=["cpsat"], default=["cpsat"], help="with none, only dlx is run")


def solve(solver: str, text: str, layout: str | None) -> list[Any]:
    """The answers, two at most."""
    import encoders

    warnings.filterwarnings("ignore", "these parts of the link")
    if solver == "cpsat":
        return import_module("benchmarks.peers.variants").solve(text, layout)
    result = encoders.solve("sudoku", text, unique=True, layout=layout)
    return [answer for answer in (result.answer, result.other_answer) if answer is not None]


def _solved(bench: Bench, solver: str, cases: list[dict[str, Any]]) -> list[Run]:
    calls = [(solver, case.get("url") or case["puzzle"], case.get("layout")) for case in cases]
    runs = bench.each(solve, calls, warm_up=calls[0])
    for case, run in zip(cases, runs):
        what = f"{solver} on {case['id']}"
        if not run.failure if solver == "cpsat" else bench.finished(run, what):
            bench.check(run.value == [case["answer"]], f"{what}: not just the recorded answer")
    return runs


def run(bench: Bench) -> None:
    rows = []
    for file in FILES:
        cases = list(map(json.loads, (bench.args.shared / f"data/variants/{file}.jsonl").read_text().splitlines()))
        runs = {solver: _solved(bench, solver, cases) for solver in ("dlx", *bench.args.peers)}
        for solver, own in runs.items():
            cpu, solved = [run.cpu for run in own], sum(not run.failure for run in own)
            peak = round(max(run.megabytes for run in own))
            row = [file, solver, f"{solved}/{len(cases)}", sum(cpu), 1000 * median(cpu), max(cpu), peak, "", ""]
            both = [(run.cpu, ours.cpu) for run, ours in zip(own, runs["dlx"]) if not (run.failure or ours.failure)]
            if solver != "dlx" and both:
                row[-2:] = ratio(*map(sum, zip(*both))), geometric_mean(theirs / ours for theirs, ours in both)
            rows.append(row)
    header = ["puzzles", "solver", "solved", "total s", "median ms", "worst s", "peak MB", "total", "geometric mean"]
    bench.table("Variant sudokus; the last two columns are times as multiples of dlx's", header, rows)
