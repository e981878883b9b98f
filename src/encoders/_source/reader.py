"""Tries out whether a text is a puzzle, which is how the doubtful ends of puzzles are found."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_core import InputError

from .warned import caught_warnings

if TYPE_CHECKING:
    from ..kit import Kind

LINK = re.compile(
    r"""
    [>\s"'<]*                                   # the marks of a quotation
    (?: https?:// | \S*\? | [0-9][0-9a-z]*: )   # a URL, a URL without its start, or a game ID
    """,
    re.VERBOSE,
)
SAVED_FILE = r'[ \t"]*pzprv3'  # the first line of a file that puzz.link saves
_MAX_TRIED = 2_000_000  # a longer text that can be split is not tried as one puzzle first


class Attempt(NamedTuple):
    puzzle: Any  # None if the text is not a puzzle
    clean: bool  # whether it was read without a warning


class Reader:
    """A kind, with the format and the flags that the user gave."""

    def __init__(self, kind: Kind[Any], format: str | None, flags: Mapping[str, Any]) -> None:
        self.kind = kind
        self.format = format
        self.flags = flags
        self.formats = kind.formats if format is None else [kind.format(format)]

    def looks_like_puzzle(self, line: str) -> bool:
        """Tell whether a format that takes one line recognises this one."""
        return any(known.recognise(line) for known in self.formats if known.one_line and known.recognise)

    def attempt(self, text: str) -> Attempt:
        """Read the text without raising an error or giving a warning."""
        with caught_warnings() as given:
            try:
                puzzle = self.kind.parse(text, self.format, **self.flags)
            except InputError:
                return Attempt(None, clean=False)
            return Attempt(puzzle, clean=not given)

    def reads(self, text: str) -> bool:
        """Tell whether the whole text is one puzzle."""
        return len(text) < _MAX_TRIED and self.attempt(text).puzzle is not None
