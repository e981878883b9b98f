"""The questions of the screen Solve."""

from __future__ import annotations

from collections.abc import Iterator

from ..._result import Result
from ..._service.explain import explain
from ..._service.solving import Count, Unique
from ..job import Job, Line, in_digits
from ..messages import About
from ..opening import opened, opened_or_drafted
from ..pictures import shown
from . import problems


def read(job: Job, about: About) -> Iterator[Line]:
    """Only whether the puzzle can be read, so that a form can show the error beside its fields."""
    if about.puzzle.kind in problems.FLAGS:
        problems.read(job, about.puzzle)
    else:
        opened_or_drafted(job, about.puzzle)
    yield {}


def solve(job: Job, about: About) -> Iterator[Line]:
    if about.puzzle.kind in problems.FLAGS:
        yield from problems.solve(job, about.puzzle)
        return
    found = opened(job, about.puzzle)
    yield {"pictures": [shown(found.picture)], "about": job.about}
    result = job.ask(Unique(), found.kind, found.puzzle)
    scores = [f"{name.replace('_', ' ')}: {value}" for name, value in (result.extras or {}).items()]
    yield {**outcome(job, result), "pictures": list(map(shown, result.pictures())), "remarks": scores}
    if result.status == "no-solution":
        yield {**clash(job, result), "pictures": list(map(shown, result.pictures()))}


def outcome(job: Job, result: Result) -> Line:
    """How many answers there are, as far as is known."""
    if result.status == "gave-up":
        return {"verdict": "unknown" if result.answer is None else "some", "note": job.out_of_time}
    return {"verdict": "none" if result.status == "no-solution" else "unique" if result.unique else "several"}


def remarks(job: Job, result: Result) -> Line:
    """The lines that the command line prints below a picture."""
    lines = result.remarks or ["this puzzle has no answer"] * (result.status == "no-solution")
    return {"remarks": lines, "error": job.out_of_time if result.status == "gave-up" else None}


def clash(job: Job, result: Result) -> Line:
    """Give a result without an answer the clues that clash, which its pictures then mark, and put them in words."""
    search = job.search()
    with search.budget.watching():
        explain(result, result.kind, result.puzzle, search)
    if result.argument:
        return {"remarks": result.argument}
    if not result.clash:
        return {"remarks": ["the rules allow none on this grid"]}
    return {"remarks": ["these clash:", *(f"  {name}" for name in result.clash)]}


def count(job: Job, about: About) -> Iterator[Line]:
    if about.puzzle.kind in problems.FLAGS:
        yield from problems.count(job, about.puzzle)
        return
    found = opened(job, about.puzzle)
    result = job.ask(Count(), found.kind, found.puzzle)
    yield {"error": job.out_of_time} if result.count is None else {"count": in_digits(result.count)}
