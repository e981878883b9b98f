"""`dlx generate`."""

import re
from contextlib import ExitStack
from random import SystemRandom
from typing import Annotated

from typer import Option

import encoders
from dlx_core import InputError
from encoders.kit import Setter

from .._flags import Json, KindFlags, KindName, OutputFile, Seed, Svg, Timeout
from .._status import say
from ..output.destination import file_output, results_to, to_json

_SYMMETRIES = "none, rotate, mirror, diagonal, quarter or full"


def generate(
    kind: KindName,
    flags: KindFlags,
    size: Annotated[str, Option("--size", metavar="RxC", help="Rows and columns; one number for a square.")] = "9x9",
    seed: Seed = None,
    symmetric: Annotated[bool, Option("--symmetric", help="The same as --symmetry rotate.")] = False,
    symmetry: Annotated[str | None, Option("--symmetry", metavar="NAME", help=f"Of the clues: {_SYMMETRIES}.")] = None,
    format: Annotated[str, Option("--format", metavar="NAME", help="grid, puzzlink or svg.")] = "grid",
    timeout: Timeout = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Make a puzzle with exactly one answer, from which no clue can be removed."""
    chosen = encoders.kind(kind)
    sides = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*[xX×]\s*([0-9]{1,9}))?\s*", size)
    if sides is None:
        raise InputError(f"--size {size!r} is not rows and columns, as in 10x12")
    if svg == "-":
        format, svg = "svg", None
    if symmetric and symmetry not in (None, "rotate"):
        raise InputError(f"--symmetric means --symmetry rotate, not {symmetry}: give one of the two")
    if format != "svg" and isinstance(chosen, Setter) and chosen.format(format).write is None:
        raise InputError(f"{chosen.name} cannot be written in the format {format!r}")
    with results_to(output) as out, ExitStack() as stack:
        canvas = None if svg is None else stack.enter_context(file_output(svg))
        used = SystemRandom().randrange(10**9) if seed is None else seed
        symmetry = symmetry or ("rotate" if symmetric else "none")
        rows, cols = int(sides[1]), int(sides[2] or sides[1])
        puzzle = encoders.generate(chosen, rows, cols, seed=used, symmetry=symmetry, timeout=timeout, flags=flags)
        if seed is None:
            say(f"made with --seed {used}")
        text = chosen.render(puzzle).svg() if format == "svg" else chosen.write(puzzle, format)
        if canvas is not None:
            canvas.write(chosen.render(puzzle).svg())
        out.write(to_json({"id": f"{rows}x{cols}-{used}", "puzzle": text}) + "\n" if json else text)
