"""Opening input and output the way every dlx command does."""

from __future__ import annotations

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, BinaryIO, cast

from dlx_core._errors import InputError

__all__ = ["input_name", "open_input", "open_output"]

_MOST_BYTES = 1 << 30
WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")

File = str | os.PathLike[str] | IO[bytes]


def input_name(file: File) -> str:
    """What to call this input in a message."""
    if isinstance(file, str | os.PathLike):
        return "<stdin>" if file == "-" else os.fspath(file)
    name = getattr(file, "name", None)
    return name if isinstance(name, str) else "<input>"


def text_encoding(data: bytes) -> str:
    """Names the codec for bytes that start with a byte order mark, which it drops, or with a Latin-1 character.

    It is UTF-8 unless it is one of `WIDE_ENCODINGS`. Only the start is examined, so the codec may fail on the rest.
    """
    from json import detect_encoding

    return detect_encoding(data)


class _Guarded(io.RawIOBase):
    """Counts what is read, and turns every failure to read into an InputError."""

    def __init__(self, stream: Any, name: str, most: float) -> None:
        self._read = getattr(stream, "read1", stream.read)
        self._name, self._most, self._left = name, most, most
        self._ahead = b""

    def readable(self) -> bool:
        return True

    def starts_with(self, magic: bytes) -> bool:
        while len(self._ahead) < len(magic) and (more := self._next(io.DEFAULT_BUFFER_SIZE)):
            self._ahead += more
        return self._ahead.startswith(magic)

    def readinto(self, buffer: Any) -> int:
        data = self._ahead or self._next(len(buffer))
        data, self._ahead = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)

    def _next(self, size: int) -> bytes:
        try:
            data = self._read(size)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # gzip raises OSError, EOFError and zlib.error
            raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", self._name) from error
        if isinstance(data, str):
            data = data.encode("utf-8", "surrogateescape")
        self._left -= len(data)
        if self._left < 0:
            raise InputError(f"is larger than the limit of {self._most / 2**20:,.0f} MiB", self._name)
        return cast(bytes, data)


@contextmanager
def open_input(file: File, most_bytes: int = _MOST_BYTES) -> Iterator[BinaryIO]:
    """Reads a path, `-` or an open stream, unpacking gzip. Failures and excess size raise InputError."""
    name = input_name(file)
    with ExitStack() as stack:
        source: Any = file
        if file == "-":
            if sys.stdin is None:
                raise InputError("is closed", name)
            source = getattr(sys.stdin, "buffer", sys.stdin)
        elif isinstance(file, str | os.PathLike):
            try:
                source = stack.enter_context(open(file, "rb"))
            except (OSError, ValueError) as error:
                raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", name) from error
        raw = _Guarded(source, name, most_bytes)
        if raw.starts_with(b"\x1f\x8b"):
            import gzip

            raw = _Guarded(gzip.GzipFile(fileobj=io.BufferedReader(raw)), name, most_bytes)
        yield io.BufferedReader(raw, 1 << 16)


@contextmanager
def open_output(file: File) -> Iterator[BinaryIO]:
    """Writes a path, `-` or an open stream. A file is replaced only once all is written; `.gz` is packed."""
    if file == "-":
        file = sys.stdout.buffer
    if not isinstance(file, str | os.PathLike):
        yield cast(BinaryIO, file)
        file.flush()
        return
    path = os.fspath(file)
    with _replacing(path) as stream:
        if path.lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield stream


@contextmanager
def _naming(path: str) -> Iterator[None]:
    """An error from a write does not say which file was full, so this adds it."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            error.filename = path
        raise


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    mode = os.stat(path).st_mode if os.path.exists(path) else None
    if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe is written to, never replaced
        with _naming(path), open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    spare = os.path.join(os.path.dirname(target), f".dlx-{os.urandom(6).hex()}.tmp")
    try:
        with _naming(path), open(spare, "xb") as stream:
            if mode is not None:
                os.chmod(spare, stat.S_IMODE(mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(spare, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(spare)
        if isinstance(error, OSError) and error.filename == spare:
            error.filename = path
        raise
