"""A sudoku on one line, a character a cell. A name, a rating or the solution may stand beside it, or a link hold it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import isqrt
from urllib.parse import unquote

from dlx_core import InputError
from encoders.kit import Grid, counted, read_digits

from ..puzzle import Cells, Sudoku, Symbols, box_shape, square_side

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # a digit as one character

_SEPARATOR = re.compile(r"""[\s,;:|#"']+""")
_SMALL = re.compile(r"[0-4.*_xX-]{16}|[0-6.*_xX-]{36}")
_LINK = re.compile(r"""["'<]?(?:https?://|[a-z][\w-]*(?:\.[a-z][\w-]*)+/)\S+$""", re.IGNORECASE)
_IN_LINK = re.compile(r"(?<=[/?=#:,;])[0-9.*_xX-]{70,90}(?![^/?&#:,;>\"'])")
_VARIANT = re.compile(
    r"jigsaw|killer|windoku|hyper|samurai|kenken|str8ts|colou?r|variant|(sudoku-?x|x-?sudoku|diagonal)\b", re.IGNORECASE
)
_OTHER = 255
_VALUES = bytes(0 if code == ord(".") else "0123456789".find(chr(code)) % 256 for code in range(256))
_SPELLING = bytes.maketrans(bytes(range(len(SYMBOLS) + 1)), f".{SYMBOLS}".encode())
_LONG = 40  # no row of a grid is so long, so this is a line even if its length is wrong


def bare_digits(line: str) -> bytes | None:
    """The cells of the commonest input, 81 digits with dots or zeros for empty cells; None for any other."""
    if len(line) != 81 or not line.isascii() or ("9" not in line and "0" in line and "." in line):
        return None
    cells = line.encode().translate(_VALUES)
    return None if _OTHER in cells else cells


def _holds_cells(field: str) -> bool:
    if len(field) < _LONG:
        return _SMALL.fullmatch(field) is not None and bool(field.strip("*_xX-"))
    if "/" in field or not field.strip("*_-=+"):
        return False
    return len(field) in (256, 625) or 3 * sum(map(field.count, "0123456789.*_xX-")) > len(field)


def _fields(text: str) -> list[str]:
    line = text.strip()
    if bare_digits(line):
        return [line]
    if "\n" in line or len(line) > 100_000:
        return []
    if _LINK.match(line):
        return _IN_LINK.findall(unquote(line))
    if "://" in line:
        return []
    if line.count("[") == 1 and re.fullmatch(r"\[[-0-9, ]+\],?", line):  # a program's flat list
        line = line.strip("[], ").replace("-1", "0").replace(" ", "")
    fields = _SEPARATOR.split(line)
    if len(fields) == 9 and all(len(field) == 9 for field in fields):  # row by row
        return list(filter(_holds_cells, ["".join(fields)]))
    cells = re.split("[,;\t]", line) if len(fields) != 81 else fields
    if len(cells) == 81 and all(len(cell) <= 1 for cell in cells):  # a spreadsheet's row
        return ["".join(cell or "." for cell in cells)]
    return list(filter(_holds_cells, fields))


def is_line(text: str) -> bool:
    return bool(_fields(text))


def read_line(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    if digits := bare_digits(text.strip()):
        return Sudoku(9, tuple(digits), box_shape(9, box), diagonals)
    line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    variant = _VARIANT.search(text) if _LINK.match(text.strip()) else None
    if variant and not (variant[1] and diagonals):
        way = "give --diagonals" if variant[1] else "its cells alone are not the whole puzzle"
        raise InputError(f"this link is to a variant of sudoku ({variant[0]}): {way}", line=line)
    fields = _fields(text) or [text.strip()]
    size = 81 if any(len(field) == 81 for field in fields) else max(map(len, fields))
    side = isqrt(size)
    if side * side != size:
        nearest = min((16, 36, 81, 256, 625), key=lambda known: abs(known - size))
        raise InputError(f"this line has {counted(size, 'cell')}, not {nearest}", line=line)
    square_side(side, side, len(SYMBOLS))

    def cells(field: str) -> tuple[Cells, Symbols]:
        rows = [list(field[k : k + side]) for k in range(0, size, side)]
        return read_digits(Grid(side, side, (), rows, [line] * side, headed=False, packed=True), side)

    grids = [cells(field) for field in fields if len(field) == size]
    givens, symbols = max(grids, key=lambda grid: grid[0].count(0))
    if any(given not in (0, digit) for other, _ in grids for given, digit in zip(givens, other)):
        raise InputError("this line has a second grid that is not the puzzle's solution", line=line)
    return Sudoku(side, givens, box_shape(side, box), diagonals, symbols=symbols)


def spell(digits: Iterable[int]) -> str:
    """Cells as characters: `.` for empty, and letters past 9."""
    return bytes(digits).translate(_SPELLING).decode()
