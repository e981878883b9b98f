from collections.abc import Sequence

from dlx_core._model import Model
from dlx_core.constraints._base import Rule

def with_ties(model: Model, rules: Sequence[Rule]) -> Model: ...
