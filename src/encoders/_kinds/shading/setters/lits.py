"""New LITS. Tetrominoes are packed into the grid, and a room grows round each."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, setting

Piece = frozenset[Cell]

_TRIES_FOR_A_CELL = 40


def _shape(piece: Piece) -> list[int]:
    """The squared distances between its cells, which tell the tetrominoes apart however they are turned."""
    return sorted((r - y) ** 2 + (c - x) ** 2 for (r, c), (y, x) in combinations(piece, 2))


def _may_stand(piece: Piece, pieces: Mapping[Cell, Piece]) -> bool:
    """Whether one of the pieces fills no 2x2 square with the others, and touches none of its shape."""
    for r, c in piece:
        if any({(r + y, c), (r, c + x), (r + y, c + x)} <= pieces.keys() for y in (-1, 1) for x in (-1, 1)):
            return False
    touched = {pieces[other] for cell in piece for other in kit.beside(cell) if other in pieces} - {piece}
    return all(_shape(other) != _shape(piece) for other in touched)


def _packed(plan: kit.Plan) -> dict[Cell, Piece]:
    """The piece of each shaded cell. Each starts beside an earlier one, or else near the middle."""
    pieces: dict[Cell, Piece] = {}
    starts = plan.around([(plan.rows // 2, plan.cols // 2)])
    for _ in range(_TRIES_FOR_A_CELL * plan.rows * plan.cols):
        kit.poll()
        cells = [plan.random.choice(starts)]
        while len(cells) < 4:
            rim = [other for cell in cells for other in plan.beside(cell) if other not in pieces and other not in cells]
            if not rim:
                break
            cells.append(plan.random.choice(rim))
        copies = plan.copies(cells)
        new = {cell: copy for copy in copies for cell in copy}
        if len(new) == 4 * len(copies) and pieces.keys().isdisjoint(new) and _may_stand(copies[0], pieces | new):
            pieces |= new
            starts = sorted({other for cell in pieces for other in plan.beside(cell)} - pieces.keys()) or starts
    return pieces


def _suits(room: frozenset[Cell], shaded: frozenset[Cell]) -> bool:
    return len(room & shaded) == 4 and len(kit.connected_groups(room & shaded)) == 1


class LitsSetter(kit.Setter[Board[Any]]):
    usual_side = 10
    symmetries = ("none", "rotate")  # a piece would touch its mirror image, which has the same shape

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[Any]] | None:
        piece_at = _packed(plan)
        shaded, pieces = frozenset(piece_at), set(piece_at.values())
        rooms = setting.grown_rooms(plan, pieces) if len(kit.connected_groups(shaded)) == 1 else None
        if rooms is None:
            return None
        return setting.draft_from_borders(
            plan, rooms, shaded, _suits, lambda rooms: Board(plan.rows, plan.cols, rooms=rooms)
        )
