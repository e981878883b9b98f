"""`dlx draw`."""

from typing import Annotated

from typer import Exit, Option

import encoders

from .._flags import Format, Input, KindFlags, OptionalKind, Timeout, amount
from .._status import ANSWERED, GAVE_UP, NEGATIVE

_STATUS = {"no-solution": NEGATIVE, "gave-up": GAVE_UP}

PerPage = Annotated[int | None, amount("--per-page", "N", "Puzzles on a page.  [default: up to 6, by their size]")]


def draw(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="A .svg, .png or .pdf file, or - for SVG.")],
    answers: Annotated[bool, Option("--answers", help="Add the answers at the back.")] = False,
    title: Annotated[str | None, Option("--title", metavar="TEXT", help="The heading of the pages.")] = None,
    paper: Annotated[str | None, Option("--paper", metavar="NAME", help="a4 or letter.  [default: a4]")] = None,
    per_page: PerPage = None,
    format: Format = None,
    timeout: Timeout = None,
) -> None:
    """Draw a puzzle without its answer, or a batch as a numbered booklet."""
    chosen = encoders.kind(kind)
    results = encoders.draw(
        chosen,
        encoders.load(chosen, input),
        output,
        answers=answers,
        title=title,
        paper=paper,
        per_page=per_page,
        format=format,
        timeout=timeout,
        flags=flags,
    )
    raise Exit(max((_STATUS.get(result.status, ANSWERED) for result in results), default=ANSWERED))
