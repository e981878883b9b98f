"""A problem's solution, as text or as JSON."""

from collections.abc import Callable, Sequence
from functools import cache

from dlx_core import Problem
from dlx_core._words import comment_lines

from .._status import printable
from .destination import to_json

Formatter = Callable[[Sequence[int]], str]


def formatter_for(problem: Problem, json: bool, terminal: bool) -> Formatter:
    return _as_json(problem) if json else _as_text(problem, terminal)


def _as_json(problem: Problem) -> Formatter:
    if problem.costs is not None or problem.constraints:
        return lambda solution: to_json({"options": solution, **problem.describe(solution)}) + "\n"
    template = cache(lambda size: '{"options": [' + ", ".join(["%d"] * size) + "]}\n")
    return lambda solution: template(len(solution)) % tuple(solution)


def _as_text(problem: Problem, terminal: bool) -> Formatter:
    """Write a solution as its options and then its comments, with a blank line before all but the first."""
    shown: Callable[[str], str] = _for_terminal if terminal else str
    line = cache(lambda option: shown(problem.option_text(option)))
    described = problem.costs is not None or problem.constraints
    gap = ""

    def text(solution: Sequence[int]) -> str:
        nonlocal gap
        lines = "\n".join(map(line, solution)) or "| no options"
        if described:
            for comment in comment_lines(problem.describe(solution)):
                lines += "\n" + shown(comment)
        before = gap
        gap = "\n"
        return f"{before}{lines}\n"

    return text


def _for_terminal(line: str) -> str:
    """A colour may be any byte, and a terminal may take one that is not UTF-8 for a control code too."""
    return printable(line.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))
