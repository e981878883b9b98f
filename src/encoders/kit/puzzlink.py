"""URLs of puzz.link and pzv.jp: `...?TYPE/[v:TEXT/][FLAGS/]COLS/ROWS/BODY`. The URL holds the whole puzzle."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import unquote

from dlx_core import InputError

from ._grid import check_size

T = TypeVar("T")

UNKNOWN = -1  # a `?` clue
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"

_URL = re.compile(r"""\s*["'<]?[^\s?]*\?(?:[^\s&/]*&)*(?:type=)?([a-z][\w+-]*)(?:/|%2F)(\S*?)["'>]?\s*""", re.I)
_LONG_NUMBERS = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "%": (3, 8192), "@": (3, 8192)}  # hex digits, offset


def recognise(text: str) -> bool:
    """Whether the text has the form of such a URL, for any kind of puzzle."""
    return "?" in text and _URL.fullmatch(text) is not None


@dataclass
class Link:
    """A URL's size and body. Each method reads on from where the last one stopped."""

    rows: int
    cols: int
    flags: str
    body: str
    place: int = 0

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

    def numbers(self, count: int) -> list[int | None]:
        """`count` values in the site's usual hexadecimal form: None for an empty cell, `UNKNOWN` for `?`."""
        values: list[int | None] = []
        while len(values) < count and self.more():
            mark = self.body[self.place]
            if mark in _LONG_NUMBERS:
                length, offset = _LONG_NUMBERS[self.take()]
                values.append(self.digit(16, length) + offset)
            elif mark == ".":
                self.take()
                values.append(UNKNOWN)
            else:
                value = self.digit(36)
                values += [value] if value < 16 else [None] * (value - 15)
        return (values + [None] * count)[:count]

    def packed(self, count: int, base: int, each: int) -> list[int]:
        """`count` digits of a small base, `each` to a character. Those past the end are 0."""
        values: list[int] = []
        while len(values) < count and self.more():
            value = self.digit(base**each)
            values += [value // base**k % base for k in reversed(range(each))]
        return (values + [0] * count)[:count]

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
    match = _URL.fullmatch(text)
    if not match:
        raise InputError("expected a puzz.link URL, such as https://puzz.link/p?TYPE/COLS/ROWS/BODY")
    name = re.sub("_(edit|play)$", "", match[1].lower())
    if name not in types:
        raise InputError(f"this URL holds a puzzle of the type {name!r}, not {types[0]!r}")
    parts = unquote(re.split("[&#]", match[2])[0]).split("/")
    if parts[0].startswith("v:"):
        raise InputError("this URL is marked as a variant (v:), whose extra rules it does not hold")
    given = parts.pop(0) if not parts[0].isdigit() else ""
    if len(parts) < 2 or not all(re.fullmatch("[0-9]{1,9}", part) for part in parts[:2]):
        raise InputError("this URL has no size: expected TYPE/COLS/ROWS/BODY")
    if set(given) - set(flags):
        raise InputError(f"this URL has the flag {given!r}, for a variant whose rules are not supported")
    cols, rows = int(parts[0]), int(parts[1])
    check_size(rows, cols)
    return Link(rows, cols, given, "/".join(parts[2:]))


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
        if value >= 4096:
            raise InputError(f"{value} is too large for a URL")
        return "." if value == UNKNOWN else f"{'' if value < 16 else '-' if value < 256 else '+'}{value:x}"

    return write_runs([None if value is None else token(value) for value in values])


def write_packed(values: Sequence[int], base: int, each: int) -> str:
    """What `Link.packed` reads."""
    groups = (values[start : start + each] for start in range(0, len(values), each))
    return "".join(DIGITS[sum(v * base ** (each - 1 - k) for k, v in enumerate(group))] for group in groups)
