"""Published puzzles, from text to a proof of uniqueness (for numberlink, to an answer), on one thread.

Times are CPU seconds. A puzzle that is not finished counts as the time limit.
"""

import json
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from ..harness import Bench, Run, ratio
from ..harness.cactus import draw_cactus

LOOPS = ["slitherlink", "masyu"]
KINDS = [*LOOPS, "simpleloop", "yajilin", "numberlink", "sudoku", "jigsaw-sudoku", "killer-sudoku", "kakuro"]
KINDS += ["blockparty", "shikaku", "starbattle", "tiles"]
PEERS = {"cpsat": "CP-SAT", "cadical": "CaDiCaL"}
EXTRAS = ("score", "corner_product", "monsters", "roughness")

Case = dict[str, Any]  # a line of the shared data
Runs = dict[str, list[Run]]  # by solver, in the order of the cases


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=20)
    parser.add_argument("--kinds", nargs="+", default=KINDS, choices=KINDS, metavar="KIND", help="the kinds to run")
    parser.add_argument("--engines", nargs="+", default=["auto"], choices=["auto", "links", "memo", "learn"])
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=list(PEERS))
    parser.add_argument("--sample", type=int, metavar="N", help="N puzzles of each kind, evenly spread over the sizes")
    parser.add_argument("--match", default="", metavar="TEXT", help="only puzzles with this in their id")
    parser.add_argument("--spoil", action="store_true", help="change or remove a clue of each slitherlink and masyu")
    parser.add_argument("--slowest", type=int, default=0, metavar="N", help="list the N slowest puzzles of each kind")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw a cactus plot, as SVG or PNG")


def solve(solver: str, kind: str, text: str) -> dict[str, Any]:
    """The answers, two at most, and for dlx the kind's further results."""
    wanted = 1 if kind == "numberlink" else 2
    if solver in PEERS:
        return {"answers": import_module(f"benchmarks.peers.{solver}").solve(kind, text, wanted)}
    import encoders

    result = encoders.solve(kind, text, unique=wanted == 2, engine=solver)
    answers = [answer for answer in (result.answer, result.other_answer) if answer is not None]
    return {"answers": answers, "extras": result.extras}


