from collections.abc import Sequence

from dlx_core._engines.engine import Engine
from dlx_core._engines.settings import Settings
from dlx_core._entries import Solution
from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint

class Learn(Engine):
    def __init__(self, model: Model, rules: Sequence[AttachedConstraint], settings: Settings) -> None: ...
    def shuffle(self, seed: int) -> None: ...
    def audit(self, solution: Solution) -> tuple[int, list[list[int]]]: ...
