"""`convert`: puzzles in another format. Each text is read back, and is refused unless it gives the same puzzle."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from dlx_core import InputError
from dlx_core._runtime.keywords import Unpack

from ._keywords import BuiltInFlags
from ._registry import KindOrName, kind_and_source
from ._source import Found, Source, read_puzzles
from ._source.warned import caught_warnings
from .kit import Kind


def convert(
    kind: KindOrName | Source | None,
    source: Any = None,
    to: str | None = None,
    *,
    format: str | None = None,
    json: bool = False,
    flags: Mapping[str, Any] | None = None,
    **keywords: Unpack[BuiltInFlags],
) -> str:
    """Give the text of a puzzle in the format `to`, or that of a batch with a line for each puzzle.

    `kind` and `source` are as for `results`, and `source` may also be a list of puzzles. With `json`, or if the format
    takes several lines, each line of a batch is an object with `id` and `puzzle`. `InputError` is raised for the first
    puzzle that cannot be read, or that the format cannot hold.
    """
    if to is None:
        raise TypeError("convert needs the name of a format, as in to='puzzlink'")
    texts = []
    for text, error in conversions(*kind_and_source(kind, source), to, format, {**(flags or {}), **keywords}, json):
        if error is not None:
            raise error
        texts.append(text)
    return "".join(texts)


def conversions(
    kind: Kind[Any], source: Any, to: str, format: str | None, flags: Mapping[str, Any], as_json: bool
) -> Iterator[tuple[str, InputError | None]]:
    """Each puzzle's text. A puzzle that fails gives its error, and the line that keeps its place in a batch."""
    written = {known.name: known for known in kind.formats if known.write is not None}
    if to not in written:
        choice = f"; its formats for writing are {', '.join(written)}" if written else ""
        raise InputError(f"{kind.name} cannot be written in the format {to!r}{choice}")
    for found in read_puzzles(kind, source, format, flags):
        is_json = as_json or (found.is_in_batch and not written[to].one_line)
        try:
            text = _converted(kind, found, to)
        except InputError as error:
            if is_json:
                yield _json_line(found, status="error", message=str(error)), error
            else:
                yield f"# {' '.join(str(error).split())}\n" if found.is_in_batch else "", error
        else:
            yield _json_line(found, puzzle=text) if is_json else text, None


def _json_line(found: Found, **fields: str) -> str:
    return json.dumps({"id": found.entry.id, **fields}) + "\n"


def _converted(kind: Kind[Any], found: Found, to: str) -> str:
    if found.error is not None:
        raise found.error
    try:
        return faithful_text(kind, found.puzzle, to)
    except InputError as error:
        raise found.placed(InputError(error.cause + other_formats(kind, found.puzzle))) from None


def other_formats(kind: Kind[Any], puzzle: Any) -> str:
    """The end of a message about a format that cannot hold the puzzle. It names those that can."""
    able = [known.name for known in kind.formats if _holds(kind, puzzle, known.name)]
    return f"; the puzzle can be written as {' or '.join(able)}" if able else ""


def _holds(kind: Kind[Any], puzzle: Any, to: str) -> bool:
    try:
        faithful_text(kind, puzzle, to)
    except InputError:
        return False
    return True


def faithful_text(kind: Kind[Any], puzzle: Any, to: str) -> str:
    """The puzzle's text, if that gives the same puzzle when it is read without any flag."""
    text, meant = kind.write(puzzle, to), kind.essence(puzzle)
    try:
        with caught_warnings():
            found = kind.essence(kind.parse(text, to))
    except InputError as error:
        raise InputError(
            f"the format {to!r} cannot hold this puzzle, whose text would be wrong ({error.cause})"
        ) from None
    if found == meant:
        return text
    lost = []
    if isinstance(meant, Mapping) and isinstance(found, Mapping):
        lost = [part for part in meant if isinstance(part, str) and meant[part] != found.get(part)]
    raise InputError(f"the format {to!r} cannot hold this puzzle: {' and '.join(lost) or 'a part'} would be lost")
