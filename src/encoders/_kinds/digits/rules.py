"""Checks and draws grids of digits. Nothing here is shared with the encodings."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

from encoders.kit import Picture, WrongAnswer, answer_rows, at

from .puzzle import Group, Sudoku, Symbols


def verify_digits(
    answer: Any, cols: int, givens: Sequence[int], top: int, groups: Iterable[Group], holes: Container[int] = ()
) -> list[int]:
    """The answer's cells, if they hold 1 to `top` (0 in holes), keep the givens and satisfy the groups."""
    digits = [digit for row in answer_rows(answer, len(givens) // cols, cols) for digit in row]
    for cell, (digit, given) in enumerate(zip(digits, givens)):
        if cell in holes:
            fault = digit != 0 and "takes no digit, so it must be 0"
        elif not 1 <= digit <= top:
            fault = f"must hold one of 1 to {top}"
        else:
            fault = given not in (0, digit) and f"is given as {given}"
        if fault:
            raise WrongAnswer(f"{at(*divmod(cell, cols))} {fault}, not {digit}")
    for group in groups:
        held = [digits[cell] for cell in group.cells]
        for digit in held:
            if held.count(digit) > 1:
                raise WrongAnswer(f"{digit} is repeated in {group.name}")
        if group.total not in (None, sum(held)):
            raise WrongAnswer(f"{group.name} adds up to {sum(held)}, not {group.total}")
    return digits


def verify_sudoku(puzzle: Sudoku, answer: Any) -> None:
    verify_digits(answer, puzzle.side, puzzle.givens, puzzle.side, puzzle.groups(), puzzle.holes)


def draw_digits(
    cols: int, givens: Sequence[int], answer: Sequence[Sequence[int]] | None, symbols: Symbols = ()
) -> Picture:
    """A grid with its givens, and the answer's other digits."""
    picture = Picture(len(givens) // cols, cols)
    for cell, given in enumerate(givens):
        r, c = divmod(cell, cols)
        digit = given if answer is None else answer[r][c]
        if digit:
            picture.write(r, c, symbols[digit - 1] if symbols else digit, given=bool(given))
    return picture


def labels(groups: Iterable[Group], rows: int, cols: int) -> list[list[tuple[int, ...]]]:
    """For each cell, the groups that it is in: a border is drawn wherever one of them ends."""
    table: list[list[tuple[int, ...]]] = [[()] * cols for _ in range(rows)]
    for number, group in enumerate(groups):
        for cell in group.cells:
            table[cell // cols][cell % cols] += (number,)
    return table


def draw_sudoku(puzzle: Sudoku, answer: Any | None) -> Picture:
    side = puzzle.side
    picture = draw_digits(side, puzzle.givens, answer, puzzle.symbols)
    picture.diagonals = puzzle.diagonals
    if puzzle.regions:
        picture.regions(labels(puzzle.regions, side, side))
    elif puzzle.box is not None and 1 not in puzzle.box:
        picture.regions([[(r // puzzle.box[0], c // puzzle.box[1]) for c in range(side)] for r in range(side)])
    if puzzle.cages:
        picture.regions([[cage or None for cage in row] for row in labels(puzzle.cages, side, side)], dashed=True)
    for cage in puzzle.cages:
        picture.note(*divmod(cage.cells[0], side), cage.total)
    for hole in puzzle.holes:
        picture.fill(*divmod(hole, side), "hole")
    return picture
