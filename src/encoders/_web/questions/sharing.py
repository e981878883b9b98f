"""A puzzle as text, as a link or as a picture, to take away."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator

from dlx_core import InputError

from ..._convert import faithful_text
from ..._print import files
from ..._service.solving import Answers
from ...kit._svg import drawing_of
from ..job import Job, Line
from ..messages import About, Printing
from ..opening import opened


def texts(job: Job, about: About) -> Iterator[Line]:
    """The puzzle in each format that its kind writes, or why that format cannot hold it."""
    found, written = opened(job, about.puzzle), []
    for known in found.kind.formats:
        if known.write is not None:
            try:
                with job.reading():
                    written.append({"format": known.name, "text": faithful_text(found.kind, found.puzzle, known.name)})
            except InputError as error:
                written.append({"format": known.name, "refusal": error.cause})
    yield {"texts": written}


def picture(job: Job, wanted: Printing) -> Iterator[Line]:
    ending, found = files.file_type(f"picture.{wanted.type}"), opened(job, wanted.puzzle)
    drawn = found.picture
    if wanted.answer:
        result = job.ask(Answers(), found.kind, found.puzzle)
        if result.answer is None:
            raise InputError(job.out_of_time if result.status == "gave-up" else "this puzzle has no answer")
        (drawn,) = result.pictures()
    with job.reading():
        data = files.file_bytes([drawing_of(drawn)], ending, found.kind.name)
    yield {"data": b64encode(data).decode()}
