"""Long set-up loops report their steps here, so that Ctrl-C and time limits can end them."""

cdef enum:
    STEPS_BETWEEN_POLLS = 1 << 18  # a few milliseconds, when a step handles one entry of an option


cdef int poll_without_gil() except -1 nogil


cdef inline int tick(Py_ssize_t* unpolled, Py_ssize_t steps) except -1 nogil:
    """Adds these steps to the caller's count, and polls once it is large enough. A small problem never polls."""
    unpolled[0] += steps
    if unpolled[0] > STEPS_BETWEEN_POLLS:
        unpolled[0] = 0
        poll_without_gil()
    return 0
