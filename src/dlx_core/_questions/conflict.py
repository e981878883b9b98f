"""Finds a minimal conflict by halving, with Junker's algorithm QuickXplain."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def minimal_conflict(demands: Iterable[T], satisfiable: Callable[[list[T]], bool]) -> list[T]:
    """Some of the demands that cannot be met together, but can be once any one of them is left out.

    The demands must be known not to be satisfiable all together, and leaving some out must never make them harder.
    The result keeps their order, and prefers earlier ones. It is empty if the fault lies in none of them.
    """

    def narrow(kept: list[T], kept_has_grown: bool, candidates: list[T]) -> list[T]:
        """A minimal part of the candidates that conflicts with `kept`, given that all of them together do."""
        if kept_has_grown and not satisfiable(kept):
            return []
        if len(candidates) == 1:
            return candidates
        middle = len(candidates) // 2
        left, right = candidates[:middle], candidates[middle:]
        needed_from_right = narrow(kept + left, True, right)
        needed_from_left = narrow(kept + needed_from_right, bool(needed_from_right), left)
        return needed_from_left + needed_from_right

    candidates = list(demands)
    return narrow([], True, candidates) if candidates else []
