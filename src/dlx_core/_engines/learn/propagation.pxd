"""Unit propagation, and the reasons for what it assigns.

It brings together the implications, groups.pxd, tables.pxd, watches.pxd and lazy_clauses.pxd. Those files hold inline
functions, so that the whole of the inner loop is compiled as one.
"""

from dlx_core._memory cimport Ints
from dlx_core._engines.learn.assignment cimport Assignment

# These three return 1, or return 0 after filling Assignment.conflict.
cdef int set_up_root(Assignment self) except -1 nogil  # loads the formula, and propagates level 0
cdef int propagate(Assignment self) except -1 nogil
cdef int check_solution(Assignment self) except -1 nogil  # asks the constraints about a full assignment

cdef int explain(Assignment self, int literal, Ints* out) except -1 nogil  # appends earlier literals that imply it
