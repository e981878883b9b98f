"""A sudoku without sums: one problem for each shape of grid, with the givens as assumptions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dlx_core import Builder, Problem, Solver

from ...kit import Clue, Encoding
from .cover import Decode, Ints, decoder, given_clues, lay_out, place_digits
from .puzzle import Sudoku


class _Blank(NamedTuple):
    """The problem of a grid without givens."""

    problem: Problem
    decode: Decode
    cells: Ints  # of each option
    digits: Ints


@lru_cache(8)
def _build(shape: Sudoku) -> _Blank:
    side, groups, builder = shape.side, shape.groups(), Builder()
    loose = np.array([len(group.cells) < side for group in groups])
    layout, allowed = lay_out(groups, side * side), np.ones((side * side, side), bool)
    _, cells, digits = place_digits(builder, side, layout, allowed, shape.holes, loose if loose.any() else None)
    return _Blank(builder.build(), decoder(side, side, cells, digits), cells, digits)


def encode(puzzle: Sudoku) -> Encoding:
    blank = _build(replace(puzzle, givens=()))
    chosen = np.flatnonzero(np.array(puzzle.givens)[blank.cells] == blank.digits)
    return Encoding(blank.problem, blank.decode, chosen=chosen.tolist())


def switches(puzzle: Sudoku) -> tuple[Encoding, list[Clue]]:
    blank = _build(replace(puzzle, givens=()))
    clues = given_clues(puzzle.givens, puzzle.side, blank.cells, blank.digits)
    return Encoding(blank.problem, blank.decode), clues


def line_solver(shape: Sudoku, limit: int, search: Mapping[str, Any]) -> Callable[[str], list[Any] | None]:
    """From a bare line of 81 cells to its first `limit` answers, with as little Python as can be; None for others."""
    solutions = Solver(_build(shape).problem).solutions
    search = {**search, "engine": "links" if search.get("engine", "auto") == "auto" else search["engine"]}

    def solve(line: str) -> list[Any] | None:
        if len(line) != 81 or line.strip(".0123456789"):
            return None
        chosen = [start + mark for start, mark in zip(_STARTS, line.encode()) if mark > 48]
        return [_ROWS.take(solution).reshape(9, 9).tolist() for solution in solutions(limit, chosen=chosen, **search)]

    return solve


_STARTS = [9 * cell - ord("1") for cell in range(81)]
_ROWS = np.arange(729) % 9 + 1
