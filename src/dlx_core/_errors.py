"""What dlx_core raises and warns of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dlx_core._entries import Solution
from dlx_core._stats import Stats


class InputError(ValueError):
    """Input that cannot be used. It reads as `FILE:LINE: cause`."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        if self.line is None:
            return f"{self.file}: {self.cause}" if self.file else self.cause
        return f"{self.file}:{self.line}: {self.cause}" if self.file else f"line {self.line}: {self.cause}"


class ProblemWarning(UserWarning):
    """Something legal in a problem that its author probably did not mean."""


class GaveUp(Exception):
    """A question ran out of time or nodes. It carries what was found; there may be more."""

    forced: Any = None  # from `forced`: a `Forced` with what has been proved, if a solution was found

    def __init__(self, reason: str, stats: Stats, solutions: Sequence[Solution] = ()) -> None:
        super().__init__(reason)
        self.stats = stats
        self.solutions = list(solutions)

    @property
    def count(self) -> int:
        """How many solutions there are at least."""
        return self.stats.count

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.stats, self.solutions), {"forced": self.forced}
