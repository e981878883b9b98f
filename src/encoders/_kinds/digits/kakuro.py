"""Kakuro: fill the white cells with 1 to 9, so that each run across or down has no repeat and adds up to its clue.

Items: each white cell; each run with each digit; each run's sum.
Options: a digit in a cell; and a set of digits that makes a run's sum, which uses up the run's other digits.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dlx_core import InputError
from encoders.kit import EMPTY, Clue, Encoding, Format, Kind, Picture, poll, puzzlink, pzprv3, read_grid

from . import sums
from .puzzle import Group, name_at
from .rules import draw_digits, verify_digits
from .tokens import check_total

Block = tuple[int, int]  # the sums down and across; 0 where there is none

_CLUE = re.compile(r"(?:([0-9]{1,9})|-?)[,\\](?:([0-9]{1,9})|-?)")
_WHITE = ("0", "_", ".", "", "-")
_LINK_SUMS = "0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True)
class Kakuro:
    rows: int
    cols: int
    blocks: dict[int, Block]  # every other cell is white
    runs: tuple[Group, ...]
    places: tuple[int, ...]  # for each run with a sum, the block where it is written


def _assemble(rows: int, cols: int, blocks: dict[int, Block], lines: Sequence[int] = ()) -> Kakuro:
    """Find the runs, and refuse clues that cannot be meant."""
    if len(blocks) == rows * cols:
        raise InputError("there is no cell to fill: those are written as 0")
    runs, places, size = [], [], rows * cols
    for way, step, words in (1, 1, "the run across from"), (0, cols, "the run down from"):
        for first in range(0, size, cols) if way else range(cols):
            poll()
            strip = range(first, first + cols if way else size, step)
            start, total, cells = first, 0, list[int]()
            for cell in (*strip, size):  # the cell past the last ends the strip's last run
                if cell not in blocks and cell < size:
                    cells.append(cell)
                    continue
                if cells or total:
                    runs.append(Group(name_at(words, start, cols), tuple(cells), total or None))
                    check_total(runs[-1], 9, lines[start // cols] if lines else None)
                    places += [start] if total else []
                start, total, cells = cell, blocks[cell][way] if cell < size else 0, []
    return Kakuro(rows, cols, blocks, tuple(runs), tuple(places))


def _block(token: str, white: str) -> Block | None:
    if token in (white, f"{white}.0") or (len(token) > 1 and set(token) == {white}):
        return None
    if token in EMPTY or token in ("x", "#"):
        return 0, 0
    match = _CLUE.fullmatch(token)
    if not match:
        raise ValueError(f"expected {white or 'nothing'} for a cell to fill, x for a block, or a clue DOWN,ACROSS")
    return int(match[1] or 0), int(match[2] or 0)


def _read_grid(text: str) -> Kakuro:
    """The first mark of `_WHITE` that occurs is a cell to fill. Any other of them is a block."""
    grid = read_grid(text, commas=False)
    used = {token.removesuffix(".0") for row in grid.tokens for token in row}
    used |= {token[0] for token in used if len(set(token)) == 1}
    white = next((mark for mark in _WHITE if mark in used), "0")
    cells = (block for row in grid.cells(lambda token: _block(token, white)) for block in row)
    puzzle = _assemble(grid.rows, grid.cols, {k: block for k, block in enumerate(cells) if block}, grid.lines)
    if white != "0":
        summed = {cell for run in puzzle.runs if run.total for cell in run.cells}
        for run in puzzle.runs:
            if run.total is None and (len(run.cells) > 1 or run.cells[0] not in summed):
                cause = "this run has no sum, so its cells may be blocks; write 0 in each cell to fill"
                raise grid.error(*divmod(run.cells[0], grid.cols), cause)
    return puzzle


def _read_link(text: str) -> Kakuro:
    """The site's size leaves out the top row and left column, whose sums come last."""
    link = puzzlink.read(text, "kakuro")
    rows, cols = link.rows + 1, link.cols + 1

    def total() -> int:
        mark = link.take()
        if not mark or mark not in _LINK_SUMS + "-":
            raise link.error()
        return max(_LINK_SUMS.find(mark), 0)

    inner = [r * cols + c for r in range(1, rows) for c in range(1, cols)]
    blocks, done = {}, 0
    while done < len(inner):
        mark = link.body[link.place : link.place + 1]
        if "k" <= mark <= "z":
            done += link.digit(36) - 19
        else:
            blocks[inner[done]] = (0, 0) if mark == "." and link.take() else (total(), total())
            done += 1
    blocks[0] = 0, 0
    for c in range(1, cols):
        blocks[c] = 0 if cols + c in blocks else total(), 0
    for r in range(1, rows):
        blocks[r * cols] = 0, 0 if r * cols + 1 in blocks else total()
    link.end(blanks="0")
    return _assemble(rows, cols, blocks)


def _read_saved(text: str) -> Kakuro:
    """A block holds ACROSS,DOWN, and one in the top row or left column just its one sum. 0 and -1 are no sum."""
    grid = pzprv3.read(text, "kakuro", margin=1)
    blocks = {}
    for r, row in enumerate(grid.tokens):
        for c, token in enumerate(row):
            if r and c and token == ".":
                continue
            both = f"0,{token}" if r == 0 else f"{token},0" if c == 0 else token
            if not (match := re.fullmatch("(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", both)):
                raise grid.error(r, c, f"expected {'. or ACROSS,DOWN' if r and c else 'a sum'}, not {token[:20]!r}")
            blocks[r * grid.cols + c] = max(int(match[2]), 0), max(int(match[1]), 0)
    return _assemble(grid.rows, grid.cols, blocks, grid.lines)


def _sums(puzzle: Kakuro) -> sums.Sums:
    return sums.Sums(puzzle.cols, 9, (0,) * (puzzle.rows * puzzle.cols), puzzle.runs, puzzle.blocks)


class KakuroKind(Kind[Kakuro]):
    name = "kakuro"
    rules = "Fill the white cells with 1 to 9, so that each run has no repeat and adds up to its clue."
    example = "https://puzz.link/p?kakuro/5/5/lE0J0.n.0dm400jn..0cl5g7H"
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_link, puzzlink.recognise, one_line=True),
        Format("grid", _read_grid),
    )

    def encode(self, puzzle: Kakuro) -> Encoding:
        return replace(sums.encode_pencilled(_sums(puzzle)), engine="learn")

    def switches(self, puzzle: Kakuro) -> tuple[Encoding, list[Clue]]:
        return sums.switches(_sums(puzzle), puzzle.places)

    def verify(self, puzzle: Kakuro, answer: Any) -> None:
        verify_digits(answer, puzzle.cols, (0,) * (puzzle.rows * puzzle.cols), 9, puzzle.runs, puzzle.blocks)

    def draw(self, puzzle: Kakuro, answer: Any | None) -> Picture:
        picture = draw_digits(puzzle.cols, (0,) * (puzzle.rows * puzzle.cols), answer)
        for cell, (down, across) in puzzle.blocks.items():
            r, c = divmod(cell, puzzle.cols)
            picture.fill(r, c, "grey")
            if down:
                picture.note(r, c, down, "sw")
            if across:
                picture.note(r, c, across, "ne")
        return picture


KIND = KakuroKind()
