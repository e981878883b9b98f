"""The cheapest solution, proved, beside CP-SAT on one worker and DLX5. Times are CPU seconds, set-up included."""

import re
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from dlx_core import Problem

from ..cost_problems import FAMILIES
from ..harness import Bench, Run, seconds, speed_up, timed

MAKERS = {family.__name__: family for family, _ in FAMILIES}
NAMES = list(MAKERS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--families", nargs="+", default=NAMES, choices=NAMES, help="the families to run")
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


def _with_dlx5(bench: Bench, problem: Problem, path: Path) -> Run | None:
    if not bench.args.dlx5 or problem.bounds or problem.constraints:
        return None
    problem.write(path)
    run = bench.program([bench.args.dlx5], path)
    if not run.failure:
        costs = re.findall(r"optimum cost is \$(\d+)", run.value.stdout + run.value.stderr)
        run.value = int(costs[-1]) if costs else None
    return run


def run(bench: Bench) -> None:
    rows = []
    for family, sizes in FAMILIES:
        for size in sizes[: 1 if bench.args.small else None] if family.__name__ in bench.args.families else ():
            name, problem = f"{family.__name__}-{size}", family(Random(bench.args.seed), size)
            bench.note(name)
            which, tiny = (family.__name__, size, bench.args.seed), ("salesman", 5, 0)
            ours = bench.once(with_dlx, *which, warm_up=tiny)
            cp_sat = [bench.once(with_cp_sat, *which, level, warm_up=(*tiny, level)) for level in (1, 2)]
            dlx5 = _with_dlx5(bench, problem, bench.scratch / f"{name}.dlx")
            bench.finished(ours, name)
            costs = {run.value for run in (ours, *cp_sat, dlx5) if run and not run.failure}
            bench.check(len(costs) <= 1, f"{name}: the solvers disagree: {costs}")
            peer = min(cp_sat, key=lambda run: (bool(run.failure), run.cpu))
            times = seconds(ours), seconds(peer), speed_up(peer, ours), seconds(dlx5), speed_up(dlx5, ours)
            rows.append([name, len(problem.options), *times])
    header = ["problem", "options", "dlx", "CP-SAT", "times faster", "DLX5", "times faster"]
    bench.table("The cheapest solution (CP-SAT: the better of linearization levels 1 and 2)", header, rows)
