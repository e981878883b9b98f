"""`dlx canon`."""

from abc import abstractmethod
from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from typer import Argument, Option

import encoders
from dlx_core import GaveUp, InputError
from dlx_core.polling import poll
from encoders import Result
from encoders import canon as forms
from encoders._service import Case, Question, Request, serve

from .._flags import Format, Json, OutputFile, Seed, Timeout
from .._status import ANSWERED, BAD_INPUT, GAVE_UP, NEGATIVE, printable, say
from ..output.destination import Output, results_to, to_json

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
    if [equivalent is not None, distinct, scramble].count(True) > 1:
        raise InputError("give only one of --equivalent, --distinct and --scramble")
    if seed is not None and not scramble:
        raise InputError("--seed is for --scramble")
    kind = encoders.kind("sudoku")
    with results_to(output) as out:
        source = encoders.load(kind, file)
        question: Question
        if equivalent is not None:
            question = _Compare(_target(equivalent, box, timeout))
        elif scramble:
            question = _Scramble(Random(seed or 0))
        elif distinct:
            question = _Distinct()
        else:
            question = _Canonical()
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


class _AboutForm(Question):
    """A question that starts by finding the sudoku's canonical form."""

    @abstractmethod
    def describe(self, case: Case, form: forms.Canonical) -> Iterator[Result]:
        """Yield the result for a sudoku with this form, or nothing to leave it out."""

    def ask(self, case: Case) -> Iterator[Result]:
        try:
            # The service's budget is checked at each poll, so the search for the solution must poll too.
            form = forms.canonical(case.puzzle, progress=lambda stats: poll())
        except forms.NotUnique as error:
            yield case.result("not-unique", message=str(case.placed(error)))
        except GaveUp as error:
            yield case.result("gave-up", message=str(case.placed(InputError(str(error)))))
        else:
            yield from self.describe(case, form)


class _Canonical(_AboutForm):
    def describe(self, case: Case, form: forms.Canonical) -> Iterator[Result]:
        yield case.result("solved", form.grid, extras=_record(form))


class _Distinct(_AboutForm):
    """It remembers the forms that it has seen, so it must be asked on one thread."""

    def __init__(self) -> None:
        self._seen: set[object] = set()

    def describe(self, case: Case, form: forms.Canonical) -> Iterator[Result]:
        if form.key not in self._seen:
            self._seen.add(form.key)
            yield case.result("solved", _as_given(case), extras={"puzzle": case.entry.text, **_record(form)})


class _Compare(_AboutForm):
    def __init__(self, target: forms.Canonical) -> None:
        self._target = target

    def describe(self, case: Case, form: forms.Canonical) -> Iterator[Result]:
        transformation = form.to(self._target)
        if transformation is None:
            yield case.result("not-equivalent", "not equivalent", extras={"equivalent": False})
        else:
            record = {"equivalent": True, "transformation": transformation._asdict()}
            yield case.result("solved", "equivalent", extras=record)


class _Scramble(Question):
    def __init__(self, random: Random) -> None:
        self._random = random

    def ask(self, case: Case) -> Iterator[Result]:
        grid, transformation = forms.scramble(case.puzzle, self._random)
        yield case.result("solved", grid, extras={"puzzle": grid, "transformation": transformation._asdict()})


def _record(form: forms.Canonical) -> dict[str, Any]:
    return {
        "canonical": form.grid,
        "automorphisms": form.automorphisms,
        "solution": form.solution,
        "solution_automorphisms": form.solution_automorphisms,
        "transformation": form.transformation._asdict(),
    }


def _as_given(case: Case) -> str:
    """A line stays as it is. A grid becomes a line or, where such a line could not be read, ends in a blank line."""
    text, sudoku = case.entry.text.strip(), case.puzzle
    if "\n" not in text:
        return text
    if sudoku.side > 25 or 1 in sudoku.box:
        return case.kind.write(sudoku, "grid")
    return case.kind.write(sudoku, "line81").strip()


def _target(name: str, box: str | None, timeout: float | None) -> forms.Canonical:
    """Return the form of the sudoku that --equivalent names."""
    kind = encoders.kind("sudoku")
    source = encoders.load(kind, name)
    sudoku = encoders.parse(kind, source, box=box)
    try:
        return forms.canonical(sudoku, timeout=timeout)
    except InputError as error:
        raise InputError(error.cause, source.file or "--equivalent") from None
