"""The record of a question's work."""

from __future__ import annotations

from dlx_core._entries import Solution


class Stats:
    """Pass one as `stats=`. It is kept up to date, so it is right after GaveUp and KeyboardInterrupt too."""

    __slots__ = ("best", "complete", "count", "counters", "done", "engine", "nodes", "seconds", "seconds_left")

    def __init__(self) -> None:
        self.count: int = 0  # solutions found
        self.nodes: int = 0  # options tried, or decisions made, by all engines together
        self.seconds: float = 0.0  # wall time
        self.engine: str | None = None  # the engine that ran last
        self.complete: bool = False  # everything was searched
        self.done: float | None = None  # the estimated share of the search that is done, by time; needs progress=
        self.seconds_left: float | None = None  # the estimated wall time for the rest of it; needs progress=
        self.best: list[Solution] = []  # the cheapest solutions so far
        self.counters: dict[str, int] = {}  # further work counters, by name

    def __setstate__(self, state: tuple[dict[str, object] | None, dict[str, object]]) -> None:
        of_subclass, slots = state
        for name, value in {"seconds_left": None, **(of_subclass or {}), **slots}.items():  # a pickle may lack that one
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"Stats({', '.join(f'{name}={getattr(self, name)!r}' for name in self.__slots__)})"
