"""`dlx estimate` and `dlx export`."""

from enum import Enum
from math import inf
from typing import Annotated

from typer import Option

from dlx_core import Problem

from .._flags import File, FileFormat, Json, Loop, OutputFile, Seed, Syntax, Timeout, amount
from ..input.problem import read_problem
from ..output.destination import results_to, to_json
from ..output.progress import Progress, time_unit


def _about(value: float, error: float) -> str:
    if value == inf:
        return "over 1e308"
    style = ",.0f" if 100 <= value < 1e9 else ".3g"
    return f"{value:{style}} +/- {error:{style}}"


def estimate(
    file: File,
    probes: Annotated[
        int | None, amount("--probes", "N", "The number of random probes.  [default: about a second of them]", 2)
    ] = None,
    seed: Seed = None,
    timeout: Timeout = None,
    loop: Loop = False,
    format: FileFormat = Syntax.dlx,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Estimate nodes, solutions and time, with error bars."""
    with results_to(output) as out:
        problem, budget = read_problem(file, loop, format, timeout)
        with Progress(out) as progress, budget.side_question() as limits:
            guess = problem.estimate(probes, seed=seed or 0, timeout=limits.get("timeout"), progress=progress)
        if json:
            figures = {name: value if value < inf else None for name, value in guess._asdict().items()}
            out.write(to_json({**figures, "rough": guess.rough, "warnings": guess.warnings}) + "\n")
            return
        unit, size = time_unit(guess.seconds)
        whole = "" if guess.probes else ": the whole search was run"
        out.write(
            f"nodes      {_about(guess.nodes, guess.nodes_error)}\n"
            f"solutions  {_about(guess.solutions, guess.solutions_error)}\n"
            f"time       {_about(guess.seconds / size, guess.seconds_error / size)} {unit}s\n"
            f"probes     {guess.probes:,}{whole}\n"
        )
        for warning in guess.warnings:
            out.write(f"warning: {warning}\n")
        if guess.warnings and guess.nodes < inf:
            out.write("more --probes may help\n")


class Target(str, Enum):
    cnf = "cnf"


def export(
    file: File,
    to: Annotated[Target, Option("--to", help="cnf is DIMACS, with one model a solution.")] = Target.cnf,
    loop: Loop = False,
    format: FileFormat = Syntax.dlx,
    output: OutputFile = None,
) -> None:
    """Write the problem for another solver."""
    with results_to(output) as out:
        Problem.read(file, loop=loop, format=format.value).write_cnf(out.stream)
