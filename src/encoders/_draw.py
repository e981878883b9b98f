"""`draw`: puzzles as a picture or a booklet, in a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dlx_core import InputError, ProblemWarning
from dlx_core._runtime.keywords import Unpack
from dlx_core.files import open_output

from ._keywords import BuiltInFlags
from ._registry import KindOrName, kind_and_source
from ._result import Result
from ._service import Request, serve, solving_question
from ._source import Found, Source, read_puzzles
from .kit import Kind

if TYPE_CHECKING:
    from ._print.booklet import Section


def draw(
    kind: KindOrName | Source | None,
    source: Any = None,
    output: str | os.PathLike[str] | None = None,
    *,
    answers: bool = False,
    title: str | None = None,
    paper: str | None = None,
    per_page: int | None = None,
    format: str | None = None,
    timeout: float | None = None,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[BuiltInFlags],
) -> list[Result]:
    """Draw a puzzle without its answer, or a batch as a numbered booklet. Return the results of `answers`, if asked.

    `kind` and `source` are as for `results`, and `source` may also be a list of puzzles. The name `output` ends in
    .svg, .png or .pdf. Nothing is written if a puzzle cannot be read. Each of these makes a booklet even of one puzzle:

    answers           whether to add the answers at the back; `timeout` gives the seconds for each
    title             the heading of the pages; by default the kind's name
    paper             "a4" (the default) or "letter"
    per_page          the number of puzzles on a page; by default as many as leave room to write, up to six
    """
    from ._print import booklet, files
    from .kit._svg import drawing_of

    if output is None:
        raise TypeError("draw needs an output: the name of a file that ends in .svg, .png or .pdf")
    ending = files.file_type(os.fspath(output))
    size = booklet.paper_size("a4" if paper is None else paper)
    if per_page is not None and not (type(per_page) is int and 1 <= per_page <= booklet.MOST_ON_A_PAGE):
        raise InputError(f"a page has 1 to {booklet.MOST_ON_A_PAGE} puzzles, not {per_page!r}")
    chosen, source = kind_and_source(kind, source)
    puzzles = []
    for found in read_puzzles(chosen, source, format, {**(flags or {}), **keywords}):
        if found.error is not None:
            raise found.error
        puzzles.append(found)

    heading = chosen.name.replace("-", " ").capitalize() if title is None else title
    with open_output(output) as stream:  # opened first, so that a bad name wastes no search
        results = [_solved(chosen, found, timeout) for found in puzzles] if answers else []
        if puzzles[0].is_in_batch or answers or (title, paper, per_page) != (None, None, None):
            sections = [_puzzles_section(chosen, puzzles, heading, per_page)]
            if answers:
                sections.append(_answers_section(results, heading))
            pages = booklet.pages(sections, size)
        else:
            pages = [drawing_of(chosen.render(puzzles[0].puzzle))]
        stream.write(files.file_bytes(pages, ending, heading))
    return results


def _solved(kind: Kind[Any], found: Found, timeout: float | None) -> Result:
    """The puzzle's answer, with a warning unless it is the only one."""
    question = solving_question(1, True, False, None, None, False)
    search = {} if timeout is None else {"timeout": timeout}
    try:
        (result,) = serve(Request(kind, found.puzzle, question, search=search, strict=True)).results
    except InputError as error:
        raise found.placed(error) from None
    if doubt := _doubt(result):
        warnings.warn(str(found.placed(InputError(doubt))), ProblemWarning, stacklevel=2)
    return replace(result, id=found.entry.id)


def _doubt(result: Result) -> str:
    if result.status == "no-solution":
        return "this puzzle has no answer"
    if result.answer is None:
        return "no answer was found in time"
    if result.unique is None:
        return "there may be other answers"
    return "" if result.unique else "there are other answers too"


def _puzzles_section(kind: Kind[Any], puzzles: Sequence[Found], title: str, per_page: int | None) -> Section:
    """The rules that all puzzles share head each page, and any others stand below their puzzle."""
    from ._print.booklet import TO_WRITE_IN, Density, Figure, Section
    from .kit._svg import drawing_of

    rules = [kind.rules_of(found.puzzle) for found in puzzles]
    shared = [rule for rule in rules[0] if all(rule in others for others in rules)]
    figures = []
    for number, (found, own) in enumerate(zip(puzzles, rules), 1):
        name = "" if str(found.entry.id) == str(number) else str(found.entry.id)
        drawing = drawing_of(kind.render(found.puzzle))
        figures.append(Figure(number, name, drawing, [rule for rule in own if rule not in shared]))
    return Section(title, shared, figures, TO_WRITE_IN if per_page is None else Density([per_page], 0))


def _answers_section(results: Sequence[Result], title: str) -> Section:
    from ._print.booklet import TO_READ, Figure, Section
    from .kit._svg import drawing_of

    figures = [
        Figure(number, _doubt(result), drawing_of(result.kind.render(result.puzzle, result.answer)))
        for number, result in enumerate(results, 1)
    ]
    return Section(f"{title}: answers" if title else "Answers", (), figures, TO_READ)
