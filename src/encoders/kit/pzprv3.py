"""Files that puzz.link's editor saves: lines with `pzprv3`, the genre, the size, and then the rows of the clues.

What follows the clues is the player's answer, notes and history. Lines may also end in `/`, as they do in a link.
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable
from urllib.parse import unquote

from dlx_core import InputError

from . import puzzlink
from ._answers import counted
from ._grid import Grid, check_size, number
from ._mail import unwrapped

_HEADER = re.compile(r'^[ \t"]*pzprv3(?:\.[0-9]+)?[ \t,;"]*(?:/|$)', re.MULTILINE)
_IN_LINK = re.compile(r"""\s*["'<]?[^\s?]*\?(?:[^\s&/]*&)*((?:v:[^\s/]*/)?pzprv3[^&#>"\n]*)[^\n]*\s*""")


def _file(text: str) -> str:
    """The file's text, which a link may hold."""
    link = _IN_LINK.fullmatch(unwrapped(text))
    return unquote(link[1]).replace("/", "\n") if link else text


def recognise(text: str) -> bool:
    """Whether the text is such a file, for any genre."""
    return "pzprv3" in text and _HEADER.search(_file(text)) is not None


def _lines(text: str) -> list[tuple[int, list[str]]]:
    """The number and the words of each line that has any, from the genre on."""
    text = _file(text)
    headers = list(_HEADER.finditer(text))
    if not headers:
        raise InputError("expected a file that puzz.link saved, which starts with pzprv3", line=1)
    starts = [text.count("\n", 0, header.start()) + 1 for header in headers[:2]]
    if len(headers) > 1:
        raise InputError("a second saved file starts here; keep each in a file of its own", line=starts[1])
    if re.search(r"^\s*v:", text[: headers[0].start()], re.MULTILINE):
        raise InputError("this file is marked as a variant (v:), whose extra rules it does not hold", line=1)
    lines = [
        (n, words)
        for n, line in enumerate(text[headers[0].end() :].split("\n"), starts[0])
        if not line.startswith("//")
        for part in line.split("/")
        if (words := re.findall(r'[^\s;"]+', part.rstrip(", ")))
    ]
    if not lines:
        raise InputError("the file is cut short: it names no genre", line=starts[0])
    return lines


def genre(text: str) -> str:
    """The site's name for the genre of a file."""
    _, words = _lines(text)[0]
    return " ".join(words).lower()


def read(text: str, *genres: str, numbers: int = 2, margin: int = 0) -> Grid:
    """The clues of a file of one of these genres.

    `numbers` lines give the size, which is one number for a square, and then the grid's `extra`. The size leaves out
    `margin` rows and columns.
    """
    (n, words), *lines = _lines(text)
    if (name := " ".join(words).lower()) not in genres:
        raise InputError(f"this file holds a puzzle of the type {reprlib.repr(name)}, not {genres[0]!r}", line=n)
    if len(lines) <= numbers:
        raise InputError("the file is cut short: it has no rows of cells", line=lines[-1][0] if lines else n)
    header = []
    for n, words in lines[:numbers]:
        try:
            header.append(number(" ".join(words), 0, 999_999_999))
        except ValueError:
            raise InputError(f"expected one number, not {reprlib.repr(' '.join(words))}", line=n) from None
    rows, cols = header[:2] if numbers > 1 else header * 2
    check_size(rows, cols, lines[0][0])
    rows, cols = rows + margin, cols + margin

    body = lines[numbers : numbers + rows]
    n, words = body[0]
    if len(words) == 1 and words[0].isalpha():
        cause = f"this file has the flag {reprlib.repr(words[0])}, for a variant whose rules are not supported"
        raise InputError(cause, line=n)
    for r, (n, words) in enumerate(body, 1):
        if len(words) != cols:
            raise InputError(f"row {r} has {counted(len(words), 'cell')}, not {cols}", line=n)
    if len(body) < rows:
        raise InputError(f"the file is cut short: it has {len(body)} of its {rows} rows", line=body[-1][0])
    return Grid(rows, cols, tuple(header[2:]), [words for _, words in body], [n for n, _ in body], True, False)


def write(genre: str, numbers: Iterable[int], rows: Iterable[Iterable[object]]) -> str:
    """What `read` reads: a file with no answer yet. None is an empty cell."""
    lines = ["".join(f"{'.' if token is None else token} " for token in row) for row in rows]
    return "".join(f"{line}\n" for line in ["pzprv3", genre, *numbers, *lines])


def clue(token: str, low: int, high: int) -> int | None:
    """A cell that may hold a number, for `Grid.cells`: None if it is empty, and `UNKNOWN` for the site's `?`."""
    if token == ".":
        return None
    return puzzlink.UNKNOWN if token == "-" else number(token, low, high)
