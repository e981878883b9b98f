"""Whether the share that a count shows, and the error bars of an estimate, can be believed.

With one job, dlx is given the CPU's clock in place of the wall's, so that other programs do not disturb the figures.
"""

from argparse import ArgumentParser
from functools import partialmethod
from itertools import product
from time import process_time

from ..harness import Bench

MOST_POINTS = 15  # by which the share may be off when a tenth of the time has passed
PROBES = (30, 300, 3000)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", nargs="+", metavar="NAME", help="some of the problems, not all")
    parser.add_argument("--engines", nargs="+", default=["links", "auto"], choices=["auto", "links"])
    parser.add_argument("--jobs", type=int, default=1, help="threads")
    parser.add_argument("--seeds", type=int, default=0, help="also test the error bars of this many seeds' estimates")


def _use_cpu_clock() -> None:
    from dlx_core._questions import estimation
    from dlx_core._runtime import forecast
    from dlx_core._runtime.budget import Budget

    estimation.perf_counter = forecast.perf_counter = process_time
    Budget.__init__ = partialmethod(Budget.__init__, clock=process_time)


def watched_count(path: str, engine: str, jobs: int) -> dict:
    """The count, and how far the shares shown after its first tenth were from those of its time."""
    from dlx_core import Problem, Stats

    if jobs == 1:
        _use_cpu_clock()
    problem, stats, seen = Problem.read(path), Stats(), []
    began = process_time()
    count = problem.count(engine=engine, jobs=jobs, stats=stats, progress=lambda s: seen.append((s.seconds, s.done)))
    shares = [(seconds / stats.seconds, done) for seconds, done in seen if seconds >= stats.seconds / 10]
    points = [None if done is None else 100 * abs(done - true) for true, done in shares]
    return {"count": count, "nodes": stats.nodes, "seconds": process_time() - began, "points": points}


def estimates(path: str, seeds: int) -> list[dict]:
    from dlx_core import Problem

    _use_cpu_clock()
    problem = Problem.read(path)
    guesses = (problem.estimate(probes, seed=seed) for probes, seed in product(PROBES, range(seeds)))
    return [{**guess._asdict(), "warnings": guess.warnings} for guess in guesses if guess.probes]


def run(bench: Bench) -> None:
    args, counts = bench.args, bench.counts()
    rows, truths = [], {}
    for name, engine in product(args.problems or counts, args.engines):
        bench.note(f"{name}, {engine}")
        result = bench.once(watched_count, bench.problem(name), engine, args.jobs)
        if not bench.finished(result, f"{engine} on {name}"):
            rows.append([name, engine, result.failure, "-", "-", "-"])
            continue
        count, seconds, points = (result.value[key] for key in ("count", "seconds", "points"))
        bench.check(count == counts[name], f"{engine} on {name} gave {count}, not {counts[name]}")
        if engine == "links":
            truths[name] = {"nodes": result.value["nodes"], "seconds": seconds, "solutions": count}
        shown = [off for off in points if off is not None]
        first = points[0] if points else None
        bench.check((first or 0) <= MOST_POINTS, f"{engine} on {name} was {first} points off after a tenth")
        offs = ("-" if off is None else round(off) for off in (first, max(shown, default=None)))
        rows.append([name, engine, seconds, *offs, f"{len(shown) / max(len(points), 1):.0%}"])
    header = ["problem", "engine", "seconds", "points off at a tenth", "worst from then on", "shown"]
    bench.table("The share shown, against the share of the time", header, rows)
    if args.seeds:
        _error_bars(bench, truths)


def _error_bars(bench: Bench, truths: dict[str, dict]) -> None:
    within: dict[tuple[str, bool], list[bool]] = {}  # by figure, and whether a warning names it
    for name, truth in truths.items():
        bench.note(f"{name}, estimates")
        result = bench.once(estimates, bench.problem(name), bench.args.seeds)
        for guess, figure in product(result.value if bench.finished(result, name) else (), truth):
            word = "solutions cannot" if figure == "solutions" else "time cannot"
            warned = any(word in warning or warning.startswith("no error bar") for warning in guess["warnings"])
            is_within = abs(guess[figure] - truth[figure]) <= 2 * guess[f"{figure}_error"]
            within.setdefault((figure, warned), []).append(is_within)
    rows = (
        [figure, "yes" if warned else "no", len(flags), f"{sum(flags) / len(flags):.0%}"]
        for (figure, warned), flags in sorted(within.items())
    )
    bench.table("Estimates", ["figure", "warning", "estimates", "truth within two errors"], rows)
