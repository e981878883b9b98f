"""`dlx solve`."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any, cast

from dlx_core import GaveUp, InputError, Problem, Stats

from .._flags import By, File, FileFormat, Json, Loop, OutputFile, SearchFlags, Syntax, UpToSymmetry
from .._status import GAVE_UP, INTERRUPTED, NEGATIVE, say
from ..input.problem import read_problem
from ..output.destination import Output, results_to, to_json
from ..output.progress import Progress, show_stats, summary
from ..output.solutions import Formatter, formatter_for

if TYPE_CHECKING:
    from dlx_core import Shard


def solve(
    file: File,
    asked: SearchFlags,
    by: By = None,
    up_to_symmetry: UpToSymmetry = False,
    loop: Loop = False,
    format: FileFormat = Syntax.dlx,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Solve a DLX file, and print the chosen options as they were written."""
    if up_to_symmetry and not asked.count:
        raise InputError("--up-to-symmetry needs --count")
    if by and not asked.count:
        raise InputError("--by needs --count")
    counts: dict[int, int] | None = None
    json = json or asked.shard is not None  # a bare number could be taken for the total
    with results_to(output) as out:
        stats, start, status = Stats(), None, "interrupted"
        begun = perf_counter()
        out.waiting = asked.unique or bool(asked.cheapest)
        try:
            problem, budget = read_problem(file, loop, format, asked.timeout)
            start, begun = perf_counter(), budget.started
            with Progress(out, asked) as progress:
                keywords = replace(asked, timeout=budget.seconds_left()).keywords()
                keywords.update(stats=stats, progress=progress)
                if not asked.count:
                    status = _list(problem, asked, keywords, out, formatter_for(problem, json, out.terminal))
                elif by:
                    counts, status = problem.count(by=by.value, up_to_symmetry=up_to_symmetry, **keywords), "complete"
                else:
                    stats.count, status = problem.count(up_to_symmetry=up_to_symmetry, **keywords), "complete"
        except GaveUp as error:
            status, start = "gave-up", start or begun
            if isinstance(error.__cause__, MemoryError):
                say(error)
        except KeyboardInterrupt:
            pass
        seconds = 0.0 if start is None else perf_counter() - start
        count = stats.count if asked.count else out.writes
        out.answered = out.writes > 0
        last = {"status": status, "count": count, "nodes": stats.nodes, "seconds": round(seconds, 6)}
        if up_to_symmetry:
            last["symmetries"] = stats.counters.get("symmetries")
        if asked.shard is not None:
            last.update(cast("Shard", count).json() if status == "complete" else {"shard": asked.shard})
        if status in ("gave-up", "interrupted"):
            out.worsen(GAVE_UP if status == "gave-up" else INTERRUPTED)
        elif asked.unique:
            last["unique"] = count == 1
            if count != 1:
                out.worsen(NEGATIVE)
        elif not asked.count and count == 0:
            out.worsen(NEGATIVE)
        out.waiting = False
        if counts is None:
            out.write(to_json(last) + "\n" if json else _verdict(asked, status, count))
        else:
            out.write(to_json({**last, "counts": counts}) + "\n" if json else _table(counts))
        out.flush()
        if out.status >= GAVE_UP:
            doubt = "; not proved cheapest" if asked.cheapest and count else ""
            found = summary(stats, count, asked.exhaustive)
            say(f"{status.replace('-', ' ')} after {perf_counter() - begun:.2f} s, having found {found}{doubt}")
        elif up_to_symmetry and not json and not asked.stats:
            say(f"symmetries: {to_json(last['symmetries'])}")
        if asked.stats:
            show_stats(stats)


def _list(problem: Problem, asked: SearchFlags, keywords: dict[str, Any], out: Output, formatter: Formatter) -> str:
    """Write the solutions, and return the status."""

    def show(solutions: Iterable[Sequence[int]]) -> None:
        write = out.write
        for solution in solutions:
            write(formatter(solution))

    if asked.cheapest:
        try:
            show(problem.cheapest(asked.cheapest, **keywords))
        except (GaveUp, KeyboardInterrupt):
            show(keywords["stats"].best[out.writes :])
            raise
        return "complete"
    if asked.sample:
        show(problem.sample(asked.sample, **keywords))
        return "stopped" if out.writes else "complete"
    most = 2 if asked.unique else asked.most
    with closing(problem.solutions(most, **keywords)) as solutions:
        show(solutions)
    return "stopped" if out.writes == most else "complete"


def _table(counts: dict[int, int]) -> str:
    """A line for each cost or size, with its number of solutions."""
    return "".join(f"{value} {to_json(count)}\n" for value, count in counts.items()) or "| no solution\n"


def _verdict(asked: SearchFlags, status: str, count: int) -> str:
    """The end of the plain output. It is a comment, so that it cannot be taken for an option."""
    if asked.count:
        return to_json(count) + "\n" if status == "complete" else ""
    if status in ("gave-up", "interrupted"):
        verdict = status.replace("-", " ")
        if asked.cheapest and count:
            verdict += ": not proved cheapest"
    elif count == 0:
        verdict = "no solution"
    elif asked.unique:
        verdict = "unique" if count == 1 else "not unique"
    else:
        return ""
    return f"| {verdict}\n"
