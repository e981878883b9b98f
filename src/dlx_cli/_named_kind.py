"""The kind that a command line names: in its first argument or, where that is left out, through a link."""

import os
import warnings
from contextlib import suppress
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

import encoders
from dlx_core import InputError
from encoders.kit import Kind


def kind_flags(words: list[str]) -> list[Parameter]:
    """The flags of the kind that these words name. All default to None, and the kind fills in the rest."""
    parameters = {}
    for kind in _kinds_by_name(words) or _kinds_by_input(words):
        for flag in kind.flags:
            shown = "" if flag.default is None or flag.type is bool else f"  [default: {flag.default}]"
            metavar = flag.metavar or {Path: "FILE", int: "N"}.get(flag.type)
            option = typer.Option(f"--{flag.name.replace('_', '-')}", help=flag.help + shown, metavar=metavar)
            annotation: Any = Annotated[flag.type | None, option]
            parameters[flag.name] = Parameter(flag.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
    return list(parameters.values())


def _kinds_by_name(words: list[str]) -> list[Kind[Any]]:
    """The words have not been parsed yet, so after a flag any word may be the kind."""
    names = words[:1] if words and not words[0].startswith("-") else [word for word in words if word[:1].isalpha()]
    kinds = []
    for name in names:
        with suppress(InputError):  # the command will say so, if this word was meant as the kind
            kinds.append(encoders.kind(name))
    return kinds


def _kinds_by_input(words: list[str]) -> list[Kind[Any]]:
    kinds = []
    for word in words:
        if word != "-" and (os.path.isfile(word) or not os.path.exists(word)):  # a pipe can be read only once
            with suppress(InputError), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                kinds.append(encoders.kind_of(encoders.load(None, word)))
    return kinds


def fill_in_kind(values: dict[str, Any], names: list[str]) -> None:
    """Where the last of these arguments is missing, it is KIND that was left out: the others move up by one."""
    given = [values[name] for name in names if values[name] is not None]
    if len(given) == len(names):
        return
    if not given or (_kinds_by_name(given) and not os.path.isfile(given[0])):
        raise typer.BadParameter(f"{names[len(given)].upper()} is missing.")
    if len(given) < len(names) - 1:
        raise typer.BadParameter(f"{names[len(given) + 1].upper()} is missing.")
    if given[0].replace("-", "").isalpha() and not os.path.exists(given[0]):
        encoders.kind(given[0])  # it is more likely a misspelt kind than a missing file, and this says so
    source = encoders.load(None, given[0])
    values.update(zip(names, [encoders.kind_of(source).name, source, *given[1:]]))
