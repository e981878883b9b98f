"""Kakuro: fill the white cells with 1 to 9, so that each run across or down has no repeat and adds up to its clue."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import numpy as np

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, puzzlink

from .checks import verify_digits
from .clues import check_total, sum_clues
from .puzzle import Group, name_at
from .setters.kakuro import KakuroSetter

Block = tuple[int, int]  # the sums down and across; 0 where there is none

_CLUE = re.compile(r"(?:([0-9]{1,9})|-?)[,\\](?:([0-9]{1,9})|-?)")
_WHITE = ("0", "_", ".", "", "-")

# A URL spells each sum as one character. The sums of the top row and the left column come last, one by one.
_SUMS = {**{mark: n for n, mark in enumerate("0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ")}, "-": 0}
_MARGIN_CODE = puzzlink.Code({mark: [total] for mark, total in _SUMS.items()})


@dataclass(frozen=True)
class Kakuro:
    rows: int
    cols: int
    blocks: dict[int, Block]  # every other cell is white
    runs: tuple[Group, ...]
    places: tuple[int, ...]  # for each run with a sum, the block where it is written


class _Blocks(kit.CellClues[Block]):
    name = "block"
    values = tuple(product(range(46), repeat=2))
    removed = (0, 0)
    margin = 1
    has_commas = True

    @cached_property
    def code(self) -> puzzlink.Code:  # type: ignore[override]
        pairs = {down + across: [(_SUMS[down], _SUMS[across])] for down, across in product(_SUMS, repeat=2)}
        return puzzlink.Code({".": [(0, 0)], **pairs, **puzzlink.gaps("k")})

    def parse(self, token: str, white: str = "0") -> Block | None:
        if token in (white, f"{white}.0") or (len(token) > 1 and set(token) == {white}):
            return None
        if token in kit.EMPTY or token in ("x", "#"):
            return 0, 0
        if not (match := _CLUE.fullmatch(token)):
            raise ValueError(f"expected {white or 'nothing'} for a cell to fill, x for a block, or a clue DOWN,ACROSS")
        return int(match[1] or 0), int(match[2] or 0)

    def spell(self, value: Block) -> str:
        down, across = value
        return f"{down or ''},{across or ''}" if down or across else "x"

    def read(self, grid: kit.Grid, block: int, board: Board[Any]) -> Board[Any]:
        """The first mark of `_WHITE` that occurs is a cell to fill. Any other of them is a block."""
        used = {token.removesuffix(".0") for token in set().union(*grid.tokens)}
        used |= {token[0] for token in used if len(set(token)) == 1}
        white = next((mark for mark in _WHITE if mark in used), "0")
        board = Board.of(grid.cells(lambda token: self.parse(token, white)))
        if white != "0":
            runs = _runs(board).runs
            summed = {cell for run in runs if run.total for cell in run.cells}
            for run in runs:
                if run.total is None and (len(run.cells) > 1 or run.cells[0] not in summed):
                    cause = "this run has no sum, so its cells may be blocks; write 0 in each cell to fill"
                    raise kit.ClueError.at(divmod(run.cells[0], grid.cols), cause)
        return board

    def read_saved(self, grid: kit.Grid) -> Board[Any]:
        """A block holds ACROSS,DOWN, and one in the top row or left column just its one sum. 0 and -1 are no sum."""
        board: Board[Block] = Board(grid.rows, grid.cols)
        for r, c in self.places(board):
            token = grid.tokens[r][c]
            both = f"0,{token}" if r == 0 else f"{token},0" if c == 0 else token
            if match := re.fullmatch("(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", both):
                board.clues[r, c] = max(int(match[2]), 0), max(int(match[1]), 0)
            elif both != ".":
                raise grid.error(r, c, f"expected {'. or ACROSS,DOWN' if r and c else 'a sum'}, not {token[:20]!r}")
        return board

    def write_saved(self, board: Board[Any]) -> list[list[object]]:
        if not board.clues.keys() >= set(_inner_and_rim(board)[1]):
            raise InputError("a saved file cannot hold a kakuro with a white cell in its top row or left column")
        tokens = {
            (r, c): f"{across or -1},{down or -1}" if r and c else down + across or -1
            for (r, c), (down, across) in board.clues.items()
        }
        return board.table(tokens | {(0, 0): 0})

    def write(self, board: Board[Any]) -> list[list[object]]:
        blocks = {cell: self.spell(block) if any(block) else "-" for cell, block in board.clues.items()}
        return [[token or 0 for token in row] for row in board.table(blocks)]

    def read_link(self, link: puzzlink.Link, board: Board[Any]) -> Board[Any]:
        inner, rim = _inner_and_rim(board)
        blocks = {cell: block for cell, block in zip(inner, link.read(self.code, len(inner), whole=True)) if block}
        heads = [(r, c) for r, c in rim if r + c and (r or 1, c or 1) not in blocks]
        blocks |= dict.fromkeys(rim, (0, 0))
        for (r, c), total in zip(heads, link.read(_MARGIN_CODE, len(heads), whole=True)):
            blocks[r, c] = (0, total) if r else (total, 0)
        link.blanks = "0"
        return replace(board, clues=blocks)

    def write_link(self, board: Board[Any]) -> str:
        inner, rim = _inner_and_rim(board)
        if not board.clues.keys() >= set(rim):
            raise InputError("a URL cannot hold a kakuro with a white cell in its top row or left column")
        heads = [sum(board.clues[r, c]) for r, c in rim if r + c and (r or 1, c or 1) not in board.clues]
        return self.code.write([board.clues.get(cell) for cell in inner]) + _MARGIN_CODE.write(heads)

    def paint(self, picture: kit.Picture, cell: Cell, value: Block) -> None:
        picture.fill(*cell, "grey")
        if value[0]:
            picture.note(*cell, value[0], "sw")
        if value[1]:
            picture.note(*cell, value[1], "ne")


def _inner_and_rim(board: Board[Any]) -> tuple[list[Cell], list[Cell]]:
    rim = [(0, c) for c in range(board.cols)] + [(r, 0) for r in range(1, board.rows)]
    return list(product(range(1, board.rows), range(1, board.cols))), rim


def _runs(board: Board[Block]) -> Kakuro:
    """Find the runs, and refuse clues that cannot be meant."""
    rows, cols = board.rows, board.cols
    blocks = {r * cols + c: block for (r, c), block in board.clues.items()}
    if len(blocks) == rows * cols:
        raise InputError("there is no cell to fill: those are written as 0")
    cells, runs, places = tuple(range(rows * cols)), [], []
    across = 1, "the run across from", [cells[r * cols : (r + 1) * cols] for r in range(rows)]
    down = 0, "the run down from", [cells[c::cols] for c in range(cols)]
    for way, words, strips in across, down:
        for strip in strips:
            kit.poll()
            cuts = [k for k, cell in enumerate(strip) if cell in blocks]
            for before, after in pairwise([-1, *cuts, len(strip)]):
                total = blocks[strip[before]][way] if before >= 0 else 0
                if total or after > before + 1:
                    head = strip[max(before, 0)]
                    runs.append(Group(name_at(words, head, cols), strip[before + 1 : after], total or None))
                    check_total(runs[-1], 9, divmod(head, cols))
                    if total:
                        places.append(head)
    return Kakuro(rows, cols, blocks, tuple(runs), tuple(places))


class KakuroKind(kit.GridKind[Kakuro], KakuroSetter[Kakuro]):
    name = "kakuro"
    rules = "Fill the white cells with 1 to 9, so that each run has no repeat and adds up to its clue."
    example = "https://puzz.link/p?kakuro/5/5/lE0J0.n.0dm400jn..0cl5g7H"
    clue_types = (_Blocks(),)
    genres = ("kakuro",)
    engine = "learn"
    level_limits = (22.9, 25.2, 29)

    def assemble(self, board: Board[Block], **flags: Any) -> Kakuro:
        return _runs(board)

    def board(self, puzzle: Kakuro) -> Board[Block]:
        return Board(puzzle.rows, puzzle.cols, {divmod(k, puzzle.cols): block for k, block in puzzle.blocks.items()})

    def state_rules(self, puzzle: Kakuro, model: kit.Model) -> kit.Variables:
        is_white = np.ones((puzzle.rows, puzzle.cols), bool)
        is_white.put(list(puzzle.blocks), False)
        digits = model.digits(is_white.shape, 9, where=is_white)
        model.different_sum(
            digits.groups(run.cells for run in puzzle.runs),
            [run.total for run in puzzle.runs],
            rule="the digits of a run are different, and add up to its clue",
            clues=sum_clues(puzzle.runs, puzzle.places, puzzle.cols) if model.switching else None,
            pencil_marks=True,
        )
        return digits

    def verify(self, puzzle: Kakuro, answer: Any) -> None:
        verify_digits(answer, puzzle.cols, (0,) * (puzzle.rows * puzzle.cols), 9, puzzle.runs, puzzle.blocks)


KIND = KakuroKind()
