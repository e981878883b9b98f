from collections.abc import Sequence

from dlx_core._engines.engine import Engine
from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint

class Cheapest(Engine):
    bound: int | None
    least: int
    rows: int
    priced_rows: int
    has_prices: bool
    def __init__(self, model: Model, rules: Sequence[AttachedConstraint], order: Sequence[int] | None) -> None: ...
    def use_program(self) -> None: ...
    def frontier(self) -> list[tuple[int, int | None, int, list[int]]]: ...
