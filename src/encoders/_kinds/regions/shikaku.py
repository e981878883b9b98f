"""Shikaku.

Rules: cut the grid into rectangles, each of which holds one number, its area. A `?` is a number that is not told.

Items: each cell is primary.

Options: a rectangle that holds one clue and has its area.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, InputError, Problem
from encoders import kit
from encoders.kit import Board, Encoding, Picture, WrongAnswer, answer_rows, at, tatham
from encoders.kit.puzzlink import UNKNOWN

from .setters.shikaku import ShikakuSetter

MAX_RECTANGLES = 5_000_000  # round the clues, before those with a second clue are dropped
MAX_ENTRIES = 30_000_000  # the cells of all options
_CELLS_IN_A_BATCH = 1_000_000
_BATCH_AREAS = (0, 17, 65, 257, 1025, 4097, 16385, 65537, 1 << 30)  # a batch's areas lie between two of these


@dataclass(frozen=True)
class Puzzle:
    rows: int
    cols: int
    clues: dict[tuple[int, int], int]


@lru_cache(1024)
def _sizes(area: int, rows: int, cols: int) -> list[tuple[int, int]]:
    """The heights and widths that a clue allows."""
    if area == UNKNOWN:
        return list(product(range(1, rows + 1), range(1, cols + 1)))
    return [(height, area // height) for height in range(1, rows + 1) if area % height == 0 and area <= height * cols]


def _puzzle(board: Board[int]) -> Puzzle:
    rows, cols = board.rows, board.cols
    for cell, area in board.clues.items():
        if area == 0 or not _sizes(area, rows, cols):
            raise kit.ClueError.at(cell, f"no rectangle of {area} cells fits in a grid of {rows}x{cols}")
    return Puzzle(rows, cols, board.clues)


def _read_game_id(text: str) -> Puzzle:
    parameters, description = tatham.split(text, "rect")
    if not (size := re.fullmatch(r"([0-9]{1,9})(?:x([0-9]{1,9}))?(?:e[0-9]+(?:\.[0-9]+)?)?a?", parameters)):
        raise InputError("expected the game ID of a Rectangles puzzle, WIDTHxHEIGHT:DESCRIPTION")
    cols, rows = int(size[1]), int(size[2] or size[1])
    kit.check_size(rows, cols)
    cells = [None if cell is None else int(cell) for cell in tatham.cells(description, rows * cols, "[0-9]{1,9}")]
    puzzle = _puzzle(Board.of([cells[r * cols : (r + 1) * cols] for r in range(rows)]))
    total = sum(puzzle.clues.values())
    if total != rows * cols and tatham.game(text) is None:
        raise InputError(f"this is no game ID of Rectangles: its numbers add up to {total}, not to {rows * cols} cells")
    return puzzle


def _write_game_id(puzzle: Puzzle) -> str:
    areas = {str(area): area for area in puzzle.clues.values() if area > 0}
    marks = tatham.marks_of(Board(puzzle.rows, puzzle.cols, puzzle.clues).cells(), areas)
    if sum(puzzle.clues.values()) != puzzle.rows * puzzle.cols:
        raise InputError("a game ID cannot hold numbers that do not add up to the grid's area")
    return tatham.write(puzzle.rows, puzzle.cols, tatham.write_cells(marks, "_"))


def _limit(size: int, limit: int) -> None:
    if size > limit:
        raise InputError("this puzzle is too large: its clues allow too many rectangles, or too large ones")


def _rectangles(puzzle: Puzzle) -> NDArray[np.intp]:
    """The top, left, height and width of each rectangle that suits a clue and holds no other; the smallest first."""
    rectangles = _rectangles_round_clues(puzzle)
    rectangles = rectangles[:, _clues_inside(puzzle, rectangles) == 1]
    _, _, height, width = rectangles
    return rectangles[:, np.argsort(height * width, kind="stable")]


def _rectangles_round_clues(puzzle: Puzzle) -> NDArray[np.intp]:
    """The top, left, height and width of each rectangle of the grid that covers a clue and has its area."""
    sizes_by_clue = [_sizes(area, puzzle.rows, puzzle.cols) for area in puzzle.clues.values()]
    counts = [len(sizes) for sizes in sizes_by_clue]
    _limit(sum(counts), MAX_RECTANGLES)

    # These arrays have a column for each size of each clue. Their first row is vertical, and their second horizontal.
    clue = np.array(list(puzzle.clues)).T.repeat(counts, axis=1)
    size = np.array([size for sizes in sizes_by_clue for size in sizes]).T
    first_corner = np.maximum(clue - size + 1, 0)
    last_corner = np.minimum(clue, [[puzzle.rows], [puzzle.cols]] - size)
    tops, lefts = last_corner - first_corner + 1  # how many there are to choose from
    positions = tops * lefts
    _limit(positions.sum(), MAX_RECTANGLES)

    # Each rectangle starts at the first corner, and is shifted to its own position. Positions go in reading order.
    rectangles = np.vstack([first_corner, size]).repeat(positions, axis=1)
    starts = positions.cumsum() - positions
    position = np.arange(rectangles.shape[1]) - starts.repeat(positions)
    rectangles[:2] += np.divmod(position, lefts.repeat(positions))
    return rectangles


def _clues_inside(puzzle: Puzzle, rectangles: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many clues each rectangle holds, from a summed-area table."""
    r, c = np.array(list(puzzle.clues)).T
    marks = np.zeros((puzzle.rows + 1, puzzle.cols + 1), int)
    marks[r + 1, c + 1] = 1
    before = marks.cumsum(axis=0).cumsum(axis=1)  # the clues above and to the left of each lattice point
    top, left, height, width = rectangles
    bottom, right = top + height, left + width
    return before[bottom, right] - before[top, right] - before[bottom, left] + before[top, left]


