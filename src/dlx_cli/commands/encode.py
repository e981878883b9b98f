"""`dlx encode`."""

from typing import Annotated, cast

import encoders
from dlx_core import Problem

from .._flags import Format, Input, KindFlags, OptionalKind, OutputFile, Seed, amount
from .._status import say
from ..output.destination import results_to

Part = Annotated[int, amount("--part", "N", "Which problem, where a puzzle is several whose answers add up.")]


def encode(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    part: Part = 1,
    seed: Seed = None,
    format: Format = None,
    output: OutputFile = None,
) -> None:
    """Write a puzzle as a DLX file."""
    chosen = encoders.kind(kind)
    with results_to(output) as out:
        puzzle = encoders.parse(chosen, encoders.load(chosen, input), format, flags=flags)
        encoding, whole = chosen.part(puzzle, part, seed)
        comments = [chosen.name]
        if not whole:
            comments.append(f"part {part}: its solutions do not stand one to one for all of the puzzle's answers")
            say(f"this is {comments[-1]}; --part N selects another part, if there is one")
        cast(Problem, encoding.problem).write(out.stream, comments=comments)
