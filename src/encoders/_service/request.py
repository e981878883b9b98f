"""What the service is asked: a question, about each puzzle of a source."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import InputError

from .._result import Result
from .._source import Entry, Source, placed
from .search import Search

if TYPE_CHECKING:
    from ..kit import Kind


class Question(ABC):
    """What to find out about a puzzle. One instance serves all the puzzles of a request, perhaps on several threads."""

    endless = False  # whether one puzzle may have more results than fit in memory

    def survey(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Return the entries to ask about. A question that must see them all before it starts overrides this."""
        return entries

    @abstractmethod
    def ask(self, case: Case) -> Iterator[Result]:
        """Yield the results for one puzzle. The service turns an `InputError` or a `GaveUp` into a last result."""


class Request(NamedTuple):
    """A question about each puzzle of a source."""

    kind: Kind[Any]
    source: Any  # a `Source`, or one parsed puzzle
    question: Question
    format: str | None = None
    flags: Mapping[str, Any] = {}  # the kind's own
    search: Mapping[str, Any] = {}  # search keywords that are not None; the limits hold for each puzzle separately
    batch_jobs: int = 1  # the threads for a batch, unless `search` has `jobs`
    strict: bool = False  # a bad puzzle that is not in a batch raises `InputError`, and so gives no result


class Case:
    """One puzzle of a request, while the question is being asked of it."""

    __slots__ = ("_file", "entry", "index", "kind", "puzzle", "search")

    def __init__(self, request: Request, index: int, entry: Entry, start: float) -> None:
        self.kind = request.kind
        self.index = index  # of the entry in its source, from 0
        self.entry = entry
        self.puzzle: Any = None  # the service parses it before it asks the question
        self.search = Search(request.search, start)
        self._file = request.source.file if isinstance(request.source, Source) else None

    def result(self, status: str, answer: Any = None, **fields: Any) -> Result:
        """Make a result for this puzzle. The keywords are further fields of `Result`."""
        seconds = self.search.budget.elapsed()
        return Result(self.kind, self.entry.id, status, answer, seconds, _puzzle=self.puzzle, **fields)

    def placed(self, error: InputError) -> InputError:
        """Return the error with the file and the line of this puzzle."""
        return placed(error, self._file, self.entry)
