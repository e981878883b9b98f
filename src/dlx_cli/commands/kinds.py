"""`dlx kinds`."""

from shlex import quote

import encoders
from dlx_core import InputError

from .._flags import Json, OutputFile
from .._status import say
from ..output.destination import results_to, to_json


def kinds(json: Json = False, output: OutputFile = None) -> None:
    """List the puzzles, each with its rules and an example that runs."""
    with results_to(output, drawing=not json) as out:
        for name in encoders.kinds():
            try:
                kind = encoders.kind(name)
            except InputError as error:  # another package's broken kind must not hide the rest
                say(f"warning: {error}")
                continue
            example = _command(name, kind.example)
            if json:
                formats = [known.name for known in kind.formats]
                out.write(to_json({"kind": name, "rules": kind.rules, "example": example, "formats": formats}) + "\n")
            else:
                gap = "\n" if out.writes else ""
                out.write(f"{gap}{name}: {kind.rules}\n  {example}\n")


def _command(name: str, example: str) -> str:
    if "\n" not in example.strip():
        return f"dlx puzzle {name} {quote(example.strip())}"
    escaped = example.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    printf = "printf --" if escaped.startswith("-") else "printf"
    return f"{printf} {quote(escaped)} | dlx puzzle {name} -"
