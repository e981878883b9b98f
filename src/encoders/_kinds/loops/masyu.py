"""Masyu: draw one loop through cell centres that visits every pearl.

At a white pearl the loop goes straight, and turns in at least one of the two neighbouring cells on it. At a black pearl
it turns, and goes straight through both of them.

Items: a primary one for each cell; a secondary one for each edge between cells, coloured 1 if it is on.
Options: for an empty cell, each way to have none or two of its edges on; for a pearl, each way to obey it, which also
colours the next edges along.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

from dlx_core import InputError
from encoders.kit import (
    EMPTY,
    Clue,
    Encoding,
    Format,
    Picture,
    Setter,
    WrongAnswer,
    answer_edges,
    at,
    number,
    puzzlink,
    pzprv3,
    read_grid,
    tatham,
)

from .board import Board, Cell, read_game_id, single_loop, with_lines
from .lattice import PASSING, SKIP, SPOKES, Lattice, clue_array, switch
from .random_loop import Region

WHITE, BLACK = 1, 2
_GENRES = ("mashu", "masyu", "pearl")
_LETTERS = {"w": WHITE, "b": BLACK, "○": WHITE, "●": BLACK}
_GRID = {**_LETTERS, "1": WHITE, "2": BLACK}
_KNUTH = {"0": WHITE, "1": BLACK}
_WORDS = {WHITE: "white", BLACK: "black"}


def _ways() -> Iterable[tuple[int, list[int]]]:
    """Each way past a cell, as the colours of its edges and of the next ones along, with the pearl that it suits."""
    for near in PASSING.tolist():
        for far in product(*[(0, 1) if on else (SKIP,) for on in near]):
            straight = near[0] == near[2]
            yield (WHITE * (0 in far) if straight else BLACK * (0 not in far)), [*near, *far]


_REACH = (*SPOKES, *((3 * y, 3 * x) for y, x in SPOKES))
_SUITS, _WAYS = map(np.array, zip(*_ways()))


def _is_knuths(text: str) -> bool:
    """Digits mean other colours in Knuth's format, which is the one with no header and no spaces."""
    if not re.search(r"^[ \t]*[01.]{2,}[ \t]*$", text, re.MULTILINE):
        return False
    grid = read_grid(text)
    marks = {token for row in grid.tokens for token in row}
    return grid.packed and not grid.headed and ("0" in marks or marks <= {".", "1"})


def _read_grid(text: str, knuth: bool) -> Board[int]:
    pearls = _KNUTH if knuth else _GRID

    def pearl(token: str) -> int | None:
        token = re.sub(r"(?<=\d)\.0+$", "", token)
        if token not in pearls and token not in EMPTY:
            raise ValueError("expected 0 (white), 1 (black) or ." if knuth else "expected w or 1, b or 2, or -")
        return pearls.get(token)

    return Board.of(read_grid(text).cells(pearl))


def _read_url(text: str) -> Board[int]:
    link = puzzlink.read(text, *_GENRES)
    pearls = link.packed(link.rows * link.cols, 3, 3)
    link.end(blanks="0")
    return Board.of(link.table([pearl or None for pearl in pearls]))


def _read_saved(text: str) -> Board[int]:
    grid = pzprv3.read(text, *_GENRES)
    return Board.of(grid.cells(lambda token: None if token == "." else number(token, WHITE, BLACK)))


def _write_url(board: Board[int]) -> str:
    return puzzlink.write("mashu", board.rows, board.cols, puzzlink.write_packed([p or 0 for p in board.cells()], 3, 3))


def _read_game_id(text: str) -> Board[int]:
    return read_game_id(text, "Pearl", "(?:d[a-z])?n?", {"W": WHITE, "B": BLACK})


class _Stringer:
    """Reshapes a loop so that it suits many pearls. One counts little unless its symmetric images are pearls too."""

    _WORTH = (0, 1.0, 1.6)  # of no pearl, a white one and a black one

    def __init__(self, region: Region, images: Callable[[Cell], Collection[Cell]]) -> None:
        self.region = region
        self.points = {cell: region.place(*cell) for cell in product(range(region.rows + 1), range(region.cols + 1))}
        self.orbits = {place: [self.points[image] for image in images(cell)] for cell, place in self.points.items()}
        self.pearls = {place: self._pearl(place) for place in self.orbits}
        w = region.width
        self.affected = (0, 1, w, w + 1, -1, 2, w - 1, w + 2, -w, 1 - w, 2 * w, 2 * w + 1)

    def _pearl(self, point: int) -> int:
        inside, w = self.region.inside, self.region.width
        nw, ne, sw, se = point - w - 1, point - w, point - 1, point
        up, down, left = inside[nw] ^ inside[ne], inside[sw] ^ inside[se], inside[nw] ^ inside[sw]
        right = up ^ down ^ left
        onward = (
            (up and inside[nw - w] ^ inside[ne - w])
            + (down and inside[sw + w] ^ inside[se + w])
            + (left and inside[nw - 1] ^ inside[sw - 1])
            + (right and inside[ne + 1] ^ inside[se + 1])
        )
        if up != down:
            return BLACK * (onward == 2)
        return WHITE * ((up or left) and onward < 2)

    def _worth(self, point: int) -> float:
        worths = [self._WORTH[self.pearls[image]] for image in self.orbits[point]]
        share = sum(map(bool, worths)) / len(worths)
        return sum(worths) * (1 if share == 1 else share / 2)

    def _gain(self, face: int) -> float:
        gain = 0.0
        for step in self.affected:
            point = face + step
            if point in self.pearls and (pearl := self._pearl(point)) != self.pearls[point]:
                gain -= self._worth(point)
                self.pearls[point] = pearl
                gain += self._worth(point)
        return gain

    def board(self, faces: list[int]) -> Board[int]:
        """Anneal these faces, then give every pearl."""
        for coldness in 0.5, 1, 1.5, 2.5:
            self.region.shake(faces, 8, lambda face, coldness=coldness: coldness * self._gain(face))  # type: ignore[misc]
        pearls = {cell: self.pearls[place] for cell, place in self.points.items() if self.pearls[place]}
        return Board(self.region.rows + 1, self.region.cols + 1, pearls)


