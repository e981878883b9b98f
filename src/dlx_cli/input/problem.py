"""Reads a DLX file within a command's time limit."""

from time import process_time

from dlx_core import GaveUp, Problem
from dlx_core._runtime.budget import Budget

from .._flags import Syntax

_NOTICEABLE = 0.1  # seconds; a file that is read sooner is searched, however short the limit


def read_problem(file: str, loop: bool, format: Syntax, timeout: float | None) -> tuple[Problem, Budget]:
    """The problem, and the command's budget, to which the reading is charged. Waiting for a pipe does not count."""
    if timeout is None:
        return Problem.read(file, loop=loop, format=format.value), Budget()
    reading = Budget(max(timeout, _NOTICEABLE), clock=process_time)
    try:
        with reading.watching():
            problem = Problem.read(file, loop=loop, format=format.value)
    except GaveUp as error:
        raise GaveUp(f"gave up after {timeout:g} s, while reading the file", error.stats) from None
    budget = Budget(timeout)
    if reading.elapsed() >= _NOTICEABLE:
        budget.started -= reading.elapsed()
    return problem, budget
