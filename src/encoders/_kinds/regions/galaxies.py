"""Galaxies: cut the grid into connected regions, each of which holds one dot and is unchanged by a half turn about it.

A galaxy is made of pieces: its core, which is the cells that touch its dot, and pairs of cells opposite each other.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, tatham

from .setters.galaxies import GalaxiesSetter

DOTS = kit.Dots()

_MOST_PIECES = 1_000_000


def _read_game_id(text: str) -> Board[int]:
    """A letter counts the positions before the next dot, from `a` for none. A `z` stands for 25, and for no dot."""
    rows, cols, description = tatham.sized(text, "Galaxies", "(?:d[a-z])?")
    if not re.fullmatch("[a-zA-Y]*", description):
        raise InputError("this is the ID of another game: those of Galaxies have only letters after the colon")
    positions, position = [], 0
    for letter in description.lower():
        position += ord(letter) - ord("a")
        if letter != "z":
            positions.append(divmod(position, 2 * cols - 1))
            position += 1
    return DOTS.board(rows, cols, positions)


def _write_game_id(puzzle: Board[int]) -> str:
    letters, done = [], 0
    for y, x in DOTS.positions(puzzle):
        position = y * (2 * puzzle.cols - 1) + x
        whole, rest = divmod(position - done, 25)
        letters.append("z" * whole + chr(ord("a") + rest))
        done = position + 1
    return tatham.write(puzzle.rows, puzzle.cols, "".join(letters))


class _Pairs(NamedTuple):
    """The pairs of cells that could belong to galaxies. They are numbered from 1, as 0 stands for all the cores."""

    cores: list[int]  # the dot that each cell touches, or -1; these cells have a frame, which is -2
    pairs: list[tuple[int, int, int]]  # a dot and two cells
    edges: list[tuple[int, int]]  # the pieces of one galaxy that share a side


def _pairs(puzzle: Board[int]) -> _Pairs:
    """Grow each galaxy from its core as far as the border and the other cores allow."""
    width, positions = puzzle.cols + 2, DOTS.positions(puzzle)
    cores = [-2] * width + ([-2] + [-1] * puzzle.cols + [-2]) * puzzle.rows + [-2] * width
    touched = [[(r + 1) * width + c + 1 for r, c in DOTS.touched(position)] for position in positions]
    for dot, cells in enumerate(touched):
        for cell in cells:
            cores[cell] = dot
    pairs: list[tuple[int, int, int]] = []
    edges = []
    for dot, cells in enumerate(touched):
        kit.poll()
        twice_centre, piece_at = cells[0] + cells[-1], dict.fromkeys(cells, 0)
        reached = cells[: (len(cells) + 1) // 2]  # one cell of each pair, as the other has the same neighbours, turned
        for cell in reached:
            for other in cell - width, cell - 1, cell + 1, cell + width:
                if cores[other] == -1 == cores[twice_centre - other]:
                    if other not in piece_at:
                        pairs.append((dot, other, twice_centre - other))
                        piece_at[other] = piece_at[twice_centre - other] = len(pairs)
                        reached.append(other)
                    if piece_at[cell] < piece_at[other]:
                        edges.append((piece_at[cell], piece_at[other]))
        if len(pairs) > _MOST_PIECES:
            raise InputError(f"this puzzle is too large: its galaxies could have over {_MOST_PIECES:,} pairs of cells")
    return _Pairs(cores, pairs, edges)


def _cells_as_clues(puzzle: Board[int], found: _Pairs, free: list[int]) -> list[kit.Clue]:
    """An explanation names cells that touch no dot, each with the dots whose galaxies can reach it."""
    places = [kit.at(y // 2, x // 2) for y, x in DOTS.positions(puzzle)]
    reaching: dict[int, list[str]] = {cell: [] for cell in free}
    for dot, *cells in found.pairs:
        for cell in cells:
            reaching[cell].append(places[dot])
    clues = []
    for cell, dots in reaching.items():
        r, c = divmod(cell, puzzle.cols + 2)
        if not dots:
            galaxy = "a galaxy, though none can reach it"
        elif len(dots) == 1:
            galaxy = f"the galaxy of the dot at {dots[0]}"
        else:
            galaxy = f"the galaxy of just one of the dots at {' and '.join(dots)}"
        clues.append(kit.Clue(f"{kit.at(r - 1, c - 1)} is in {galaxy}", (r - 1, c - 1)))
    return clues


def _dots(puzzle: Board[int]) -> list[kit.Clue]:
    """In the order of their numbers."""
    by_cell = {clue.cell: clue for clue in DOTS.on(puzzle)}
    return [by_cell[y // 2, x // 2] for y, x in DOTS.positions(puzzle)]


def _needs(puzzle: Board[int], found: _Pairs, free: list[int]) -> list[kit.Need]:
    """A hint about a cell rests on the dots whose galaxies can reach it."""
    dots, reaching = _dots(puzzle), defaultdict[int, list[kit.Clue]](list)
    for dot, *cells in found.pairs:
        for cell in cells:
            reaching[cell].append(dots[dot])
    needs = []
    for cell in free:
        r, c = divmod(cell, puzzle.cols + 2)
        n_dots = len(reaching[cell])
        words = f"{kit.at(r - 1, c - 1)} must be in a galaxy, with the cell opposite it"
        needs.append(kit.Need(f"{words}, and only {kit.counted(n_dots, 'dot')} can reach it", reaching[cell]))
    return needs


def _notation(puzzle: Board[int], found: _Pairs) -> kit.Notation:
    """A spot is the number of a dot, and two opposite cells that its galaxy may hold."""
    dots, width = _dots(puzzle), puzzle.cols + 2
    spots: list[Any] = [[dot, *sorted([k // width - 1, k % width - 1] for k in cells)] for dot, *cells in found.pairs]

    def draw(picture: kit.Picture, spot: Any, is_held: int) -> None:
        for r, c in spot[1:] if is_held else ():
            picture.fill(r, c, spot[0])
            picture.write(r, c, spot[0])

    return kit.Notation(
        {0: "is not in its galaxy", 1: "is in its galaxy"},
        draw,
        lambda rows: ((spot, 1) for spot in spots if spot[0] in (rows[r][c] for r, c in spot[1:])),
        spots,
        lambda spot: f"the pair of {kit.at(*spot[1])} and {kit.at(*spot[2])}, round {dots[spot[0]].name},",
        lambda spot: map(tuple, spot[1:]),
    )


class Galaxies(kit.GridKind[Board[int]], GalaxiesSetter):
    name = "galaxies"
    rules = "Cut the grid into connected regions, each with one dot, about which a half turn leaves it unchanged."
    example = "https://puzz.link/p?tentaisho/7/7/uehey4enezsen2ez6c"
    clue_types = (DOTS,)
    genres = ("tentaisho",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    clues_can_go = False
    level_limits = (23.2, 26.3, 30.5)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        found = _pairs(puzzle)
        cores, pairs = np.array(found.cores), np.array(found.pairs, np.intp).reshape(-1, 3)

        def place(piece: int) -> str:
            cells = (divmod(cell, puzzle.cols + 2) for cell in found.pairs[piece - 1][1:])
            return " or ".join(kit.at(r - 1, c - 1) for r, c in cells)

        pieces = model.variables("piece", 1 + len(pairs), place=place)
        model.given(pieces[0], 1, rule="a galaxy holds its dot")
        free, n_pairs = (cores == -1).nonzero()[0], np.bincount(pairs[:, 1:].ravel(), minlength=len(cores))
        clues = None
        if model.switching and not model.marking:
            # An explanation prefers the first clues, and is shortest with cells that few dots reach.
            free = free[n_pairs[free].argsort(kind="stable")]
            clues = _cells_as_clues(puzzle, found, free.tolist())
        elif not n_pairs[free].all():
            model.impossible("stranded", rule="some galaxy reaches each cell")
        numbers = np.zeros_like(cores)
        numbers[free] = np.arange(len(free))
        covering = pieces[1:].labelled(numbers[pairs[:, 1:]], len(free))
        needs = _needs(puzzle, found, free.tolist()) if model.marking else ()
        model.count(covering, 1, rule="each cell is in one galaxy, with the cell opposite it", clues=clues, needs=needs)
        model.connected_vertices(pieces, found.edges, rule="a galaxy is connected")

        def dots_of_cells(is_used: Any) -> Any:
            dots, used = cores.copy(), pairs[is_used == 1]
            dots[used[:, 1:]] = used[:, :1]
            return dots.reshape(puzzle.rows + 2, -1)[1:-1, 1:-1].tolist()

        return pieces[1:].answering(dots_of_cells, _notation(puzzle, found) if model.marking else None)

    def worksheet(self, puzzle: Board[int], switching: bool) -> kit.Worksheet | None:
        worksheet, dots = super().worksheet(puzzle, switching), _dots(puzzle)
        return worksheet and worksheet._replace(clues_of_spot=lambda spot: [dots[spot[0]]])

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        positions, galaxies = DOTS.positions(puzzle), defaultdict[int, set[Cell]](set)
        for r, row in enumerate(kit.answer_rows(answer, puzzle.rows, puzzle.cols)):
            for c, dot in enumerate(row):
                if not 0 <= dot < len(positions):
                    raise kit.WrongAnswer(f"{kit.at(r, c)} has {dot}, which is not the number of a dot")
                galaxies[dot].add((r, c))
        for dot, (y, x) in enumerate(positions):
            galaxy, name = galaxies[dot], f"the galaxy of the dot at {kit.at(y // 2, x // 2)}"
            if not galaxy.issuperset(DOTS.touched((y, x))):
                raise kit.WrongAnswer(f"{name} does not hold that dot")
            for r, c in sorted(galaxy):
                if (y - r, x - c) not in galaxy:
                    raise kit.WrongAnswer(f"{name} has {kit.at(r, c)}, but not the cell opposite it")
            kit.check_connected(galaxy, "cells of one galaxy")

    def draw(self, puzzle: Board[int], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, None)
        if answer is not None:
            picture.regions(answer)
        return picture


KIND = Galaxies()
