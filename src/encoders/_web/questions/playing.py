"""The questions of the screen Play."""

from __future__ import annotations

from collections.abc import Iterator

from ..._result import Result
from ..._service.marks.hints import Hints
from ..._service.marks.mistakes import Mistakes
from ..._service.marks.sheet import Sheet
from ..job import Job, Line
from ..messages import Playing
from ..opening import opened
from ..pad import Pad, key_of
from ..pictures import shown
from .solving import remarks


def _pad(job: Job, playing: Playing) -> Pad:
    found, search = opened(job, playing.puzzle), job.search()
    with search.budget.watching():
        # With its clues switching, a kind makes no deductions of its own, which would give the answer away.
        return Pad(Sheet(found.kind, found.puzzle, search, switching=True), playing.work)


def sheet(job: Job, playing: Playing) -> Iterator[Line]:
    yield _pad(job, playing).description()


def work(job: Job, playing: Playing) -> Iterator[Line]:
    """The picture, and then whether it shows an answer."""
    pad = _pad(job, playing)
    yield {"picture": shown(pad.picture())}
    marks = pad.as_an_answer()
    may_be_solved = marks is not None and pad.sheet.allows(marks, (literal for literal, _ in pad.sheet.assumptions()))
    if may_be_solved and _checked(job, pad).status == "right":  # which also tells large numbers apart
        yield {"solved": True}
    else:
        is_full = marks is not None and pad.marks and len(marks) == len(pad.marks)
        yield {"solved": False, "note": "the grid is full, but not right; Check shows where" if is_full else ""}


def check(job: Job, playing: Playing) -> Iterator[Line]:
    pad = _pad(job, playing)
    yield _advice(job, pad, _checked(job, pad))


def _checked(job: Job, pad: Pad) -> Result:
    return job.ask(Mistakes(pad.work), pad.sheet.kind, pad.sheet.puzzle)


def hint(job: Job, playing: Playing) -> Iterator[Line]:
    """The mistakes, if there are any, and otherwise the next step."""
    pad = _pad(job, playing)
    result = job.ask(Hints(pad.work, to_the_end=False), pad.sheet.kind, pad.sheet.puzzle)
    yield {**_advice(job, pad, result), "marks": list(map(_entry, (result.extras or {}).get("marks", ())))}


def _entry(mark: Line) -> Line:
    (spot,) = (mark[name] for name in ("cell", "edge", "spot") if name in mark)
    return {"key": key_of(mark.get("layer"), spot), "value": mark.get("value"), "ruled_out": mark.get("not")}


def _advice(job: Job, pad: Pad, result: Result) -> Line:
    picture = pad.picture() if result.drawing is None else pad.with_notes(result.drawing)
    return {**remarks(job, result), "picture": shown(picture)}
