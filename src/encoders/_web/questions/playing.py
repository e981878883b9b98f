"""The questions of the screen Play."""

from __future__ import annotations

from collections.abc import Iterator

from ..._result import Result
from ..._service.marks.hints import Hints
from ..._service.marks.mistakes import Mistakes
from ..._service.marks.sheet import Sheet
from ..job import Job, Line
from ..messages import About, Playing
from ..opening import opened
from ..pad import Pad, key_of
from ..pictures import shown
from .solving import remarks


def _pad(job: Job, playing: Playing) -> Pad:
    found, search = opened(job, playing.puzzle), job.search()
    with search.budget.watching():
        # With its clues switching, a kind makes no deductions of its own, which would give the answer away.
        return Pad(Sheet(found.kind, found.puzzle, search, switching=True), playing.work)


def sheet(job: Job, about: About) -> Iterator[Line]:
    yield _pad(job, Playing(puzzle=about.puzzle)).description()


def work(job: Job, playing: Playing) -> Iterator[Line]:
    """The picture, and then whether it shows an answer."""
    pad = _pad(job, playing)
    yield {"picture": shown(pad.picture())}
    marks, assumed = pad.as_an_answer(), [literal for literal, _ in pad.sheet.assumptions()]
    # Only a full check tells large numbers apart, but it is too slow to make after every mark.
    if marks is not None and pad.sheet.allows(marks, assumed) and _checked(job, pad).status == "right":
        yield {"verdict": "solved"}
    elif not pad.marks and not pad.sheet.allows([], assumed):
        yield {"verdict": "none"}
    elif pad.misfits:
        yield {"verdict": "", "note": f"left out, since the puzzle has no place for them: {pad.misfits} of your marks"}
    else:
        is_full = pad.marks and marks is not None and len(marks) == len(pad.marks)
        yield {"verdict": "", "note": "the grid is full, but not right; Check shows where" if is_full else ""}


def check(job: Job, playing: Playing) -> Iterator[Line]:
    pad = _pad(job, playing)
    yield _advice(job, pad, _checked(job, pad))


def _checked(job: Job, pad: Pad) -> Result:
    return job.ask(Mistakes(pad.work), pad.sheet.kind, pad.sheet.puzzle)


def hint(job: Job, playing: Playing) -> Iterator[Line]:
    """The mistakes, if there are any, and otherwise the next step."""
    pad = _pad(job, playing)
    result = job.ask(Hints(pad.work, to_the_end=False), pad.sheet.kind, pad.sheet.puzzle)
    result.remarks = [line for line in result.remarks or () if not line.startswith("difficulty ")]
    yield {**_advice(job, pad, result), "marks": list(map(_entry, (result.extras or {}).get("marks", ())))}


def _entry(mark: Line) -> Line:
    (spot,) = (mark[name] for name in ("cell", "edge", "spot") if name in mark)
    return {"key": key_of(mark.get("layer"), spot), "value": mark.get("value"), "ruled_out": mark.get("not")}


def _advice(job: Job, pad: Pad, result: Result) -> Line:
    picture = pad.picture() if result.drawing is None else pad.with_notes(result.drawing)
    return {**remarks(job, result), "picture": shown(picture), "is_wrong": result.status == "wrong"}
