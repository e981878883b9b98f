"""One puzzle of a source, and where it stands."""

from __future__ import annotations

from typing import Any, NamedTuple

from dlx_core import InputError


class Entry(NamedTuple):
    """One puzzle of a source."""

    id: Any
    text: str
    line: int | None = None  # where it stands in a batch
    fault: str | None = None  # why the line holds no puzzle

    def line_of(self, error: InputError) -> int | None:
        """The line of the source that an error about this puzzle's text belongs to."""
        return self.line or error.line


class Passage(Entry):
    """An entry whose text is the source's own lines, from `line` on."""

    __slots__ = ()

    def line_of(self, error: InputError) -> int | None:
        return (self.line or 1) + (error.line or 1) - 1
