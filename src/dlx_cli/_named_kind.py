"""The kind that a command line names: in its first argument or, where that is left out, through a link."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

import encoders
from dlx_core import GaveUp, InputError
from encoders._registry import kind_named, names_a_file
from encoders.kit import Kind, RuleError


def kind_flags(words: list[str], switches: set[str], taken: set[str]) -> list[Parameter]:
    """Return the flags of the kind that these words name. All default to None, and the kind fills in the rest.

    `switches` are the command's own flags that take no value, and `taken` holds the names of all its flags.
    """
    first = _first_argument(words, switches)
    if first is not None and names_a_file(first):
        kinds = [encoders.kind(first)]
        _refuse_taken_flags(first, kinds[0], taken)
    else:
        kinds = _kinds_by_name(words) or _kinds_by_input(words)
    parameters = {}
    for kind in kinds:
        for flag in kind.flags:
            shown = "" if flag.default is None or flag.type is bool else f"  [default: {flag.default}]"
            metavar = flag.metavar or {Path: "FILE", int: "N"}.get(flag.type)
            option = typer.Option(f"--{flag.name.replace('_', '-')}", help=flag.help + shown, metavar=metavar)
            annotation: Any = Annotated[flag.type | None, option]
            parameters[flag.name] = Parameter(flag.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
    return list(parameters.values())


def _refuse_taken_flags(path: str, kind: Kind[Any], taken: set[str]) -> None:
    from encoders._kind_file import fault_at

    for flag in kind.flags:
        if flag.name in taken:
            cause = f"the flag {flag.name!r} needs another name, as this command has a flag of that name itself"
            raise fault_at(path, kind, "flags", cause)


def _first_argument(words: list[str], switches: set[str]) -> str | None:
    """Return the first word that cannot be a flag or a flag's value. Only that word may be run as a kind's file."""
    rest = iter(words)
    for word in rest:
        if word == "--":
            return next(rest, None)
        if word == "-" or not word.startswith("-"):
            return word
        holds_its_value = "=" in word if word.startswith("--") else len(word) > 2
        if word not in switches and not holds_its_value:
            next(rest, None)
    return None


def _kinds_by_name(words: list[str]) -> list[Kind[Any]]:
    """The words have not been parsed yet, so after a flag any word may be the kind."""
    starts_with_kind = bool(words) and not words[0].startswith("-")
    names = words[:1] if starts_with_kind else [word for word in words if word[:1].isalpha()]
    kinds = []
    for name in names:
        with suppress(InputError):  # the command will say so, if this word was meant as the kind
            kinds.append(kind_named(name))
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
    if not given or names_a_file(given[0]) or (_kinds_by_name(given) and not os.path.isfile(given[0])):
        raise typer.BadParameter(f"{names[len(given)].upper()} is missing.")
    if len(given) < len(names) - 1:
        raise typer.BadParameter(f"{names[len(given) + 1].upper()} is missing.")
    if given[0].replace("-", "").isalpha() and not os.path.exists(given[0]):
        encoders.kind(given[0])  # it is more likely a misspelt kind than a missing file, and this says so
    source = encoders.load(None, given[0])
    values.update(zip(names, [encoders.kind_of(source).name, source, *given[1:]]))


@contextmanager
def blaming_kind_file(name: str) -> Iterator[None]:
    """If the kind comes from a file, report an unexpected exception as a fault of that file, and not of dlx."""
    try:
        yield
    except (GaveUp, MemoryError, typer.Exit):
        raise
    except Exception as error:
        is_bad_input = isinstance(error, InputError) and not isinstance(error, RuleError)
        if is_bad_input or not names_a_file(name):
            raise
        from encoders._kind_file import fault_in_use, line_raising

        if isinstance(error, OSError) and line_raising(name, error) is None:
            raise  # it concerns one of the command's own files
        raise fault_in_use(name, error) from error
