"""`dlx canon`."""

from collections.abc import Callable
from random import Random
from typing import Annotated, Any

from typer import Argument, Option

import encoders
from dlx_core import GaveUp, InputError
from encoders import canon as forms

from ._flags import Format, Json, OutputFile, Seed, Timeout
from ._output import Output, results_to, to_json
from ._status import BAD_INPUT, GAVE_UP, NEGATIVE, printable, say

# From a parsed sudoku and its text to a plain line and a JSON record, or to None if it is left out.
Task = Callable[[Any, str], tuple[str, dict[str, Any]] | None]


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
    if (equivalent is not None) + distinct + scramble > 1:
        raise InputError("give only one of --equivalent, --distinct and --scramble")
    if seed is not None and not scramble:
        raise InputError("--seed is for --scramble")
    kind = encoders.kind("sudoku")
    with results_to(output) as out:
        source = encoders.load(kind, file)
        if equivalent is not None:
            task = _comparing(equivalent, box, timeout, out)
        else:
            task = _scrambling(Random(seed or 0)) if scramble else _canonicalising(distinct, timeout)
        for entry in encoders.entries(kind, source, format, box=box):
            try:
                if entry.fault is not None:
                    raise InputError(entry.fault)
                result = task(kind.parse(entry.text, format, box=box), entry.text)
            except (InputError, GaveUp) as error:
                fault = error if isinstance(error, InputError) else InputError(str(error))
                message = str(InputError(fault.cause, source.file, entry.line_of(fault)))
                status, code = _failure(error)
                out.worsen(code)
                if json:
                    out.write(to_json({"id": entry.id, "status": status, "message": message}) + "\n")
                out.flush()
                say(message)
                continue
            if result is not None:
                out.answered = True
                text, record = result
                if json:
                    text = to_json({"id": entry.id, "status": "solved", **record})
                elif out.terminal:  # a name beside a sudoku may hold anything
                    text = "\n".join(map(printable, text.expandtabs().split("\n")))
                out.write(text + "\n")


def _failure(error: Exception) -> tuple[str, int]:
    if isinstance(error, GaveUp):
        return "gave-up", GAVE_UP
    return "error", NEGATIVE if isinstance(error, forms.NotUnique) else BAD_INPUT


def _canonicalising(distinct: bool, timeout: float | None) -> Task:
    seen = set()

    def task(sudoku: Any, text: str) -> tuple[str, dict[str, Any]] | None:
        form = forms.canonical(sudoku, timeout=timeout)
        record = {
            "canonical": form.grid,
            "automorphisms": form.automorphisms,
            "solution": form.solution,
            "solution_automorphisms": form.solution_automorphisms,
            "transformation": form.transformation._asdict(),
        }
        if not distinct:
            return form.grid, record
        if form.key in seen:
            return None
        seen.add(form.key)
        return _as_given(sudoku, text.strip()), {"puzzle": text, **record}

    return task


def _as_given(sudoku: Any, text: str) -> str:
    """A line stays as it is. A grid becomes a line or, where such a line could not be read, ends in a blank line."""
    if "\n" not in text:
        return text
    kind = encoders.kind("sudoku")
    if sudoku.side > 25 or 1 in sudoku.box:
        return kind.write(sudoku, "grid")
    return kind.write(sudoku, "line81").strip()


def _comparing(other: str, box: str | None, timeout: float | None, out: Output) -> Task:
    kind = encoders.kind("sudoku")
    source = encoders.load(kind, other)
    sudoku = encoders.parse(kind, source, box=box)
    try:
        target = forms.canonical(sudoku, timeout=timeout)
    except InputError as error:
        raise InputError(error.cause, source.file or "--equivalent") from None

    def task(sudoku: Any, text: str) -> tuple[str, dict[str, Any]]:
        transformation = forms.canonical(sudoku, timeout=timeout).to(target)
        if transformation is None:
            out.worsen(NEGATIVE)
            return "not equivalent", {"equivalent": False}
        return "equivalent", {"equivalent": True, "transformation": transformation._asdict()}

    return task


def _scrambling(random: Random) -> Task:
    def task(sudoku: Any, text: str) -> tuple[str, dict[str, Any]]:
        grid, transformation = forms.scramble(sudoku, random)
        return grid, {"puzzle": grid, "transformation": transformation._asdict()}

    return task
