from dlx_core._engines.residual import Residual
from dlx_core._engines.scout import Steps

class Splitter:
    n_parts: int
    def __init__(self, residual: Residual) -> None: ...
    def parts(self) -> Steps[list[Residual]]: ...
