from array import array

from dlx_core.constraints.hook import Propagator

class Fragments(Propagator):
    def __init__(self, ends: array[int], n_vertices: int, loop: bool, alone: bool) -> None: ...
