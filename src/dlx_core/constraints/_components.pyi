from array import array

from dlx_core.constraints.hook import Propagator

class Components(Propagator):
    def __init__(self, ends: array[int], n_vertices: int, may_be_empty: bool) -> None: ...
