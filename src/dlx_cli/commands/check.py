"""`dlx check`."""

from typing import Annotated

from typer import Argument

import encoders
from dlx_core import InputError
from encoders import Result
from encoders._service import Request, serve
from encoders._service.checking import Check

from .._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile
from .._status import ANSWERED, BAD_INPUT, NEGATIVE, printable, say
from ..input.answers import read_answers
from ..output.destination import Output, results_to, to_json

_EXIT_STATUS = {"right": ANSWERED, "wrong": NEGATIVE, "error": BAD_INPUT}

Answer = Annotated[
    str,
    Argument(metavar="ANSWER", help="JSON: an answer, or the output of `dlx puzzle --json`. A file, - or the text."),
]


def check(
    kind: OptionalKind,
    input: Input,
    answer: Answer,
    flags: KindFlags,
    format: Format = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Test an answer against the rules, and name the first rule broken."""
    chosen = encoders.kind(kind)
    if input == answer == "-":
        raise InputError("the puzzle and the answer cannot both come from standard input")
    with results_to(output, drawing=not json) as out:
        source = encoders.load(chosen, input)
        question = Check(read_answers(answer))
        for result in serve(Request(chosen, source, question, format, flags)).results:
            _show(result, out, json, with_id=len(question.answers) > 1)


def _show(result: Result, out: Output, json: bool, with_id: bool) -> None:
    verdict = {"status": result.status}
    if result.message is not None:
        verdict["message"] = result.message
    out.worsen(_EXIT_STATUS[result.status])
    if json:
        out.write(to_json({"id": result.id, **verdict}) + "\n")
    if result.status == "error":
        say(result.message)
        return
    out.answered = True
    if not json:
        line = ": ".join(verdict.values())
        if with_id:
            line = f"{result.id}: {line}"
        out.write(printable(line) + "\n")
