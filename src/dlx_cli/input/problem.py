"""Reads a DLX file within a command's time limit."""

from time import process_time

from dlx_core import GaveUp, Problem, Stats
from dlx_core.polling import Watcher

from .._flags import Syntax

_NOTICEABLE = 0.1  # seconds; a file that is read sooner is searched, however short the limit


def read_problem(file: str, loop: bool, format: Syntax, timeout: float | None) -> tuple[Problem, float | None]:
    """The problem, and the seconds left for its search. Waiting for a pipe does not count."""
    if timeout is None:
        return Problem.read(file, loop=loop, format=format.value), None
    start = process_time()

    def check() -> None:
        if process_time() - start > max(timeout, _NOTICEABLE):
            raise GaveUp(f"gave up after {timeout:g} s, while reading the file", Stats())

    with Watcher(check):
        problem = Problem.read(file, loop=loop, format=format.value)
    spent = process_time() - start
    return problem, timeout if spent < _NOTICEABLE else round(max(timeout - spent, 0), 2)
