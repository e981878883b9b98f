"""Makes puzzles: every clue of a random answer, then clues removed while the answer stays the only one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from time import perf_counter
from typing import Any

from dlx_core import GaveUp, InputError, Stats

from . import _registry
from ._search import Budget, Exhausted
from .kit import Clue, Encoding, Kind, Setter, check_size

_Cell = tuple[int, int]
# The images of the cell (r, c), where (y, x) is its image under a half turn.
_SYMMETRIES: dict[str, Callable[[int, int, int, int], list[_Cell]]] = {
    "none": lambda r, c, y, x: [],
    "rotate": lambda r, c, y, x: [(y, x)],
    "mirror": lambda r, c, y, x: [(r, x)],
    "diagonal": lambda r, c, y, x: [(c, r)],
    "quarter": lambda r, c, y, x: [(y, x), (c, y), (x, r)],
    "full": lambda r, c, y, x: [(y, x), (r, x), (y, c)],
}
_SQUARE_ONLY = ("diagonal", "quarter")
_MAX_SIDE = 100
_TRIES = 2000  # random answers, before concluding that this size and symmetry allow no puzzle


def _orbit(cell: _Cell, rows: int, cols: int, symmetry: str) -> frozenset[_Cell]:
    r, c = cell
    return frozenset([cell, *_SYMMETRIES[symmetry](r, c, rows - 1 - r, cols - 1 - c)])


def _thin(encoding: Encoding, groups: list[list[Clue]], budget: Budget) -> list[Clue] | None:
    """The clues left when each group in turn goes if it can; None if even all of them allow two answers."""
    solver = encoding.solver()

    def solutions(limit: int, clues: Sequence[Clue], also: Sequence[int] = ()) -> int:
        with budget.asking(encoding) as keywords:
            keywords["forbidden"] = [*encoding.forbidden, *(k for clue in clues for k in clue.disagree), *also]
            return len(list(solver.solutions(limit, **keywords)))

    waiting = [clue for group in reversed(groups) for clue in group]
    if solutions(2, waiting) != 1:
        return None
    kept: list[Clue] = []
    for group in groups:
        del waiting[-len(group) :]
        # A second answer would have to break one of the clues that go.
        if any(solutions(1, kept + waiting, clue.agree) for clue in group):
            kept += group
    return kept


def generate(
    kind: str | Kind[Any],
    rows: int,
    cols: int | None = None,
    *,
    seed: int | None = None,
    symmetry: str = "none",
    timeout: float | None = None,
    **flags: Any,
) -> Any:
    """A puzzle with exactly one answer, from which no clue (with its symmetric images) can be removed.

    The same seed gives the same puzzle; without one, each call gives another. Raises `GaveUp` after `timeout` seconds.
    """
    kind = _registry.kind(kind) if isinstance(kind, str) else kind
    cols = rows if cols is None else cols
    if not isinstance(kind, Setter):
        setters = [name for name in _registry.kinds() if isinstance(_registry.kind(name), Setter)]
        raise InputError(f"{kind.name} puzzles cannot be generated; these can: {', '.join(setters)}")
    check_size(rows, cols, limit=_MAX_SIDE)
    if symmetry not in _SYMMETRIES:
        raise InputError(f"unknown symmetry {symmetry!r}; choose from {', '.join(_SYMMETRIES)}")
    if symmetry in _SQUARE_ONLY and rows != cols:
        raise InputError(f"the symmetry {symmetry!r} needs a square grid")
    random, flags = Random(seed), kind.settings(flags)
    stats = Stats()
    budget = Budget({"timeout": timeout, "stats": stats}, perf_counter())

    def images(cell: _Cell) -> frozenset[_Cell]:
        return _orbit(cell, rows, cols, symmetry)

    for _ in range(_TRIES):
        puzzle = kind.fully_clued(rows, cols, random, **flags)
        switches = kind.switches(puzzle)
        if switches is None:
            raise TypeError(f"{kind.name} is a Setter, so it must give its clues through switches()")
        encoding, clues = switches
        orbits: dict[frozenset[_Cell], list[Clue]] = {}
        for clue in clues:
            orbits.setdefault(images(clue.cell), []).append(clue)
        groups = [group for orbit, group in orbits.items() if len(group) == len(orbit)]
        random.shuffle(groups)
        try:
            kept = _thin(encoding, groups, budget)
        except Exhausted:
            raise GaveUp(stats) from None
        if kept is not None:
            return kind.keep(puzzle, [clue.cell for clue in kept])
    raise InputError(f"found no {rows}x{cols} {kind.name} with one answer; try another size or less symmetry")
