"""Masyu: draw one loop through cell centres that visits every pearl.

At a white pearl the loop goes straight, and turns in at least one of the two neighbouring cells on it. At a black pearl
it turns, and goes straight through both of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from random import Random
from typing import Any

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, puzzlink, tatham

from .pearls import BLACK, WHITE, PearlSetter
from .random_loop import Region


def _pearls(white: str, black: str) -> kit.Symbols:
    symbols = {WHITE: kit.Symbol("white pearl", [*white], "white circle")}
    symbols[BLACK] = kit.Symbol("black pearl", [*black], "black circle")
    return kit.Symbols("pearl", symbols, code=puzzlink.packed(3, 3))


PEARLS = _pearls(white="w1○", black="b2●")
_KNUTHS_PEARLS = _pearls(white="0", black="1")
_IN_A_GAME_ID = {"W": WHITE, "B": BLACK}


@kit.Relation
def _pearl_that_suits(spokes: Sequence[int], onward: Sequence[int]) -> int:
    """The pearl that this way through a cell obeys, or 0 if there is none."""
    goes_straight_on = [onward[side] for side in range(4) if spokes[side]]
    if not goes_straight_on:
        return 0
    if spokes[0] == spokes[2]:
        return 0 if all(goes_straight_on) else WHITE
    return BLACK if all(goes_straight_on) else 0


def _is_knuths(text: str) -> bool:
    """Digits mean other colours in Knuth's format, which is the one with no header and no spaces."""
    if not re.search(r"^[ \t]*[01.]{2,}[ \t]*$", text, re.MULTILINE):
        return False
    grid = kit.read_grid(text)
    marks = {token for row in grid.tokens for token in row}
    return grid.packed and not grid.headed and ("0" in marks or marks <= {".", "1"})


def _read_game_id(text: str) -> Board[int]:
    return tatham.board(text, "Pearl", "(?:d[a-z])?n?", _IN_A_GAME_ID)


def _write_game_id(puzzle: Board[int]) -> str:
    return tatham.write_board(puzzle, "", _IN_A_GAME_ID)


def _write_knuths(puzzle: Board[int]) -> str:
    return "".join("".join(str(mark or ".") for mark in row) + "\n" for row in _KNUTHS_PEARLS.write(puzzle))


class Masyu(kit.GridKind[Board[int]], kit.Setter[Board[int]]):
    name = "masyu"
    rules = "Draw one loop through all pearls: straight at white, with a turn next; turning at black, straight after."
    full_rules = (
        "Draw one loop through the centres of cells, which passes every pearl and never meets itself. It goes "
        "straight through a white pearl, and turns in the cell before or after. It turns at a black pearl, and goes "
        "straight through the cells before and after."
    )
    example = "https://puzz.link/p?mashu/8/8/006006000oii1019009200"
    clue_types = (PEARLS,)
    genres = ("mashu", "masyu", "pearl")
    more_formats = (
        kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),
        kit.Format("knuth", lambda text: kit.read_board(text, [_KNUTHS_PEARLS]), _is_knuths, write=_write_knuths),
    )
    engine = "learn"
    level_limits = (16, 25, 34)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Lines:
        pearls = PEARLS.on(puzzle)
        loop = model.loop(kit.Lattice(puzzle.rows, puzzle.cols), rule="the lines form one loop")
        model.table(
            (loop.spokes(pearls.cells), loop.onward(pearls.cells)),
            _pearl_that_suits,
            equals=pearls.values,
            rule="the loop goes straight at a white pearl and turns next to it, and the other way round at a black one",
            clues=pearls,
        )
        if not pearls and not model.switching:
            loop.demand_an_edge()
        return loop

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        joined = kit.single_loop(kit.answer_edges(answer, puzzle.rows, puzzle.cols))

        def straight(cell: Cell) -> bool:
            (r, c), (y, x) = joined[cell]
            return r == y or c == x

        for cell, pearl in puzzle.clues.items():
            name = f"the {'white' if pearl == WHITE else 'black'} pearl at {kit.at(*cell)}"
            if cell not in joined:
                raise kit.WrongAnswer(f"the loop misses {name}")
            if straight(cell) != (pearl == WHITE):
                raise kit.WrongAnswer(f"the loop {'goes straight' if straight(cell) else 'turns'} at {name}")
            if all(map(straight, joined[cell])) != (pearl == BLACK):
                raise kit.WrongAnswer(f"the loop {'turns' if pearl == BLACK else 'does not turn'} next to {name}")

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Board[int]:
        if min(rows, cols) < 2:
            raise InputError("a loop needs at least two rows and two columns")
        region = Region(rows - 1, cols - 1, random).grow(winding=0.3)
        return PearlSetter(region, lambda cell: [cell]).board(region.faces())

    def mend(
        self,
        puzzle: Board[int],
        answer: Any,
        cells: Iterable[Cell],
        images: Callable[[Cell], Collection[Cell]],
        random: Random,
    ) -> Board[int]:
        region = Region(puzzle.rows - 1, puzzle.cols - 1, random).enclose(answer)
        doubt = sorted(images(random.choice(sorted(cells))))
        return PearlSetter(region, images).board(region.faces(near=doubt, reach=random.choice((1, 2, 2, 3))))


KIND = Masyu()
