import numpy as np
from numpy.typing import NDArray

from dlx_core._model import Model

_Ints = NDArray[np.int32]

def suits_lanes(model: Model) -> bool: ...

class LaneSearch:
    sweeps: int
    splits: int
    longest: int
    def __init__(self, model: Model, kernel: int, most_sweeps: int) -> None: ...
    def decide(self, starts: _Ints, chosen: _Ints, counts: _Ints, solutions: _Ints) -> None: ...
