"""`dlx puzzle`."""

import warnings
from collections.abc import Iterator
from time import perf_counter
from typing import Annotated, Any

from typer import Option

import encoders
from dlx_core import InputError, Stats

from ._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile, Question, Svg
from ._progress import Progress, show_stats, summary
from ._report import Report, reporting
from ._status import INTERRUPTED, say


def puzzle(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    question: Question,
    explain: Annotated[bool, Option("--explain", help="If there is no answer, name the clues that clash.")] = False,
    format: Format = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Solve a puzzle, or a batch of them, and draw the answer."""
    chosen = encoders.kind(kind)
    with reporting(output, json, svg) as report:
        start, stats = perf_counter(), Stats() if question.stats else None
        progress = Progress(report.out)
        try:
            source = encoders.load(chosen, input)
            report.batch, report.counting = _is_batch(chosen, source, format, flags), question.count
            keywords: dict[str, Any] = question.keywords(report.batch and not (question.all or question.stats))
            keywords |= {name: getattr(question, name) for name in ("unique", "count", "sample", "cheapest")}
            keywords |= {"limit": question.most, "explain": explain, "stats": stats, "progress": progress}
            with progress:
                _show(encoders.results(chosen, source, format=format, **keywords, **flags), report, progress)
        except InputError as error:
            report.add(encoders.Result(chosen, "1", "error", None, perf_counter() - start, message=str(error)))
        except KeyboardInterrupt:
            report.out.worsen(INTERRUPTED)
            report.out.flush()
            say(f"interrupted after {perf_counter() - start:.2f} s{_found(report, progress)}")
        if stats is not None:
            report.out.flush()
            show_stats(stats)


def _is_batch(kind: Any, source: Any, format: str | None, flags: KindFlags) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # `results` will give them
        return next(encoders.entries(kind, source, format, **flags)).line is not None


def _show(results: Iterator[encoders.Result], report: Report, progress: Progress) -> None:
    for result in results:
        if result.message is not None:
            progress.clear()
        report.add(result)
        if report.batch and progress.visible:
            progress.finished = report.out.writes
            progress.draw()


def _found(report: Report, progress: Progress) -> str:
    if report.batch:
        return f", with {report.out.writes:,} results written"
    if progress.latest is None:
        return ""
    return f", having found {summary(progress.latest, max(progress.latest.count, report.out.writes))}"
