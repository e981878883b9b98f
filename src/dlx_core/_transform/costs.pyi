from collections.abc import Sequence

from dlx_core._model import Model

def with_costs(model: Model, costs: Sequence[int]) -> Model: ...