class Masyu(Setter[Board[int]]):
    name = "masyu"
    rules = "Draw one loop through all pearls: straight at white, with a turn next; turning at black, straight after."
    example = "https://puzz.link/p?mashu/8/8/006006000oii1019009200"
    aliases = _GENRES
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format("tatham", _read_game_id, tatham.recognise, one_line=True),
        Format("grid", partial(_read_grid, knuth=False), write=lambda board: board.grid_text(" wb".__getitem__)),
        Format("knuth", partial(_read_grid, knuth=True), _is_knuths),
    )

    def encode(self, puzzle: Board[int]) -> Encoding:
        lattice = Lattice(puzzle.rows, puzzle.cols)
        pearls = clue_array(puzzle.rows, puzzle.cols, puzzle.clues, 0)
        lattice.stamp(lattice.around(np.where(pearls, -1, lattice.points), SPOKES), PASSING)
        places = lattice.around(np.where(pearls, lattice.points, -1), _REACH)
        lattice.stamp(places, _WAYS, pearls[pearls > 0][:, None] == _SUITS)
        if not puzzle.clues:
            lattice.demand_an_edge()
        return lattice.encoding()

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        joined = single_loop(answer_edges(answer, puzzle.rows, puzzle.cols))

        def straight(cell: Cell) -> bool:
            (r, c), (y, x) = joined[cell]
            return r == y or c == x

        for cell, pearl in puzzle.clues.items():
            name = f"the {_WORDS[pearl]} pearl at {at(*cell)}"
            if cell not in joined:
                raise WrongAnswer(f"the loop misses {name}")
            if straight(cell) != (pearl == WHITE):
                raise WrongAnswer(f"the loop {'goes straight' if straight(cell) else 'turns'} at {name}")
            if all(map(straight, joined[cell])) != (pearl == BLACK):
                raise WrongAnswer(f"the loop {'turns' if pearl == BLACK else 'does not turn'} next to {name}")

    def draw(self, puzzle: Board[int], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for cell, pearl in puzzle.clues.items():
            picture.circle(*cell, black=pearl == BLACK)
        return with_lines(picture, answer)

    def switches(self, puzzle: Board[int]) -> tuple[Encoding, list[Clue]]:
        lattice = Lattice(puzzle.rows, puzzle.cols)
        pearls = clue_array(puzzle.rows, puzzle.cols, puzzle.clues, 0)
        lattice.stamp(lattice.around(np.where(pearls, -1, lattice.points), SPOKES), PASSING)
        options = lattice.stamp(lattice.around(np.where(pearls, lattice.points, -1), _REACH), _WAYS)
        cells = sorted(puzzle.clues)
        names = (f"the {_WORDS[puzzle.clues[cell]]} pearl at {at(*cell)}" for cell in cells)
        clues = switch(names, cells, options, pearls[pearls > 0][:, None] == _SUITS)
        return lattice.encoding(), clues

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Board[int]:
        if min(rows, cols) < 2:
            raise InputError("a loop needs at least two rows and two columns")
        region = Region(rows - 1, cols - 1, random).grow(winding=0.3)
        return _Stringer(region, lambda cell: [cell]).board(region.faces())

    def mend(
        self,
        puzzle: Board[int],
        answer: Any,
        cells: Iterable[Cell],
        images: Callable[[Cell], Collection[Cell]],
        random: Random,
    ) -> Board[int]:
        region = Region(puzzle.rows - 1, puzzle.cols - 1, random).enclose(answer)
        doubt = sorted(images(random.choice(sorted(cells))))
        return _Stringer(region, images).board(region.faces(near=doubt, reach=random.choice((1, 2, 2, 3))))

    def keep(self, puzzle: Board[int], cells: Iterable[Cell]) -> Board[int]:
        return puzzle.only(cells)


KIND = Masyu()
