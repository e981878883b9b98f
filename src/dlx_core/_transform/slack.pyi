from collections.abc import Iterable

from dlx_core._model import Model

def with_slack(model: Model, items: Iterable[int]) -> Model: ...
