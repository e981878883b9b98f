"""What a long search shows on standard error: a progress line on a terminal, lines in a log, and `--stats`."""

import os
import re
import sys
from contextlib import suppress
from time import perf_counter

from dlx_core import Stats

from .._flags import SearchFlags
from .._status import say
from .destination import Output, to_json

_QUIET = 1.0  # seconds before the line first appears
_REDRAW = 0.1  # seconds between updates
_LOG_GAPS = 10.0, 3600.0  # the least and most seconds between lines in a log; within those, half of the time so far
_YEAR = 365.25 * 86400
_UNITS = (("year", _YEAR), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def _amount(number: int, noun: str) -> str:
    digits = to_json(number)
    shown = f"{number:,}" if len(digits) <= 15 else f"{digits[0]}.{digits[1:3]}e{len(digits) - 1}"
    return f"{shown} {noun}" if number == 1 else f"{shown} {noun}s"


def time_unit(seconds: float) -> tuple[str, float]:
    """The largest unit of which that is at least two, and its length in seconds."""
    return next((pair for pair in _UNITS if seconds >= 2 * pair[1]), _UNITS[-1])


def _duration(seconds: float) -> str:
    if seconds > 300 * _YEAR:
        return "centuries"
    unit, size = time_unit(seconds)
    return f"about {_amount(max(round(seconds / size), 1), unit)}"


def summary(stats: Stats, count: int, exhaustive: bool = False) -> str:
    """How far a search has got. Unless it is `exhaustive`, it may stop before the end of its tree."""
    text = f"{_amount(count, 'solution')} in {_amount(stats.nodes, 'node')}"
    if stats.done is not None:
        text += f", about {min(stats.done, 0.999):.1%} of the tree"
    if stats.seconds_left:
        text += f", {_duration(stats.seconds_left)} left{'' if exhaustive else ' at most'}"
    return text


class Progress:
    """The engine's `progress=` callback. It also pushes out the results that wait in the output's buffer.

    A command that has the search flags passes them. Only then are lines written to a log, since a flag can stop that.
    """

    def __init__(self, out: Output, asked: SearchFlags | None = None) -> None:
        self._every, self._exhaustive = (asked.progress_every, asked.exhaustive) if asked else (None, False)
        self._terminal = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.visible = self._every != 0 and (self._terminal or asked is not None)
        self.finished: int | None = None  # the results written, in a batch
        self.doing: str | None = None  # in words, for work that is not one search
        self.latest: Stats | None = None
        self._out = out
        self._start = perf_counter()
        self._due = self._start + (self._every or (_QUIET if self._terminal else _LOG_GAPS[0]))
        self._width = 0  # of the line on the screen
        if self._terminal:
            out.before_flush = self._make_way

    def __call__(self, stats: Stats | None = None) -> None:
        self.latest = stats
        self._out.flush()
        self.draw(stats)

    def draw(self, stats: Stats | None = None) -> None:
        if self.visible and (now := perf_counter()) >= self._due:
            elapsed, (least, most) = now - self._start, _LOG_GAPS
            self._due = now + (self._every or (_REDRAW if self._terminal else min(max(elapsed / 2, least), most)))
            parts = [f"{elapsed:.0f} s"]
            if self.finished is not None:
                parts.append(f"{_amount(self.finished, 'result')} written")
            if self.doing is not None:
                parts.append(self.doing)
            if stats is not None and stats.nodes:
                parts.append(summary(stats, stats.count, self._exhaustive))
            (self._draw if self._terminal else say)(": ".join(parts))

    def _make_way(self) -> None:
        if self._out.terminal:
            self.clear()

    def clear(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        with suppress(OSError):
            room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
            if len(line) > room:  # the time left, at the end, matters more than the nodes
                line = re.sub(r" in \S+ nodes", "", line)[:room]
            blank = " " * self._width
            self._width = len(line)
            print(f"\r{blank}\r{line}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()


def show_stats(stats: Stats) -> None:
    rows = {"engine": stats.engine, "solutions": to_json(stats.count), "nodes": stats.nodes}
    rows.update({name: to_json(value) for name, value in stats.counters.items()})
    rows["seconds"] = f"{stats.seconds:.6f}"
    for name, value in rows.items():
        print(f"{name}: {value}", file=sys.stderr)
