"""Numberlink: join each pair of equal numbers by a path through cell centres. Paths do not meet; cells may stay unused.

Items: for each cell a primary one, and a secondary one that is coloured 1 if it is unused; a secondary one for each
edge, coloured 1 if it is on. Each cell has the label of a pair. For each binary digit of that there are a secondary and
a primary item a cell, and a primary one an edge.
Options: for a number, each way to have one edge on; for another cell, each way to have two on, or none and the label 0;
for a cell's digit, its values; for an edge's digit, to be off, or on with the same value at both ends.
The constraint `NoCycle` forbids stray cycles. `_paths` builds this problem, and the narrower ones that are tried first.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from dlx_core import InputError

from ..kit import (
    EMPTY,
    Clue,
    Encoding,
    Format,
    Kind,
    Picture,
    WrongAnswer,
    answer_edges,
    at,
    number,
    puzzlink,
    read_grid,
)
from ._board import Board, Cell, follow, neighbours
from ._lattice import Ints, clue_array
from ._paths import every_way, tidy_ways

_MAX_CELLS = 40_000

# Published puzzles use every cell, or nearly, and knowing that makes the search far shorter; other puzzles are often
# easy without it. So these take turns: how many cells of each colour may be spare, and the nodes allowed for each cell.
_TURNS = ((0, 500), (None, 4), (2, 300), (None, 300), (6, 300), (None, None))


def _pairs(board: Board[int]) -> dict[int, list[Cell]]:
    """Each number's cells."""
    pairs: dict[int, list[Cell]] = {}
    for cell, label in board.clues.items():
        pairs.setdefault(label, []).append(cell)
    return pairs


def _unpaired(board: Board[int]) -> tuple[Cell, str] | None:
    for label, cells in _pairs(board).items():
        if label == puzzlink.UNKNOWN:
            return cells[0], "a hidden number (?) is not supported"
        if len(cells) != 2:
            return cells[-1], f"{label} occurs {'once' if len(cells) == 1 else f'{len(cells)} times'}, not twice"
    return None


def _read_grid(text: str) -> Board[int]:
    grid = read_grid(text)
    board = Board.of(grid.cells(lambda token: None if token in EMPTY else number(token, 0, 999_999)))
    if fault := _unpaired(board):
        raise grid.error(*fault[0], fault[1])
    return board


def _read_url(text: str) -> Board[int]:
    link = puzzlink.read(text, "numlin", "numberlink")
    board = Board.of(link.table(link.numbers(link.rows * link.cols)))
    if fault := _unpaired(board):
        raise InputError(f"{at(*fault[0])}: {fault[1]}")
    return board


def _write_url(board: Board[int]) -> str:
    return puzzlink.write("numlin", board.rows, board.cols, puzzlink.write_numbers(board.cells()))


def _labels(board: Board[int]) -> Ints:
    """Each cell's pair, counted from 0, or -1."""
    order = {label: k for k, label in enumerate(_pairs(board))}
    if board.rows * board.cols > _MAX_CELLS:
        raise InputError(f"a numberlink has at most {_MAX_CELLS:,} cells, not {board.rows}x{board.cols}")
    return clue_array(board.rows, board.cols, {cell: order[label] for cell, label in board.clues.items()})


class Numberlink(Kind[Board[int]]):
    name = "numberlink"
    rules = "Join each pair of equal numbers by a path; paths do not meet, and cells may stay unused."
    example = "https://puzz.link/p?numlin/6/6/1k2i4g1h3p2g4k3g"
    formats = (
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format("grid", _read_grid, write=Board.grid_text),
    )

    def encode(self, puzzle: Board[int]) -> Encoding:
        return every_way(_labels(puzzle))

    def attempts(self, puzzle: Board[int], seed: int | None) -> Iterator[Encoding]:
        labels = _labels(puzzle)
        made: dict[int | None, Encoding] = {}
        for spare, nodes in _TURNS:
            if spare not in made:
                encoding = tidy_ways(labels, spare)
                made[spare] = replace(encoding, problem=encoding.solver(), decisive=spare is None)
            yield replace(made[spare], max_nodes=nodes and nodes * labels.size)

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        joined = neighbours(answer_edges(answer, puzzle.rows, puzzle.cols))
        used: set[Cell] = set()
        for cell, label in puzzle.clues.items():
            if len(joined.get(cell, ())) != 1:
                what = "a path runs through" if cell in joined else "no path leaves"
                raise WrongAnswer(f"{what} the {label} at {at(*cell)}")
            path = follow(joined, cell)
            if puzzle.clues.get(path[-1]) != label:
                raise WrongAnswer(f"the path from the {label} at {at(*cell)} ends at {at(*path[-1])}, not at a {label}")
            used.update(path)
        if stray := joined.keys() - used:
            raise WrongAnswer(f"the line at {at(*min(stray))} joins no numbers")

    def draw(self, puzzle: Board[int], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for cell, label in puzzle.clues.items():
            picture.circle(*cell)
            picture.write(*cell, label, given=True)
        if answer:
            joined = neighbours((tuple(a), tuple(b)) for a, b in answer)
            for colour, (start, _) in enumerate(_pairs(puzzle).values()):
                path = follow(joined, start)
                for k in range(1, len(path)):
                    picture.line(path[k - 1], path[k], colour)
        return picture

    def clues(self, puzzle: Board[int]) -> list[Clue]:
        return [Clue(f"the {label}s at {at(*a)} and {at(*b)}", a) for label, (a, b) in _pairs(puzzle).items()]

    def keep(self, puzzle: Board[int], cells: Iterable[Cell]) -> Board[int]:
        pairs = _pairs(puzzle)
        return puzzle.only(end for cell in cells for end in pairs[puzzle.clues[cell]])


KIND = Numberlink()
