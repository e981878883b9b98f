"""Shards: how evenly `--shard I/N` spreads a count, and how much it adds to the work.

Each shard is a run of the command on one thread. Its start-up is the time of the same command on a tiny problem.
"""

from argparse import ArgumentParser

from ..harness import Bench, ratio
from .parallel import known_problem


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", nargs="+", default=["queens-16", "words-4x5"], metavar="NAME")
    parser.add_argument("--shards", type=int, default=12, metavar="N")


def run(bench: Bench) -> None:
    n, rows, counting = bench.args.shards, [], ["--count", "--jobs", 1]
    (tiny := bench.scratch / "tiny.dlx").write_text("a\na\n")
    start_up = sorted(bench.dlx("solve", tiny, *counting).cpu for _ in range(5))[2]
    for name in bench.args.problems:
        path, total = known_problem(bench, name)
        whole = bench.dlx("solve", path, *counting)
        shards = [bench.dlx("solve", path, *counting, "--shard", f"{k}/{n}") for k in range(n)]
        if not all(bench.finished(each, name) for each in [whole, *shards]):
            rows.append([name, *"------"])
            continue
        (log := bench.scratch / f"{name}.log").write_text("".join(each.value.stdout for each in shards))
        for each in whole, bench.dlx("merge", log):
            bench.check(not each.failure and each.value.stdout == f"{total}\n", f"{name} did not give {total}")
        unsplit, times = whole.cpu - start_up, [each.cpu - start_up for each in shards]
        mean = sum(times) / n
        rows.append([name, unsplit, mean, max(times), ratio(max(times), mean), sum(times), ratio(sum(times), unsplit)])
    header = ["problem", "unsplit", "mean shard", "slowest", "slowest / mean", "all shards", "all / unsplit"]
    bench.table(f"{n} shards: CPU seconds, less {start_up:.2f} s of start-up for each run", header, rows)
