"""`dlx merge`."""

import os
from typing import Annotated

from typer import Argument

import dlx_core

from .._flags import Json, OutputFile
from ..output.destination import results_to, to_json


def merge(
    files: Annotated[list[str], Argument(metavar="FILE...", help="The output of the shards, or - for standard input.")],
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """Add up the shards of a count, which were run with --shard I/N."""
    if output not in (None, "-") and os.path.realpath(str(output)) in map(os.path.realpath, files):
        raise dlx_core.InputError("--output names one of the shards' files, whose record would be lost", output)
    with results_to(output) as out:
        total = dlx_core.merge(files)
        out.write(to_json({"status": "complete", "count": total} if json else total) + "\n")
