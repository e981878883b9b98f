from collections.abc import Iterable

from dlx_core._engines.tally.ledger import Ledger
from dlx_core._entries import Solution

class Engine:
    name: str
    nodes: int
    work: int
    count: int
    broken: bool
    ledger: Ledger | None
    def start(
        self, chosen: Iterable[int] = (), forbidden: Iterable[int] = (), path: Iterable[tuple[int, int]] = ()
    ) -> None: ...
    def advance(self, work: int, nodes: int, solutions: int, keep_solutions: bool) -> bool: ...
    def take(self) -> list[Solution]: ...
    def done(self) -> float | None: ...
    def counters(self) -> dict[str, int]: ...
