"""`dlx kinds`."""

from collections.abc import Iterable, Iterator
from shlex import quote
from textwrap import fill
from typing import Annotated, Any

from typer import Argument

import encoders
from dlx_core import InputError
from encoders import _registry
from encoders.kit import Kind

from .._flags import Json, OutputFile
from .._status import printable, say
from ..output.destination import results_to, to_json

_WIDTH = 120


def kinds(
    name: Annotated[str | None, Argument(metavar="[KIND]", help="Describe just this kind.")] = None,
    json: Json = False,
    output: OutputFile = None,
) -> None:
    """List the kinds of puzzle by family, or give one kind's rules, formats and example."""
    with results_to(output, drawing=not json) as out:
        chosen = _loaded(encoders.kinds()) if name is None else [(name, encoders.kind(name))]
        if json:
            out.write("".join(to_json(_record(*named)) + "\n" for named in chosen))
        elif name is None:
            out.write(_catalogue(dict(chosen)))
        else:
            out.write(_description(name, encoders.kind(name)))


def _loaded(names: Iterable[str]) -> Iterator[tuple[str, Kind[Any]]]:
    for name in names:
        try:
            yield name, encoders.kind(name)
        except InputError as error:  # another package's broken kind must not hide the rest
            say(f"warning: {error}")


def _record(name: str, kind: Kind[Any]) -> dict[str, Any]:
    formats = [known.name for known in kind.formats]
    return {"kind": name, "rules": kind.rules, "example": _command(name, kind.example), "formats": formats}


def _entry(label: str, text: str, margin: int) -> str:
    return fill(printable(text), _WIDTH, initial_indent=f"  {label}".ljust(margin), subsequent_indent=" " * margin)


def _catalogue(loaded: dict[str, Kind[Any]]) -> str:
    margin, lines = 4 + max(map(len, loaded)), []
    for title, names in _registry.families().items():
        lines += [title, *(_entry(name, loaded[name].rules, margin) for name in names if name in loaded), ""]
    return "\n".join([*lines, "For the formats of a kind, and an example that runs: dlx kinds KIND\n"])


def _description(name: str, kind: Kind[Any]) -> str:
    entries = {
        "rules": kind.rules,
        "also called": ", ".join(_registry.other_names(kind.name)),
        "reads": ", ".join(known.name for known in kind.formats),
        "writes": ", ".join(known.name for known in kind.formats if known.write),
        "flags": ", ".join(f"--{flag.name.replace('_', '-')}" for flag in kind.flags),
    }
    margin, called = 4 + max(map(len, entries)), quote(name if _registry.names_a_file(name) else kind.name)
    lines = [_entry(label, text, margin) for label, text in entries.items() if text]
    example = "  example".ljust(margin) + printable(_command(called, kind.example))  # unbroken, to be pasted
    return "\n".join([printable(kind.name), *lines, example]) + "\n"


def _command(name: str, example: str) -> str:
    if "\n" not in example.strip():
        return f"dlx puzzle {name} {quote(example.strip())}"
    escaped = example.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    printf = "printf --" if escaped.startswith("-") else "printf"
    return f"{printf} {quote(escaped)} | dlx puzzle {name} -"
