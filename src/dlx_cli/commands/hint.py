"""`dlx hint` and `dlx grade`."""

from typing import Annotated

from typer import Option

from dlx_core import InputError
from encoders._service.grading import Grading
from encoders._service.marks.hints import Hints
from encoders._service.marks.work import load_work

from .._flags import Format, Input, Json, KindFlags, MaxNodes, OptionalKind, OutputFile, Svg, Timeout
from ..output.asking import ask_and_report

WorkFile = Annotated[
    str | None,
    Option("--work", metavar="WORK", help="Your marks so far, as a grid or as JSON. A file, - or the work itself."),
]


def hint(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    work: WorkFile = None,
    all: Annotated[bool, Option("--all", help="Give every step, as far as the answer.")] = False,
    timeout: Timeout = None,
    max_nodes: MaxNodes = None,
    format: Format = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Show the easiest next deduction, or the mistakes in your work."""
    if input == work == "-":
        raise InputError("the puzzle and the work cannot both come from standard input")
    question = Hints(None if work is None else load_work(work), all, drawn=not json or svg is not None)
    ask_and_report(question, kind, input, format, flags, _limits(timeout, max_nodes), json, svg, output)


def grade(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    timeout: Timeout = None,
    max_nodes: MaxNodes = None,
    format: Format = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Say how hard a puzzle is for a person: easy, medium, hard or expert."""
    ask_and_report(Grading(), kind, input, format, flags, _limits(timeout, max_nodes), json, None, output)


def _limits(timeout: float | None, max_nodes: int | None) -> dict[str, object]:
    return {name: limit for name, limit in (("timeout", timeout), ("max_nodes", max_nodes)) if limit is not None}
