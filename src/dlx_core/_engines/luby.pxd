"""The lengths of the runs between restarts."""

from libc.stdint cimport int64_t


cdef inline int64_t luby(int64_t k) noexcept nogil:
    """Term k of Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., counted from 1."""
    cdef int64_t run = 1
    while run != k:
        if run > k:
            k, run = k - run // 2, 1
        else:
            run = 2 * run + 1
    return (run + 1) // 2
