"""Polyominoes and polycubes.

Rules: cover each cell of the board once, using each piece as often as is stated. Pieces may be turned unless they
are fixed, and flat ones flipped unless they are fixed or one-sided. Copies of one piece are not told apart.

Items: each cell is primary (secondary, if it has one of Knuth's suffixes). Each piece is an item with its bounds,
unless covering the board already decides its number.

Options: a piece in one position; on the cells of a placed piece, only that. Up to symmetry, one piece is confined to
one placing of each orbit. If that leaves some symmetry, only the least of equivalent solutions is kept, and they are
counted by Burnside's lemma.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, Problem
from encoders.kit import Encoding, Flag, Format, Kind, Picture, at, poll

from . import knuth, rules, text
from .placings import Bounds, Ints, Placings
from .shapes import Puzzle
from .symmetry import Tally, pivot, symmetries, unchanged_by


def _problem(puzzle: Puzzle, cells: Ints, tallies: Ints, bounds: Mapping[Tally, Bounds]) -> Problem:
    """Option k covers `cells[k]` and counts towards `tallies[k]`, if that has bounds."""
    b = Builder()

    def cell_name(k: int) -> str:
        return ",".join(map(str, puzzle.place(puzzle.board[k])))

    def tally_name(k: int) -> str:
        piece, uses = counted_as[k]
        return f"piece{uses if uses > 1 else ''}_{puzzle.pieces[piece].name}"

    plain = np.array([not cell[3] for cell in puzzle.board])
    board = np.maximum(
        b.primary("cell", len(plain), where=plain, name=cell_name),
        b.secondary("suffixed", len(plain), where=~plain, name=cell_name),
    )
    counted_as = list(bounds)
    low, high = np.array(list(bounds.values()), int).reshape(-1, 2).T
    optional = (low == 0) & (high == 1)
    counters = np.maximum(
        b.primary("piece", len(low), bounds=(low, high.clip(1)), where=~optional & (high > 0), name=tally_name),
        b.secondary("optional", len(low), where=optional, name=tally_name),
    )
    index = np.full((len(puzzle.pieces), 7), -1)  # no symmetry has a cycle longer than 6
    for k, tally in enumerate(bounds):
        index[tally] = k
    counted = index[tuple(tallies.T)]
    poll()
    items = np.column_stack([np.append(counters, -1)[counted], np.append(board, -1)[cells]])
    b.add(items[np.append(high, 1)[counted] > 0])
    return b.build()


def _tilings(placings: Placings, allowed: NDArray[np.bool_] | slice = slice(None)) -> Encoding:
    """The problem whose options are the allowed placings."""
    puzzle, pieces, cells = placings.puzzle, placings.piece[allowed], placings.cells[allowed]

    def decode(solution: Sequence[int]) -> list[dict[str, Any]]:
        return [
            {"piece": puzzle.pieces[piece].name, "cells": [puzzle.place(puzzle.board[k]) for k in covered if k >= 0]}
            for piece, covered in sorted(zip(pieces.take(solution).tolist(), cells.take(solution, axis=0).tolist()))
        ]

    def describe(item: Hashable) -> str:
        if not placings.area_can_be_filled:
            return f"the pieces, whose areas cannot add up to the board's {placings.area} cells"
        if str(item).startswith("piece_"):
            return f"the piece {str(item).removeprefix('piece_')}"
        *layer, r, c = map(int, str(item).split(","))
        return "the cell at " + "".join(f"layer {z + 1}, " for z in layer) + at(r, c)

    bounds = {(piece, 1): bounds for piece, bounds in enumerate(placings.bounds) if bounds}
    problem = _problem(puzzle, cells, np.stack([pieces, np.ones_like(pieces)], axis=1), bounds)
    return Encoding(problem, decode, describe=describe)


class Polyomino(Kind[Puzzle]):
    name = "polyomino"
    rules = "Cover a flat or solid board with the pieces, which may be turned and flipped."
    example = "6x10 pentominoes"
    formats = (
        Format("size", text.read_one_line, text.is_one_line, one_line=True),
        Format("knuth", knuth.read_knuth, knuth.is_knuth),
        Format("drawing", text.read_text, split=text.split_boards),
    )
    flags = (
        Flag("pieces", str, "Pieces by name, such as 'pentominoes + O4' or 'Y any'.", metavar="NAMES"),
        Flag("up_to_symmetry", bool, "Answers that are turns or reflections of each other count as one.", False),
    )

    def encode(self, puzzle: Puzzle) -> Encoding:
        placings = Placings(puzzle)
        if not puzzle.up_to_symmetry:
            return _tilings(placings)
        group = symmetries(placings)
        of_pivot, stands_for = pivot(placings, group)
        allowed = ~of_pivot | (stands_for > 0)
        encoding = _tilings(placings, allowed)
        if len(group) == 1 or (of_pivot.any() and not (stands_for[of_pivot] % len(group)).any()):
            return encoding
        images = group[:, allowed]

        def is_least(solution: Sequence[int]) -> bool:
            turned = np.sort(images[:, solution])
            rivals = turned[allowed[turned].all(axis=1)].tolist()
            return min(rivals) == rivals[0]

        return replace(encoding, keep=is_least)

    def census(self, puzzle: Puzzle) -> Iterator[tuple[Fraction, Encoding]]:
        """Burnside's lemma: the classes are the mean number of tilings that a symmetry leaves unchanged."""
        placings = Placings(puzzle)
        group = symmetries(placings)
        of_pivot, stands_for = pivot(placings, group)
        orbits = sorted(set(stands_for[of_pivot].tolist()) - {0})
        share = Fraction(1, len(group) if puzzle.up_to_symmetry else 1)
        if len(orbits) == 1 or (orbits and puzzle.up_to_symmetry):
            for size in orbits:
                yield size * share, _tilings(placings, ~of_pivot | (stands_for == size))
        else:
            yield share, _tilings(placings)
        for images in group[1:] if puzzle.up_to_symmetry else ():
            for parts in unchanged_by(placings, images):
                yield share, Encoding(_problem(puzzle, *parts), list)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        rules.verify(puzzle, answer)

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        """Layers stand side by side."""
        layers, rows, cols = puzzle.box
        picture = Picture(rows, layers * (cols + 1) - 1)
        spots = {
            tuple(puzzle.place(cell)): (cell[1], cell[0] * (cols + 1) + cell[2]) for cell in puzzle.board if not cell[3]
        }
        for r, c in sorted(set(np.ndindex(picture.rows, picture.cols)) - set(spots.values())):
            picture.fill(r, c, "hole")
        labels = [[-1] * picture.cols for _ in range(rows)]
        given = [
            {"piece": puzzle.pieces[piece].name, "cells": list(map(puzzle.place, cells))}
            for piece, cells in puzzle.placed
        ]
        given_spots = {spots[tuple(puzzle.place(cell))] for _, cells in puzzle.placed for cell in cells}
        shown: list[dict[str, Any]] = answer or given
        for k, placed in enumerate(shown):
            for r, c in filter(None, (spots.get(tuple(place)) for place in placed["cells"])):
                labels[r][c] = k
                picture.fill(r, c, k)
                picture.write(r, c, placed["piece"], given=(r, c) in given_spots)
        picture.regions(labels)
        return picture


KIND = Polyomino()
