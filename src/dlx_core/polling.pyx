"""Lets a time limit or a cancellation end long work that is not a search: reading, encoding and setting up.

Such work calls `poll()` every few milliseconds. Whoever wants a say in it runs it inside `with Watcher(check)`.
"""

from contextvars import ContextVar

from cpython.exc cimport PyErr_CheckSignals

__all__ = ["Watcher", "poll"]

cdef object checks = ContextVar("checks", default=())


cdef class Watcher:
    """Inside `with Watcher(check)`, each poll in this thread calls `check()`. What that raises ends the work.

    A generator must leave the block before it yields.
    """

    cdef object check, token

    def __init__(self, check):
        self.check = check

    def __enter__(self):
        self.token = checks.set((*checks.get(), self.check))

    def __exit__(self, *exception):
        checks.reset(self.token)


def poll():
    """Raises if Ctrl-C was pressed, or if a watcher wants the work to end."""
    PyErr_CheckSignals()
    waiting = checks.get()
    if waiting:
        token = checks.set(())  # a check may do work of its own, which must not call it again
        try:
            for check in waiting:
                check()
        finally:
            checks.reset(token)


cdef int poll_without_gil() except -1 nogil:
    with gil:
        poll()
    return 0
