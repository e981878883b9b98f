"""Loads what a user names: a file, standard input, or a puzzle that is written on the command line."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from dlx_core import InputError
from dlx_core.files import open_input

from ..kit._text import check_start, decode_text
from .reader import LINK, SAVED_FILE

if TYPE_CHECKING:
    from ..kit import Kind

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


def as_source(kind: Kind[Any] | None, given: Any) -> Any:
    """Return a `Source` for text, bytes, a size, a `Path` or an open file. A parsed puzzle stays as it is."""
    if given is None:
        raise TypeError("there is no puzzle: give its text, a Path or an open file")
    if type(given) is int:
        given = str(given)
    elif hasattr(given, "read"):
        given = given.read()
    if isinstance(given, str | bytes):
        return Source(decode_text(given))
    if isinstance(given, os.PathLike):
        return load(kind, given)
    return given
