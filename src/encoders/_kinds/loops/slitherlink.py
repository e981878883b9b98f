"""Slitherlink: draw one loop along the grid's lines. A number says how many sides of its cell the loop uses."""

from __future__ import annotations

import re
import warnings
from random import Random
from typing import Any

from dlx_core import InputError, ProblemWarning
from encoders import kit
from encoders.kit import Board, puzzlink, tatham

from .random_loop import Region

# In a URL, a number takes up to two empty cells after it along: 3 is spelt 3, 8 or d.
_SPELLINGS = {puzzlink.DIGITS[5 * gap + n]: [n] + [None] * gap for gap in (2, 1, 0) for n in range(5)}
NUMBERS = kit.Numbers(0, 4, hidden="empty", code=puzzlink.Code({**_SPELLINGS, **puzzlink.gaps(), ".": [None]}))


@kit.Relation
def _corners_at_point(up: int, right: int, down: int, left: int) -> tuple[int, int]:
    return up ^ left, up ^ right


@kit.Relation
def _corners_of_cell(top: int, right: int, bottom: int, left: int) -> tuple[int, int, int, int]:
    return top ^ left, top ^ right, bottom ^ right, bottom ^ left


def _state_corners(puzzle: Board[int], model: kit.Model, loop: kit.Lines, cells: list[kit.Cell]) -> None:
    """An implied rule, which carries deductions along the diagonals as a person would and saves most of the search.

    A corner is *odd* if the loop uses just one of its two edges. The loop uses an even number of the edges at a point,
    so two opposite corners there are both odd or both even. One variable a diagonal therefore serves them both.
    """
    falling, rising = 0, 1  # the two diagonals through a point
    odd = model.variables("c", (puzzle.rows + 1, puzzle.cols + 1, 2))
    model.define(odd, loop.spokes(), _corners_at_point, rule="opposite corners at a point agree")
    clockwise = kit.side_by_side(
        [odd[:-1, :-1, falling], odd[:-1, 1:, rising], odd[1:, 1:, falling], odd[1:, :-1, rising]]
    )[cells]
    model.define(clockwise, loop.sides(cells), _corners_of_cell, rule="a number sees the corners of its cell")


def _state_what_follows(puzzle: Board[int], model: kit.Model, loop: kit.Lines, numbers: kit.Clues) -> None:
    """Statements that follow from the rules, and so change no answer."""
    if 6 * len(numbers) >= puzzle.rows * puzzle.cols:  # fewer numbers seldom touch, and corners slow counting down
        _state_corners(puzzle, model, loop, numbers.cells)
    if not any(numbers.values) and not model.switching:
        loop.demand_an_edge()


_IN_A_GAME_ID = {str(clue): clue for clue in range(5)}


def _read_game_id(text: str) -> Board[int]:
    """Loopy reads a bare size as parameters, but never writes one. Several other games do."""
    board = tatham.board(text, "Loopy", "(?:t0)?(?:d[a-z])?", _IN_A_GAME_ID)
    size, description = tatham.split(text)
    if tatham.game(text) is None and re.fullmatch("[0-9x]+", size):
        advice = f"if it is Loopy's, start it with {size}t0:"
        areas_add_up = sum(board.clues.values()) == board.rows * board.cols
        if areas_add_up and not re.search("0|[0-9]{2}", description):
            raise InputError(f"this looks like a game ID of Rectangles, whose kind is shikaku; {advice}")
        warnings.warn(f"a game ID without t0 may be another game's; {advice}", ProblemWarning, stacklevel=2)
    return board


def _write_game_id(puzzle: Board[int]) -> str:
    return tatham.write_board(puzzle, "t0", _IN_A_GAME_ID)


def _write_knuths(puzzle: Board[int]) -> str:
    return "".join("".join(str(mark or ".") for mark in row) + "\n" for row in NUMBERS.write(puzzle))


class Slitherlink(kit.GridKind[Board[int]], kit.Setter[Board[int]]):
    name = "slitherlink"
    rules = "Draw one loop along the grid's lines; a number says how many sides of its cell the loop uses."
    example = "https://puzz.link/p?slither/7/7/g2222d3chcicg31c0cdbdg76b"
    clue_types = (NUMBERS,)
    genres = ("slither", "slitherlink")
    aliases = ("loopy",)
    more_formats = (
        kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),
        kit.Format("knuth", lambda text: kit.read_board(text, [NUMBERS]), write=_write_knuths),
    )
    style = "dots"
    engine = "learn"

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Lines:
        numbers = NUMBERS.on(puzzle)
        grid_lines = kit.Lattice(puzzle.rows + 1, puzzle.cols + 1)
        loop = model.loop(grid_lines, rule="the lines form one loop")
        model.count(
            loop.sides(numbers.cells),
            numbers.values,
            rule="a number says how many sides of its cell the loop uses",
            clues=numbers,
        )
        _state_what_follows(puzzle, model, loop, numbers)
        return loop

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        edges = kit.answer_edges(answer, puzzle.rows + 1, puzzle.cols + 1)
        kit.single_loop(edges)
        for (r, c), clue in puzzle.clues.items():
            nw, ne, sw, se = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
            used = len(edges & {(nw, ne), (nw, sw), (ne, se), (sw, se)})
            if used != clue:
                raise kit.WrongAnswer(f"the loop uses {used} of the sides of the {clue} at {kit.at(r, c)}")

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Board[int]:
        region = Region(rows, cols, random).grow(winding=0.6)
        return Board.of([[region.sides(region.place(r, c)) for c in range(cols)] for r in range(rows)])


KIND = Slitherlink()
