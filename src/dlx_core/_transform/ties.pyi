from collections.abc import Sequence

from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint

def with_ties(model: Model, rules: Sequence[AttachedConstraint]) -> Model: ...
