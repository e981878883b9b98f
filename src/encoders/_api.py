"""The package's functions. They turn names, paths and keywords into requests to the service."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from dlx_core import InputError
from dlx_core._runtime.keywords import SearchKeywords, Unpack, documents

from . import _registry
from ._asking import ask, only_result
from ._keywords import BuiltInFlags, ResultsKeywords, SolveKeywords
from ._registry import KindOrName
from ._result import Result
from ._service import solving_question
from ._source import Entry, Source, find_entries, placed
from .kit import Kind

F = TypeVar("F", bound=Callable[..., Any])

_QUESTION_HELP = """
    format            the name of the text's format, if it is not to be recognised
    limit             the most answers to give, each as a result (by default, 1); None asks for all
    unique            whether to look for a second answer
    count             whether to give the number of answers instead
    sample            a number of answers to draw uniformly
    cheapest          a number of answers to give in order of cost
    explain           whether to name the clues that clash, if there is no answer
    forced            whether to give what all answers share instead, among the extras
    redundant         whether to give the clues that could each go, among the extras
"""
_FLAGS_HELP = f"""
    flags             the flags of any kind, as a dictionary. Those of the built-in kinds are keywords too:
                      {", ".join(BuiltInFlags.__annotations__)}
"""


def _lists_keywords(*tables: str) -> Callable[[F], F]:
    """Make a decorator that adds these tables of keywords to a function's docstring."""

    def add_tables(function: F) -> F:
        if function.__doc__:  # python -OO drops docstrings
            lines = [line.strip() for line in function.__doc__.strip().splitlines()]
            function.__doc__ = "\n".join([*lines, "", "Keywords:", *(table.strip("\n") for table in tables)])
        return function

    return add_tables


@documents(SearchKeywords)
@_lists_keywords(_QUESTION_HELP, _FLAGS_HELP)
def results(
    kind: KindOrName | Source | None,
    source: Any = None,
    *,
    format: str | None = None,
    limit: int | None = 1,
    unique: bool = False,
    count: bool = False,
    sample: int | None = None,
    cheapest: int | None = None,
    explain: bool = False,
    forced: bool = False,
    redundant: bool = False,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[ResultsKeywords],
) -> Iterator[Result]:
    """Lazily give the results for one puzzle or a batch: one a puzzle, or one an answer where several are asked for.

    `kind` is a kind, its name, or the path of a Python file that defines one. A link names its kind, so it may be the
    only argument. `source` is text, a size, a `Path`, an open file, what `load` returns, or a parsed puzzle.

    `timeout` and `max_nodes` hold for each puzzle as a whole, and reaching one gives the status "gave-up". A bad puzzle
    in a batch gives the status "error", but a bad puzzle on its own raises `InputError`.
    """
    question = solving_question(limit, unique, count, sample, cheapest, explain, forced, redundant)
    return ask(question, kind, source, {**keywords, "format": format, "flags": flags})


@documents(SearchKeywords)
@_lists_keywords(_QUESTION_HELP, _FLAGS_HELP)
def solve(kind: KindOrName | Source | None, source: Any = None, **keywords: Unpack[SolveKeywords]) -> Result:
    """Give the result for one puzzle. The arguments are those of `results`, the call for batches and listings."""
    return only_result(results(kind, source, **keywords), "results")


@_lists_keywords(_FLAGS_HELP)
def entries(
    kind: Kind[Any],
    source: Source,
    format: str | None = None,
    *,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[BuiltInFlags],
) -> Iterator[Entry]:
    """Give the puzzles of what `load` returns, unparsed. One that is not in a batch has no `line`.

    Give the `format` and the flags that they will be parsed with.
    """
    return find_entries(kind, source, format, {**(flags or {}), **keywords})


@_lists_keywords(_FLAGS_HELP)
def parse(
    kind: Kind[Any],
    source: Source,
    format: str | None = None,
    *,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[BuiltInFlags],
) -> Any:
    """Read the one puzzle of what `load` returns. Its `format` is recognised unless it is named.

    Errors name the file.
    """
    all_flags = {**(flags or {}), **keywords}
    entry, *more = islice(find_entries(kind, source, format, all_flags), 2)
    if more:
        raise InputError("this is a batch, but one puzzle is needed here", source.file, more[0].line)
    try:
        return entry.parse(kind, format, all_flags)
    except InputError as error:
        raise placed(error, source.file, entry) from error.__cause__


@_lists_keywords(
    """
    seed              an integer that fixes the puzzle; without one, each call gives another
    symmetry          of the clues: "none", "rotate", "mirror", "diagonal", "quarter" or "full"
    level             "easy", "medium", "hard" or "expert", as `grade` has them
    count             a number of different puzzles, which are returned as a list
    timeout           the seconds, for each puzzle, after which `GaveUp` is raised
    progress          a function that is often told, in a few words, what is being done
""",
    _FLAGS_HELP,
)
def generate(
    kind: KindOrName,
    rows: int | None = None,
    cols: int | None = None,
    *,
    seed: int | None = None,
    symmetry: str = "none",
    level: str | None = None,
    count: int | None = None,
    timeout: float | None = None,
    progress: Callable[[str], object] | None = None,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[BuiltInFlags],
) -> Any:
    """Make a puzzle with exactly one answer.

    Without `cols`, the grid is square. Without `rows` too, it has the kind's usual size.
    """
    from ._service.generate import Generator

    all_flags = {**(flags or {}), **keywords}
    generator = Generator(_registry.as_kind(kind), rows, cols, seed, symmetry, level, all_flags, timeout, progress)
    return next(generator.puzzles(1)) if count is None else list(generator.puzzles(count))
