"""OpenBLAS, which NumPy loads, calls C's exit(1) if it cannot get memory. That status would mean "no solution"."""

from libc.stdio cimport fputs, stderr


cdef extern from "<stdlib.h>" nogil:
    void _Exit(int status)
    int atexit(void (*function)() noexcept nogil)


cdef int status = 0  # to exit with, or 0 once Python itself is about to exit


cdef void replace_status() noexcept nogil:
    if status:
        fputs(b"dlx: gave up: out of memory\n", stderr)
        _Exit(status)


def intercept(int out_of_memory):
    """Until `allow` is called, an exit from C has this status."""
    global status
    status = out_of_memory
    atexit(replace_status)


def allow():
    global status
    status = 0
