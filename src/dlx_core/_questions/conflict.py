"""Finds a minimal conflict: it leaves out runs of demands for as long as the rest still cannot be met."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

# It is given some demands. It returns None if they can be met together. Otherwise it returns the places, in its
# argument, of demands that are enough for that: all of them, unless its search can tell which it has used.
Test = Callable[[list[T]], Collection[int] | None]


def minimal_conflict(demands: Iterable[T], test: Test[T]) -> list[T]:
    """Some of the demands that cannot be met together, but can be once any one of them is left out.

    The demands must be known not to be satisfiable all together, and leaving some out must never make them harder.
    The result keeps their order, and prefers earlier ones. It is empty if the fault lies in none of them.
    """
    doubtful, needed = list(demands), list[T]()
    run = (len(doubtful) + 1) // 2  # how many to leave out, from the end
    while doubtful:
        run = max(1, min(run, len(doubtful)))
        rest = doubtful[:-run]
        used = test(rest + needed)
        if used is not None:
            doubtful = [rest[place] for place in sorted(used) if place < len(rest)]
            run = min(2 * run, (len(doubtful) + 1) // 2)
        elif run > 1:
            run //= 2
        else:
            needed.insert(0, doubtful.pop())
    return needed


def places_using(failed: Collection[int], options_of_each: Sequence[Iterable[int]]) -> list[int]:
    """For a test whose demands each forbid some options: the places of those that forbid one of the failed options."""
    return [place for place, options in enumerate(options_of_each) if any(option in failed for option in options)]
