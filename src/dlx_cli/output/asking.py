"""Asks a question of the puzzles that a command line names, and reports each result as it comes."""

from collections.abc import Iterator, Mapping
from time import perf_counter
from typing import Any

import encoders
from dlx_core import InputError
from encoders._registry import is_mistake_in_file
from encoders._service import Block, Outcome, Question, Request, serve
from encoders._service.solving import Count

from .._flags import SearchFlags, available_cores
from .._status import INTERRUPTED, say
from .progress import Progress, show_stats, summary
from .report import Report, reporting


def ask_and_report(
    question: Question,
    kind: str,
    input: str,
    format: str | None,
    flags: Mapping[str, Any],
    search: Mapping[str, Any],
    json: bool,
    svg: str | None,
    output: str | None,
    asked: SearchFlags | None = None,
) -> None:
    """If the search keywords have `stats`, those are shown at the end."""
    chosen = encoders.kind(kind)
    with reporting(output, json, svg) as report:
        start, progress = perf_counter(), Progress(report.out, asked)
        try:
            source, watched = encoders.load(chosen, input), {**search, "progress": progress}
            request = Request(chosen, source, question, format, flags, watched, batch_jobs=available_cores())
            with progress:
                reply = serve(request)
                report.batch, report.counting = reply.is_batch, isinstance(question, Count)
                _show(reply.outcomes, report, progress)
        except InputError as error:
            if is_mistake_in_file(chosen, error):
                raise
            report.add(encoders.Result(chosen, "1", "error", None, perf_counter() - start, message=str(error)))
        except KeyboardInterrupt:
            report.out.worsen(INTERRUPTED)
            report.out.flush()
            say(f"interrupted after {perf_counter() - start:.2f} s{_found(report, progress)}")
        if "stats" in search:
            report.out.flush()
            show_stats(search["stats"])


def _show(outcomes: Iterator[Outcome], report: Report, progress: Progress) -> None:
    for outcome in outcomes:
        if isinstance(outcome, Block):
            report.add_block(outcome)
        else:
            if outcome.message is not None:
                progress.clear()
            report.add(outcome)
        if report.batch and progress.visible:
            progress.finished = report.out.writes
            progress.draw()


def _found(report: Report, progress: Progress) -> str:
    if report.batch:
        return f", with {report.out.writes:,} results written"
    if progress.latest is None:
        return ""
    return f", having found {summary(progress.latest, max(progress.latest.count, report.out.writes), report.counting)}"
