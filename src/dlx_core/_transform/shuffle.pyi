from collections.abc import Sequence
from random import Random

from dlx_core._model import Model

def with_order(model: Model, order: Sequence[int]) -> Model: ...
def shuffled_options(n_options: int, random: Random) -> list[int]: ...
