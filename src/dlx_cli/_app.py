"""Builds the Typer application. Only the command that was asked for is imported, so that it starts quickly."""

import errno
import gc
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import is_dataclass
from importlib import import_module
from inspect import Parameter, Signature, signature
from itertools import chain
from typing import Annotated, Any

import typer

from dlx_core import InputError, ProblemWarning

from ._flags import KindFlags, check_destinations
from ._status import BAD_INPUT, report_failure, say

COMMANDS = {  # for each command, the module in `commands` that holds the function of the same name
    "solve": "solve",
    "puzzle": "puzzle",
    "merge": "merge",
    "encode": "encode",
    "decode": "decode",
    "check": "check",
    "hint": "hint",
    "grade": "hint",
    "generate": "generate",
    "convert": "convert",
    "draw": "draw",
    "canon": "canon",
    "estimate": "analyse",
    "explain": "explain",
    "export": "analyse",
    "certify": "certify",
    "kinds": "kinds",
    "serve": "serve",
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


def _end_start_up() -> None:
    """Enable the garbage collector, which `main` disabled, and spare it all that has been made so far."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def _command(function: Callable[..., None], words: list[str]) -> Callable[..., None]:
    """Wrap a command's function for Typer, which needs a parameter for each flag.

    A parameter that is a dataclass, or the kind's flags, is a group. Each member becomes a parameter `group__member`.
    """
    declared = signature(function).parameters
    takes_kind = "kind" in declared
    shiftable: list[str] = []  # KIND, INPUT and any argument after them, if KIND may be left out
    if takes_kind:  # only these commands need the encoders, which are slow to import
        from ._named_kind import blaming_kind_file, fill_in_kind, kind_flags

        if "input" in declared:
            shiftable = [name for name in ("kind", "input", "answer") if name in declared]

    groups: dict[str, list[Parameter]] = {}
    for name, parameter in declared.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[name] = list(signature(parameter.annotation).parameters.values())
    for name, parameter in declared.items():
        if parameter.annotation is KindFlags:
            own = [each for each in chain(declared.values(), *groups.values()) if each.default is not each.empty]
            groups[name] = kind_flags(words, _switches(own), {"help", *(each.name for each in own)})

    parameters: list[Parameter] = []
    for name, parameter in declared.items():
        if name in groups:
            parameters += [member.replace(name=f"{name}__{member.name}") for member in groups[name]]
        elif name in shiftable[1:]:
            parameters.append(parameter.replace(default=None))
        else:
            parameters.append(parameter)

    def command(**values: Any) -> None:
        _end_start_up()
        with _one_line_errors():
            check_destinations({name.rpartition("__")[2]: value for name, value in values.items()})
            if shiftable:
                fill_in_kind(values, shiftable)
            for name, members in groups.items():
                given = {member.name: values.pop(f"{name}__{member.name}") for member in members}
                group = declared[name].annotation
                values[name] = group(**{member: value for member, value in given.items() if value is not None})
            with blaming_kind_file(values["kind"]) if takes_kind else nullcontext():
                function(**values)

    command.__doc__ = function.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__signature__ = Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    return command


def _switches(parameters: Iterable[Parameter]) -> set[str]:
    """Return the flags that take no value."""
    names = [parameter.name for parameter in parameters if parameter.default is False]
    return {"-h", "--help", *(f"--{name.replace('_', '-')}" for name in names)}


def run(words: list[str]) -> None:
    """Run the command that these words name, and raise SystemExit with its status."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    if words and words[0] in COMMANDS:
        needed, arguments = [words[0]], words[1:]
    else:
        needed, arguments = list(COMMANDS), []
    for name in needed:
        function = getattr(import_module(f"{__package__}.commands.{COMMANDS[name]}"), name)
        try:
            command = _command(function, arguments)
        except InputError as error:  # a kind's file, which is needed for its flags, could not be loaded
            raise SystemExit(report_failure(error)) from None
        app.command(name, short_help=function.__doc__)(command)
    try:
        app(words, prog_name="dlx")
    except OSError as error:  # --help or --version could not be written
        if error.errno == errno.ENOMEM:
            raise
        say(f"<stdout>: {error.strerror}")
        os._exit(BAD_INPUT)  # or Python would try to write it again
