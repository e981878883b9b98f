"""How a puzz.link URL spells a run of cells. One table of spellings serves both reading and writing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from dlx_core import InputError

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
UNKNOWN = -1  # a `?` clue

Spellings = Mapping[str, Sequence[Any]]  # from some characters to the cells that they stand for; None is an empty cell


class Misspelt(Exception):
    """The character at this index fits no spelling. The index is past the end if the text stops too soon."""

    def __init__(self, index: int) -> None:
        self.index = index


def _same(value: Any) -> Any:
    return value


class Hexadecimal(NamedTuple):
    """The spelling of one cell as a mark and then so many hexadecimal digits, to which `offset` is added."""

    mark: str
    length: int
    offset: int = 0
    to_clue: Callable[[int], Any] = _same  # may raise ValueError, to say why the number makes no sense
    to_number: Callable[[Any], int | None] = _same  # None for a clue that is not spelt in this way


class Code:
    """Spellings of cells. A writer takes the one that covers most cells, and of those the first that is listed."""

    def __init__(self, spellings: Spellings, numbers: Sequence[Hexadecimal] = ()) -> None:
        self._cells = {text: tuple(cells) for text, cells in spellings.items()}
        self._lengths = sorted({len(text) for text in spellings}, reverse=True)
        self._numbers = numbers
        self._longest_mark_first = sorted(numbers, key=lambda number: -len(number.mark))

    @cached_property
    def blanks(self) -> str:
        """The characters that stand for nothing but empty cells."""
        return "".join(text for text, cells in self._cells.items() if len(text) == 1 and set(cells) == {None})

    def read(self, body: str, start: int) -> tuple[Sequence[Any], int]:
        """The cells that are spelt from `start` on, and where the next spelling begins."""
        for length in self._lengths:
            text = body[start : start + length]
            if text in self._cells:
                return self._cells[text], start + len(text)
        for number in self._longest_mark_first:
            if body.startswith(number.mark, start):
                return self._read_number(number, body, start)
        texts = [*self._cells, *(number.mark for number in self._numbers)]
        end = start
        while end < len(body) and any(text.startswith(body[start : end + 1]) for text in texts):
            end += 1
        raise Misspelt(end)

    def _read_number(self, number: Hexadecimal, body: str, start: int) -> tuple[Sequence[Any], int]:
        first = start + len(number.mark)
        end = first + number.length
        for index in range(first, end):
            if index >= len(body) or body[index] not in DIGITS[:16]:
                raise Misspelt(index)
        value = int(body[first:end], 16) + number.offset
        try:
            return [number.to_clue(value)], end
        except ValueError as error:
            raise InputError(f"the {value} at character {start + 1} of the URL's body {error}") from None

    @cached_property
    def _by_first_cell(self) -> dict[Hashable, list[tuple[tuple[Any, ...], str]]]:
        found: dict[Hashable, list[tuple[tuple[Any, ...], str]]] = {}
        for text, cells in self._cells.items():
            found.setdefault(cells[0], []).append((cells, text))
        return found

    def write(self, cells: Sequence[Any]) -> str:
        """The spelling of all the cells. The last may stand for further empty cells, past the end."""
        padded = (*cells, *[None] * max(map(len, self._cells.values()), default=0))
        texts, done = [], 0
        while done < len(cells):
            best, covered = None, 0
            for some, text in self._by_first_cell.get(cells[done], ()):
                if min(len(some), len(cells) - done) > covered and padded[done : done + len(some)] == some:
                    best, covered = text, min(len(some), len(cells) - done)
            texts.append(best or self._write_number(cells[done]))
            done += covered or 1
        return "".join(texts)

    def _write_number(self, clue: Any) -> str:
        for number in self._numbers:
            value = number.to_number(clue)
            if isinstance(value, int) and 0 <= value - number.offset < 16**number.length:
                return f"{number.mark}{value - number.offset:0{number.length}x}"
        raise InputError(f"{clue} is too large for a URL" if isinstance(clue, int) else f"a URL cannot hold {clue}")


def gaps(first: str = "g") -> Spellings:
    """Runs of empty cells as letters: `first` for one cell, the next letter for two, and so on to `z`."""
    return {letter: [None] * length for length, letter in enumerate(DIGITS[DIGITS.index(first) :], 1)}


@cache
def packed(base: int, each: int) -> Code:
    """Cells that hold digits of a small base, with `each` of them in one character. The digit 0 is an empty cell."""
    return Code(dict(zip(DIGITS, product([None, *range(1, base)], repeat=each))))


# Numbers up to 4, where one character may also stand for the one or two empty cells after its number.
SMALL_NUMBERS = Code(
    {".": [UNKNOWN], **{DIGITS[5 * gap + n]: [n] + [None] * gap for gap in range(3) for n in range(5)}, **gaps()}
)

# The site's usual spelling of numbers. pzv.jp writes % for @.
NUMBERS = Code(
    {".": [UNKNOWN], **gaps()},
    [
        Hexadecimal("", 1),
        Hexadecimal("-", 2),
        Hexadecimal("+", 3),
        Hexadecimal("=", 3, 4096),
        Hexadecimal("@", 3, 8192),
        Hexadecimal("%", 3, 8192),
        Hexadecimal("*", 4, 12240),
        Hexadecimal("$", 5, 77776),
    ],
)
