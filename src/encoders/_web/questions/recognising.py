"""Finds out which kind of puzzle a pasted text or a dropped file is."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dlx_core import InputError
from dlx_core.files import open_input

from ..._registry import kind_named_in
from ..._source import Source, read_puzzles
from ..._source.reader import Reader
from ...kit import Kind, decode_text
from ...kit._foreign import foreign
from ...kit._text import characters_of
from ..job import Job, Line
from ..limits import MOST_BYTES, MOST_CHARACTERS
from ..messages import Pasted, Puzzle
from . import problems

_LONG = 20_000  # characters. It would take seconds for every kind to try a longer text as its grid.


def recognise(job: Job, pasted: Pasted) -> Iterator[Line]:
    """The text, and the kinds that it may be of. Unless `is_sure`, the user has to choose among those."""
    text = pasted.text if pasted.data is None else _unpacked(pasted.data)
    yield {"text": text}
    tidy = decode_text(text)
    if not tidy.strip():
        raise InputError("there is no puzzle: the text is empty")
    offered = {name: kind for family in job.catalogue.families().values() for name, kind in family.items()}

    def reads(name: str) -> bool:
        if name in offered:
            return _reads(job, offered[name], tidy)
        return name in problems.FLAGS and problems.reads(job, Puzzle(kind=name, text=text))

    possible: list[str] = []
    if pasted.kind is not None and reads(pasted.kind):
        likely = [pasted.kind]
    elif (named := _named_in(tidy)) is not None:
        likely = [named]
    else:
        likely = list(filter(reads, [name for name, kind in offered.items() if _knows_the_format(kind, tidy)]))
        likely = likely or list(filter(reads, ["dlx"]))
        tried = ["matrix", *(offered if len(tidy) <= _LONG else ())]
        possible = [] if len(likely) == 1 or pasted.kind else list(filter(reads, tried))
    if pasted.kind is not None and len(likely) != 1:
        likely = [pasted.kind]  # which will say why it cannot read the text
    job.about.clear()  # the readers have warned of much that is beside the point
    if not likely and not possible:
        kind_named_in(tidy)  # which refuses a link to a kind that dlx lacks
        raise InputError(foreign(tidy) or "this does not say which kind of puzzle it is; choose its kind")
    yield {"kinds": list(dict.fromkeys(likely + possible)), "is_sure": len(likely) == 1}


def _unpacked(data: bytes) -> str:
    try:
        with open_input(io.BytesIO(data), MOST_BYTES) as stream:
            text = characters_of(stream.read())
    except InputError as error:
        raise InputError(f"the file {error.cause}" if error.file else error.cause) from None
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the page takes at most {MOST_CHARACTERS:,} characters; use the command line for this file")
    return text


def _named_in(text: str) -> str | None:
    with suppress(InputError):  # one of the user's own kinds may still read it
        return kind_named_in(text)
    return None


def _knows_the_format(kind: Kind[Any], text: str) -> bool:
    """Whether the text, or each line of it, has the look of a format other than a plain grid."""
    lines = [line for line in text[:_LONG].split("\n")[:3] if line.strip()]
    with suppress(InputError):
        is_batch = all(map(Reader(kind, None, {}).looks_like_puzzle, lines))
        return is_batch or any(known.recognise(text) for known in kind.formats if known.recognise)
    return False


def _reads(job: Job, kind: Kind[Any], text: str) -> bool:
    with suppress(InputError), job.reading():
        return next(read_puzzles(kind, Source(text), None, {})).error is None
    return False
