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
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, Problem
from encoders.kit import Board, BoardKind, Encoding, Flag, Format, Notation, Picture, Worksheet, at, poll

from . import knuth, rules, text, writing
from .holes import HOLES, board_of, drawing_of, on_board
from .key import pieces_key
from .placings import Bounds, Ints, Placings
from .shapes import Puzzle
from .symmetry import Tally, pivot, symmetries, unchanged_by

_LONGEST_CYCLE = 6  # any symmetry of a cube is the identity after at most this many repeats


def _add_cells(builder: Builder, puzzle: Puzzle) -> Ints:
    """Add an item for each cell of the board, and return them in the board's order."""

    def name(k: int) -> str:
        return ",".join(map(str, puzzle.place(puzzle.board[k])))

    plain = np.array([not suffix for _, _, _, suffix in puzzle.board])
    primary = builder.primary("cell", len(plain), where=plain, name=name)
    secondary = builder.secondary("suffixed", len(plain), where=~plain, name=name)
    return np.where(plain, primary, secondary)


def _add_tallies(builder: Builder, puzzle: Puzzle, tallies: Sequence[Tally], low: Ints, high: Ints) -> Ints:
    """Add an item for each tally, with these bounds. One that must stay at 0 gets no item, and is -1 in the result."""

    def name(k: int) -> str:
        piece, uses = tallies[k]
        return f"piece{uses if uses > 1 else ''}_{puzzle.pieces[piece].name}"

    optional = (low == 0) & (high == 1)
    primary = builder.primary("piece", len(low), bounds=(low, high.clip(1)), where=~optional & (high > 0), name=name)
    secondary = builder.secondary("optional", len(low), where=optional, name=name)
    return np.where(optional, secondary, primary)


def _problem(puzzle: Puzzle, cells: Ints, tallies: Ints, bounds: Mapping[Tally, Bounds]) -> Problem:
    """Option k covers `cells[k]` and counts towards `tallies[k]`, if that has bounds."""
    builder = Builder()
    cell_items = _add_cells(builder, puzzle)
    low, high = np.array(list(bounds.values()), int).reshape(-1, 2).T
    tally_items = _add_tallies(builder, puzzle, list(bounds), low, high)

    tally_numbers = np.full((len(puzzle.pieces), _LONGEST_CYCLE + 1), -1)  # [piece, uses]
    for number, tally in enumerate(bounds):
        tally_numbers[tally] = number
    pieces, uses = tallies.T
    tally_of_option = tally_numbers[pieces, uses]
    poll()
    # The index -1 means padding, or a tally without bounds. It picks the value that is appended to each array.
    items = np.column_stack([np.append(tally_items, -1)[tally_of_option], np.append(cell_items, -1)[cells]])
    usable = np.append(high > 0, True)[tally_of_option]
    builder.add(items[usable])
    return builder.build()


def _tilings(placings: Placings, allowed: NDArray[np.bool_] | slice = slice(None)) -> Encoding:
    """The problem whose options are the allowed placings."""
    puzzle = placings.puzzle
    pieces = placings.piece[allowed]
    cells = placings.cells[allowed]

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
        if layer:
            return f"the cell at layer {layer[0] + 1}, {at(r, c)}"
        return f"the cell at {at(r, c)}"

    @cache
    def spots_by_name() -> dict[Hashable, tuple[int, int]]:
        return {",".join(map(str, place)): spot for place, spot in _spots(puzzle).items()}

    def cell_of(item: Hashable) -> tuple[int, int] | None:
        return spots_by_name().get(item)

    bounds = {(piece, 1): bounds for piece, bounds in enumerate(placings.bounds) if bounds}
    tallies = np.stack([pieces, np.ones_like(pieces)], axis=1)  # each option uses its piece once
    problem = _problem(puzzle, cells, tallies, bounds)
    # A colouring must speak of all placings and show all cells. Plain areas need none.
    can_colour = isinstance(allowed, slice) and placings.area_can_be_filled and not any(c[3] for c in puzzle.board)
    return Encoding(problem, decode, describe=describe, cell_of=cell_of if can_colour else None)


def _spots(puzzle: Puzzle) -> dict[tuple[int | str, ...], tuple[int, int]]:
    """From a cell as an answer gives it to its row and column in the picture, where layers stand side by side."""
    cols = puzzle.box[2]
    plain = (cell for cell in puzzle.board if not cell[3])
    return {tuple(puzzle.place(cell)): (cell[1], cell[0] * (cols + 1) + cell[2]) for cell in plain}


