"""A sudoku without sums: one problem for each shape of grid, with the givens as assumptions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from operator import add, itemgetter
from typing import Any, NamedTuple

import numpy as np

from dlx_core import Builder, GaveUp, Problem, Solver
from encoders.kit import Clue, Encoding

from .cover import Decode, Ints, decoder, given_clues, lay_out, place_digits
from .lines import bare_digits
from .puzzle import Sudoku

_QUICK_NODES = 100_000
# In a 9x9 grid without holes, option 9 * cell + digit - 1 puts the digit in the cell.
_BEFORE_CELL = tuple(range(-1, 728, 9))
_DIGIT = tuple(range(1, 10)) * 81
_ROWS = itemgetter(*(slice(start, start + 9) for start in range(0, 81, 9)))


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
    """A problem of the puzzle's own, which holds the givens."""
    shared = assuming_givens(puzzle)
    return replace(shared.standalone(), chosen=shared.chosen)


def assuming_givens(puzzle: Sudoku) -> Encoding:
    """The problem that all grids of this shape share, which is far quicker than building one."""
    blank = _build(replace(puzzle, givens=()))
    chosen = np.flatnonzero(np.array(puzzle.givens)[blank.cells] == blank.digits)
    return Encoding(blank.problem, blank.decode, chosen=chosen.tolist())


def switches(puzzle: Sudoku) -> tuple[Encoding, list[Clue]]:
    blank = _build(replace(puzzle, givens=()))
    clues = given_clues(puzzle.givens, puzzle.side, blank.cells, blank.digits, puzzle.symbols)
    return Encoding(blank.problem, blank.decode), clues


def line_solver(shape: Sudoku, limit: int, search: Mapping[str, Any]) -> Callable[[str], list[Any] | None]:
    """From a bare line of 81 cells to its first `limit` answers, with as little Python as can be.

    It gives None for any other line, and for the rare one that plain backtracking does not finish at once.
    """
    solutions = Solver(_build(shape).problem).solutions
    keywords = {name: search[name] for name in ("engine", "seed", "timeout") if name in search}
    keywords["max_nodes"] = min(search.get("max_nodes", _QUICK_NODES), _QUICK_NODES)
    if keywords.get("engine", "auto") == "auto":
        keywords["engine"] = "links"

    def solve(line: str) -> list[Any] | None:
        cells = bare_digits(line)
        if cells is None:
            return None
        chosen = map(add, compress(_BEFORE_CELL, cells), cells.translate(None, b"\0"))
        try:
            return [list(_ROWS([*itemgetter(*found)(_DIGIT)])) for found in solutions(limit, chosen=chosen, **keywords)]
        except GaveUp:
            return None

    return solve
