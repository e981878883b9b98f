"""Pieces that lie on the board already. In its drawing, the cells with the same letter or digit are one piece."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dlx_core import InputError
from encoders.kit import at

from .shapes import STAY, Puzzle, Shape


def with_placed(puzzle: Puzzle, marked: Mapping[str, Shape], lines: Sequence[int]) -> Puzzle:
    """The puzzle with a piece on each mark's cells: the one of that name, or else the only one left of that shape.

    `lines` are the line numbers of the board's rows.
    """
    if not marked:
        return puzzle
    numbers = {piece.name: k for k, piece in enumerate(puzzle.pieces)}
    forms = [puzzle.orientations(piece) for piece in puzzle.pieces]
    used: Counter[int] = Counter()
    placed = []
    named_first = sorted(marked, key=lambda mark: mark not in numbers)
    for mark in named_first:
        cells = marked[mark]
        shape = tuple(STAY(cells))
        meant = [numbers[mark]] if mark in numbers else range(len(forms))
        alike = [k for k in meant if shape in forms[k]]
        left = [k for k in alike if used[k] != puzzle.pieces[k].most]
        if len(left) != 1:
            names = [puzzle.pieces[k].name for k in left or alike]
            _, r, c, _ = cells[0]
            raise InputError(
                f"{at(r, c)}: the cells marked {mark} {_fault(mark in numbers, names, left)}", line=lines[r]
            )
        used[left[0]] += 1
        placed.append((left[0], cells))
    return replace(puzzle, placed=tuple(sorted(placed)))


def _fault(by_name: bool, names: Sequence[str], left: Sequence[int]) -> str:
    """Why a mark is not just one piece. `names` are the pieces that have its shape."""
    if left:
        return f"could be the piece {names[0]} or {names[1]}; mark them with its name, which must be one character"
    if names:
        return f"are one copy too many of the piece {names[0]}"
    if by_name:
        return "are no way for that piece to lie; if they are several copies, give each a mark of its own"
    return "have the shape of no piece; write # for a cell to cover, and . for a gap"
