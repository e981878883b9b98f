"""The limits of each kind's levels, from the difficulties of published and generated puzzles.

The limits are the quartiles of those difficulties. Each is raised, if need be, to the default and to a tenth above the
one before. The last two columns count the puzzles of each level. Nothing depends on the clock.
"""

import json
from argparse import ArgumentParser
from bisect import bisect_left
from pathlib import Path
from random import Random
from statistics import quantiles

from ..harness import Bench

LEFT_OUT = ("sudoku", "jigsaw-sudoku", "slitherlink", "masyu")  # their limits follow another generator's levels
PUBLISHED = 24  # at most; those nearest to the usual size, and within a factor of two of its area
BOLDNESS = (0.2, 0.4, 0.6, 0.8) * 4  # of each generated puzzle
LEAST_RATIO = 1.1  # of a limit to the one before


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--kinds", nargs="+", metavar="KIND", help="by default, all whose limits are set in this way")


def published(name: str, data: str) -> list[float]:
    """Their difficulties, less the allowance for their sizes."""
    import encoders

    kind = encoders.kind(name)
    files = [path for folder in ("puzzles", "genres") for path in Path(data, folder).glob(f"{name}.jsonl")]
    cases = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    ratios = [case["rows"] * case["cols"] / kind.usual_side**2 for case in cases]
    nearest = sorted((max(ratio, 1 / ratio), k) for k, ratio in enumerate(ratios))[:PUBLISHED]
    puzzles = [kind.parse(cases[k]["puzzle"]) for ratio, k in nearest if ratio <= 2]
    grades = [(encoders.grade(kind, puzzle).extras, kind.level_allowance(puzzle)) for puzzle in puzzles]
    return [grade["difficulty"] - allowance for grade, allowance in grades if grade]


def generated(name: str) -> list[float]:
    """The difficulties of puzzles of the usual size, with as few clues as can be."""
    import encoders
    from encoders._service.generate.workshop import Workshop
    from encoders.kit import Plan

    kind, found = encoders.kind(name), []
    for seed, boldness in enumerate(BOLDNESS):
        plan = Plan(kind.usual_side, kind.usual_side, Random(seed), "none", kind.settings({}), boldness=boldness)
        workshop = Workshop(kind, plan, None, None)
        if clued := workshop.unique():
            found.append(workshop.graded(clued.puzzle(workshop.thinned(clued, workshop.shuffled(clued)))).difficulty)
    return found


def limits_of(difficulties: list[float]) -> list[float]:
    from encoders._service.grading import LIMITS

    limits = [0.0]
    for quartile, least in zip(quantiles(difficulties), LIMITS):
        limits.append(round(max(quartile, least, LEAST_RATIO * limits[-1]), 1))
    return limits[1:]


def _by_level(difficulties: list[float], limits: list[float]) -> str:
    levels = [bisect_left(limits, difficulty) for difficulty in difficulties]
    return " / ".join(str(levels.count(level)) for level in range(len(limits) + 1))


def run(bench: Bench) -> None:
    import encoders
    from encoders.kit import Setter

    setters, rows = [name for name in encoders.kinds() if isinstance(encoders.kind(name), Setter)], []
    for name in bench.args.kinds or [name for name in setters if name not in LEFT_OUT]:
        runs = [*bench.each(published, [[name, str(bench.args.shared / "data")]]), *bench.each(generated, [[name]])]
        if all(bench.finished(each, name) for each in runs):
            limits = limits_of([difficulty for each in runs for difficulty in each.value])
            rows.append([name, *map(str, limits), *(_by_level(each.value, limits) for each in runs)])
    bench.table("The highest difficulty of each level", ["kind", "easy", "medium", "hard", "published", "made"], rows)
