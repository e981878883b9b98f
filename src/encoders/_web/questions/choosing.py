"""Ways to get a puzzle: from the gallery, or from the generator."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._registry import other_names
from ..._service.generate import Generator
from ..._service.grading import LEVELS
from ..._service.solving import Answers
from ...kit import BoardKind, Flag, Kind, Setter
from ..catalogue import checked_flags, has_marks, offered_flags
from ..job import Job, Line
from ..limits import LONGEST_SIDE, MOST_BYTES, MOST_CHARACTERS
from ..messages import Generating, Message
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
    modes += ["set"] * has_editor + ["play"] * has_marks(kind)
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


def generate(job: Job, wanted: Generating) -> Iterator[Line]:
    kind = job.catalogue.kind(wanted.puzzle.kind)
    flags = checked_flags(offered_flags(kind), wanted.puzzle.flags)
    seconds = job.budget.seconds_left()
    generator = Generator(kind, wanted.rows, wanted.cols, None, wanted.symmetry, wanted.level, flags, seconds, job.tell)
    (puzzle,) = generator.puzzles(1)
    yield {"text": kind.write(puzzle)}
