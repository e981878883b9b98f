"""Runs dlx beside its peers, checks every answer, and prints Markdown tables. A wrong answer gives exit status 1."""

import os
import pkgutil
import sys
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from . import suites
from .harness import Bench

SHARED = os.environ.get("DLX_SHARED", Path(__file__).resolve().parents[2] / "shared")


def _add_common_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--shared", type=Path, default=SHARED, metavar="FOLDER", help="holds bench/ and data/")
    parser.add_argument("--timeout", type=float, default=300, metavar="S", help="for each run")
    parser.add_argument("--memory", type=int, default=6000, metavar="MB", help="address space for each run")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="take the best of N runs")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save every table and run")


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="SUITE")
    for found in pkgutil.iter_modules(suites.__path__):
        suite = import_module(f"{suites.__name__}.{found.name}")
        summary = suite.__doc__.splitlines()[0]
        command = commands.add_parser(
            found.name, help=summary, description=suite.__doc__, formatter_class=ArgumentDefaultsHelpFormatter
        )
        _add_common_arguments(command)
        suite.add_arguments(command)
        command.set_defaults(run=suite.run)
    args = parser.parse_args()
    if not (args.shared / "data").is_dir():
        parser.error(f"{args.shared} does not hold the benchmark problems; name their folder with --shared")
    with TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        try:
            args.run(bench)
        except KeyboardInterrupt:
            return 130
        finally:
            bench.save()
    return 1 if bench.faults else 0


if __name__ == "__main__":
    sys.exit(main())
