"""Ctrl-C, SIGTERM and SIGHUP all become one KeyboardInterrupt, on which a search saves its checkpoint and reports."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_ECHO = 1.0  # seconds within which a further signal is the same request: `timeout` and shells send theirs twice

_first: float | None = None  # when the first signal came
_holding = False
_owed = False  # whether a signal came inside `held`, and has yet to be raised


def _handle(number: int, frame: object) -> None:
    global _first, _owed
    if _first is None:
        _first = monotonic()
        if not _holding:
            raise KeyboardInterrupt
        _owed = True
    elif monotonic() - _first > _ECHO:
        raise KeyboardInterrupt


def install() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:  # as `nohup` leaves it
            signal.signal(number, _handle)


@contextmanager
def held() -> Iterator[None]:
    """Put off the first interruption until the block ends, so that no line is left half written."""
    global _holding, _owed
    outer, _holding = _holding, True
    try:
        yield
    finally:
        _holding = outer
    if _owed and not outer:
        _owed = False
        raise KeyboardInterrupt
