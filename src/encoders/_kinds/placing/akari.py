"""Akari: place bulbs that light every white cell, but not each other. A bulb shines along its row and column."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from encoders import kit
from encoders.kit import Board, tatham

from .setters.walls import AkariSetter
from .walls import PLAIN, Walls, check_walls

WALLS = Walls(players_marks="#+")
_YELLOW = 4


_IN_A_GAME_ID = {"B": PLAIN, **{str(number): number for number in range(5)}}


def _read_game_id(text: str) -> Board[int]:
    return tatham.board(text, "LightUp", "(?:b[0-9]+)?(?:s[0-9]+)?r?(?:d[0-9]+)?", _IN_A_GAME_ID)


def _write_game_id(puzzle: Board[int]) -> str:
    return tatham.write_board(puzzle, "", _IN_A_GAME_ID)


def _runs_along_rows(white: NDArray[np.bool_]) -> tuple[NDArray[np.intp], int]:
    """The number of each white cell's unbroken run, counted from 0, and how many runs there are."""
    starts = white.copy()
    starts[:, 1:] &= ~white[:, :-1]
    return starts.cumsum().reshape(white.shape) - 1, int(np.count_nonzero(starts))


def _mark(picture: kit.Picture, cell: Any, has_bulb: int) -> None:
    (picture.circle if has_bulb else picture.dot)(*cell)


_NOTATION = kit.Notation({0: "has no bulb", 1: "has a bulb"}, _mark)


class Akari(AkariSetter):
    name = "akari"
    rules = "Place bulbs that light every white cell but not each other; a number counts the bulbs beside it."
    example = "https://puzz.link/p?akari/7/7/.j.jchaga.ib.i.jdh.j."
    clue_types = (WALLS,)
    genres = ("akari", "lightup")
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (25, 29.8, 32.8)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        white, numbers = ~kit.mask(puzzle.rows, puzzle.cols, puzzle.clues), WALLS.on(puzzle)
        (across, n_across), (down, n_down) = _runs_along_rows(white), _runs_along_rows(white.T)
        runs, n_runs = np.stack([across, n_across + down.T], axis=-1), n_across + n_down
        runs[~white] = -1

        # There is a variable for a bulb in each cell, and then one for each run, which is 1 if the run has no bulb.
        def place(flag: int) -> str:
            if flag < white.size:
                return kit.at(*divmod(flag, puzzle.cols))
            r, c, axis = np.argwhere(runs == flag - white.size)[0].tolist()
            return f"the run {('across', 'down')[axis]} from {kit.at(r, c)}"

        exists = np.append(white, np.ones(n_runs, bool))
        flags = model.variables("bulb", white.size + n_runs, where=exists, place=place)
        bulbs, is_empty = flags[: white.size].reshape(*white.shape), flags[white.size :]
        own_run = np.column_stack([np.arange(n_runs), np.full(n_runs, -1)])
        members = flags.labelled(np.concatenate([runs.reshape(-1, 2), own_run]), n_runs)
        model.count(members, 1, rule="no bulb lights another")
        crossing = is_empty[runs[white].ravel()].reshape(-1, 2)
        model.table(crossing, kit.not_both, rule="every white cell is lit")
        beside = bulbs.around(numbers.cells)
        model.count(beside, numbers.values, rule="a number counts the bulbs beside it", clues=numbers)
        return bulbs.answering(lambda values: np.argwhere(values).tolist(), _NOTATION)

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        bulbs = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        check_walls(puzzle, bulbs, "bulb")
        white = kit.all_cells(puzzle.rows, puzzle.cols) - puzzle.clues.keys()
        lit = set(bulbs)
        for r, c in sorted(bulbs):
            for down, right in kit.SIDES:
                cell = r + down, c + right
                while cell in white:
                    if cell in bulbs:
                        raise kit.WrongAnswer(f"the bulbs at {kit.at(r, c)} and {kit.at(*cell)} light each other")
                    lit.add(cell)
                    cell = cell[0] + down, cell[1] + right
        if white - lit:
            raise kit.WrongAnswer(f"{kit.at(*min(white - lit))} is not lit")

    def draw(self, puzzle: Board[int], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, None)
        for r, c in answer or ():
            picture.fill(r, c, _YELLOW)
            picture.circle(r, c)
        return picture


KIND = Akari()
