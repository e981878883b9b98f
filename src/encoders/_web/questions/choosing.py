"""Ways to get a puzzle: from the gallery, from a text, or from the generator."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dlx_core import InputError
from dlx_core.files import open_input

from ..._registry import kind_named_in, other_names
from ..._service.generate import Generator
from ..._service.grading import LEVELS
from ..._service.solving import Answers
from ..._source import Source, read_puzzles
from ...kit import BoardKind, Flag, Kind, Setter, decode_text
from ...kit._foreign import foreign
from ...kit._text import characters_of
from ..catalogue import checked_flags, offered_flags
from ..job import Job, Line
from ..limits import LONGEST_SIDE, MOST_BYTES, MOST_CHARACTERS
from ..messages import Generating, Message, Pasted, Puzzle
from ..pictures import shown
from . import problems


def kinds(job: Job, _: Message) -> Iterator[Line]:
    found = [
        {"name": name, "family": title, **_description(kind)}
        for title, family in job.catalogue.families().items()
        for name, kind in family.items()
    ]
    others = [{**record, "flags": list(map(_flag, problems.FLAGS[record["name"]]))} for record in problems.RECORDS]
    limits = {"side": LONGEST_SIDE, "characters": MOST_CHARACTERS, "bytes": MOST_BYTES}
    yield {"kinds": [*found, *others], "levels": LEVELS, "limits": limits}


def _description(kind: Kind[Any]) -> Line:
    has_editor, modes = isinstance(kind, BoardKind), ["solve"]
    modes += ["set"] * has_editor + ["play"] * (type(kind).worksheet is not Kind.worksheet)
    return {
        "rules": kind.rules,
        "full_rules": kind.full_rules or kind.rules,
        "also": other_names(kind.name),
        "example": kind.example,
        "flags": list(map(_flag, offered_flags(kind))),
        "modes": modes,
        "size": _usual_size(kind),
        "symmetries": list(kind.symmetries) if isinstance(kind, Setter) else None,
    }


def _usual_size(kind: Kind[Any]) -> tuple[int, int] | None:
    if isinstance(kind, Setter):
        return kind.usual_side, kind.usual_side
    if not isinstance(kind, BoardKind):
        return None
    board = kind.board(kind.parse(kind.example))
    return board.rows, board.cols


def _flag(flag: Flag) -> Line:
    return {"name": flag.name, "type": flag.type.__name__, "help": flag.help, "default": flag.default}


def gallery(job: Job, _: Message) -> Iterator[Line]:
    """A line for each kind, with its example solved. A kind that fails shows why when it is opened."""
    for family in job.catalogue.families().values():
        for name, kind in family.items():
            if name not in job.catalogue.thumbnails:
                try:
                    with job.reading():
                        puzzle = kind.parse(kind.example)
                    job.catalogue.thumbnails[name] = shown(job.ask(Answers(), kind, puzzle).pictures()[0])
                except Exception:
                    continue
            yield {"name": name, "picture": job.catalogue.thumbnails[name]}


def recognise(job: Job, pasted: Pasted) -> Iterator[Line]:
    """The text, and the kinds that it may be of. If it does not name one, they are all that can read it."""
    text = pasted.text if pasted.data is None else _unpacked(pasted.data)
    yield {"text": text}
    if not decode_text(text).strip():
        raise InputError("there is no puzzle: the text is empty")
    named = None
    with suppress(InputError):  # one of the user's own kinds may still read it
        named = kind_named_in(text)
    offered = {name: kind for family in job.catalogue.families().values() for name, kind in family.items()}
    if named or pasted.kind:  # a link overrules the chosen kind, unless that can read it too
        is_chosen = not named or (pasted.kind in offered and _reads(job, offered[pasted.kind], text))
        yield {"kinds": [pasted.kind if is_chosen else named]}
        return
    able = [name for name, kind in offered.items() if _reads(job, kind, text)]
    able += [name for name in problems.FLAGS if problems.reads(job, Puzzle(kind=name, text=text))]
    job.about.clear()  # they have warned of much that is beside the point
    if not able:
        kind_named_in(text)  # which refuses a link to a kind that dlx lacks
        raise InputError(foreign(text) or "no kind can read this as it stands; choose its kind, to see why")
    yield {"kinds": able}


def _unpacked(data: bytes) -> str:
    try:
        with open_input(io.BytesIO(data), MOST_BYTES) as stream:
            text = characters_of(stream.read())
    except InputError as error:
        raise InputError(f"the file {error.cause}" if error.file else error.cause) from None
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the page takes at most {MOST_CHARACTERS:,} characters; use the command line for this file")
    return text


def _reads(job: Job, kind: Kind[Any], text: str) -> bool:
    with suppress(InputError), job.reading():
        return next(read_puzzles(kind, Source(decode_text(text)), None, {})).error is None
    return False


def generate(job: Job, wanted: Generating) -> Iterator[Line]:
    kind = job.catalogue.kind(wanted.puzzle.kind)
    flags = checked_flags(offered_flags(kind), wanted.puzzle.flags)
    seconds = job.budget.seconds_left()
    generator = Generator(kind, wanted.rows, wanted.cols, None, wanted.symmetry, wanted.level, flags, seconds, job.tell)
    (puzzle,) = generator.puzzles(1)
    yield {"text": kind.write(puzzle)}
