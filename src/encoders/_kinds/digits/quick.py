"""A quick route through a batch of 9x9 sudokus, one on each line."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import compress
from operator import add, itemgetter
from typing import Any

from dlx_core import GaveUp, Solver

from .formats.lines import bare_digits

_QUICK_NODES = 100_000
# In a 9x9 grid without holes, option 9 * cell + digit - 1 puts the digit in the cell.
_BEFORE_CELL = tuple(range(-1, 728, 9))
_DIGIT = tuple(range(1, 10)) * 81
_ROWS = itemgetter(*(slice(start, start + 9) for start in range(0, 81, 9)))


def line_solver(solver: Solver, limit: int, search: Mapping[str, Any]) -> Callable[[str], list[Any] | None]:
    """From a bare line of 81 cells to its first `limit` answers, with as little Python as can be.

    It gives None for any other line, and for the rare one that plain backtracking does not finish at once.
    """
    solutions = solver.solutions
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
