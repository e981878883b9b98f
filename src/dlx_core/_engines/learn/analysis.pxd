"""Conflict analysis: turns a conflict into a clause that every solution obeys.

Literals of the conflict's level are replaced by their reasons, the latest first, until one is left: the first unique
implication point. Literals that the others imply are then dropped, as in MiniSat's recursive minimisation.
"""

from libc.stdint cimport int64_t, uint8_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.learn.assignment cimport Assignment


cdef class Analysis(Memory):
    cdef Assignment assignment
    cdef Ints clause  # the result; its first literal is the only one of the conflict's level
    cdef int glue  # the number of levels in it
    cdef int level  # the highest of its other literals', or 0

    cdef uint8_t* marks  # by variable; zero between conflicts
    cdef Ints marked
    cdef Ints causes  # a stack of explanations
    cdef int64_t* stamps  # by level: equal to `stamp` if the clause has that level
    cdef int64_t stamp

    cdef int run(self) except -1 nogil  # the conflict must have a literal of the current level
    cdef int _resolve(self) except -1 nogil
    cdef int _minimise(self) except -1 nogil
    cdef void _measure(self) noexcept nogil
    cdef int _add(self, int literal) except -1 nogil
    cdef int _follows(self, int literal, int depth) except -1 nogil
