"""Sudokus that take several lines: `grid`, Knuth's two formats, and the files of SadMan, SudoCue and Simple Sudoku."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from dlx_core import InputError
from encoders.kit import Grid, read_digits, read_grid, split_before, split_grids

from ..puzzle import Group, Sudoku, box_shape, square_side

_KNUTH_DIGITS = "0123456789abcdefghijklmnopqrstuvw"
_SECTION = re.compile(r"^[ \t]*\[([A-Za-z ]+)\][ \t]*$", re.MULTILINE)
_METADATA = re.compile(r"^[ \t]*#[A-Za-z].*", re.MULTILINE)
_BARS = re.compile("[|!│┃║]")
_TRIPLES = re.compile(r"^[ \t]*([^\s,;|]{3}) +([^\s,;|]{3}) +([^\s,;|]{3})[ \t]*$", re.MULTILINE)


def read_plain(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """The `grid` format, with all that `read_grid` forgives."""
    grid = _square_blocks(text)  # here a row such as ABC...... cannot be taken for a title
    if grid is None or len(grid.tokens) > grid.rows:
        grid = read_grid(text, boxed=True)
    side = square_side(grid.rows, grid.cols)
    try:
        givens, symbols = read_digits(grid, side)
    except InputError as error:
        hint = "; Knuth's programs allow any mark: say --format knuth or knuth-general"
        if not (grid.packed and side == 9 and "expected" in error.cause):
            raise
        raise InputError(error.cause + hint, line=error.line) from None
    return Sudoku(side, givens, box_shape(side, box), diagonals, symbols=symbols)


def is_sdk(text: str) -> bool:
    return bool(("[" in text and _SECTION.search(text)) or _METADATA.match(text.lstrip()))


def read_sdk(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """Only `[Puzzle]` holds givens; the other sections are a player's progress."""
    sections = list(_SECTION.finditer(text))
    starts = [section.end() for section in sections if section[1].lower() == "puzzle"]
    if len(starts) > 1:
        raise InputError("there is a second [Puzzle] section", line=text.count("\n", 0, starts[1]) + 1)
    start = starts[0] if starts else 0
    end = next((section.start() for section in sections if section.start() > start), len(text))
    return read_ss("\n" * text.count("\n", 0, start) + _METADATA.sub("", text[start:end]), box, diagonals)


def split_sdk(text: str) -> Iterable[tuple[int, str]]:
    return split_before(text, r"(?i)[ \t]*\[puzzle\]") if _SECTION.search(text) else split_grids(text)


def is_ss(text: str) -> bool:
    if _BARS.search(text) or _TRIPLES.search(text) or re.search(r"^[ \t*+.]*(-{10}|-\+-|===)", text, re.MULTILINE):
        return True
    grid = _square_blocks(text)  # the old form, with bare rows
    return grid is not None and grid.rows == len(grid.tokens)


