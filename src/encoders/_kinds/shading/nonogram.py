"""Nonogram: each clue lists the lengths of the shaded runs in its row or column, in order."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, tatham

from .setters.nonogram import NonogramSetter

RUNS = kit.Outside(["top", "left"], kit.Numbers(1, kit.MAX_SIDE), lists=True)


def _read_game_id(text: str) -> Board[Any]:
    rows, cols, description = tatham.sized(text, "Pattern", "")
    if "," in description:
        raise InputError("this game ID has cells that are filled in already, which are not supported")
    places, lists = RUNS.places(Board(rows, cols)), description.split("/")
    if len(lists) != len(places):
        raise InputError(f"the game ID has clues for {len(lists)} rows and columns, not {len(places)}")
    for clue in lists:
        if not re.fullmatch(r"0?|[1-9][0-9]{0,2}(\.[1-9][0-9]{0,2})*", clue):
            raise InputError(f"{clue[:40]!r} in the game's description is not a list of lengths, such as 2.1")
    lengths = [tuple(map(int, clue.split("."))) if clue.strip("0") else () for clue in lists]
    if any(length > kit.MAX_SIDE for some in lengths for length in some):
        raise InputError(f"the game ID has a run of more than {kit.MAX_SIDE} cells")
    return Board(rows, cols, outside=dict(zip(places, lengths)))


def _write_game_id(puzzle: Board[Any]) -> str:
    lists = [puzzle.outside.get(place) for place in RUNS.places(puzzle)]
    if any(lengths is None or min(lengths, default=1) < 1 for lengths in lists):
        raise InputError("a game ID cannot hold a row or column whose clue is missing or hidden")
    return tatham.write(puzzle.rows, puzzle.cols, "/".join(".".join(map(str, lengths or ())) for lengths in lists))


class Nonogram(kit.GridKind[Board[Any]], NonogramSetter):
    name = "nonogram"
    rules = "Shade cells so that each clue lists the lengths of the shaded runs in its row or column, in order."
    example = "https://puzz.link/p?nonogram/8/8/1i21h32h33h8i3i22h11h1i2i13h24h1i8i6i4i"
    clue_types = (RUNS,)
    genres = ("nonogram",)
    aliases = ("pattern",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"

    def state_rules(self, puzzle: Board[Any], model: kit.Model) -> kit.Shading:
        shaded, clues = model.shading((puzzle.rows, puzzle.cols)), RUNS.on(puzzle)
        lines = shaded.groups(RUNS.line(puzzle, place) for place in clues.cells)
        model.runs(lines, clues.values, rule="a clue lists the shaded runs of its line", clues=clues)
        return shaded

    def verify(self, puzzle: Board[Any], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        for (r, c), clue in puzzle.outside.items():
            line = [(y, c) for y in range(puzzle.rows)] if r < 0 else [(r, x) for x in range(puzzle.cols)]
            found = tuple(len(list(run)) for is_shaded, run in groupby(line, shaded.__contains__) if is_shaded)
            if found != clue:
                name = f"column {c + 1}" if r < 0 else f"row {r + 1}"
                has, wants = (" ".join(map(str, runs or [0])) for runs in (found, clue))
                raise kit.WrongAnswer(f"{name} has the runs {has}, not {wants}")


KIND = Nonogram()
