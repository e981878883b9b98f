"""Fillomino: fill every cell, so that each connected group of equal numbers has that many cells."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from encoders import kit
from encoders.kit import Board

from .setters.fillomino import FillominoSetter

NUMBERS = kit.Numbers(1, 999, hidden="empty")


def _read_game_id(text: str) -> Board[int]:
    board = kit.tatham.board(text, "Filling", "", {str(digit): digit for digit in range(10)})
    return Board(board.rows, board.cols, {cell: digit for cell, digit in board.clues.items() if digit})  # 0 is empty


def _write_game_id(puzzle: Board[int]) -> str:
    return kit.tatham.write_board(puzzle, "", {str(digit): digit for digit in range(1, 10)})


def _state_sizes(puzzle: Board[int], model: kit.Model, top: int) -> kit.Variables:
    """Sizes are told apart up to `top`, or up to the largest given if that is more."""
    numbers = NUMBERS.on(puzzle)
    sizes = model.region_sizes((puzzle.rows, puzzle.cols), max([top, *numbers.values]))
    model.given(sizes[numbers.cells], numbers.values, clues=numbers)
    return sizes


class Fillomino(kit.GridKind[Board[int]], FillominoSetter):
    name = "fillomino"
    rules = "Fill every cell so that each connected group of equal numbers has that many cells."
    example = "https://puzz.link/p?fillomino/7/7/32g45i2j1h63k6g3h6h16g4g134h31j3g"
    clue_types = (NUMBERS,)
    genres = ("fillomino",)
    aliases = ("filling",)
    more_formats = (kit.Format("tatham", _read_game_id, kit.tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (61, 152.1, 433.6)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        return _state_sizes(puzzle, model, 1)

    def worksheet(self, puzzle: Board[int], switching: bool) -> kit.Worksheet:
        def counting_to(top: int) -> kit.Worksheet:
            model = kit.Model(marking=True)
            return model.worksheet(_state_sizes(puzzle, model, min(top, puzzle.rows * puzzle.cols)))

        model = kit.Model(switching, marking=True)
        return model.worksheet(self.state_rules(puzzle, model))._replace(counting_to=counting_to)

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        cells_with = defaultdict(list)
        for r, row in enumerate(kit.answer_rows(answer, puzzle.rows, puzzle.cols)):
            for c, number in enumerate(row):
                if puzzle.clues.get((r, c), number) != number:
                    raise kit.WrongAnswer(f"{kit.at(r, c)} has {number}, not the given {puzzle.clues[r, c]}")
                cells_with[number].append((r, c))
        for number, cells in cells_with.items():
            for group in kit.connected_groups(cells):
                if len(group) != number:
                    raise kit.WrongAnswer(
                        f"the group of {number}s at {kit.at(*group[0])} has {kit.counted(len(group), 'cell')}"
                    )


KIND = Fillomino()
