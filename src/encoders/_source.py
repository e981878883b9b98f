"""Loads what a user names: a file, standard input, or a puzzle that is written on the command line."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from dlx_core import InputError

from ._entry import Entry
from ._reader import LINK, SAVED_FILE, Reader
from .kit._foreign import foreign_file
from .kit._reading import is_one_headed_grid
from .kit._text import check_start, decode_text

if TYPE_CHECKING:
    from .kit import Kind

__all__ = ["Entry", "Source", "entries", "load", "parse", "placed"]

MAX_BYTES = 256 << 20
_PIECE = 1 << 16  # bytes that are read at a time; the first piece shows whether a file is text


class Source(NamedTuple):
    """Text, and the name of its file for messages."""

    text: str
    file: str | None = None


def load(kind: Kind[Any] | None, name: str | os.PathLike[str] | Source) -> Source:
    """Read a file, a `.gz` file or `-`; or take the name itself, if it is a URL, a game ID or a size.

    `kind` may be None, where the text will say which kind it is.
    """
    from dlx_core.files import open_input

    if isinstance(name, Source):
        return name
    path = os.fspath(name)
    if isinstance(name, str) and path != "-" and not os.path.exists(path) and _is_inline(kind, path):
        return Source(decode_text(path))
    file = "<stdin>" if path == "-" else path
    try:
        with open_input(path) as stream:
            return Source(decode_text(_read(stream)), file)
    except InputError as error:
        raise InputError(error.cause, file, error.line) from None


def _is_inline(kind: Kind[Any] | None, word: str) -> bool:
    """Tell whether a word that names no file is a puzzle itself."""
    if "\n" in word or re.match("https?://", word):
        return True
    if kind is None:
        return bool(LINK.match(word) or re.match(SAVED_FILE, word))
    return any(known.recognise and known.recognise(word) for known in kind.formats if known.one_line)


def _read(stream: BinaryIO) -> bytes:
    """Read all of a stream. This goes piece by piece, as one large `read` reserves all the memory that it may need."""
    pieces, size = [], 0
    while piece := stream.read(_PIECE):
        if size == 0 and len(piece) == _PIECE:
            check_start(piece)
        pieces.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise InputError(f"a file of puzzles may have at most {MAX_BYTES >> 20} MB")
    return b"".join(pieces)


def entries(kind: Kind[Any], source: Source, format: str | None = None, **flags: Any) -> Iterator[Entry]:
    """The puzzles of a source. One that is not in a batch has no `line`. The flags are those it will be read with."""
    reader = Reader(kind, format, flags)
    if is_one_headed_grid(source.text) and any(known.name == "grid" for known in reader.formats):
        return iter([Entry("1", source.text)])
    from ._batch import find_entries

    return find_entries(reader, source.text, source.file)


def parse(kind: Kind[Any], source: Source, format: str | None = None, **flags: Any) -> Any:
    """Read the one puzzle of what `load` returns. Errors name the file."""
    entry, *more = islice(entries(kind, source, format, **flags), 2)
    if more:
        raise InputError("this is a batch, but one puzzle is needed here", source.file, more[0].line)
    with placed(source.file, entry):
        return kind.parse(entry.text, format, **flags)


@contextmanager
def placed(file: str | None, entry: Entry) -> Iterator[None]:
    """Give errors about an entry its file and line."""
    try:
        if entry.fault is not None:
            raise InputError(entry.fault)
        yield
    except InputError as error:
        if error.file is not None:
            raise
        if entry.line is None and (cause := foreign_file(file)) and error.line is not None:
            raise InputError(f"{cause} (line {error.line}: {error.cause})", file) from None
        raise InputError(error.cause, file, entry.line_of(error)) from None
