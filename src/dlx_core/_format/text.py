"""Turns a stream into blocks of whole lines of UTF-8."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterator
from typing import BinaryIO

from dlx_core._errors import InputError
from dlx_core.files import WIDE_ENCODINGS, text_encoding
from dlx_core.polling import poll

CHUNK = 1 << 18
MOST_LINE_BYTES = 1 << 28


class Text:
    """The text of a stream. It keeps the first bytes as `head`, by which a file in another format is recognised."""

    def __init__(self, stream: BinaryIO, file: str) -> None:
        self.head = b""
        self._stream, self._file = stream, file

    def blocks(self, lines_read: Callable[[], int]) -> Iterator[bytes]:
        """`lines_read` says how many lines the earlier blocks had. It is only called for a message."""
        unfinished: list[bytes] = []
        length = 0
        try:
            for chunk in _utf8(self._stream):
                poll()
                self.head = self.head or chunk
                if (nul := chunk.find(0)) >= 0:
                    line = lines_read() + chunk.count(b"\n", 0, nul) + 1
                    raise InputError("this is not text: it has a NUL byte (save it as UTF-8)", self._file, line)
                lines, newline, rest = chunk.rpartition(b"\n")
                if newline:
                    yield b"".join([*unfinished, lines, newline])
                    unfinished, length = [], 0
                unfinished.append(rest)
                length += len(rest)
                if length > MOST_LINE_BYTES:
                    cause = f"the line is longer than the limit of {MOST_LINE_BYTES >> 20} MiB"
                    raise InputError(cause, self._file, lines_read() + 1)
        except UnicodeError:
            raise InputError(
                "the text starts like UTF-16 or UTF-32 but is damaged", self._file, lines_read() + 1
            ) from None
        yield b"".join(unfinished)


def _utf8(stream: BinaryIO) -> Iterator[bytes]:
    """Converts UTF-16 and UTF-32. Any other bytes stay as they are, because a colour or a comment may hold any."""
    chunk = stream.read(CHUNK)
    encoding = text_encoding(chunk)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding in WIDE_ENCODINGS else None
    chunk = chunk.removeprefix(codecs.BOM_UTF8)
    while chunk:
        yield decoder.decode(chunk).encode() if decoder else chunk
        chunk = stream.read(CHUNK)
    if decoder:
        decoder.decode(b"", final=True)
