"""`dlx generate`."""

import re
from contextlib import ExitStack
from random import SystemRandom
from typing import Annotated, Any

from typer import Option

import encoders
from dlx_core import GaveUp, InputError
from encoders._convert import faithful_text, other_formats
from encoders._service.generate import Generator
from encoders.kit import Kind

from .._flags import Json, KindFlags, KindName, OutputFile, Seed, Svg, Timeout, amount
from .._status import report_failure, say
from ..output.destination import file_output, results_to, to_json
from ..output.pictures import picture_type, warn_of_picture_name, write_pictures
from ..output.progress import Progress

_SYMMETRIES = "none, rotate, mirror, diagonal, quarter or full"
_SIZE_HELP = "Rows and columns; one number for a square. By default, a usual size for the kind."


def _sides(size: str | None) -> tuple[int | None, int | None]:
    if size is None:
        return None, None
    sides = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*[xX×]\s*([0-9]{1,9}))?\s*", size)
    if sides is None:
        raise InputError(f"--size {size!r} is not rows and columns, as in 10x12")
    return int(sides[1]), int(sides[2] or sides[1])


def _text(kind: Kind[Any], puzzle: Any, format: str) -> str:
    return kind.render(puzzle).svg() if format == "svg" else kind.write(puzzle, format)


def _warn_of_lost_flags(kind: Kind[Any], puzzle: Any, format: str, flags: KindFlags) -> None:
    """The text is still written, since it gives the right puzzle when it is read with the same flags."""
    if not flags or format == "svg":
        return
    try:
        faithful_text(kind, puzzle, format)
    except InputError:
        needed = " and ".join(f"--{name.replace('_', '-')}" for name in flags)
        say(
            f"warning: the format {format!r} does not hold {needed}, so give that again when you read the puzzle"
            + other_formats(kind, puzzle)
        )


def generate(
    kind: KindName,
    flags: KindFlags,
    size: Annotated[str | None, Option("--size", metavar="RxC", help=_SIZE_HELP)] = None,
    level: Annotated[str | None, Option("--level", metavar="NAME", help="easy, medium, hard or expert.")] = None,
    count: Annotated[int, amount("--count", "N", "Make N different puzzles, as a batch.", 1)] = 1,
    seed: Seed = None,
    symmetric: Annotated[bool, Option("--symmetric", help="The same as --symmetry rotate.")] = False,
    symmetry: Annotated[str | None, Option("--symmetry", metavar="NAME", help=f"Of the clues: {_SYMMETRIES}.")] = None,
    format: Annotated[str, Option("--format", metavar="NAME", help="grid, puzzlink or svg.")] = "grid",
    timeout: Timeout = None,
    json: Json = False,
    svg: Svg = None,
    output: OutputFile = None,
) -> None:
    """Make new puzzles, each with exactly one answer."""
    chosen, (rows, cols) = encoders.kind(kind), _sides(size)
    if svg == "-":
        format, svg = "svg", None
    if symmetric and symmetry not in (None, "rotate"):
        raise InputError(f"--symmetric means --symmetry rotate, not {symmetry}: give one of the two")
    if count > 1 and (svg is not None or (format == "svg" and not json)):
        raise InputError("a picture holds one puzzle; to print several, give the batch to dlx draw")
    used = SystemRandom().randrange(10**9) if seed is None else seed
    symmetry = symmetry or ("rotate" if symmetric else "none")
    generator = Generator(chosen, rows, cols, used, symmetry, level, flags, timeout)
    if format != "svg" and chosen.format(format).write is None:
        raise InputError(f"{chosen.name} cannot be written in the format {format!r}")
    ending = picture_type(svg)
    warn_of_picture_name(output, is_svg=format == "svg" and not json)
    # As in `convert`, a batch needs JSON if nothing would tell where one puzzle ends.
    as_json = json or (count > 1 and format != "grid" and not chosen.format(format).one_line)
    with results_to(output) as out, ExitStack() as stack:
        canvas = None if svg is None else stack.enter_context(file_output(svg))
        progress = stack.enter_context(Progress(out))

        def show(doing: str) -> None:
            progress.doing = doing if count == 1 else f"puzzle {out.writes + 1} of {count}: {doing}"
            progress()

        def write(number: int, puzzle: Any) -> None:
            text = _text(chosen, puzzle, format)
            if number == 1:
                progress.clear()
                if seed is None:
                    say(f"made with --seed {used}")
                _warn_of_lost_flags(chosen, puzzle, format, flags)
            if canvas is not None:
                write_pictures(canvas, [chosen.render(puzzle)], ending)
            if as_json:
                name = f"{generator.plan.rows}x{generator.plan.cols}-{used}" + (f"-{number}" if number > 1 else "")
                level_field = {"level": generator.level_of(puzzle)} if json else {}
                out.write(to_json({"id": name, "puzzle": text, **level_field}) + "\n")
            else:
                out.write(text if number == 1 or chosen.format(format).one_line else "\n" + text)

        generator.progress = show
        try:
            for number, puzzle in enumerate(generator.puzzles(count), 1):
                write(number, puzzle)
        except (GaveUp, InputError, KeyboardInterrupt) as stop:
            if not out.writes:
                raise
            progress.clear()
            out.flush()
            out.answered = True  # the puzzles that were finished are kept
            out.worsen(report_failure(stop))
