"""From what a user names to the texts of its puzzles."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from dlx_core import InputError, ProblemWarning

from ._entry import Entry, Passage
from ._json_batch import json_entries, json_entry
from .kit._foreign import foreign, foreign_file
from .kit._several import split_before, split_grids
from .kit._text import check_start, decode_text

if TYPE_CHECKING:
    from .kit import Kind

__all__ = ["Entry", "Source", "entries", "load", "parse", "placed"]

MAX_BYTES = 256 << 20
_TITLE = re.compile(r"""(?!http|[xX]{2})[ "'*=\[]*(\d+\W+)?[^\W\d_]{2}(\D*\d){0,16}\D*""")  # words, and few digits
_START = 1 << 16  # bytes that show whether a file is text
_SAMPLE = 20  # lines that decide whether a text is a batch
_ONE_PUZZLE = 2_000_000  # a longer text that can be split is not tried as one puzzle first
_SAVED = r'[ \t"]*pzprv3'  # the first line of a file that puzz.link saves
_LINK = re.compile(r"""[>\s"'<]*(?:https?://|\S*\?|[0-9][0-9a-z]*:)""")  # or a game ID
_REST_OF_LINK = re.compile(r"(?!.*://)[> ]*\S+")

Line = tuple[int, str]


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
    """Whether a word that names no file is a puzzle itself."""
    if "\n" in word or re.match("https?://", word):
        return True
    if kind is None:
        return bool(_LINK.match(word) or re.match(_SAVED, word))
    return any(known.recognise and known.recognise(word) for known in kind.formats if known.one_line)


def _read(stream: BinaryIO) -> bytes:
    """All of a stream. It is read in pieces, as one large `read` reserves all the memory that it may need."""
    pieces, size = [], 0
    while piece := stream.read(_START):
        if size == 0 and len(piece) == _START:
            check_start(piece)
        pieces.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise InputError(f"a file of puzzles may have at most {MAX_BYTES >> 20} MB")
    return b"".join(pieces)


def parse(kind: Kind[Any], source: Source, format: str | None = None, **flags: Any) -> Any:
    """The one puzzle of what `load` returns. Errors name the file."""
    entry, *more = islice(entries(kind, source, format, **flags), 2)
    if more:
        raise InputError("this is a batch, but one puzzle is needed here", source.file, more[0].line)
    with placed(source.file, entry):
        return kind.parse(entry.text, format, **flags)


@contextmanager
def placed(file: str | None, entry: Entry) -> Iterator[None]:
    """Gives errors about an entry its file and line."""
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


def _lines(text: str) -> Iterator[Line]:
    for n, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line and not line.startswith(("#", "//")):
            yield n, line


class _Reader(NamedTuple):
    """A kind as the user has set it up, for trying out where its puzzles end."""

    kind: Kind[Any]
    format: str | None
    flags: dict[str, Any]

    def attempt(self, text: str) -> tuple[Any, bool]:
        """The puzzle, or None if the text is not one; and whether it was read without a warning."""
        with warnings.catch_warnings(record=True) as given:
            warnings.simplefilter("always")
            try:
                return self.kind.parse(text, self.format, **self.flags), not given
            except InputError:
                return None, False

    def reads(self, text: str) -> bool:
        return len(text) < _ONE_PUZZLE and self.attempt(text)[0] is not None


def _unwrapped(lines: Iterable[Line], reader: _Reader) -> Iterator[Line]:
    """The lines, with each link that a mail program has broken joined up again."""
    held: list[Line] = []  # a link, and the lines below it that may be the rest of it
    for n, line in lines:
        if (
            held
            and n == held[-1][0] + 1
            and len(held) < 1000
            and _REST_OF_LINK.fullmatch(line)
            and not _LINK.match(line)
        ):
            held.append((n, line))
            continue
        yield from _joined(held, reader) if len(held) > 1 else held
        held = [(n, line)] if _LINK.match(line) else []
        if not held:
            yield n, line
    yield from _joined(held, reader) if len(held) > 1 else held


