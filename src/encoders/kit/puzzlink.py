"""URLs of puzz.link and pzv.jp: `...?TYPE/[v:TEXT/][FLAGS/]COLS/ROWS/BODY`. The URL holds the whole puzzle."""

from __future__ import annotations

import re
import reprlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import unquote

from dlx_core import InputError, ProblemWarning

from ._grid import check_size
from ._mail import unwrapped

T = TypeVar("T")

UNKNOWN = -1  # a `?` clue
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"

_URL = re.compile(r"""\s*["'<]?[^\s?]*\?(?:[^\s&/]*&)*(?:type=)?([a-z][\w.+-]*)(/|%2F)(\S*?)["'>]?\s*""", re.I)

# The mark before a number of several hexadecimal digits: how many digits follow, and what is added to them.
_LONG_NUMBERS = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "*": (4, 12240), "$": (5, 77776)}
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

    def numbers(self, count: int) -> list[int | None]:
        """`count` values in the site's usual hexadecimal form: None for an empty cell, `UNKNOWN` for `?`."""

        def step() -> list[int | None]:
            mark = self.body[self.place]
            if mark in _LONG_NUMBERS or mark == "%":
                length, offset = _LONG_NUMBERS[self.take().replace("%", "@")]
                return [self.digit(16, length) + offset]
            if mark == ".":
                self.take()
                return [UNKNOWN]
            value = self.digit(36)
            return [value] if value < 16 else [None] * (value - 15)

        return self.cells(count, step)

    def packed(self, count: int, base: int, each: int) -> list[int]:
        """`count` digits of a small base, `each` to a character. Those past the end are 0."""

        def step() -> list[int]:
            value = self.digit(base**each)
            return [value // base**k % base for k in reversed(range(each))]

        return [digit or 0 for digit in self.cells(count, step)]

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
        rows, cols = self.rows, self.cols
        right, down = self.packed(rows * (cols - 1), 2, 5), self.packed((rows - 1) * cols, 2, 5)
        labels, count = [-1] * (rows * cols), 0
        for first in range(rows * cols):
            if labels[first] < 0:
                labels[first], region = count, [first]
                for cell in region:
                    r, c = divmod(cell, cols)
                    for to, joined in (
                        (cell + 1, c + 1 < cols and not right[cell - r]),
                        (cell - 1, c > 0 and not right[cell - r - 1]),
                        (cell + cols, r + 1 < rows and not down[cell]),
                        (cell - cols, r > 0 and not down[cell - cols]),
                    ):
                        if joined and labels[to] < 0:
                            labels[to] = count
                            region.append(to)
                count += 1
        return self.table(labels)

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
    return Link(rows, cols, given, body, label=f"the URL {f'{name}/{cols}/{rows}/{body[:20]}'!r}")


def _may_have_percent_marks(path: str) -> bool:
    """Whether the grid has room for a number that is written with `%`."""
    size = re.match("([0-9]{1,9})/([0-9]{1,9})/", path)
    return size is not None and int(size[1]) * int(size[2]) >= _LONG_NUMBERS["@"][1]


def write(name: str, rows: int, cols: int, body: str, flags: str = "") -> str:
    """A URL, as a line."""
    return f"https://puzz.link/p?{name}/{flags + '/' if flags else ''}{cols}/{rows}/{body}\n"


def write_runs(tokens: Sequence[str | None], first: str = "g") -> str:
    """Tokens, with runs of None as letters: `first` for one cell, and so on to `z`."""
    letters = DIGITS[DIGITS.index(first) :]
    text = "".join(" " if token is None else token for token in tokens)
    return re.sub(f" {{1,{len(letters)}}}", lambda run: letters[len(run[0]) - 1], text)


def write_numbers(values: Sequence[int | None]) -> str:
    """What `Link.numbers` reads."""

    def token(value: int) -> str:
        if value < 16:
            return "." if value == UNKNOWN else f"{value:x}"
        for mark, (length, offset) in _LONG_NUMBERS.items():
            if value - offset < 16**length:
                return f"{mark}{value - offset:0{length}x}"
        raise InputError(f"{value} is too large for a URL")

    return write_runs([None if value is None else token(value) for value in values])


def write_packed(values: Sequence[int], base: int, each: int) -> str:
    """What `Link.packed` reads."""
    groups = (values[start : start + each] for start in range(0, len(values), each))
    return "".join(DIGITS[sum(v * base ** (each - 1 - k) for k, v in enumerate(group))] for group in groups)
