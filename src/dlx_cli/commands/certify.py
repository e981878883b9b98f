"""`dlx certify`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dlx_core import GaveUp, Problem, Stats
from dlx_core._runtime.budget import Budget

from .._flags import File, FileFormat, Json, Loop, MaxNodes, Syntax, Timeout
from .._status import GAVE_UP, INTERRUPTED, NEGATIVE, printable, say
from ..input.problem import read_problem
from ..output.destination import Output, results_to, to_json
from ..output.progress import Progress
from ..output.solutions import formatter_for

if TYPE_CHECKING:
    from dlx_core import Certificate

Folder = Annotated[str, Option("--output", "-o", metavar="FOLDER", help="Write the evidence to this folder.")]


def certify(
    file: File,
    folder: Folder,
    timeout: Timeout = None,
    max_nodes: MaxNodes = None,
    loop: Loop = False,
    format: FileFormat = Syntax.dlx,
    json: Json = False,
) -> None:
    """Write evidence that there is no solution, or exactly one."""
    from dlx_core._certify import evidence

    with results_to(None) as out:
        progress = Progress(out)
        budget = Budget(timeout, max_nodes, progress=progress)
        last: dict[str, Any] = {"status": "complete", "count": 0, "method": None}
        try:
            problem, reading = read_problem(file, loop, format, timeout)
            budget.started = reading.started
            with progress:
                found = evidence.certify(problem, folder, budget)
        except (GaveUp, KeyboardInterrupt) as stop:
            gave_up = isinstance(stop, GaveUp)
            out.worsen(GAVE_UP if gave_up else INTERRUPTED)
            last.update(status="gave-up" if gave_up else "interrupted", count=budget.stats.count)
            say(f"{stop if gave_up else 'interrupted'}{_stage(budget.stats)}; no evidence was written")
        else:
            last.update(count=found.count, method=found.method, files=found.files)
            if found.count == 1:
                last["solution"] = found.solutions[0]
            elif found.count == 2:
                last["status"] = "stopped"
            _show(problem, found, out, json)
        if json:
            out.write(to_json({**last, "nodes": budget.stats.nodes, "seconds": round(budget.elapsed(), 6)}) + "\n")


def _verdict(count: int) -> str:
    return "exactly one solution" if count else "no solution"


def _stage(stats: Stats) -> str:
    """Says so if the search had ended, since its result is worth having even without a proof."""
    from dlx_core._certify.proof import ENGINE

    return f" in the proof, when the search had found {_verdict(stats.count)}" if stats.engine == ENGINE else ""


def _show(problem: Problem, found: "Certificate", out: Output, json: bool) -> None:
    if found.method is None:
        out.worsen(NEGATIVE)
        out.write(*map(formatter_for(problem, json, out.terminal), found.solutions))
        if not json:
            out.write("| not unique\n")
    elif not json:
        out.write(f"{_verdict(found.count)}: the evidence is in {printable(' and '.join(found.files))}\n")