def _joined(lines: list[Line], reader: _Reader) -> list[Line]:
    """A link takes the lines that complete it. Any others stand alone, and so get errors of their own."""
    pieces = [line.lstrip("> ") for _, line in lines]
    alone, whole = reader.attempt(pieces[0])
    for count in range(len(lines), max(len(lines) - _SAMPLE, 1), -1):
        link = "".join(pieces[:count])
        puzzle, clean = reader.attempt(link)
        if clean and (not whole or puzzle != alone):
            return [(lines[0][0], link), *lines[count:]]
    if not whole and reader.attempt("".join(pieces))[0] not in (None, alone):
        return [(lines[0][0], "".join(pieces))]
    return lines


def _is_one_puzzle(reader: _Reader, text: str, head: list[str], puzzles: set[str]) -> bool:
    """Whether lines that look like puzzles are in fact rows, or the header, of one."""
    if puzzles.issuperset(head) or any("?" in line for line in puzzles):
        return False
    if 3 * sum(line in puzzles for line in head) < sum(not _TITLE.fullmatch(line[:500]) for line in head):
        return True
    return len(text) < 100_000 and reader.reads(text)


def _one_a_line(reader: _Reader, source: Source, is_puzzle: Callable[[str], bool]) -> Iterator[Entry] | None:
    """The entries of a text with a puzzle on each line; None for any other."""
    lines = _lines(source.text)
    if ":" in source.text or "?" in source.text:
        lines = _unwrapped(lines, reader)
    first = list(islice(lines, _SAMPLE))
    head = [line for _, line in first]
    puzzles = set(filter(is_puzzle, head))
    if not puzzles or (reader.format is None and _is_one_puzzle(reader, source.text, head, puzzles)):
        return None
    titles = list(takewhile(lambda title: title[1] not in puzzles and _TITLE.fullmatch(title[1][:500]), first))
    if len(first) == len(titles) + 1:
        n, line = first[-1]
        return iter([Entry("1", "\n" * (n - 1) + line)])
    for n, line in titles:
        warnings.warn(str(InputError(f"skipped the title {line[:40]!r}", source.file, n)), ProblemWarning, stacklevel=3)
    lines = chain(first[len(titles) :], lines)
    if titles and re.search("[0-9]", titles[-1][1]):  # each puzzle may have one, with a number of its own
        numbered = re.compile("[0-9]{1,9}".join(map(re.escape, re.split("[0-9]+", titles[-1][1]))))
        lines = ((n, line) for n, line in lines if not numbered.fullmatch(line))
    return (Entry(str(k), line, n) for k, (n, line) in enumerate(lines, 1))


def _passages(reader: _Reader, source: Source, split: Callable[[str], Iterable[Line]]) -> Iterator[Entry]:
    """The entries that `split` finds, unless the text is one puzzle after all or is in a format that we do not read."""
    try:
        pieces = iter(split(source.text))
        first = list(islice(pieces, 2))
    except InputError:  # reading the whole text will say so again
        first = []
    if len(first) < 2 or foreign(source.text) or foreign_file(source.file) or reader.reads(source.text):
        return iter([Entry("1", source.text)])
    return (Passage(str(k), text, n) for k, (n, text) in enumerate(chain(first, pieces), 1))


def entries(kind: Kind[Any], source: Source, format: str | None = None, **flags: Any) -> Iterator[Entry]:
    """The puzzles of a source. One that is not in a batch has no `line`. The flags are those it will be read with."""
    text, reader = source.text, _Reader(kind, format, flags)
    formats = kind.formats if format is None else [kind.format(format)]
    tests = [known.recognise for known in formats if known.one_line and known.recognise]

    def is_puzzle(line: str) -> bool:
        return any(test(line) for test in tests)

    if (array := json_entries(text, is_puzzle)) is not None:
        return array
    head = [line for _, line in islice(_lines(text[:1_000_000]), _SAMPLE)]
    if head and (re.match(r"\{(?!\s*([{0-9-]|\\rtf|$))", head[0]) or head[-1].startswith('{"')):
        return (json_entry(k, n, line) for k, (n, line) in enumerate(_lines(text), 1))
    if any(re.match(_SAVED, line) for line in head):
        return _passages(reader, source, lambda text: split_before(text, _SAVED))
    for known in formats:
        if known.split is not None and known.recognise is not None and known.recognise(text):
            return _passages(reader, source, known.split)
    if (batch := _one_a_line(reader, source, is_puzzle)) is not None:
        return batch
    for known in kind.formats:
        if known.recognise is None and (known.split is not None or known.name == "grid"):
            return _passages(reader, source, known.split or split_grids)
    return iter([Entry("1", text)])
