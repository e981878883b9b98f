"""Proofs that published puzzles have exactly one answer, from `dlx encode` and `dlx certify`. Times are CPU seconds.

Without its last clause, each formula must have a model that `dlx decode` turns into the recorded answer.
With `--drat-trim`, that program must accept each proof.
"""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from dlx_core import Problem

from ..harness import Bench, Run, seconds

KINDS = ["slitherlink", "masyu", "kakuro", "nurikabe"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--kinds", nargs="+", default=KINDS, metavar="KIND", help="any that have published puzzles")
    parser.add_argument("--drat-trim", type=Path, metavar="PROGRAM", help="without it, the proofs are not checked")
    parser.add_argument(
        "--ranks", nargs="+", type=float, default=[0.5, 0.9], metavar="R", help="by size: 0 is the least, 1 the largest"
    )


def model_without_last_clause(formula: str, n_options: int) -> list[int] | None:
    """The options that are chosen in it."""
    from pysat.solvers import Cadical195

    with open(formula) as lines, Cadical195() as solver:
        *clauses, last = ([*map(int, line.split()[:-1])] for line in lines if line[0] not in "cp")
        solver.append_formula(clauses)
        if not solver.solve([-literal for literal in last]):
            return None
        return [literal - 1 for literal in solver.get_model()[:n_options] if literal > 0]


def _cases(bench: Bench, kind: str) -> list[dict[str, Any]]:
    paths = [bench.args.shared / "data" / folder / f"{kind}.jsonl" for folder in ("puzzles", "genres")]
    cases = [json.loads(line) for path in paths if path.exists() for line in path.read_text().splitlines()]
    cases = sorted((case for case in cases if case["unique"]), key=lambda case: case["rows"] * case["cols"])
    bench.check(cases, f"there is no published {kind} with one answer")
    return [cases[round(rank * (len(cases) - 1))] for rank in bench.args.ranks if cases]


def _check_answer(bench: Bench, kind: str, case: dict[str, Any], puzzle: Path, formula: Path, n_options: int) -> None:
    model = bench.once(model_without_last_clause, str(formula), n_options).value
    solution = bench.scratch / "solution.json"
    solution.write_text(json.dumps({"options": model}) + "\n")
    decoded = bench.program([sys.executable, "-m", "dlx_cli", "decode", kind, puzzle, "--json"], stdin=solution)
    answers = [] if decoded.failure else [json.loads(line).get("answer") for line in decoded.value.stdout.splitlines()]
    bench.check(answers[:1] == [case["answer"]], f"{case['id']}: the formula's model is not the recorded answer")


def _check_proof(bench: Bench, name: str, formula: Path, proof: Path) -> Run | None:
    if not bench.args.drat_trim:
        return None
    run = bench.program([bench.args.drat_trim, formula, proof])
    bench.check(not run.failure and "s VERIFIED" in run.value.stdout, f"{name}: drat-trim did not accept the proof")
    return run


def run(bench: Bench) -> None:
    puzzle, problem, folder = (bench.scratch / name for name in ("puzzle.txt", "problem.dlx", "evidence"))
    formula, proof, rows = folder / "formula.cnf", folder / "proof.drat", []
    for kind in bench.args.kinds:
        for case in _cases(bench, kind):
            bench.note(case["id"])
            puzzle.write_text(case["puzzle"])
            bench.dlx("encode", kind, puzzle, "-o", problem)
            ours = bench.dlx("certify", problem, "-o", folder, "--json")
            row = [kind, f"{case['rows']}x{case['cols']}", seconds(ours), None, None, None]
            rows.append(row)
            if not bench.finished(ours, case["id"]):
                continue
            if ours.value.returncode or json.loads(ours.value.stdout)["count"] != 1:
                bench.check(False, f"{case['id']} was not proved unique: {ours.value.stderr}")
                continue
            with open(formula) as lines:
                clauses = int(next(line for line in lines if line[0] == "p").split()[3])
            _check_answer(bench, kind, case, puzzle, formula, len(Problem.read(problem).options))
            row[3:] = clauses, proof.stat().st_size / 1e6, seconds(_check_proof(bench, case["id"], formula, proof))
    bench.table("Proofs of uniqueness", ["kind", "size", "certify", "clauses", "proof, MB", "drat-trim"], rows)
