"""The scout that finds whether a problem falls into independent parts."""

from __future__ import annotations

from dlx_core._engines.parts.splitter import Splitter
from dlx_core._engines.residual import Residual
from dlx_core._engines.scout import Scout, Steps


class Parts(Scout):
    """It wins if there are several. It has no count: the question goes on by asking each of the `parts`."""

    name = "parts"

    def __init__(self, whole: Residual) -> None:
        self.whole = whole
        self.parts: list[Residual] = []
        super().__init__()

    def steps(self) -> Steps[bool]:
        yield 4 * self.whole.model.n_entries + 50 * sum(len(columns) for _, columns in self.whole.rules)
        splitter = Splitter(self.whole)
        if splitter.n_parts > 1:
            self.parts = yield from splitter.parts()
        return bool(self.parts)

    def counters(self) -> dict[str, int]:
        return {"parts": len(self.parts)} if self.parts else {}
