"""`dlx convert`."""

from typing import Annotated

from typer import Option

import encoders
from encoders._convert import conversions

from .._flags import Format, Input, Json, KindFlags, OptionalKind, OutputFile
from .._status import BAD_INPUT, say
from ..output.destination import results_to


def convert(
    kind: OptionalKind,
    input: Input,
    flags: KindFlags,
    to: Annotated[str, Option("--to", metavar="FORMAT", help="One of the formats that `dlx kinds KIND` lists.")],
    format: Format = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Write a puzzle, or a batch of them, in another format."""
    chosen = encoders.kind(kind)
    with results_to(output) as out:
        for text, error in conversions(chosen, encoders.load(chosen, input), to, format, flags, json):
            if text:
                out.write(text)
            if error is not None:
                out.worsen(BAD_INPUT)
                out.flush()
                say(error)
