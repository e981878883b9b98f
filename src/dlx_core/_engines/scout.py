"""A *scout* looks for structure in a problem. It takes part in the race like an engine, but may give up."""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeVar

from dlx_core._entries import Solution

T = TypeVar("T")

# A long job, as a generator. It yields amounts of work, and returns its result. Work that cannot be interrupted, such
# as an import, is yielded before it is done, so that it waits until the scout's share has paid for it.
Steps = Generator[int, None, T]


class Scout:
    """It has an Engine's attributes and methods, except start(). A subclass defines `steps`."""

    name: str

    def __init__(self) -> None:
        self.nodes = self.work = self.count = 0
        self.over = False
        self.hopeful = False  # it has seen a sign of structure, and so deserves more work
        self._steps = self.steps()

    def steps(self) -> Steps[bool]:
        """Returns True if the scout has won the race, and False if it gives up."""
        raise NotImplementedError

    def advance(self, work: int, nodes: int, solutions: int, keep_solutions: bool) -> bool:
        end = self.work + work
        try:
            while self.work < end:
                self.work += next(self._steps)
        except StopIteration as stop:
            self.over = True
            return bool(stop.value)
        return False

    def take(self) -> list[Solution]:
        return []

    def done(self) -> float | None:
        return None

    def counters(self) -> dict[str, int]:
        return {}
