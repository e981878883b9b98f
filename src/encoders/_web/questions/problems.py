"""Exact-cover problems, from a DLX file or a matrix. They have no picture, so their solutions are shown as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dlx_core import InputError, Problem
from dlx_core._questions.reasons import why_unsolvable
from dlx_core._questions.refutation import weights_in_words
from dlx_core._words import comment_lines

from ...kit import Flag, counted
from ..catalogue import checked_flags
from ..job import Job, Line, in_digits
from ..messages import About, Puzzle

FLAGS = {
    "dlx": [Flag("loop", bool, "Apply Knuth's loop convention to a file without directives.", False)],
    "matrix": [],
}
_EXAMPLES = {
    "dlx": "| Knuth's example: the items, and then an option on each line\nA B C D E F G\n"
    "C E F\nA D G\nB C F\nA D\nB G\nD E G\n",
    "matrix": "0 0 1 0 1 1 0\n1 0 0 1 0 0 1\n0 1 1 0 0 1 0\n1 0 0 1 0 0 0\n0 1 0 0 0 0 1\n0 0 0 1 1 0 1\n",
}
_RULES = {
    "dlx": "Choose options of a DLX file so that each primary item is covered exactly once, or within its bounds.",
    "matrix": "Choose rows of a matrix of 0 and 1 so that each column has exactly one 1.",
}
_TITLES = {"dlx": "DLX file", "matrix": "Matrix"}
RECORDS: list[Line] = [
    {"name": name, "family": "Exact cover", "rules": rules, "full_rules": rules, "also": [], "modes": ["solve"]}
    | {"example": _EXAMPLES[name], "title": _TITLES[name], "is_problem": True}
    for name, rules in _RULES.items()
]


def read(job: Job, given: Puzzle) -> Problem:
    loop = checked_flags(FLAGS[given.kind], given.flags).get("loop", False)
    try:
        with job.reading():
            text = _EXAMPLES[given.kind] if given.text is None else given.text
            problem = Problem.parse(text, loop=loop, format=given.kind)
    except InputError as error:
        raise InputError(error.cause, line=error.line) from None
    job.about["warnings"] = [warning.replace("<input>:", "line ", 1) for warning in job.about["warnings"]]
    items = counted(len(problem.primary) + len(problem.secondary), "item")
    job.about["has_costs"] = problem.costs is not None
    job.about["rules"] = [_RULES[given.kind], f"This one has {items} and {counted(len(problem.options), 'option')}."]
    return problem


def reads(job: Job, given: Puzzle) -> bool:
    """Any one line is a DLX file, but without an option it is hardly meant as one."""
    with suppress(InputError):
        return len(read(job, given).options) > 0
    return False


def solve(job: Job, given: Puzzle) -> Iterator[Line]:
    problem, found = read(job, given), []
    for solution in problem.solutions(2, **job.keywords()):
        found.append(solution)
        yield {"listings": [_listing(problem, one, other) for one, other in zip(found, reversed(found))]}
    if found:
        yield {"verdict": "unique" if len(found) == 1 else "several"}
        return
    yield {"verdict": "none"}
    reason = why_unsolvable(problem, job.budget)
    assert reason is not None
    if reason.minimal:
        items = f"These items cannot be covered together: {' '.join(map(str, reason.items))}"
        yield {"remarks": [items if reason.items else "The constraints cannot be met, whichever items are covered."]}
    else:
        yield {"remarks": weights_in_words(reason.refutation)}


def _listing(problem: Problem, solution: Sequence[int], other: Sequence[int]) -> list[tuple[str, bool]]:
    """Each option's text, and whether the other solution lacks it; and then what else is known of the solution."""
    shared = set(other)
    options = [(problem.option_text(option), option not in shared) for option in solution] or [("| no options", False)]
    return [*options, *((comment, False) for comment in comment_lines(problem.describe(solution)))]


def cheapest(job: Job, about: About) -> Iterator[Line]:
    if about.puzzle.kind not in FLAGS:
        raise InputError("only a DLX file has costs")
    problem = read(job, about.puzzle)
    yield {"listings": [_listing(problem, best, best) for best in problem.cheapest(**job.keywords())]}


def count(job: Job, given: Puzzle) -> Iterator[Line]:
    yield {"count": in_digits(read(job, given).count(**job.keywords()))}