def read_ss(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """Rows with bars between boxes, and rules between bands."""
    return read_plain(_TRIPLES.sub(r"\1|\2|\3", text).replace("!", "|"), box, diagonals)


def _square_blocks(text: str) -> Grid | None:
    """The text as blocks of n lines of n characters, if that is all it is."""
    if " " in text.strip()[:3]:  # the quick way out for the usual header
        return None
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n", 5000), 1) if line.strip()]
    side = len(lines[0][1]) if lines else 0
    if (
        not 1 <= side <= 32
        or len(lines) % side
        or not all(re.fullmatch(rf"[^\s,;|]{{{side}}}", row) for _, row in lines)
    ):
        return None
    return Grid(side, side, (), [list(row) for _, row in lines], [n for n, _ in lines], headed=False, packed=True)


def _spaced_rows(text: str) -> list[str] | None:
    """Nine rows in which spaces are empty cells. Those at the end of a row may be lost."""
    rows = text.removesuffix("\n").split("\n")
    while len(rows) > 9 and not (rows[0] and rows[-1]):
        if not (rows[0] or rows[-1]) and len(text.strip("\n").split("\n")) < 9:
            return None  # either end may be a row of empty cells
        rows = rows[1:] if rows[-1] else rows[:-1]
    if len(rows) != 9 or any(len(row.rstrip()) > 9 for row in rows) or not re.search("[ ]", text):
        return None
    if any(len(row) < 9 and re.search("[^1-9 ]", row) for row in rows):  # a row with other marks has lost a cell
        return None
    return [row[:9].ljust(9) for row in rows]


def is_knuth(text: str) -> bool:
    """Nine rows of nine. A stray letter among dots is more likely a slip than an empty cell, and is left to `grid`."""
    grid = _square_blocks(text)
    if grid is None or not grid.rows == len(grid.tokens) == 9:
        return (
            re.fullmatch(r"\n*(?:[1-9 ]{9}(?:\n|$)){9}\n*", text) is not None
            and re.search("[1-9]{2}", text) is not None
        )
    blanks = {mark for row in grid.tokens for mark in row} - set("123456789")
    if "0" in blanks and "9" not in text and blanks <= set("0.-_*?"):  # `grid` asks whether 0 is a digit
        return False
    return len(blanks) == 1 or not any(mark == "#" or mark.isalpha() for mark in blanks)


def read_knuth(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """`sudoku-dlx`: anything but 1 to 9 is empty. Other sizes, and further blocks, are the general form."""
    grid = _square_blocks(text)
    rows = grid.tokens if grid is not None and grid.rows == len(grid.tokens) == 9 else _spaced_rows(text)
    if rows is None:
        return read_general(text, box, diagonals)
    givens = tuple("123456789".find(mark) + 1 for row in rows for mark in row)
    return Sudoku(9, givens, box_shape(9, box), diagonals)


def is_general(text: str) -> bool:
    """Whether only the general form explains the text: it has boxes, or holes, or a side that no boxes fit."""
    grid = _square_blocks(text)
    if grid is None:
        return False
    side, boxes = grid.rows, grid.tokens[grid.rows :]
    if not boxes:
        marks = {mark for row in grid.tokens for mark in row}
        return (side != 9 and marks >= {"#", "."}) or all(side % k for k in range(2, side))
    return any(_shows_boxes(boxes[start : start + side]) for start in range(0, len(boxes), side))


def _shows_boxes(block: Sequence[Sequence[str]]) -> bool:
    """Whether marks repeat in a good part of a block's lines. With few repeats or none, it is another sudoku."""
    empty = ".-_*?xX" if any("." in row for row in block) else "0-_*?xX"
    lines = [[mark for mark in line if mark not in empty] for line in (*block, *zip(*block))]
    repeats = [len(set(line)) < len(line) for line in lines if len(line) > 1]
    return 3 * sum(repeats) > len(repeats)


def read_general(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """`sudoku-general-dlx`: givens and holes, then any number of blocks that put cells in boxes."""
    grid = _square_blocks(text)
    if grid is None:
        raise InputError("Knuth's format is one or more blocks of n lines of n characters, with n at most 32")
    side = grid.rows

    def given(mark: str) -> int:
        digit = max(_KNUTH_DIGITS.find(mark), 0)
        if digit > side:
            raise ValueError(f"expected a digit from 1 to {_KNUTH_DIGITS[side]}")
        return -1 if mark == "#" else digit

    def label(mark: str) -> str | None:
        if mark not in "." + _KNUTH_DIGITS[:-1]:
            raise ValueError("expected the name of a box, 0 to 9 or a to v, or a dot")
        return None if mark == "." else mark

    marks = [mark for row in grid.cells(given) for mark in row]
    boxes: dict[str, set[int]] = {}
    for block in range(1, len(grid.tokens) // side):
        for cell, name in enumerate(chain.from_iterable(grid.cells(label, block))):
            if name is not None:
                boxes.setdefault(name, set()).update([cell] if marks[cell] >= 0 else [])
                if len(boxes[name]) > side:
                    raise grid.error(*divmod(cell, side), f"box {name} has more than {side} cells", block)
    regions = tuple(Group(f"box {name}", tuple(sorted(cells))) for name, cells in boxes.items() if cells)
    holes = frozenset(cell for cell, mark in enumerate(marks) if mark < 0)
    shape = None if box is None else box_shape(side, box)
    return Sudoku(side, tuple(max(mark, 0) for mark in marks), shape, diagonals, regions, holes=holes)


def write_general(puzzle: Sudoku) -> str:
    """What `read_general` reads. A box that overlaps an earlier one goes into a further block."""
    side = puzzle.side
    boxes = [group.cells for group in puzzle.rooms()]
    if max(side, len(boxes)) >= len(_KNUTH_DIGITS):
        raise InputError(f"Knuth's format has at most {len(_KNUTH_DIGITS) - 1} rows, and as many boxes")
    givens = {cell: _KNUTH_DIGITS[digit] for cell, digit in enumerate(puzzle.givens) if digit}
    blocks = [givens | dict.fromkeys(puzzle.holes, "#")]
    for name, cells in zip(_KNUTH_DIGITS, boxes):
        if len(blocks) == 1 or not blocks[-1].keys().isdisjoint(cells):
            blocks.append({})
        blocks[-1] |= dict.fromkeys(cells, name)
    return "".join(
        "".join(block.get(r * side + c, ".") for c in range(side)) + "\n" for block in blocks for r in range(side)
    )


def _nine_rows(puzzle: Sudoku) -> list[str]:
    if puzzle.side != 9 or puzzle.box != (3, 3) or puzzle.regions or puzzle.holes:
        raise InputError("this format holds only a 9x9 sudoku with the usual boxes")
    return ["".join(str(digit or ".") for digit in puzzle.givens[start : start + 9]) for start in range(0, 81, 9)]


def write_knuth(puzzle: Sudoku) -> str:
    return "\n".join(_nine_rows(puzzle)) + "\n"


def write_sdk(puzzle: Sudoku) -> str:
    return "[Puzzle]\n" + write_knuth(puzzle)


def write_ss(puzzle: Sudoku) -> str:
    rows = [f"{row[:3]}|{row[3:6]}|{row[6:]}\n" for row in _nine_rows(puzzle)]
    return "-----------\n".join("".join(rows[start : start + 3]) for start in (0, 3, 6))
