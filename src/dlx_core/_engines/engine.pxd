"""What all engines have in common: they run in short slices, without the GIL, and can be resumed.

A caller asks a question with start(), calls advance() until that returns True, and collects solutions with take().
Clocks, signals, progress and threads are all dealt with between slices, in Python. *Work* is an engine's own estimate
of its time in nanoseconds. It is the same on every CPU, so slices are too.

An engine overrides begin() and search(). If it was given an order for the options, `model` is a copy in that order,
and the methods of this class translate between the caller's numbers and the engine's.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.tally.ledger cimport Ledger

cdef struct PathStep:  # choose this option, and none of the column's earlier ones; see Links.frontier
    int column, option

cdef struct Path:
    PathStep* data
    Py_ssize_t size, capacity


cdef class Engine(Memory):
    cdef readonly Model model
    cdef readonly int64_t nodes, work  # since start()
    cdef int64_t found  # solutions since start()
    cdef int64_t node_limit, work_limit, solution_limit  # the slice ends when one of these is reached
    cdef bint keep_solutions  # solutions are wanted, and not only their number
    cdef public Ledger ledger  # in a refined count, each solution is added to this; otherwise None
    cdef readonly bint broken  # an exception cut a slice short, so the engine must not be used again
    cdef Ints chosen, forbidden  # the question's assumptions
    cdef Path path  # narrows the question to a subproblem
    cdef Ints solution  # scratch for record_solution()
    cdef Ints output  # each solution not yet taken: its length, then its options
    cdef int* original  # by option: its number in the problem as given, or NULL if that is the same
    cdef int* shuffled  # the inverse

    cdef int begin(self) except -1 nogil  # forgets the last question and takes up the new assumptions
    cdef int search(self) except -1 nogil  # runs a slice; returns 1 if nothing is left to search
    cdef int record_solution(self) except -1 nogil  # counts self.solution, which has the options in any order


cdef inline bint needs_options(Engine engine) noexcept nogil:
    """Whether record_solution() reads the options of the solution."""
    return engine.keep_solutions or engine.ledger is not None


cdef inline bint slice_is_over(Engine engine) noexcept nogil:
    return (
        engine.nodes >= engine.node_limit or engine.work >= engine.work_limit or engine.found >= engine.solution_limit
    )
