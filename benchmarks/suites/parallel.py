"""Long runs: two threads against one, a simulated schedule on many workers, and a count that is killed again and again.

Run it on an idle machine. Besides the shared problems, queens-N is known for N from 12 to 18.
"""

import json
import random
import subprocess
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..harness import Bench, ratio, timed
from ..harness.schedule import simulate

PARTS = ["threads", "simulation", "kills"]
QUEENS = {12: 14200, 13: 73712, 14: 365596, 15: 2279184, 16: 14772512, 17: 95815104, 18: 666090624}  # OEIS A000170


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--problems", nargs="+", metavar="NAME", help="for threads: these, not all the shared ones")
    parser.add_argument("--engine", default="links", choices=["links", "auto"], help="for threads")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--simulate", nargs="+", default=["queens-17", "y-pentomino-15x15"], metavar="NAME")
    parser.add_argument("--workers", type=int, default=256, help="simulated")
    parser.add_argument("--latency", type=float, default=0.0002, metavar="S", help="simulated, for each hand-over")
    parser.add_argument("--kill", default="queens-16", metavar="NAME", help="the count to kill")
    parser.add_argument("--kills", type=int, default=20, metavar="N")


def count(path: str, engine: str, jobs: int, copies: int = 1) -> int:
    """Several `copies` count all of it at once, each for itself: that shows what the machine can give."""
    from dlx_core import Problem

    problem = Problem.read(path)
    Problem([["a"]]).count(jobs=jobs)  # imports
    with timed(), ThreadPoolExecutor(copies) as pool:
        (total,) = set(pool.map(lambda _: problem.count(engine=engine, jobs=jobs), range(copies)))
    return total


def simulated(path: str, workers: int, latency: float) -> dict[str, float]:
    from dlx_core import Problem

    return simulate(Problem.read(path), workers, latency)


def run(bench: Bench) -> None:
    for part, measure in zip(PARTS, [_threads, _simulation, _kills]):
        if part in bench.args.parts:
            measure(bench)


def known_problem(bench: Bench, name: str) -> tuple[Path, int]:
    if name in bench.counts():
        return bench.problem(name), bench.counts()[name]
    n = next((n for n in QUEENS if name == f"queens-{n}"), None)
    if n is None:
        raise SystemExit(f"there is no problem {name}; choose queens-N or one of {', '.join(bench.counts())}")
    from dlx_core import Problem

    lines = sorted(range(n), key=lambda k: abs(2 * k - n + 1))  # the middle first, as in Knuth's programs
    Problem(
        [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + n - 1}"] for r in range(n) for c in range(n)],
        primary=[f"{side}{k}" for k in lines for side in "rc"],
        secondary=[f"{side}{k}" for side in "ab" for k in range(2 * n - 1)],
    ).write(path := bench.scratch / f"{name}.dlx")
    return path, QUEENS[n]


def _threads(bench: Bench) -> None:
    jobs, rows = bench.args.jobs, []
    for name in bench.args.problems or bench.counts():
        path, total = known_problem(bench, name)
        runs = [bench.once(count, path, bench.args.engine, *how) for how in [(1, 1), (jobs, 1), (1, jobs)]]
        if all(bench.finished(bench.expect(each, total, name), name) for each in runs):
            one, many, copies = (each.wall for each in runs)
            rows.append([name, one, many, ratio(one, many), jobs * ratio(one, copies)])
            bench.note(f"{name}: {one:.2f} s, and {many:.2f} s on {jobs} threads")
        else:
            rows.append([name, *"----"])
    header = ["problem", "1 thread", f"{jobs} threads", "speed-up", f"speed-up of {jobs} unrelated counts"]
    bench.table(f"Threads, engine {bench.args.engine}: wall seconds", header, rows)


def _simulation(bench: Bench) -> None:
    workers, latency, rows = bench.args.workers, bench.args.latency, []
    for name in bench.args.simulate:
        path, total = known_problem(bench, name)
        alone = bench.expect(bench.once(count, path, "links", 1), total, name)
        split = bench.once(simulated, path, workers, latency)
        if bench.finished(alone, name) and bench.finished(split, f"the simulation of {name}"):
            found, turns, busy, makespan = (split.value[key] for key in ("count", "turns", "busy", "makespan"))
            bench.check(found == total, f"the parts of {name} gave {found}, not {total}")
            shares = [f"{seconds / workers / makespan:.0%}" for seconds in (busy, alone.cpu)]
            rows.append([name, alone.cpu, turns, busy, makespan, *shares])
        else:
            rows.append([name, *"------"])
    bench.table(
        f"SIMULATION of {workers} workers from recorded subproblem sizes, {1000 * latency:g} ms a hand-over",
        ["problem", "unsplit CPU s", "parts", "CPU s of the parts", "simulated s", "workers busy", "efficiency"],
        rows,
    )


def _kills(bench: Bench) -> None:
    name, rng = bench.args.kill, random.Random(1)
    path, total = known_problem(bench, name)
    file = bench.scratch / "checkpoint.json"
    words = ["solve", path, "--count", "--engine", "links", "--jobs", bench.args.jobs]
    saving = ["--checkpoint", file, "--checkpoint-every", 0.02]
    whole = bench.dlx(*words, "--json")
    if not bench.finished(whole, name):
        return
    uninterrupted = json.loads(whole.value.stdout)
    kills, command = 0, [sys.executable, "-m", "dlx_cli", *map(str, words + saving)]
    for _ in range(bench.args.kills):
        before = _stamp(file)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while _stamp(file) == before and process.poll() is None:  # the search begins with a save
                time.sleep(0.002)
            time.sleep(rng.uniform(0, uninterrupted["seconds"] / bench.args.kills))
            process.kill()
        kills += bool(json.loads(file.read_text())["stacks"])
    last = bench.dlx(*words, *saving)
    if bench.finished(last, f"the resumed {name}"):
        bench.check(last.value.stdout == f"{total}\n", f"the resumed {name} gave {last.value.stdout!r}, not {total}")
        nodes = ratio(json.loads(file.read_text())["nodes"], uninterrupted["nodes"])
        header = ["problem", "kills during the search", "count", "true count", "saved nodes / uninterrupted"]
        bench.table("SIGKILL and resume", header, [[name, kills, int(last.value.stdout or 0), total, nodes]])


def _stamp(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
