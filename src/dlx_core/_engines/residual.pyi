from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint

class Residual(NamedTuple):
    model: Model
    rules: Sequence[AttachedConstraint]
    options: Sequence[int]
    taken: Sequence[int]
    def in_problem(self, options: Iterable[int]) -> list[int]: ...

class Reducer:
    def __init__(self, model: Model, rules: Sequence[AttachedConstraint]) -> None: ...
    @property
    def work(self) -> int: ...
    def reduce(self, chosen: Iterable[int], forbidden: Iterable[int]) -> Residual | None: ...