def _batches(areas: NDArray[np.intp]) -> Iterator[slice]:
    """Cuts the sorted rectangles into batches of similar areas, which need little padding, and of moderate size."""
    ends = np.searchsorted(areas, _BATCH_AREAS).tolist()
    for start, end in pairwise(ends):
        if start < end:
            step = _CELLS_IN_A_BATCH // int(areas[end - 1])
            for first in range(start, end, step):
                yield slice(first, min(first + step, end))


def _cells_of(rectangle: Sequence[int]) -> list[kit.Cell]:
    top, left, bottom, right = rectangle
    return list(product(range(top, bottom + 1), range(left, right + 1)))


def _rectangle_in_words(rectangle: Sequence[int]) -> str:
    return f"the rectangle from {at(*rectangle[:2])} to {at(*rectangle[2:])}"


def _number(puzzle: Puzzle, cell: kit.Cell) -> kit.Clue:
    area = puzzle.clues[cell]
    return kit.Clue(f"the {'?' if area == UNKNOWN else area} at {at(*cell)}", cell)


def _mark(picture: Picture, rectangle: Sequence[int], is_used: int) -> None:
    if is_used:
        picture.outline(_cells_of(rectangle))


class Shikaku(ShikakuSetter[Puzzle]):
    name = "shikaku"
    rules = "Cut the grid into rectangles, each holding one number: its area."
    example = "https://puzz.link/p?shikaku/7/7/h2g6i4j2m7i9g6g3q5j5h"
    aliases = ("rect",)
    clue_types = (kit.Numbers(1, kit.MAX_SIDE**2, hidden="kept"),)
    genres = ("shikaku",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)

    def assemble(self, board: Board[int], **flags: Any) -> Puzzle:
        return _puzzle(board)

    def board(self, puzzle: Puzzle) -> Board[int]:
        return Board(puzzle.rows, puzzle.cols, puzzle.clues)

    def encode(self, puzzle: Puzzle) -> Encoding:
        size = puzzle.rows * puzzle.cols
        clues = puzzle.clues
        total = sum(1 if area == UNKNOWN else area for area in clues.values())  # the least that the clues can cover
        if total > size or (total < size and UNKNOWN not in clues.values()):
            cause = f"the clues, which cannot add up to the grid's {size} cells"
            return Encoding(Problem([], primary=["area"]), list, describe=lambda item: cause)
        builder = Builder()
        cells = builder.primary("cell", (puzzle.rows, puzzle.cols)).ravel()
        rectangles = _rectangles(puzzle)
        top, left, height, width = rectangles
        areas = height * width
        _limit(areas.sum(), MAX_ENTRIES)
        for batch in _batches(areas):
            # List as many cells of each rectangle as the largest has. Those that fall below it become padding.
            largest = areas[batch][-1]
            down, right = np.divmod(np.arange(largest), width[batch, None])
            cell_numbers = (top[batch, None] + down) * puzzle.cols + left[batch, None] + right
            is_inside = down < height[batch, None]
            builder.add(np.where(is_inside, cells.take(cell_numbers, mode="clip"), -1))

        def decode(solution: Sequence[int]) -> list[list[int]]:
            return sorted([r, c, r + h - 1, c + w - 1] for r, c, h, w in rectangles[:, solution].T.tolist())

        def describe(item: Hashable) -> str:
            r, c = map(int, re.findall("[0-9]+", str(item)))
            return _number(puzzle, (r, c)).name if (r, c) in clues else f"the cell at {at(r, c)}"

        return Encoding(builder.build(), decode, engine="learn", describe=describe)

    def worksheet(self, puzzle: Puzzle, switching: bool) -> kit.Worksheet:
        encoding = self.encode(puzzle)
        problem: Any = encoding.problem
        spots = [encoding.decode([option])[0] for option in range(len(problem.options))]
        words = {0: "is ruled out", 1: "is in the answer"}
        notation = kit.Notation(words, _mark, spots=spots, name=_rectangle_in_words, cells=_cells_of)

        def numbers_in(rectangle: Sequence[int]) -> list[kit.Clue]:
            return [_number(puzzle, cell) for cell in _cells_of(rectangle) if cell in puzzle.clues]

        @cache
        def numbers_that_reach(item: int) -> list[kit.Clue]:
            r, c = divmod(item, puzzle.cols)
            covering = (spot for spot in spots if spot[0] <= r <= spot[2] and spot[1] <= c <= spot[3])
            return list(dict.fromkeys(number for spot in covering for number in numbers_in(spot)))

        def need(item: int) -> str:
            cell = divmod(item, puzzle.cols)
            if cell in puzzle.clues:
                return f"{_number(puzzle, cell).name} needs a rectangle of its area, with no other number in it"
            return f"{at(*cell)} must be in the rectangle of a number that can reach it"

        return kit.Worksheet.of_placings(encoding, notation)._replace(
            need=need,
            rule=lambda item: "rectangles do not overlap",
            clues_of_item=numbers_that_reach,
            clues_of_spot=numbers_in,
        )

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        covered = set()
        for top, left, bottom, right in answer_rows(answer, None, 4):
            if not (0 <= top <= bottom < puzzle.rows and 0 <= left <= right < puzzle.cols):
                raise WrongAnswer(
                    f"{[top, left, bottom, right]} is not a rectangle [top, left, bottom, right] of the grid"
                )
            cells = list(product(range(top, bottom + 1), range(left, right + 1)))
            for cell in cells:
                if cell in covered:
                    raise WrongAnswer(f"{at(*cell)} is in two rectangles")
                covered.add(cell)
            held = [puzzle.clues[cell] for cell in cells if cell in puzzle.clues]
            if len(held) != 1:
                raise WrongAnswer(f"the rectangle from {at(top, left)} holds {len(held)} numbers, not one")
            if held[0] not in (len(cells), UNKNOWN):
                raise WrongAnswer(
                    f"the rectangle from {at(top, left)} has {kit.counted(len(cells), 'cell')}, not {held[0]}"
                )
        for cell in product(range(puzzle.rows), range(puzzle.cols)):
            if cell not in covered:
                raise WrongAnswer(f"{at(*cell)} is in no rectangle")

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        picture = super().draw(puzzle, None)
        labels = [[0] * puzzle.cols for _ in range(puzzle.rows)]
        for k, (top, left, bottom, right) in enumerate(answer or ()):
            for r, c in product(range(top, bottom + 1), range(left, right + 1)):
                labels[r][c] = k
                picture.fill(r, c, k)
        picture.regions(labels)
        return picture


KIND = Shikaku()
