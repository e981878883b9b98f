"""A puzzle setter's work: sudoku batches, canonical forms and word grids. Times are CPU seconds.

`--tdoku` names a program, built from t-dillon/tdoku, that reads a sudoku on each line of standard input. In one search
for two solutions, it keeps the first. It prints that, followed by ` unique` if there is no other.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from typing import Any

from ..harness import Bench, Run, ratio, timed

BATCHES = {"17clue": 100, "top1465": 100, "hardest1106": 50, "hardest1905": 5}  # and the copies of each that are run
WORD_GRIDS = ["7x7", "7x8", "8x8", "8x9"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS), help="the parts to run")
    parser.add_argument("--tdoku", type=Path, metavar="PROGRAM", help="the peer for batches")
    parser.add_argument("--seeds", type=int, default=5, metavar="N", help="seeds for each word grid")
    parser.add_argument("--sizes", nargs="+", metavar="RxC", help="only word grids of these sizes")


def _lines(bench: Bench, name: str) -> list[str]:
    return (bench.args.shared / "data" / name).read_text().splitlines()


def _batch(bench: Bench, name: str, puzzles: list[str], answers: list[str], solver: str) -> float | None:
    """The seconds that a whole process takes."""
    (path := bench.scratch / "batch.txt").write_text("\n".join(puzzles) + "\n")
    if solver == "tdoku":
        run = bench.program([bench.args.tdoku], path)
    else:
        run = bench.dlx("puzzle", "sudoku", path, "--unique", "--jobs", 1, *solver.split()[1:])
    if not bench.finished(run, f"{solver} on {name}"):
        return None
    found = run.value.stdout.splitlines()
    found = [_brief(json.loads(line)) for line in found] if "json" in solver else found
    bench.check(found == [f"{answer} unique" for answer in answers], f"{solver}'s answers to {name}")
    return run.cpu


def _batches(bench: Bench) -> None:
    """From text to text. The time of a batch of two is that of starting up."""
    rows, solvers = [], ["dlx", "dlx --json"]
    if bench.args.tdoku:
        solvers.append("tdoku")
    for name, copies in BATCHES.items():
        puzzles, answers = (_lines(bench, f"sudoku/{name}{end}.txt") * copies for end in ("", ".solutions"))
        whole, net = {}, {}
        for solver in solvers:
            start_up, time = (_batch(bench, name, puzzles[:n], answers[:n], solver) for n in (2, len(puzzles)))
            if start_up is not None and time is not None:
                whole[solver], net[solver] = time, 1e6 * (time - start_up) / len(puzzles)
        row = [name, len(puzzles), *(net.get(solver, "") for solver in ("dlx", "dlx --json", "tdoku"))]
        has_both = {"dlx", "tdoku"} <= net.keys()
        rows.append([*row, *(ratio(times["dlx"], times["tdoku"]) if has_both else "" for times in (net, whole))])
    header = ["batch", "puzzles", "dlx", "with --json", "tdoku", "dlx / tdoku", "with start-up"]
    bench.table("Sudokus proved unique on one thread, in microseconds each", header, rows)


def _brief(result: dict[str, Any]) -> str:
    return "".join(str(digit) for row in result.get("answer", ()) for digit in row) + " unique" * result["unique"]


def canonicalise(grids: list[str]) -> list[tuple[str, int]]:
    from encoders.canon import canonical

    return [(form.grid, form.automorphisms) for form in map(canonical, grids)]


def canonicalise_twins(answer: list[list[int]]) -> bool:
    from encoders.canon import canonical, scramble

    text = "16 16\n" + "".join(" ".join(map(str, row)) + "\n" for row in answer)
    with timed():
        form = canonical(text)
    return canonical(scramble(text, 1)[0]).grid == form.grid


def _canon(bench: Bench) -> None:
    cases = [json.loads(line) for line in _lines(bench, "sudoku-canon/cases.jsonl")]
    grids = [case["grid"] for case in cases]
    nines = bench.once(canonicalise, grids, warm_up=[grids[:1]])
    if bench.finished(nines, "canon"):
        bench.check(nines.value == [[case["minlex"], case["automorphisms"]] for case in cases], "the minlex forms")
    large = [[case["answer"]] for case in map(json.loads, _lines(bench, "puzzles/sudoku.jsonl")) if case["rows"] == 16]
    runs = bench.each(canonicalise_twins, large[:5], warm_up=large[0])
    time = sum(bench.expect(run, True, "a scrambled 16x16 grid").cpu for run in runs)
    rows = [["9x9", len(grids), nines.cpu, ratio(len(grids), nines.cpu)], ["16x16", 5, time, ratio(5, time)]]
    bench.table("Canonical forms", ["size", "grids", "seconds", "a second"], rows)


def _spread(runs: list[Run]) -> list[object]:
    cpu = [run.cpu for run in runs]
    solved = sum(not run.failure for run in runs)
    return [f"{solved}/{len(runs)}", median(cpu), max(cpu), round(max(run.megabytes for run in runs))]


def fill_word_grid(size: str, dictionary: str, seed: int) -> str | None:
    """The fault in the grid, if there is one. Reading the dictionary is timed too."""
    import encoders

    with timed():
        result = encoders.solve("bigrams", size, dictionary=dictionary, seed=seed)
    return result.kind.check(result.puzzle, result.answer)


def _word_grids(bench: Bench) -> None:
    rows, words = [], bench.args.shared / "data/words/web2.gz"
    for size in (size for size in WORD_GRIDS if size in (bench.args.sizes or WORD_GRIDS)):
        runs = [bench.once(fill_word_grid, size, words, seed) for seed in range(bench.args.seeds)]
        for run in runs:
            bench.check(not bench.finished(run, f"bigrams {size}") or run.value is None, f"bigrams {size}: {run.value}")
        rows.append([size, *_spread(runs)])
    bench.table("Bigram grids on web2", ["size", "filled", "median", "worst", "peak MB"], rows)


PARTS = {"batch": _batches, "canon": _canon, "bigrams": _word_grids}


def run(bench: Bench) -> None:
    for part in bench.args.parts:
        PARTS[part](bench)
