from array import array

from dlx_core.constraints.hook import Propagator

class Extents(Propagator):
    def __init__(self, ends: array[int], n_vertices: int, least: int, most: int, root: int, single: bool) -> None: ...
