"""Exit statuses, and messages on standard error."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from dlx_core import GaveUp, ProblemWarning

from ._signals import INTERRUPTED

ANSWERED, NEGATIVE, BAD_INPUT, GAVE_UP = 0, 1, 2, 3

_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def printable(text: object) -> str:
    """Text from a user's file as one line that cannot steer the terminal."""
    return str(text).translate(_ESCAPES)


def say(message: object) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"dlx: {printable(message)}", file=sys.stderr, flush=True)


def _diagnose(error: BaseException) -> tuple[str, int]:
    if isinstance(error, KeyboardInterrupt):
        return "interrupted", INTERRUPTED
    if isinstance(error, GaveUp):
        return str(error) if str(error).startswith("gave up") else f"gave up: {error}", GAVE_UP
    if isinstance(error, MemoryError):
        return "gave up: out of memory", GAVE_UP
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror, BAD_INPUT
    if isinstance(error, ValueError | OSError | ImportError):
        return str(error), BAD_INPUT
    # Left to Python, this would exit with 1, which means "no solution".
    return f"internal error: {error!r}; set DLX_TRACEBACK=1 to see where", BAD_INPUT


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Show warnings and failures as one line each, and exit with the failure's status."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", ProblemWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            yield
        except (typer.Exit, typer.BadParameter):
            raise
        except (Exception, KeyboardInterrupt) as error:
            if os.environ.get("DLX_TRACEBACK"):
                sys.excepthook(type(error), error, error.__traceback__)
            message, status = _diagnose(error)
            say(message)
            raise typer.Exit(status) from None
