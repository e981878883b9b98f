"""What a long search shows on standard error: a progress line on a terminal, and `--stats`."""

import os
import sys
from contextlib import suppress
from time import perf_counter

from dlx_core import Stats

from .destination import Output, to_json

_QUIET = 1.0  # seconds before the line first appears
_REDRAW = 0.1  # seconds between updates


def _amount(number: int, noun: str) -> str:
    digits = to_json(number)
    shown = f"{number:,}" if len(digits) <= 15 else f"{digits[0]}.{digits[1:3]}e{len(digits) - 1}"
    return f"{shown} {noun}" if number == 1 else f"{shown} {noun}s"


def summary(stats: Stats, count: int) -> str:
    """How far a search has got."""
    share = "" if stats.done is None else f", about {min(stats.done, 0.999):.1%} of the tree"
    return f"{_amount(count, 'solution')} in {_amount(stats.nodes, 'node')}{share}"


class Progress:
    """The engine's `progress=` callback. It also pushes out the results that wait in the output's buffer."""

    def __init__(self, out: Output) -> None:
        self.visible = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.finished: int | None = None  # the results written, in a batch
        self.doing: str | None = None  # in words, for work that is not one search
        self.latest: Stats | None = None
        self._out = out
        self._start = perf_counter()
        self._due = self._start + _QUIET
        self._width = 0  # of the line on the screen
        if self.visible:
            out.before_flush = self._make_way

    def __call__(self, stats: Stats | None = None) -> None:
        self.latest = stats
        self._out.flush()
        self.draw(stats)

    def draw(self, stats: Stats | None = None) -> None:
        if self.visible and (now := perf_counter()) >= self._due:
            self._due = now + _REDRAW
            parts = [f"{now - self._start:.0f} s"]
            if self.finished is not None:
                parts.append(f"{_amount(self.finished, 'result')} written")
            if self.doing is not None:
                parts.append(self.doing)
            if stats is not None and stats.nodes:
                parts.append(summary(stats, stats.count))
            self._draw(": ".join(parts))

    def _make_way(self) -> None:
        if self._out.terminal:
            self.clear()

    def clear(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        with suppress(OSError):
            line = line[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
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
