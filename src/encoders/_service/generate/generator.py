"""Checks what is asked for, and gives one new puzzle after another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

from dlx_core import GaveUp, InputError

from ..._registry import kind_named, kinds
from ...kit import Kind, Plan, Setter, check_size
from ...kit._symmetries import SYMMETRIES
from ..grading import LEVELS
from .levels import Steering
from .workshop import Workshop

_SQUARE_ONLY = ("diagonal", "quarter")
_MAX_SIDE = 100
_REPEATS = 50  # after so many puzzles in a row that were made before, there are taken to be no others


class Generator:
    """A source of different puzzles of one kind, size, symmetry and level. The seed fixes them all.

    `timeout` is for each puzzle. `progress` is often told, in a few words, what is being done; it may raise an error.
    """

    _workshop: Workshop  # that of the latest puzzle

    def __init__(
        self,
        kind: Kind[Any],
        rows: int | None,
        cols: int | None,
        seed: int | None,
        symmetry: str,
        level: str | None,
        flags: Mapping[str, Any],
        timeout: float | None = None,
        progress: Callable[[str], object] | None = None,
    ) -> None:
        if not isinstance(kind, Setter):
            setters = [name for name in kinds() if isinstance(kind_named(name), Setter)]
            raise InputError(f"{kind.name} puzzles cannot be generated; these can: {', '.join(setters)}")
        rows = kind.usual_side if rows is None else rows
        cols = rows if cols is None else cols
        check_size(rows, cols, limit=_MAX_SIDE)
        if symmetry not in SYMMETRIES:
            raise InputError(f"unknown symmetry {symmetry!r}; choose from {', '.join(SYMMETRIES)}")
        if symmetry not in kind.symmetries:
            raise InputError(f"{kind.name} cannot have the symmetry {symmetry!r}; it has {', '.join(kind.symmetries)}")
        if symmetry in _SQUARE_ONLY and rows != cols:
            raise InputError(f"the symmetry {symmetry!r} needs a square grid")
        if level not in (None, *LEVELS):
            raise InputError(f"unknown level {level!r}; choose from {', '.join(LEVELS)}")
        self.kind, self.level, self.timeout, self.progress = kind, level, timeout, progress
        self.plan = Plan(rows, cols, Random(seed), symmetry, kind.settings(flags))

    def puzzles(self, count: int) -> Iterator[Any]:
        """Lazily, so many different puzzles."""
        if count < 1:
            raise InputError("ask for at least one puzzle")
        made: list[Any] = []  # a puzzle need not be hashable
        for _ in range(count):
            made.append(self._another(made))
            yield made[-1]

    def level_of(self, puzzle: Any) -> str:
        """The level of the latest puzzle. Unless one was asked for, it is graded now, in what is left of its time."""
        if self.level is not None:
            return self.level
        with self._working() as workshop:
            return workshop.graded(puzzle).level

    @contextmanager
    def _working(self) -> Iterator[Workshop]:
        """Work on the latest puzzle, within its time."""
        try:
            with self._workshop.search.budget.watching():
                yield self._workshop
        except GaveUp as error:
            if self.timeout is None:
                raise
            raise GaveUp(f"no puzzle was finished in {self.timeout:g} s", error.stats) from None

    def _another(self, made: Sequence[Any]) -> Any:
        self._workshop = Workshop(self.kind, self.plan, self.timeout, self.progress)
        with self._working() as workshop:
            for _ in range(_REPEATS):
                puzzle = self._any(workshop)
                if puzzle is None:
                    break
                if puzzle not in made:
                    return puzzle
        name = f"{self.plan.rows}x{self.plan.cols} {self.kind.name}"
        if made:
            raise InputError(f"found only {len(made)} different {name} puzzles; try a larger size")
        raise InputError(f"found no {name} with one answer; try another size or less symmetry")

    def _any(self, workshop: Workshop) -> Any | None:
        if self.level is not None:
            return Steering(workshop, self.level).puzzle()
        clued = workshop.unique()
        return None if clued is None else clued.puzzle(workshop.thinned(clued, workshop.shuffled(clued)))
