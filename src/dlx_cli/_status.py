"""Exit statuses, and messages on standard error. It imports little, so that it can report a failure to start."""

import errno
import os
import sys
from contextlib import suppress

ANSWERED = 0
NEGATIVE = 1  # no solution, not unique, or a wrong answer
BAD_INPUT = 2
GAVE_UP = 3
INTERNAL_ERROR = 4  # a fault in dlx itself
INTERRUPTED = 130

_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}
_LARGEST_LIBRARY = 64 << 20  # bytes


def printable(text: object) -> str:
    """Text from a user's file as one line that cannot steer the terminal."""
    return str(text).translate(_ESCAPES)


def say(message: object) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"dlx: {printable(message)}", file=sys.stderr, flush=True)


def report_failure(error: BaseException) -> int:
    """Says in one line what went wrong, and returns the exit status. Python's own would be 1: "no solution"."""
    if os.environ.get("DLX_TRACEBACK"):
        sys.excepthook(type(error), error, error.__traceback__)
    message, status = _diagnose(error)
    say(message)
    return status


def _diagnose(error: BaseException) -> tuple[str, int]:
    if isinstance(error, KeyboardInterrupt):
        return "interrupted", INTERRUPTED
    if core := sys.modules.get("dlx_core._errors"):  # if it could not be imported, it has raised nothing
        if isinstance(error, core.GaveUp):
            return str(error) if str(error).startswith("gave up") else f"gave up: {error}", GAVE_UP
        if isinstance(error, core.InputError):
            return str(error), BAD_INPUT
    if isinstance(error, OSError) and error.strerror and error.errno != errno.ENOMEM:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror, BAD_INPUT
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM or _memory_is_short():
        return "gave up: out of memory", GAVE_UP
    if isinstance(error, OSError | ImportError):
        return str(error), BAD_INPUT
    return f"internal error: {error!r}; set DLX_TRACEBACK=1 to see where", INTERNAL_ERROR


def _memory_is_short() -> bool:
    """A library that cannot be loaded for lack of memory raises ImportError, SystemError or an error of its own."""
    try:
        bytes(_LARGEST_LIBRARY)
    except MemoryError:
        return True
    return False
