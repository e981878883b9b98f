"""The cheapest solution, proved, beside CP-SAT, DLX5 and HiGHS. Times are CPU seconds, set-up included."""

import json
import re
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from dlx_core import Problem

from ..cost_problems import FAMILIES
from ..harness import Bench, Run, seconds, speed_up, timed

MAKERS = {family.__name__: family for family, _ in FAMILIES}
NAMES = [*MAKERS, "crews"]
TUNINGS = ("default", "no presolve", "lean")  # of HiGHS; importing them would spare dlx its own import of HiGHS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--families", nargs="+", default=NAMES, choices=NAMES, help="the families to run")
    parser.add_argument("--problems", nargs="+", metavar="NAME", help="only these, such as aa03 or queens-16")
    parser.add_argument("--no-peers", action="store_true", help="only dlx")
    parser.add_argument("--small", action="store_true", help="only the smaller problem of each family")
    parser.add_argument("--seed", type=int, default=1, help="draws the problems")
    parser.add_argument("--dlx5", metavar="PATH", help="Knuth's DLX5, for the families without bounds or a loop")


def with_dlx(family: str, size: int, seed: int) -> int:
    problem = MAKERS[family](Random(seed), size)
    with timed():
        return problem.cost(problem.cheapest()[0])


def with_cp_sat(family: str, size: int, seed: int, linearization: int) -> int | None:
    from ..peers.cheapest import least_cost

    problem = MAKERS[family](Random(seed), size)
    with timed():
        return least_cost(problem, linearization)


def crew_with_dlx(path: str) -> int | None:
    """The time includes importing HiGHS, where dlx uses it."""
    problem = Problem.read(path)
    with timed():
        best = problem.cheapest()[0]
    return problem.cost(best) if problem.verify(best) else None


def crew_with_highs(path: str, tuning: str) -> int | None:
    from ..peers.highs import least_cost

    problem = Problem.read(path)
    with timed():
        return least_cost(problem, tuning)


def _wanted(bench: Bench, family: str, name: str) -> bool:
    return family in bench.args.families and name in (bench.args.problems or [name])


def _fastest(runs: list[Run]) -> Run | None:
    return min(runs, key=lambda run: (bool(run.failure), run.cpu), default=None)


def _with_dlx5(bench: Bench, problem: Problem, path: Path) -> Run | None:
    if bench.args.no_peers or not bench.args.dlx5 or problem.bounds or problem.constraints:
        return None
    problem.write(path)
    run = bench.program([bench.args.dlx5], path)
    if not run.failure:
        costs = re.findall(r"optimum cost is \$(\d+)", run.value.stdout + run.value.stderr)
        run.value = int(costs[-1]) if costs else None
    return run


def run(bench: Bench) -> None:
    if not _families(bench) + _crews(bench):
        bench.check(False, "no problem has any of those names")


def _crews(bench: Bench) -> int:
    """Airline crew schedules from the OR-Library, whose optima are known. Returns how many were run."""
    folder, rows = bench.args.shared / "data/costs", []
    for file, known in json.loads((folder / "optima.json").read_text()).items():
        name, path = file.partition(".")[0], str(folder / file)
        if _wanted(bench, "crews", name):
            bench.note(name)
            ours = bench.expect(bench.once(crew_with_dlx, path), known["optimum"], f"dlx on {name}")
            bench.finished(ours, name)
            runs = [bench.once(crew_with_highs, path, tuning) for tuning in TUNINGS if not bench.args.no_peers]
            peer = _fastest([bench.expect(run, known["optimum"], f"HiGHS on {name}") for run in runs])
            rows.append([name, known["items"], known["options"], seconds(ours), seconds(peer), speed_up(peer, ours)])
    if rows:
        header = ["problem", "items", "options", "dlx", "HiGHS", "times faster"]
        bench.table("Crew schedules (HiGHS: the best of three settings)", header, rows)
    return len(rows)


def _families(bench: Bench) -> int:
    """Returns how many problems were run."""
    rows = []
    for family, sizes in FAMILIES:
        for size in sizes[: 1 if bench.args.small else None]:
            name = f"{family.__name__}-{size}"
            if not _wanted(bench, family.__name__, name):
                continue
            problem = family(Random(bench.args.seed), size)
            bench.note(name)
            which, tiny = (family.__name__, size, bench.args.seed), ("salesman", 5, 0)
            ours = bench.once(with_dlx, *which, warm_up=tiny)
            levels = () if bench.args.no_peers else (1, 2)
            cp_sat = [bench.once(with_cp_sat, *which, level, warm_up=(*tiny, level)) for level in levels]
            dlx5 = _with_dlx5(bench, problem, bench.scratch / f"{name}.dlx")
            bench.finished(ours, name)
            costs = {run.value for run in (ours, *cp_sat, dlx5) if run and not run.failure}
            bench.check(len(costs) <= 1, f"{name}: the solvers disagree: {costs}")
            peer = _fastest(cp_sat)
            times = seconds(ours), seconds(peer), speed_up(peer, ours), seconds(dlx5), speed_up(dlx5, ours)
            rows.append([name, len(problem.options), *times])
    header = ["problem", "options", "dlx", "CP-SAT", "times faster", "DLX5", "times faster"]
    if rows:
        bench.table("The cheapest solution (CP-SAT: the better of linearization levels 1 and 2)", header, rows)
    return len(rows)