def _cases(bench: Bench, kind: str) -> tuple[list[Case], Case]:
    """The chosen puzzles, and the smallest of all, on which every solver warms up."""
    args = bench.args
    every = [json.loads(line) for line in (args.shared / "data/puzzles" / f"{kind}.jsonl").read_text().splitlines()]
    cases = [case for case in every if args.match in case["id"]]
    if args.sample and args.sample < len(cases):
        cases = [cases[(2 * k + 1) * len(cases) // (2 * args.sample)] for k in range(args.sample)]
    return [_spoiled(kind, case) for case in cases] if args.spoil else cases, every[0]


def _spoiled(kind: str, case: Case) -> Case:
    random = Random(case["id"])
    header, *rows = (line.split() for line in case["puzzle"].splitlines() if line.strip())
    r, c = random.choice([(r, c) for r, row in enumerate(rows) for c, token in enumerate(row) if token not in "-."])
    others = (
        "0123".replace(rows[r][c], "")
        if kind == "slitherlink"
        else {"w": "b", "b": "w", "1": "2", "2": "1"}[rows[r][c]]
    )
    rows[r][c] = random.choice([random.choice(others), "-"])
    return {"id": case["id"], "puzzle": "".join(" ".join(row) + "\n" for row in [header, *rows]), "unique": None}


def _check(bench: Bench, name: str, cases: list[Case], runs: Runs) -> None:
    """Every answer obeys the rules and matches the record, and all solvers agree on how many there are."""
    import encoders

    kind = encoders.kind(name)
    for k, case in enumerate(cases):
        puzzle, verdicts = kind.parse(case["puzzle"]), {}
        for solver, results in runs.items():
            what = f"{solver} on {case['id']}"
            if results[k].failure if solver in PEERS.values() else not bench.finished(results[k], what):
                continue
            answers, extras = results[k].value["answers"], results[k].value.get("extras")
            verdicts[solver] = len(answers)
            for answer in answers:
                bench.check(not (fault := kind.check(puzzle, answer)), f"{what}: {fault}")
            bench.check(answers[:1] != answers[1:] or not answers, f"{what}: the same answer twice")
            if "answer" in case:
                bench.check(len(answers) == 1 + (case["unique"] is False), f"{what}: {len(answers)} answers")
            if case["unique"] and name != "tiles":  # a jigsaw may be turned; its extras are compared
                bench.check(answers == [case["answer"]], f"{what}: not the recorded answer")
            for key in EXTRAS if extras is not None else ():
                bench.check(extras.get(key) == case.get(key), f"{what}: {key} is {extras.get(key)}")
        bench.check(len(set(verdicts.values())) <= 1, f"the numbers of answers to {case['id']} differ: {verdicts}")


def _total(runs: list[Run]) -> float:
    return sum(run.cpu for run in runs)


def run(bench: Bench) -> None:
    args = bench.args
    results: dict[str, tuple[list[Case], Runs]] = {}
    for kind in (kind for kind in args.kinds if kind in LOOPS or not args.spoil):
        cases, smallest = _cases(bench, kind)
        if not cases:
            continue
        runs: Runs = {}
        for solver in [*args.engines, *(peer for peer in args.peers if peer == "cpsat" or kind in LOOPS)]:
            calls = [(solver, kind, case["puzzle"]) for case in cases]
            label = PEERS.get(solver, "dlx" if solver == "auto" else f"dlx {solver}")
            runs[label] = bench.each(solve, calls, warm_up=(solver, kind, smallest["puzzle"]))
        bench.note(f"{kind}: " + ", ".join(f"{label} {_total(times):.3g}" for label, times in runs.items()))
        _check(bench, kind, cases, runs)
        results[kind] = cases, runs
        bench.saved[kind] = {s: {case["id"]: run.cpu for case, run in zip(cases, times)} for s, times in runs.items()}
    _report(bench, results)
    if args.plot and results:
        draw_cactus({kind: runs for kind, (_, runs) in results.items()}, args.plot)


def _report(bench: Bench, results: dict[str, tuple[list[Case], Runs]]) -> None:
    times, ratios, slowest = [], [], []
    for kind, (cases, runs) in results.items():
        (first, ours), *others = runs.items()
        for solver, each in runs.items():
            solved, cpu = sum(not run.failure for run in each), [run.cpu for run in each]
            peak = max(run.megabytes for run in each)
            times.append([kind, solver, f"{solved}/{len(each)}", sum(cpu), median(cpu), max(cpu), round(peak)])
        for solver, theirs in others:
            each = sorted((ratio(a.cpu, b.cpu), case["id"]) for a, b, case in zip(theirs, ours, cases))
            both = [(a, b) for a, b in zip(theirs, ours) if not (a.failure or b.failure)]
            finished = ratio(*map(_total, zip(*both))) if both else "-"
            lost = sum(speed < 1 for speed, _ in each)
            ratios.append([kind, solver, ratio(_total(theirs), _total(ours)), finished, lost, *each[0]])
        for k in sorted(range(len(cases)), key=lambda k: -ours[k].cpu)[: bench.args.slowest]:
            slowest.append([cases[k]["id"], ", ".join(f"{solver} {each[k].cpu:.3g}" for solver, each in runs.items())])
    title = "Spoiled puzzles" if bench.args.spoil else "Puzzles"
    bench.table(f"{title}: CPU seconds", ["kind", "solver", "solved", "total", "median", "worst", "peak MB"], times)
    if ratios:
        header = ["kind", "against", "in total", "where both finish", "puzzles slower", "least", "on"]
        bench.table(f"{title}: how many times faster {first} is", header, ratios)
    if slowest:
        bench.table(f"{title}: the slowest", ["puzzle", "CPU seconds"], slowest)
