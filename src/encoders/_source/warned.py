"""Catches the warnings of a reader. Python's `catch_warnings` would also catch, or lose, those of other threads."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from dlx_core import ProblemWarning

_caught: ContextVar[list[str] | None] = ContextVar("caught", default=None)
_lock, _redirection = Lock(), ExitStack()
_blocks = 0  # that are open, in all threads. The first redirects the warnings, and the last puts them back.


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """Gives a list, which gets the text of each `ProblemWarning` that this thread issues inside the block."""
    global _blocks
    with _lock:
        if not _blocks:
            _redirect()
        _blocks += 1
    texts: list[str] = []
    token = _caught.set(texts)
    try:
        yield texts
    finally:
        _caught.reset(token)
        with _lock:
            _blocks -= 1
            if not _blocks:
                _redirection.close()


def _redirect() -> None:
    show_as_usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if (texts := _caught.get()) is not None and issubclass(category, ProblemWarning):
            texts.append(str(message))
        else:
            show_as_usual(message, category, *place, **more)

    _redirection.enter_context(warnings.catch_warnings())
    warnings.simplefilter("always", ProblemWarning)
    warnings.showwarning = show
