"""The one loop over the puzzles of a source: each is parsed and asked about, within its own limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from time import perf_counter

from dlx_core import GaveUp, InputError

from .._registry import is_mistake_in_file
from .._result import Result
from .._source import Entry, Source
from .bulk import Block, BulkPath, Numbered, Outcome
from .request import Case, Request


def batch_outcomes(request: Request, entries: Iterable[Numbered], bulk: BulkPath) -> Iterator[Outcome]:
    """Yield the results for entries, singly or in blocks. A bad puzzle gives a result too."""
    for outcome in bulk.outcomes(entries):
        if isinstance(outcome, Result | Block):
            yield outcome
        else:
            yield from puzzle_results(request, *outcome)


def puzzle_results(request: Request, index: int, entry: Entry, spent: float = 0.0) -> Iterator[Result]:
    """Yield the results for one entry, of whose time `spent` seconds are already gone."""
    case = Case(request, index, entry, perf_counter() - spent)
    try:
        yield from case.search.budget.watched(_parse_and_ask(request, case))
    except GaveUp:
        yield case.result("gave-up")
    except InputError as error:
        if is_mistake_in_file(request.kind, error):
            raise
        fault = case.placed(error)
        if request.strict and entry.line is None:
            raise fault from error.__cause__
        case.puzzle = None  # an error is shown without a picture
        yield case.result("error", message=str(fault))


def _parse_and_ask(request: Request, case: Case) -> Iterator[Result]:
    if isinstance(request.source, Source):
        case.puzzle = case.entry.parse(request.kind, request.format, request.flags)
    else:
        case.puzzle = request.source
    yield from request.question.ask(case)
