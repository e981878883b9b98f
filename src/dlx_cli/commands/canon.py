"""`dlx canon`."""

from random import Random
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import encoders
from dlx_core import InputError
from encoders import Result
from encoders._service import Question, Request, serve

from .._flags import Format, Json, OutputFile, Seed, Timeout
from .._status import ANSWERED, BAD_INPUT, GAVE_UP, NEGATIVE, printable, say
from ..output.destination import Output, results_to, to_json

if TYPE_CHECKING:
    from encoders.canon import Canonical

# For the status of each result: the status that --json prints, and the exit status.
_STATUSES = {
    "solved": ("solved", ANSWERED),
    "not-equivalent": ("solved", NEGATIVE),
    "not-unique": ("error", NEGATIVE),
    "error": ("error", BAD_INPUT),
    "gave-up": ("gave-up", GAVE_UP),
}


def canon(
    file: Annotated[str, Argument(metavar="FILE", help="A sudoku or a batch of them, in any format of `sudoku`.")],
    equivalent: Annotated[
        str | None, Option("--equivalent", metavar="OTHER", help="Say whether each is equivalent to this sudoku.")
    ] = None,
    distinct: Annotated[
        bool, Option("--distinct", help="Print the sudokus as they are, but none equivalent to an earlier one.")
    ] = False,
    scramble: Annotated[bool, Option("--scramble", help="Print a random equivalent of each.")] = False,
    seed: Seed = None,
    box: Annotated[str | None, Option("--box", metavar="ROWSxCOLS", help="The shape of the boxes.")] = None,
    format: Format = None,
    timeout: Timeout = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Print the canonical form of each sudoku, one a line."""
    from encoders.canon import _questions as questions

    if [equivalent is not None, distinct, scramble].count(True) > 1:
        raise InputError("give only one of --equivalent, --distinct and --scramble")
    if seed is not None and not scramble:
        raise InputError("--seed is for --scramble")
    kind = encoders.kind("sudoku")
    with results_to(output) as out:
        source = encoders.load(kind, file)
        question: Question
        if equivalent is not None:
            question = questions.Compare(_target(equivalent, box, timeout))
        elif scramble:
            question = questions.Scramble(Random(seed or 0))
        elif distinct:
            question = questions.Distinct()
        else:
            question = questions.CanonicalForms()
        search = {} if timeout is None else {"timeout": timeout}
        for result in serve(Request(kind, source, question, format, {"box": box}, search)).results:
            _show(result, out, json)


def _show(result: Result, out: Output, json: bool) -> None:
    """Write a result, whose answer is its plain line and whose extras are its keys in JSON."""
    status, exit_status = _STATUSES[result.status]
    out.worsen(exit_status)
    message = result.message
    if message is None and result.status == "gave-up":
        message = f"gave up while reading the sudoku {result.id}"
    if message is not None:
        if json:
            out.write(to_json({"id": result.id, "status": status, "message": message}) + "\n")
        out.flush()
        say(message)
        return
    out.answered = True
    text = result.answer
    if json:
        text = to_json({"id": result.id, "status": status, **(result.extras or {})})
    elif out.terminal:  # a name beside a sudoku may hold anything
        text = "\n".join(map(printable, text.expandtabs().split("\n")))
    out.write(text + "\n")


def _target(name: str, box: str | None, timeout: float | None) -> "Canonical":
    """Return the form of the sudoku that --equivalent names."""
    from encoders.canon import canonical

    kind = encoders.kind("sudoku")
    source = encoders.load(kind, name)
    sudoku = encoders.parse(kind, source, box=box)
    try:
        return canonical(sudoku, timeout=timeout)
    except InputError as error:
        raise InputError(error.cause, source.file or "--equivalent") from None
