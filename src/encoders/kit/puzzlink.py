"""URLs of puzz.link and pzv.jp: `...?TYPE/[v:TEXT/][FLAGS/]COLS/ROWS/BODY`. The URL holds the whole puzzle."""

from __future__ import annotations

import re
import reprlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar
from urllib.parse import unquote

from dlx_core import InputError, ProblemWarning

from ._board import labels_between
from ._codec import DIGITS, NUMBERS, SMALL_NUMBERS, UNKNOWN, Code, Hexadecimal, Misspelt, gaps, packed
from ._grid import check_size
from ._mail import unwrapped

T = TypeVar("T")

__all__ = [
    "DIGITS",
    "NUMBERS",
    "SMALL_NUMBERS",
    "UNKNOWN",
    "Code",
    "Hexadecimal",
    "Link",
    "gaps",
    "genre",
    "packed",
    "read",
    "recognise",
    "write",
    "write_numbers",
    "write_packed",
    "write_runs",
]

_URL = re.compile(r"""\s*["'<]?[^\s?]*\?(?:[^\s&/]*&)*(?:type=)?([a-z][\w.+-]*)(/|%2F)(\S*?)["'>]?\s*""", re.I)

_LEAST_WITH_PERCENT = 8192  # the smallest number that is spelt with @
# pzv.jp writes % for @. It is an escape instead where it spells another mark, and all of that mark's digits follow.
_PERCENT_MARK = re.compile(r"%(?!(?:25|2b|3d|40)[0-9a-f]{3}|2a[0-9a-f]{4}|24[0-9a-f]{5})(?=[0-9a-f]{3})")


def recognise(text: str) -> bool:
    """Whether the text has the form of such a URL, for any kind of puzzle. It may be broken into lines."""
    return "?" in text and _URL.fullmatch(unwrapped(text)) is not None


def genre(text: str) -> str | None:
    """The TYPE of a URL, or None for other text."""
    match = _URL.fullmatch(unwrapped(text))
    return re.sub("_(edit|play)$", "", match[1].lower()) if match else None


@dataclass
class Link:
    """A URL's size and body. Each method reads on from where the last one stopped."""

    rows: int
    cols: int
    flags: str
    body: str
    place: int = 0
    label: str = "the URL"  # tells it from the others of a batch, in warnings
    cut: bool = False  # the body has ended too early, and a warning has said so
    blanks: str = DIGITS[16:]  # what stands for empty cells in the code that was last read
    written: str = ""  # the body before its percent escapes were decoded, for a code in which `%` is a cell

    def take(self, length: int = 1) -> str:
        """The next characters, or nothing at the end."""
        self.place += length
        return self.body[self.place - length : self.place]

    def error(self) -> InputError:
        """An error about the character last taken."""
        if self.place > len(self.body):
            return InputError("the URL is cut short")
        return InputError(f"unexpected {self.body[self.place - 1]!r} at character {self.place} of the URL's body")

    def digit(self, base: int, length: int = 1) -> int:
        """The next characters, as a number."""
        value = 0
        for _ in range(length):
            digit = DIGITS.find(self.take() or "?")
            if not 0 <= digit < base:
                raise self.error()
            value = value * base + digit
        return value

    def more(self) -> bool:
        """Whether the body goes on. A `/` ends it."""
        return self.body[self.place : self.place + 1] not in ("", "/")

    def cells(self, count: int, step: Callable[[], Sequence[T | None]]) -> list[T | None]:
        """`count` cells, of which `step` reads one or more at a time. Those past the end are None, with a warning."""
        values: list[T | None] = []
        while len(values) < count and self.more():
            values += step()
        if any(values[count:]):
            raise self._too_long()
        if len(values) < count and not self.cut:
            self.cut = True
            self._warn("ends before the grid does, so it may be cut short; the rest is taken to be empty")
        return (values + [None] * count)[:count]

    def read(self, code: Code, count: int, *, whole: bool = False) -> list[Any]:
        """`count` cells in this code. With `whole`, it is an error if the body ends first, and not just a warning."""

        def step() -> Sequence[Any]:
            try:
                cells, self.place = code.read(self.body, self.place)
            except Misspelt as fault:
                self.place = fault.index + 1
                raise self.error() from None
            return cells

        self.blanks = code.blanks
        if not whole:
            return self.cells(count, step)
        values: list[Any] = []
        while len(values) < count:
            values += step()
        return values[:count]

    def numbers(self, count: int) -> list[int | None]:
        """`count` values in the site's usual hexadecimal form: None for an empty cell, `UNKNOWN` for `?`."""
        return self.read(NUMBERS, count)

    def packed(self, count: int, base: int, each: int) -> list[int]:
        """`count` digits of a small base, `each` to a character. Those past the end are 0."""
        return [digit or 0 for digit in self.read(packed(base, each), count)]

    def end(self, blanks: str = DIGITS[16:]) -> None:
        """Refuse clues after the last cell. `blanks` are the characters that stand for empty cells alone.

        Those are left out with a warning, and so is punctuation with whatever follows it, as published links have.
        """
        rest = self.body[self.place :].strip("/")
        data = re.match(r"[-+=@*$%]?([0-9a-zA-Z]+)", rest)
        if data and data[1].strip(blanks):
            raise self._too_long()
        if rest:
            self._warn(f"has {reprlib.repr(rest)} after its last cell, which is left out")

    def _too_long(self) -> InputError:
        return InputError(
            f"the URL goes on after the last cell of its {self.cols}/{self.rows} grid; is the size right?"
        )

    def _warn(self, fault: str) -> None:
        warnings.warn(f"{self.label} {fault}", ProblemWarning, stacklevel=3)

    def regions(self) -> list[list[int]]:
        """Each cell's region, from the borders. Regions are numbered from 0, in the order of their first cells."""
        return labels_between(self.rows, self.cols, *self.borders())

    def borders(self) -> tuple[list[int], list[int]]:
        """In reading order, whether there is a border between each two cells of a row, and then of a column."""
        return self.packed(self.rows * (self.cols - 1), 2, 5), self.packed((self.rows - 1) * self.cols, 2, 5)

    def table(self, values: Sequence[T]) -> list[list[T]]:
        """Values in reading order as the grid's rows."""
        return [list(values[r * self.cols : (r + 1) * self.cols]) for r in range(self.rows)]


