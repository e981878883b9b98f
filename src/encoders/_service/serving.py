"""Takes a request, finds its puzzles, and decides how to work through them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from threading import Event
from time import perf_counter
from typing import NamedTuple

from dlx_core import InputError
from dlx_core.polling import Watcher

from .._result import Result
from .._source import Entry, Source, find_entries
from .batch import batch_outcomes, puzzle_results
from .bulk import Block, BulkPath, Outcome
from .cancellation import cancellable, stop_if_set, until_cancelled
from .request import Request


class Reply(NamedTuple):
    is_batch: bool
    outcomes: Iterator[Outcome]  # in the order of the puzzles; the work is done as they are taken
    cancel: Event | None = None

    @property
    def results(self) -> Iterator[Result]:
        """The outcomes that are still to come, with each block taken apart."""
        for outcome in self.outcomes:
            if not isinstance(outcome, Block):
                yield outcome
            elif self.cancel is None:
                yield from outcome.results()
            else:
                yield from until_cancelled(outcome.results(), self.cancel)


def serve(request: Request, cancel: Event | None = None) -> Reply:
    """Start on a request. A fault of the whole request, such as an unknown flag, raises `InputError` at once.

    Within milliseconds of `cancel` being set, from any thread, the work ends by raising `Cancelled`.
    """
    if cancel is None:
        return _reply(request)
    with Watcher(lambda: stop_if_set(cancel)):
        reply = _reply(cancellable(request, cancel))
    return Reply(reply.is_batch, until_cancelled(reply.outcomes, cancel), cancel)


def _reply(request: Request) -> Reply:
    start = perf_counter()
    if "shard" in request.search:
        from .sharding import ShardCount

        request = request._replace(question=ShardCount(request.question, request.search["shard"]))
    if request.flags:
        request.kind.settings(request.flags)  # this refuses a flag that the kind does not have
    if isinstance(request.source, Source):
        entries = find_entries(request.kind, request.source, request.format, request.flags)
    elif request.flags or request.format:
        raise InputError("the puzzle is already parsed: give its format and flags to parse")
    else:
        entries = iter([Entry("1", "")])
    entries = request.question.survey(entries)
    head = list(islice(entries, 2))
    if head[0].line is None:
        # The timeout is for each puzzle. Here that is the whole text, so the time spent on splitting it counts.
        return Reply(False, puzzle_results(request, 0, head[0], spent=perf_counter() - start))

    several = len(head) > 1
    for keyword in "checkpoint", "shard":
        if several and keyword in request.search:
            raise InputError(f"a {keyword} belongs to one puzzle, but this is a batch", request.source.file)
    numbered = enumerate(chain(head, entries))
    jobs = request.search.get("jobs", request.batch_jobs)
    # Endless results cannot wait their turn in memory, and the caller's statistics belong to one thread.
    if several and jobs > 1 and not request.question.endless and "stats" not in request.search:
        from .threads import threaded_outcomes  # a pool of threads is slow to import

        return Reply(True, threaded_outcomes(request, numbered, jobs))
    return Reply(True, batch_outcomes(request, numbered, BulkPath(request)))
