from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from encoders.kit import Cell

def fillings(
    side: int, cages: Sequence[Sequence[Cell]], targets: Mapping[Cell, tuple[int, str]]
) -> NDArray[np.int32] | None: ...
def filled(side: int, options: NDArray[np.int32], solution: Sequence[int]) -> list[list[int]]: ...
