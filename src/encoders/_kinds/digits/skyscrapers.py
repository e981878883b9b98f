"""Skyscrapers: fill a Latin square with heights. A clue counts the buildings seen from it, as taller hide shorter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, tatham

from .latin import MOST_ROWS, check_square, latin_square, verify_latin
from .setters.skyscrapers import SkyscrapersSetter


class _Views(kit.Outside):
    def variant(self, board: Board[Any], words: Sequence[str]) -> str | None:
        """Collections give the greatest height after the size, and then perhaps a D."""
        if words[0] in map(str, range(1, board.rows)):
            return f"with the heights 1 to {words[0]} and empty plots"
        return "with different heights along each diagonal" if words[0].upper() == "D" else None


VIEWS = _Views(["top", "bottom", "left", "right"], kit.Numbers(1, MOST_ROWS, hidden="empty"))
GIVENS = kit.Digits()


def _read_game_id(text: str) -> Board[int]:
    """The description has the clues of the four sides between slashes, and then perhaps a comma and the givens."""
    rows, cols, description = tatham.sized(text, "Towers", "(?:d[a-z])?")
    views, _, givens = description.partition(",")
    places = VIEWS.places(Board(rows, cols))
    if not re.fullmatch(f"[0-9]{{0,9}}(?:/[0-9]{{0,9}}){{{len(places) - 1}}}", views):
        raise InputError(f"the game ID must have {len(places)} places for clues, with / between them")
    marks = tatham.cells(givens, rows * cols, "[0-9]{1,9}") if givens else []
    clues = {divmod(k, cols): int(mark) for k, mark in enumerate(marks) if mark}
    outside = {place: int(view) for place, view in zip(places, views.split("/")) if view}
    return KIND.assemble(Board(rows, cols, clues, outside=outside))


def _write_game_id(puzzle: Board[int]) -> str:
    views = "/".join(str(puzzle.outside.get(place, "")) for place in VIEWS.places(puzzle))
    givens = f",{tatham.write_cells(puzzle.cells(), '_')}" if puzzle.clues else ""
    return f"{puzzle.rows}:{views}{givens}\n"


def _look(state: tuple[int, int], height: int) -> tuple[int, int] | None:
    """A state is the tallest building so far, and the number seen."""
    tallest, seen = state
    if height == tallest:  # which no Latin square allows
        return None
    return (height, seen + 1) if height > tallest else state


class Skyscrapers(kit.GridKind[Board[int]], SkyscrapersSetter):
    name = "skyscrapers"
    rules = "Fill each row and column with the heights 1 to N; a clue counts the buildings that are seen from it."
    full_rules = (
        "Fill each row and column with the heights 1 to N, each once. A clue counts the buildings that are seen from "
        "it, where a taller one hides all shorter ones behind it."
    )
    example = "https://puzz.link/p?skyscrapers/5/5/h23g4g3l53jr5r"
    clue_types = (VIEWS, GIVENS)
    genres = ("skyscrapers", "skyscraper", "building")
    aliases = ("towers",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (25.4, 34.5, 48.5)

    def assemble(self, board: Board[Any], **flags: Any) -> Board[int]:
        check_square(board.rows, board.cols)
        for clue_type in self.clue_types:
            for cell, number in clue_type.on(board).items():
                if not 1 <= number <= board.rows:
                    clue = clue_type.describe(board, cell, number)
                    raise kit.ClueError(f"{clue} is not a number from 1 to {board.rows}", cell)
        return Board(board.rows, board.cols, board.clues, outside=board.outside)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        heights, views, givens = latin_square(model, puzzle.rows), VIEWS.on(puzzle), GIVENS.on(puzzle)
        model.given(heights[givens.cells], givens.values, clues=givens)
        lines = heights.groups(VIEWS.line(puzzle, place) for place in views.cells)
        model.scan(
            lines,
            (0, 0),
            _look,
            lambda state: state[1] if state[0] == puzzle.rows else None,  # every line has the tallest building
            equals=views.values,
            rule="a clue counts the buildings that are seen",
            clues=views,
        )
        return heights

    def level_allowance(self, puzzle: Board[int]) -> float:
        return puzzle.rows - self.usual_side

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        rows = verify_latin(puzzle, answer)
        for place, number in puzzle.outside.items():
            skyline = accumulate((rows[r][c] for r, c in VIEWS.line(puzzle, place)), max)
            if (seen := len(set(skyline))) != number:
                raise kit.WrongAnswer(f"{VIEWS.describe(puzzle, place, number)} sees {seen} buildings")


KIND = Skyscrapers()
