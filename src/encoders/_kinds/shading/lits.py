"""LITS: shade a tetromino in each room; all are connected, fill no 2x2 square, and touch none of their own shape."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import replace
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell

from .family import ShadedRoomsKind, is_not_full
from .setters.lits import LitsSetter

ROOMS = kit.Rooms("room", inner_borders=True, connected=True)
_TETROMINOES = (
    [(0, 0), (1, 0), (2, 0), (2, 1)],
    [(0, 0), (1, 0), (2, 0), (3, 0)],
    [(0, 0), (0, 1), (0, 2), (1, 1)],
    [(0, 1), (0, 2), (1, 0), (1, 1)],
)


def _letter(piece: Set[Cell]) -> str:
    """The name of a tetromino that is not the square."""
    if len({r for r, _ in piece}) == 1 or len({c for _, c in piece}) == 1:
        return "I"
    if any(len(piece & set(kit.beside(cell))) == 3 for cell in piece):
        return "T"
    has_three_in_line = any({(r, c + 1), (r, c + 2)} <= piece or {(r + 1, c), (r + 2, c)} <= piece for r, c in piece)
    return "L" if has_three_in_line else "S"


def _need(room: tuple[Cell, ...]) -> kit.Need:
    name = ROOMS.called(room)
    return kit.Need(f"{name} has one tetromino, which touches none of its own shape", [kit.Clue(name, room[0])])


class Lits(ShadedRoomsKind, LitsSetter):
    name = "lits"
    rules = "Shade a tetromino in each room; all are connected, fill no 2x2 square, and touch none of their own shape."
    example = "https://puzz.link/p?lits/6/6/ppiam103iegu"
    clue_types = (ROOMS,)
    clues_can_go = False
    genres = ("lits",)
    link_flags = "c"
    engine = "learn"
    level_limits = (21, 30.4, 42)

    def state_rules(self, puzzle: Board[Any], model: kit.Model) -> kit.Shading:
        shaded = model.shading((puzzle.rows, puzzle.cols))
        model.pieces(
            shaded,
            puzzle.rooms,
            _TETROMINOES,
            alike_may_touch=False,
            walls=puzzle.inner_borders,
            rule="a room has one tetromino, which touches none of its own shape",
            needs=list(map(_need, puzzle.rooms)) if model.marking else (),
        )
        model.connected(shaded, rule="the shaded cells are connected")
        model.table((shaded.windows(2, 2),), is_not_full, rule="no 2x2 square is shaded")
        return shaded

    def clues(self, puzzle: Board[Any]) -> list[kit.Clue]:
        return [kit.Clue(f"{ROOMS.called(room)} has one tetromino", room[0]) for room in puzzle.rooms]

    def keep(self, puzzle: Board[Any], cells: Iterable[Cell]) -> Board[Any]:
        """The cells of a room that is left out may be shaded in any pattern."""
        kept = set(cells)
        return replace(puzzle, rooms=tuple(room for room in puzzle.rooms if room[0] in kept))

    def verify(self, puzzle: Board[Any], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        kit.check_no_square(shaded, "shaded cells")
        letters: dict[Cell, str] = {}
        for room in puzzle.rooms:
            piece = shaded & set(room)
            if len(piece) != 4 or len(kit.connected_groups(piece)) != 1:
                raise kit.WrongAnswer(f"the shaded cells of the room at {kit.at(*room[0])} are not a tetromino")
            letter = _letter(piece)
            for cell in sorted(piece):
                for other in kit.beside(cell):
                    if letters.get(other) == letter:
                        raise kit.WrongAnswer(f"the {letter} shapes at {kit.at(*other)} and {kit.at(*cell)} touch")
            letters.update(dict.fromkeys(piece, letter))
        for first, second in sorted(puzzle.inner_borders):
            if first in shaded and second in shaded:
                raise kit.WrongAnswer(f"the tetromino at {kit.at(*first)} crosses a border")
        kit.check_connected(shaded, "shaded cells")


KIND = Lits()
