"""Times `dlx puzzle bigrams` over several seeds, each in a process of its own, from start to answer.

python -m benchmarks.bigrams DICTIONARY [--sizes 7x7 7x8 8x8 8x9] [--seeds 7] [--timeout 120]
"""

from __future__ import annotations

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time

import encoders


def run(size: str, dictionary: str, seed: int, timeout: float) -> tuple[float, float, object]:
    """The wall seconds (infinite without an answer), the peak megabytes, and the answer."""
    flags = ["--dictionary", dictionary, "--seed", str(seed), "--timeout", str(timeout), "--jobs", "1", "--json"]
    command = [sys.executable, "-m", "dlx_cli", "puzzle", "bigrams", size, *flags]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    if not output:
        sys.exit(f"{' '.join(command)} failed")
    answer = json.loads(output).get("answer")
    return seconds if answer else math.inf, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dictionary")
    parser.add_argument("--sizes", nargs="+", default=["7x7", "7x8", "8x8", "8x9"])
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument("--timeout", type=float, default=120)
    arguments = parser.parse_args()
    kind = encoders.kind("bigrams")
    print("| size | solved | median s | worst s | peak MB |\n|---|---|---|---|---|")
    for size in arguments.sizes:
        runs = [run(size, arguments.dictionary, seed, arguments.timeout) for seed in range(1, arguments.seeds + 1)]
        seconds, megabytes, answers = zip(*runs)
        puzzle = kind.parse(size, dictionary=arguments.dictionary)
        for answer in filter(None, answers):
            if fault := kind.check(puzzle, answer):
                sys.exit(f"a wrong answer for {size}: {fault}")
        solved = f"{sum(map(bool, answers))} of {len(runs)}"
        figures = f"{statistics.median(seconds):.2f} | {max(seconds):.2f} | {max(megabytes):.0f}"
        print(f"| {size} | {solved} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
