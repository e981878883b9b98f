import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Bytes = NDArray[np.uint8]

def read(lines: list[str], options: _Ints, marks: _Bytes) -> tuple[NDArray[np.bool_], _Ints]: ...
def fill(solutions: _Ints, cells: _Ints, symbols: _Bytes, length: int) -> _Bytes: ...
