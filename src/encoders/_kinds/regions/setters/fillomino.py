"""New fillominos. The symmetry is that of the givens, and not of the regions."""

from __future__ import annotations

from encoders import kit
from encoders.kit import Board, setting

_SIZES = (3, 4, 5, 5, 5, 4, 3, 2, 2)
_TRIES_FOR_A_CELL = 5


class FillominoSetter(kit.Setter[Board[int]]):
    usual_side = 10

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        cutter = setting.blobs(plan.without_symmetry(), _SIZES)
        rooms = cutter.cut()
        for _ in range(_TRIES_FOR_A_CELL * plan.rows * plan.cols):
            room_at = {cell: room for room in rooms for cell in room}
            clashes = [
                cell
                for cell, room in room_at.items()
                if any(room_at[other] is not room and len(room_at[other]) == len(room) for other in plan.beside(cell))
            ]
            if not clashes:
                sizes = {cell: len(room_at[cell]) for cell in plan.cells()}
                return kit.Draft(Board(plan.rows, plan.cols, sizes), max_nodes=2_000)
            rooms = cutter.recut(rooms, plan.random.choice(clashes))
        return None
