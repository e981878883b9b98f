"""New puzzles of every kind that can be generated, each confirmed to have one answer by another solver.

`--cspuz` names `run_solver`, built from semiexp/cspuz_core, which takes a puzz.link URL and prints `Answer Status:
Unique` if it has one answer. It judges the kinds for which there is no CP-SAT model here. Times are CPU seconds.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from typing import Any

from ..harness import Bench, Run, timed

LARGE = [("sudoku", 9), ("sudoku", 25), ("slitherlink", 20), ("masyu", 20)]
LEVELS = ("easy", "medium", "hard", "expert")
GENRES_FOR_CPSAT = ("galaxies", "kenken")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(timeout=60)
    parser.add_argument("--kinds", nargs="+", metavar="KIND", help="by default, all that can be generated")
    parser.add_argument("--side", type=int, default=8, metavar="N", help="of the square grids")
    parser.add_argument("--seeds", type=int, default=5, metavar="N", help="puzzles of each kind")
    parser.add_argument("--symmetry", default="none", metavar="NAME")
    parser.add_argument("--large", action="store_true", help="also make a few larger puzzles")
    parser.add_argument("--levels", action="store_true", help="instead, ask for each level, and grade what comes")
    parser.add_argument("--cspuz", type=Path, metavar="PROGRAM", help="without it, some kinds go unconfirmed")


def generate(kind: str, side: int, seed: int, symmetry: str) -> str:
    import encoders

    return encoders.kind(kind).write(encoders.generate(kind, side, seed=seed, symmetry=symmetry))


def generate_at_level(kind: str, side: int, seed: int, level: str) -> str | None:
    """The level that `grade` gives the puzzle's text, or None if the generator says that it found none."""
    import encoders
    from dlx_core import InputError

    try:
        with timed():
            puzzle = encoders.generate(kind, side, seed=seed, level=level)
    except InputError:
        return None
    return encoders.grade(kind, encoders.kind(kind).write(puzzle)).extras["level"]


def count_by_cpsat(kind: str, text: str) -> int:
    from ..peers import cpsat, genres, paths

    if kind == "numberlink":
        return len(paths.numberlink_answers(text))
    return len((genres if kind in GENRES_FOR_CPSAT else cpsat).solve(kind, text))


def _is_unique_by_cspuz(bench: Bench, name: str, text: str) -> bool | None:
    import encoders

    kind = encoders.kind(name)
    run = bench.program([bench.args.cspuz, kind.write(kind.parse(text), "puzzlink").strip()])
    return None if run.failure else run.value.stdout.strip() == "Answer Status: Unique"


def _confirmed(bench: Bench, kind: str, texts: list[str]) -> str:
    """How many of the puzzles a peer has shown to have one answer. One that it shows not to is a fault."""
    from ..peers import cpsat

    if kind in (*cpsat.KINDS, *GENRES_FOR_CPSAT):
        runs = bench.each(count_by_cpsat, [(kind, text) for text in texts])
        peer, verdicts = "CP-SAT", [None if run.failure else run.value == 1 for run in runs]
    elif bench.args.cspuz:
        peer, verdicts = "cspuz_core", [_is_unique_by_cspuz(bench, kind, text) for text in texts]
    else:
        return ""
    for text, verdict in zip(texts, verdicts):
        bench.check(verdict is not False, f"{peer} does not find one answer to this {kind}:\n{text}")
    return f"{verdicts.count(True)} by {peer}"


def _row(bench: Bench, kind: str, side: int) -> list[Any]:
    calls = [(kind, side, seed, bench.args.symmetry) for seed in range(bench.args.seeds)]
    runs: list[Run] = bench.each(generate, calls, warm_up=("slitherlink", 2, 0, "none"))
    texts, cpu = [run.value for run in runs if bench.finished(run, f"generating {kind}")], [run.cpu for run in runs]
    bench.note(f"{kind}: {sum(cpu):.3g} s")
    return [f"{kind} {side}x{side}", f"{len(texts)}/{len(runs)}", median(cpu), max(cpu), _confirmed(bench, kind, texts)]


def _reached(bench: Bench, kind: str, level: str) -> str:
    """The worst time, and for how many seeds the level was reached if not for all."""
    calls = [(kind, bench.args.side, seed, level) for seed in range(bench.args.seeds)]
    runs = bench.each(generate_at_level, calls, warm_up=("slitherlink", 2, 0, "easy"))
    graded = [run.value for run in runs if bench.finished(run, f"generating {kind}") and run.value is not None]
    bench.check(set(graded) <= {level}, f"{kind} puzzles that should be {level} are graded {graded}")
    worst = f"{max(run.cpu for run in runs):.1f}"
    bench.note(f"{level} {kind}: {len(graded)} made, {worst} s at worst")
    return worst if len(graded) == len(runs) else f"{worst} ({len(graded)}/{len(runs)})"


def run(bench: Bench) -> None:
    import encoders
    from encoders.kit import Setter

    kinds = [encoders.kind(name) for name in bench.args.kinds or encoders.kinds()]
    setters = [kind.name for kind in kinds if isinstance(kind, Setter) and bench.args.symmetry in kind.symmetries]
    if bench.args.levels:
        reached = [[name, *(_reached(bench, name, level) for level in LEVELS)] for name in setters]
        bench.table("The worst seconds for a puzzle of each level", ["kind", *LEVELS], reached)
        return
    cases = [(name, bench.args.side) for name in setters] + (LARGE if bench.args.large else [])
    rows = [_row(bench, kind, side) for kind, side in cases]
    bench.table("New puzzles", ["puzzle", "made", "median s", "worst s", "confirmed"], rows)