def read(text: str, *types: str, flags: str = "") -> Link:
    """Open a URL of one of these types. Variants are refused, and so is any flag that is not in `flags`."""
    match = _URL.fullmatch(unwrapped(text))
    if not match:
        raise InputError("expected a puzz.link URL, such as https://puzz.link/p?TYPE/COLS/ROWS/BODY")
    name = genre(text)
    if name not in types:
        raise InputError(f"this URL holds a puzzle of the type {name!r}, not {types[0]!r}")
    path = re.split("[&#]", match[3])[0]
    if match[2] == "/" and _may_have_percent_marks(path):
        path = _PERCENT_MARK.sub("@", path)
    parts = unquote(path).split("/")
    if parts[0].startswith("v:"):
        raise InputError("this URL is marked as a variant (v:), whose extra rules it does not hold")
    given = parts.pop(0) if not parts[0].isdigit() else ""
    if len(parts) < 2 or not all(re.fullmatch("[0-9]{1,9}", part) for part in parts[:2]):
        raise InputError("this URL has no size: expected TYPE/COLS/ROWS/BODY")
    if set(given) - set(flags):
        raise InputError(f"this URL has the flag {given!r}, for a variant whose rules are not supported")
    cols, rows = int(parts[0]), int(parts[1])
    check_size(rows, cols)
    body = "/".join(parts[2:])
    label = f"the URL {f'{name}/{cols}/{rows}/{body[:20]}'!r}"
    return Link(rows, cols, given, body, label=label, written=path.partition(f"{parts[0]}/{parts[1]}/")[2] or body)


def _may_have_percent_marks(path: str) -> bool:
    """Whether the grid has room for a number that is written with `%`."""
    size = re.match("([0-9]{1,9})/([0-9]{1,9})/", path)
    return size is not None and int(size[1]) * int(size[2]) >= _LEAST_WITH_PERCENT


def write(name: str, rows: int, cols: int, body: str, flags: str = "") -> str:
    """A URL, as a line."""
    return f"https://puzz.link/p?{name}/{flags + '/' if flags else ''}{cols}/{rows}/{body}\n"


def write_runs(tokens: Sequence[str | None], first: str = "g") -> str:
    """Tokens, with runs of None as letters: `first` for one cell, and so on to `z`."""
    code = Code(gaps(first))
    runs = ((empty, list(run)) for empty, run in groupby(tokens, lambda token: token is None))
    return "".join(code.write(run) if empty else "".join(map(str, run)) for empty, run in runs)


def write_numbers(values: Sequence[int | None]) -> str:
    """What `Link.numbers` reads."""
    return NUMBERS.write(values)


def write_packed(values: Sequence[int], base: int, each: int) -> str:
    """What `Link.packed` reads."""
    return packed(base, each).write([value or None for value in values])
