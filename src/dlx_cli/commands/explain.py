"""`dlx explain`."""

from typing import Annotated, Any

from typer import Option

from dlx_core._questions.reasons import Reason, why_unsolvable
from dlx_core._questions.refutation import argument, weights_in_words
from dlx_core._runtime.budget import Budget

from .._flags import File, FileFormat, Json, Loop, MaxNodes, OutputFile, Syntax, Timeout
from .._status import printable, say
from ..input.problem import read_problem
from ..output.destination import results_to, to_json
from ..output.progress import Progress

Minimal = Annotated[bool, Option("--minimal", help="Find a minimal set of items even if weights are much quicker.")]


def explain(
    file: File,
    minimal: Minimal = False,
    timeout: Timeout = None,
    max_nodes: MaxNodes = None,
    loop: Loop = False,
    format: FileFormat = Syntax.dlx,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Say why there is no solution: by a minimal set of items, or by weights."""
    with results_to(output) as out:
        problem, reading = read_problem(file, loop, format, timeout)
        with Progress(out) as progress:
            budget = Budget(timeout, max_nodes, progress=progress)
            budget.started = reading.started
            reason = why_unsolvable(problem, budget, minimal=minimal)
        if json:
            out.write(to_json(_as_json(reason)) + "\n")
        elif reason is None:
            say("there is nothing to explain: the problem has a solution")
        elif not reason.minimal:
            out.write(*(f"{printable(line)}\n" for line in weights_in_words(reason.refutation)))
        elif not reason.items:
            say("the constraints cannot be met, whichever items are covered")
        else:
            line = " ".join(map(str, reason.items))
            out.write((printable(line) if out.terminal else line) + "\n")
            out.flush()
            for line in weights_in_words(reason.refutation):
                say(line)


def _as_json(reason: Reason | None) -> dict[str, Any]:
    if reason is None:
        return {"status": "solved", "items": None}
    data: dict[str, Any] = {"status": "no-solution", "items": reason.items}
    if (found := reason.refutation) is not None:
        data.update(minimal=reason.minimal, weights=found.weights, modulus=found.modulus, argument=argument(found))
    return data
