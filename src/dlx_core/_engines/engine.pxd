"""What all strategies have in common: they run in short slices, without the GIL, and can be resumed.

Clocks, signals, progress and threads are all dealt with between slices, in Python.
*Work* is a strategy's own estimate of its time in nanoseconds. It is the same on every CPU, so slices are too.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model


cdef class Engine(Memory):
    cdef readonly Model model
    cdef readonly int64_t nodes, work  # since start()
    cdef int64_t found  # solutions since start()
    cdef int64_t most_nodes, most_work, most_found  # the slice ends when one of these is reached
    cdef bint keep  # solutions are wanted, and not only their number
    cdef readonly bint broken  # an exception cut a slice short, so the engine must not be used again
    cdef Ints chosen, forbidden  # the question's assumptions
    cdef Ints path  # (column, option) pairs that narrow it to a subproblem; see Links.frontier
    cdef Ints solution  # scratch for emit()
    cdef Ints output  # each solution not yet taken: its length, then its options
    cdef int* original  # by option: its number in the problem as given, or NULL if that is the same
    cdef int* shuffled  # the inverse

    cdef int begin(self) except -1 nogil  # forgets the last question and takes up the new assumptions
    cdef int search(self) except -1 nogil  # runs a slice; returns 1 if nothing is left to search
    cdef int emit(self) except -1 nogil  # counts self.solution, which has the options in any order


cdef inline bint spent(Engine engine) noexcept nogil:
    return engine.nodes >= engine.most_nodes or engine.work >= engine.most_work or engine.found >= engine.most_found
