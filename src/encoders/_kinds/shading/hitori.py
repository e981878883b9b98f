"""Hitori: shade cells so that no unshaded number repeats in a line, none touch, and the rest are connected."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import product
from string import ascii_letters, digits
from typing import Any
from urllib.parse import unquote

from dlx_core import InputError
from encoders import kit
from encoders.kit import Board, Cell, puzzlink, tatham

from .setters.hitori import HitoriSetter

# A URL spells numbers in base 36, those of two digits after a hyphen.
_SPELLINGS = [*puzzlink.DIGITS, *(f"-{high}{low}" for high, low in product(puzzlink.DIGITS[1:], puzzlink.DIGITS))]
_CODE = puzzlink.Code({".": [None], "@": [None], "%": [None], **{text: [n] for n, text in enumerate(_SPELLINGS)}})
_CELL = "(?:-[0-9a-z]{2}|[0-9a-z.@%])"


class _Numbers(kit.Numbers):
    def read_link(self, link: puzzlink.Link, board: Board[Any]) -> Board[Any]:
        """A `%` is a cell, unless there would then be too many. Only in that case does it start an escape."""
        cells = re.match(f"{_CELL}{{0,{board.rows * board.cols}}}", link.written)
        assert cells is not None
        rest = link.written[cells.end() :]
        if not rest[:1].isalnum() and not re.match(r"[-%@]|\.\.", unquote(rest)):  # one dot may end a sentence
            link.body = cells[0] + unquote(rest)
        return super().read_link(link, board)


NUMBERS = _Numbers(0, len(_SPELLINGS) - 1, hidden="empty", code=_CODE)


def _read_game_id(text: str) -> Board[int]:
    rows, cols, description = tatham.sized(text, "Singles", "(?:d[a-z])?")
    numbers = [(digits + ascii_letters).find(mark) for mark in description]
    if len(numbers) != rows * cols:
        raise InputError(f"the game ID describes {kit.counted(len(numbers), 'cell')}, not {rows * cols}")
    for mark, number in zip(description, numbers):
        if not 1 <= number <= max(rows, cols):
            raise InputError(f"{mark!r} in the game's description is not a number from 1 to {max(rows, cols)}")
    return Board(rows, cols, {divmod(k, cols): number for k, number in enumerate(numbers)})


def _write_game_id(puzzle: Board[int]) -> str:
    numbers = dict(zip((digits + ascii_letters)[1:], range(1, max(puzzle.rows, puzzle.cols) + 1)))
    if None in puzzle.cells():
        raise InputError("a game ID cannot hold a cell without a number")
    return tatham.write_board(puzzle, "", numbers)


def _repeats(puzzle: Board[int]) -> dict[tuple[str, int, int], list[Cell]]:
    """The cells of each number that a line has more than once, under the line's direction, its index and the number."""
    found = defaultdict(list)
    for cell, number in puzzle.clues.items():
        found["row", cell[0], number].append(cell)
        found["column", cell[1], number].append(cell)
    return {key: cells for key, cells in found.items() if len(cells) > 1}


class Hitori(HitoriSetter):
    name = "hitori"
    rules = "Shade cells so that no unshaded number repeats in a row or column; none touch, and the rest are connected."
    example = "https://puzz.link/p?hitori/6/6/323266122456362216554223256341631333"
    clues_can_go = False
    clue_types = (NUMBERS,)
    genres = ("hitori",)
    aliases = ("singles",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (22.2, 24.9, 40.9)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Shading:
        shaded, repeats = model.shading((puzzle.rows, puzzle.cols)), _repeats(puzzle)
        model.table(shaded.dominoes(), kit.not_both, rule="shaded cells do not touch")
        model.connected(shaded, value=0, rule="the unshaded cells are connected")
        clues = [kit.Clue(f"the {n}s in {line} {k + 1}", cells[0]) for (line, k, n), cells in repeats.items()]
        model.count(shaded.groups(repeats.values()), at_most=1, value=0, rule="no unshaded number repeats", clues=clues)
        return shaded

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        shaded = kit.answer_cells(answer, puzzle.rows, puzzle.cols)
        kit.check_apart(shaded, "shaded cells")
        kit.check_connected(kit.all_cells(puzzle.rows, puzzle.cols) - shaded, "unshaded cells")
        for line in kit.rows_and_columns(puzzle.rows, puzzle.cols):
            first: dict[int, Cell] = {}
            for cell in line:
                number = puzzle.clues.get(cell)
                if number is not None and cell not in shaded and first.setdefault(number, cell) != cell:
                    places = f"{kit.at(*first[number])} and {kit.at(*cell)}"
                    raise kit.WrongAnswer(f"the {number}s at {places} are both unshaded")


KIND = Hitori()
