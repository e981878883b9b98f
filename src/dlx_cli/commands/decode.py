"""`dlx decode`."""

from collections.abc import Iterator
from itertools import chain, islice
from time import perf_counter
from typing import Any, cast

import encoders
from dlx_core import InputError, Problem
from dlx_core.files import open_input
from encoders import Result

from .._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile, Seed, Svg
from ..input.transcript import Transcript
from ..output.report import reporting
from .encode import Part


def decode(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    part: Part = 1,
    seed: Seed = None,
    format: Format = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Show the output of `dlx solve`, from standard input, as the puzzle's answer."""
    chosen = encoders.kind(kind)
    if input == "-":
        raise InputError("standard input is for the output of `dlx solve`: give the puzzle as a file")
    with reporting(output, json, svg) as report, open_input("-") as stream:
        start = perf_counter()
        puzzle = encoders.parse(chosen, encoders.load(chosen, input), format, flags=flags)
        encoding, whole = chosen.part(puzzle, part, seed)
        transcript = Transcript(stream, cast(Problem, encoding.problem))
        answers = (encoding.decode(solution) for solution in transcript.solutions())
        for fields in _results(answers, transcript, whole):
            extras = chosen.extras(puzzle, fields["answer"]) if "answer" in fields else None
            report.add(Result(chosen, "1", seconds=perf_counter() - start, extras=extras, _puzzle=puzzle, **fields))


def _results(answers: Iterator[Any], transcript: Transcript, whole: bool) -> Iterator[dict[str, Any]]:
    """The fields of each result. The verdict comes last, so up to two answers wait for it."""
    head = list(islice(answers, 3))
    if whole and transcript.unique is not None and len(head) == 2:
        yield {"status": "solved", "answer": head[0], "unique": False, "other_answer": head[1]}
        return
    for answer in chain(head, answers):
        if whole and transcript.unique:
            yield {"status": "solved", "answer": answer, "unique": True}
        else:
            yield {"status": "solved", "answer": answer}
    if transcript.unfinished:
        yield {"status": "gave-up"}
    elif not whole and (transcript.unique is not None or not head):
        yield {"status": "gave-up", "message": "one part of this puzzle cannot settle that; ask `dlx puzzle`"}
    elif not head and transcript.count:
        yield {"status": "solved", "count": transcript.count}
    elif not head:
        yield {"status": "no-solution", "unique": transcript.unique}
