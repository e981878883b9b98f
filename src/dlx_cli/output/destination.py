"""Where results go: standard output or `-o FILE`."""

import codecs
import errno
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from time import perf_counter
from typing import BinaryIO

import typer

from dlx_core.files import open_output

from .. import _signals
from .._status import ANSWERED, BAD_INPUT, INTERRUPTED, say

_DELAY = 0.02  # seconds for which text may wait, so that a flood of results costs few system calls

_encode = json.JSONEncoder(check_circular=False).encode


def to_json(value: object) -> str:
    """Write JSON on one line. This also serves for a count that has more digits than Python is willing to convert."""
    try:
        return _encode(value)
    except ValueError:
        limit = sys.get_int_max_str_digits()  # it stays in force for input, where it prevents quadratic time
        sys.set_int_max_str_digits(0)
        try:
            return _encode(value)
        finally:
            sys.set_int_max_str_digits(limit)


class Output:
    """Writes whole results in order. It keeps the exit status too, so that this survives a reader that leaves."""

    def __init__(self, stream: BinaryIO, encoding: str, name: str) -> None:
        self.stream, self.name = stream, name
        self.terminal = stream.isatty()
        self.colour = self.terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.ascii = not codecs.lookup(encoding).name.startswith("utf")  # drawings must do without box characters
        self.status = ANSWERED
        self.answered = False  # something worth keeping was written, whatever the status
        self.waiting = False  # write nothing yet, as the status must be settled first
        self.before_flush: Callable[[], None] = lambda: None
        self._encoding = encoding
        self._pending: list[str] = []
        self._flushed = 0
        self._due = 0.0

    @property
    def writes(self) -> int:
        """How many texts were written. The number is exact even after an interruption."""
        return self._flushed + len(self._pending)

    def worsen(self, status: int) -> None:
        self.status = max(self.status, status)

    def write(self, *texts: str) -> None:
        self._pending += texts
        if perf_counter() > self._due:
            self.flush()

    def write_bytes(self, data: bytes) -> None:
        self.flush()
        with _signals.held(), _naming(self.name):
            self._flushed += 1
            self.stream.write(data)

    def flush(self) -> None:
        if self._pending and not self.waiting:
            self.before_flush()
            with _signals.held(), _naming(self.name):
                pending, self._pending = self._pending, []
                self._flushed += len(pending)
                self.stream.write(self._encoded("".join(pending)))
                self.stream.flush()
            self._due = perf_counter() + _DELAY

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self._encoding, "surrogateescape")  # a colour in a DLX file may be any byte
        except UnicodeEncodeError:
            return text.encode(self._encoding, "backslashreplace")


@contextmanager
def results_to(path: str | None, drawing: bool = False) -> Iterator[Output]:
    """The output of a command; leaving the block ends the command, with the output's status.

    Data is always UTF-8. A `drawing`, and anything on a terminal, is in the encoding that standard output has.
    """
    with _standard_output(drawing) if path in (None, "-", "/dev/stdout") else file_output(str(path)) as out:
        yield out
    raise typer.Exit(out.status)


@contextmanager
def _standard_output(drawing: bool) -> Iterator[Output]:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "is closed", "<stdout>")
    # A buffer of our own: it is there under `python -u` too, and Python does not try to flush it again on exit.
    with suppress(BrokenPipeError), _naming("<stdout>"), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        out = Output(stream, sys.stdout.encoding if drawing or stream.isatty() else "utf-8", "<stdout>")
        try:
            yield out
        finally:
            out.waiting = False
            out.flush()


@contextmanager
def file_output(path: str) -> Iterator[Output]:
    """A file that appears when it is complete. A run that fails or is interrupted never replaces an earlier one."""
    replacing = os.path.isfile(path) and os.path.getsize(path) > 0
    target = written = path
    if replacing:
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        target = os.path.realpath(path)
        written = _unused_name(target, path)
    with suppress(BrokenPipeError, _Worthless), _naming(path, written), open_output(written) as stream:
        out = Output(stream, "utf-8", path)
        yield out
        out.flush()
        if out.status >= BAD_INPUT and not out.answered and (replacing or not out.writes):
            raise _Worthless
    if not replacing:
        return
    if not os.path.exists(written):
        say(f"{path} is left as it was")
    elif out.status == INTERRUPTED:
        say(f"{path} is left as it was; what was found is in {written}")
    else:
        shutil.copymode(target, written)
        os.replace(written, target)


class _Worthless(Exception):
    """Makes `open_output` drop what was written."""


def _unused_name(target: str, path: str) -> str:
    names = (os.path.join(os.path.dirname(target), f"partial{k}-{os.path.basename(path)[-100:]}") for k in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _naming(name: str, alias: str | None = None) -> Iterator[None]:
    """Say which file it was that could not be written."""
    try:
        yield
    except OSError as error:
        disk_is_full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        if error.filename:
            if error.filename == alias:
                error.filename = name
        elif disk_is_full:
            error.filename = name
        raise
