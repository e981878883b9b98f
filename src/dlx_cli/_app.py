"""Builds the Typer application. Only the command that was asked for is imported, so that it starts quickly."""

import errno
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from dlx_core import ProblemWarning

from ._flags import KindFlags, check_destinations
from ._status import BAD_INPUT, report_failure, say

COMMANDS = {  # the module that holds the function of each name
    "solve": "_solve",
    "puzzle": "_puzzle",
    "encode": "_encode",
    "decode": "_decode",
    "check": "_check",
    "generate": "_generate",
    "canon": "_canon",
    "estimate": "_analyse",
    "explain": "_analyse",
    "export": "_analyse",
    "kinds": "_kinds",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import PackageNotFoundError, version

        try:
            typer.echo(f"dlx {version('dlx-core')}")
        except PackageNotFoundError:
            typer.echo("dlx (not installed)")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Exact cover with colours, bounds, costs and loops, and the puzzles built on it.

    Exit status: 0 answered; 1 no solution, not unique or a wrong answer; 2 bad input; 3 gave up or out of memory;
    4 internal error; 130 interrupted.
    """


@contextmanager
def _one_line_errors() -> Iterator[None]:
    """Show warnings and failures as one line each, and exit with the failure's status."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", ProblemWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            yield
        except (typer.Exit, typer.BadParameter):
            raise
        except (Exception, KeyboardInterrupt) as error:
            raise typer.Exit(report_failure(error)) from None


def _command(function: Callable[..., None], words: list[str]) -> Callable[..., None]:
    """The function as Typer needs it: a dataclass parameter is spread into its fields, and KindFlags likewise."""
    parameters: list[Parameter] = []
    groups: dict[str, tuple[Callable[..., Any], list[str]]] = {}
    declared = signature(function).parameters
    arguments: list[str] = []  # KIND, INPUT and any after them, if KIND may be left out
    if "kind" in declared:  # only these commands need the encoders, which are slow to import
        from ._named_kind import fill_in_kind, kind_flags

        if "input" in declared:
            arguments = [name for name in ("kind", "input", "answer") if name in declared]
    for parameter in declared.values():
        group: Any = parameter.annotation
        if parameter.annotation is KindFlags or is_dataclass(parameter.annotation):
            members = kind_flags(words) if group is KindFlags else list(signature(group).parameters.values())
            groups[parameter.name] = group, [member.name for member in members]
            parameters += (member.replace(name=f"{parameter.name}__{member.name}") for member in members)
        elif parameter.name in arguments[1:]:
            parameters.append(parameter.replace(default=None))
        else:
            parameters.append(parameter)

    def command(**values: Any) -> None:
        with _one_line_errors():
            check_destinations({name.rpartition("__")[2]: value for name, value in values.items()})
            if arguments:
                fill_in_kind(values, arguments)
            for name, (group, members) in groups.items():
                given = {member: values.pop(f"{name}__{member}") for member in members}
                values[name] = group(**{member: value for member, value in given.items() if value is not None})
            function(**values)

    command.__doc__ = function.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__signature__ = Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    return command


def run(words: list[str]) -> None:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    asked = words[:1] if words and words[0] in COMMANDS else []
    for name in asked or COMMANDS:
        function = getattr(import_module(f"{__package__}.{COMMANDS[name]}"), name)
        app.command(name, short_help=function.__doc__)(_command(function, words[1:] if asked else []))
    try:
        app(words, prog_name="dlx")
    except OSError as error:  # --help or --version could not be written
        if error.errno == errno.ENOMEM:
            raise
        say(f"<stdout>: {error.strerror}")
        os._exit(BAD_INPUT)  # or Python would try to write it again
