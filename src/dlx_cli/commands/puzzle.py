"""`dlx puzzle`."""

from collections.abc import Iterator
from time import perf_counter
from typing import Annotated

from typer import Option

import encoders
from dlx_core import InputError, Stats
from encoders._registry import is_mistake_in_file
from encoders._service import Block, Outcome, Request, serve, solving_question

from .._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile, SearchFlags, Svg, available_cores
from .._status import INTERRUPTED, say
from ..output.progress import Progress, show_stats, summary
from ..output.report import Report, reporting


def puzzle(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    asked: SearchFlags,
    explain: Annotated[bool, Option("--explain", help="If there is no answer, name the clues that clash.")] = False,
    format: Format = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Solve a puzzle, or a batch of them, and draw the answer."""
    chosen = encoders.kind(kind)
    with reporting(output, json, svg) as report:
        start, progress = perf_counter(), Progress(report.out)
        search = {**asked.keywords(), "progress": progress}
        stats = Stats()
        if asked.stats:
            search["stats"] = stats
        try:
            request = Request(
                chosen,
                encoders.load(chosen, input),
                solving_question(asked.most, asked.unique, asked.count, asked.sample, asked.cheapest, explain),
                format,
                flags,
                search,
                batch_jobs=available_cores(),
            )
            with progress:
                reply = serve(request)
                report.batch, report.counting = reply.is_batch, asked.count
                _show(reply.outcomes, report, progress)
        except InputError as error:
            if is_mistake_in_file(chosen, error):
                raise
            report.add(encoders.Result(chosen, "1", "error", None, perf_counter() - start, message=str(error)))
        except KeyboardInterrupt:
            report.out.worsen(INTERRUPTED)
            report.out.flush()
            say(f"interrupted after {perf_counter() - start:.2f} s{_found(report, progress)}")
        if asked.stats:
            report.out.flush()
            show_stats(stats)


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
    return f", having found {summary(progress.latest, max(progress.latest.count, report.out.writes))}"
