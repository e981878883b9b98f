"""What `dlx canon` asks the service about each sudoku. A result's answer is its line of output."""

from abc import abstractmethod
from collections.abc import Iterator
from random import Random
from typing import Any

from dlx_core import GaveUp, InputError
from dlx_core.polling import poll

from .._result import Result
from .._service import Case, Question
from ._forms import Canonical, NotUnique, canonical, scramble


class _AboutForm(Question):
    """A question that starts by finding the sudoku's canonical form."""

    @abstractmethod
    def describe(self, case: Case, form: Canonical) -> Iterator[Result]:
        """Yield the result for a sudoku with this form, or nothing to leave it out."""

    def ask(self, case: Case) -> Iterator[Result]:
        try:
            # The service's budget is checked at each poll, so the search for the solution must poll too.
            form = canonical(case.puzzle, progress=lambda stats: poll())
        except NotUnique as error:
            yield case.result("not-unique", message=str(case.placed(error)))
        except GaveUp as error:
            yield case.result("gave-up", message=str(case.placed(InputError(str(error)))))
        else:
            yield from self.describe(case, form)


class CanonicalForms(_AboutForm):
    def describe(self, case: Case, form: Canonical) -> Iterator[Result]:
        yield case.result("solved", form.grid, extras=_record(form))


class Distinct(_AboutForm):
    """It remembers the forms that it has seen, so it must be asked on one thread."""

    def __init__(self) -> None:
        self._seen: set[object] = set()

    def describe(self, case: Case, form: Canonical) -> Iterator[Result]:
        if form.key not in self._seen:
            self._seen.add(form.key)
            yield case.result("solved", _as_given(case), extras={"puzzle": case.entry.text, **_record(form)})


class Compare(_AboutForm):
    def __init__(self, target: Canonical) -> None:
        self._target = target

    def describe(self, case: Case, form: Canonical) -> Iterator[Result]:
        transformation = form.to(self._target)
        if transformation is None:
            yield case.result("not-equivalent", "not equivalent", extras={"equivalent": False})
        else:
            record = {"equivalent": True, "transformation": transformation._asdict()}
            yield case.result("solved", "equivalent", extras=record)


class Scramble(Question):
    def __init__(self, random: Random) -> None:
        self._random = random

    def ask(self, case: Case) -> Iterator[Result]:
        grid, transformation = scramble(case.puzzle, self._random)
        yield case.result("solved", grid, extras={"puzzle": grid, "transformation": transformation._asdict()})


def _record(form: Canonical) -> dict[str, Any]:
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
