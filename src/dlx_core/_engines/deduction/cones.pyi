from array import array
from collections.abc import Sequence
from typing import NamedTuple

from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint

class Cone(NamedTuple):
    effort: int
    needing: list[int]
    excluding: list[int]
    constraints: list[int]
    assumptions: list[int]

class Deducer:
    def __init__(
        self,
        model: Model,
        rules: Sequence[AttachedConstraint],
        statements: array[int],
        efforts: array[int],
        constraint_effort: int,
    ) -> None: ...
    def assume(self, literals: array[int]) -> bool: ...
    def easiest_direct(self, goals: array[int], surcharges: array[int]) -> tuple[int, list[int]]: ...
    def easiest_by_contradiction(
        self, goals: array[int], surcharges: array[int], most_effort: int, generations: int, reach: array[int]
    ) -> tuple[int, list[int]]: ...
    def only_by_exclusion(self, literal: int) -> bool: ...
    def cone(self, goal: int) -> Cone: ...
