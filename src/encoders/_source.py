"""From what a user names to the texts of its puzzles."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import InputError, ProblemWarning

from .kit._text import check_start, decode_text

if TYPE_CHECKING:
    from .kit import Kind

MAX_BYTES = 256 << 20
_TITLE = re.compile(r"""(?!http|[xX]{2})[ "'*=\[]*(\d+\W+)?[^\W\d_]{2}(\D*\d){0,16}\D*""")  # words, and few digits
_START = 1 << 16  # bytes that show whether a file is text
_SAMPLE = 20  # lines that decide whether a text is a batch


class Source(NamedTuple):
    """Text, and the name of its file for messages."""

    text: str
    file: str | None = None


class Entry(NamedTuple):
    """One puzzle of a source."""

    id: Any
    text: str
    line: int | None = None  # where it stands in a batch
    fault: str | None = None  # why the line holds no puzzle


def load(kind: Kind[Any], name: str | os.PathLike[str]) -> Source:
    """Read a file, a `.gz` file or `-`; or take the name itself, if it is a URL, a game ID or a size."""
    from dlx_core.files import open_input

    path = os.fspath(name)
    if isinstance(name, str) and path != "-" and not os.path.exists(path):
        inline = "\n" in path or re.match("https?://", path)
        if inline or any(known.recognise and known.recognise(path) for known in kind.formats if known.one_line):
            return Source(decode_text(path))
    file = "<stdin>" if path == "-" else path
    try:
        with open_input(path) as stream:
            data = stream.read(_START)
            if len(data) == _START:
                check_start(data)
                data += stream.read(max(MAX_BYTES + 1 - _START, 0))
        if len(data) > MAX_BYTES:
            raise InputError(f"a file of puzzles may have at most {MAX_BYTES >> 20} MB")
        return Source(decode_text(data), file)
    except InputError as error:
        raise InputError(error.cause, file, error.line) from None


def parse(kind: Kind[Any], source: Source, format: str | None = None, **flags: Any) -> Any:
    """The one puzzle of what `load` returns. Errors name the file."""
    entry, *more = islice(entries(kind, source, format), 2)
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
        raise InputError(error.cause, file, entry.line or error.line) from None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for n, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line and not line.startswith(("#", "//")):
            yield n, line


def _json_entry(ordinal: int, n: int, line: str) -> Entry:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Entry(str(ordinal), "", n, f"this line is not JSON: {getattr(error, 'msg', error)}")
    if not isinstance(record, dict):
        return Entry(str(ordinal), "", n, 'expected an object with the key "puzzle"')
    name = str(ordinal) if record.get("id") is None else record["id"]
    if not isinstance(record.get("puzzle"), str):
        return Entry(name, "", n, 'expected the key "puzzle", with the text of a puzzle')
    return Entry(name, record["puzzle"], n)


def _is_one_puzzle(kind: Kind[Any], text: str, head: list[str], puzzles: set[str]) -> bool:
    """Whether lines that look like puzzles are in fact rows, or the header, of one."""
    if puzzles.issuperset(head) or any("?" in line for line in puzzles):
        return False
    if 3 * sum(line in puzzles for line in head) < sum(not _TITLE.fullmatch(line[:500]) for line in head):
        return True
    try:
        return len(text) < 100_000 and kind.parse(text) is not None
    except InputError:
        return False


def entries(kind: Kind[Any], source: Source, format: str | None = None) -> Iterator[Entry]:
    """The puzzles of a source. One that is not in a batch has no `line`."""
    head = [line for _, line in islice(_lines(source.text[:1_000_000]), _SAMPLE)]
    if head and (head[0][0] == "{" or head[-1].startswith('{"')):
        return (_json_entry(k, n, line) for k, (n, line) in enumerate(_lines(source.text), 1))
    formats = kind.formats if format is None else [kind.format(format)]
    tests = [known.recognise for known in formats if known.one_line and known.recognise]
    puzzles = {line for test in tests for line in filter(test, head)}
    if not puzzles or (format is None and _is_one_puzzle(kind, source.text, head, puzzles)):
        return iter([Entry("1", source.text)])
    lines = _lines(source.text)
    titles = list(takewhile(lambda line: line not in puzzles and _TITLE.fullmatch(line[:500]), head))
    skipped = list(islice(lines, len(titles)))
    if len(head) == len(titles) + 1:
        n, line = next(lines)
        return iter([Entry("1", "\n" * (n - 1) + line)])
    for n, line in skipped:
        warnings.warn(str(InputError(f"skipped the title {line[:40]!r}", source.file, n)), ProblemWarning, stacklevel=2)
    return (Entry(str(k), line, n) for k, (n, line) in enumerate(lines, 1))