class Polyomino(BoardKind[Puzzle]):
    name = "polyomino"
    rules = "Cover a flat or solid board with the pieces, which may be turned and flipped."
    example = "6x10 pentominoes"
    clue_types = (HOLES,)
    formats = (
        Format("size", text.read_one_line, text.is_one_line, one_line=True, write=writing.write_one_line),
        Format("knuth", knuth.read_knuth, knuth.is_knuth, write=writing.write_knuth),
        Format("drawing", text.read_text, write=writing.write_text, split=text.split_boards),
    )
    flags = (
        Flag("pieces", str, "Pieces by name, such as 'pentominoes + O4' or 'Y any'.", metavar="NAMES"),
        Flag("up_to_symmetry", bool, "Answers that are turns or reflections of each other count as one.", False),
    )

    def assemble(self, board: Board[Any], **flags: Any) -> Puzzle:
        pieces = "pentominoes" if flags["pieces"] is None else flags["pieces"]
        return text.read_text(drawing_of(board), pieces, flags["up_to_symmetry"])

    def board(self, puzzle: Puzzle) -> Board[Any]:
        return board_of(puzzle)

    def revise(self, puzzle: Puzzle, board: Board[Any], **flags: Any) -> Puzzle:
        return on_board(puzzle, board)

    def encode(self, puzzle: Puzzle) -> Encoding:
        placings = Placings(puzzle)
        if not puzzle.up_to_symmetry:
            return _tilings(placings)
        group = symmetries(placings)
        of_pivot, stands_for = pivot(placings, group)
        allowed = ~of_pivot | (stands_for > 0)
        encoding = _tilings(placings, allowed)
        pivot_breaks_all_symmetry = of_pivot.any() and np.isin(stands_for[of_pivot], (0, len(group))).all()
        if len(group) == 1 or pivot_breaks_all_symmetry:
            return encoding
        images = group[:, allowed]

        def is_least(solution: Sequence[int]) -> bool:
            """Whether the solution is the least of its images that use only allowed placings. The first is itself."""
            turned = np.sort(images[:, solution])
            rivals = turned[allowed[turned].all(axis=1)].tolist()
            return min(rivals) == rivals[0]

        return replace(encoding, keep=is_least)

    def census(self, puzzle: Puzzle) -> Iterator[tuple[Fraction, Encoding]]:
        """By Burnside's lemma, the number of classes is the mean number of tilings that a symmetry leaves unchanged."""
        placings = Placings(puzzle)
        group = symmetries(placings)
        of_pivot, stands_for = pivot(placings, group)
        orbit_sizes = sorted(set(stands_for[of_pivot].tolist()) - {0})
        share = Fraction(1, len(group) if puzzle.up_to_symmetry else 1)
        if len(orbit_sizes) == 1 or (orbit_sizes and puzzle.up_to_symmetry):
            for size in orbit_sizes:
                yield size * share, _tilings(placings, ~of_pivot | (stands_for == size))
        else:
            yield share, _tilings(placings)
        if puzzle.up_to_symmetry:
            for images in group[1:]:
                for cells, tallies, bounds in unchanged_by(placings, images):
                    yield share, Encoding(_problem(puzzle, cells, tallies, bounds), list)

    def worksheet(self, puzzle: Puzzle, switching: bool) -> Worksheet:
        """A mark is a placed piece. Answers that are alike by symmetry all count here."""
        encoding, places = _tilings(Placings(puzzle)), _spots(puzzle)
        problem: Any = encoding.problem

        def cells(placed: Any) -> list[tuple[int, int]]:
            return [places[tuple(place)] for place in placed["cells"] if tuple(place) in places]

        notation = Notation(
            {0: "is ruled out", 1: "is in the answer"},
            lambda picture, placed, is_used: picture.outline(cells(placed)) if is_used else None,
            spots=[encoding.decode([option])[0] for option in range(len(problem.options))],
            name=lambda placed: f"the piece {placed['piece']} on {'; '.join(at(*cell) for cell in cells(placed))}",
            cells=cells,
        )
        worksheet = Worksheet.of_placings(encoding, notation)

        def need(item: int) -> str | None:
            is_piece = str(problem.primary[item]).startswith("piece_")
            return f"{worksheet.statement(item)} must go somewhere" if is_piece else worksheet.need(item)

        return worksheet._replace(need=need)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        rules.verify(puzzle, answer)

    def essence(self, puzzle: Puzzle) -> Any:
        return {
            "its board": (puzzle.board, puzzle.solid),
            "its pieces": {(each.name, puzzle.orientations(each), each.fewest, each.most) for each in puzzle.pieces},
            "its placed pieces": {(puzzle.pieces[k].name, cells) for k, cells in puzzle.placed},
            "--up-to-symmetry": puzzle.up_to_symmetry,
        }

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        layers, rows, cols = puzzle.box
        picture = Picture(rows, layers * (cols + 1) - 1, names_regions=True)
        if answer is None:
            picture.key = pieces_key(puzzle, 2 * picture.cols)
        spots = _spots(puzzle)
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
            for place in placed["cells"]:
                if tuple(place) not in spots:  # a cell with a suffix is not drawn
                    continue
                r, c = spots[tuple(place)]
                labels[r][c] = k
                picture.fill(r, c, k)
                picture.write(r, c, placed["piece"], given=(r, c) in given_spots)
        picture.regions(labels)
        return picture


KIND = Polyomino()
