"""Lets another thread end the work on a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from threading import Event
from typing import TypeVar

from dlx_core import Stats

from .request import Request

T = TypeVar("T")


class Cancelled(Exception):
    """Nobody is waiting for the results any more."""


def stop_if_set(cancel: Event) -> None:
    if cancel.is_set():
        raise Cancelled


def cancellable(request: Request, cancel: Event) -> Request:
    """Return the request with a `progress` that also looks at the event. Reading, encoding and search all call it."""
    original = request.search.get("progress")

    def progress(stats: Stats) -> None:
        stop_if_set(cancel)
        if original is not None:
            original(stats)

    return request._replace(search={**request.search, "progress": progress})


def until_cancelled(outcomes: Iterable[T], cancel: Event) -> Iterator[T]:
    """Yield the outcomes, looking at the event before each, as a quick puzzle may never report any progress."""
    for outcome in outcomes:
        stop_if_set(cancel)
        yield outcome
