"""`dlx puzzle`."""

from typing import Annotated

from typer import Option

from dlx_core import Stats
from encoders._service import solving_question

from .._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile, SearchFlags, Svg
from ..output.asking import ask_and_report


def puzzle(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    asked: SearchFlags,
    explain: Annotated[bool, Option("--explain", help="If there is no answer, name the clues that clash.")] = False,
    forced: Annotated[bool, Option("--forced", help="Draw what all answers share.")] = False,
    redundant: Annotated[bool, Option("--redundant", help="Mark each clue that could go, alone.")] = False,
    format: Format = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Solve a puzzle, or a batch of them, and draw the answer."""
    question = solving_question(
        asked.most, asked.unique, asked.count, asked.sample, asked.cheapest, explain, forced, redundant
    )
    search = {**asked.keywords(), "stats": Stats()} if asked.stats else asked.keywords()
    json = json or asked.shard is not None  # a bare number could be taken for the total
    ask_and_report(question, kind, input, format, flags, search, json, svg, output, asked)
