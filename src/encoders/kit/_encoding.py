"""What `Kind.encode` returns: a problem, and the way back from its solutions to answers."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

from dlx_core import Problem, ProblemWarning, Solver
from dlx_core._option_sets import existing_options
from dlx_core._runtime.keywords import AnswerKeywords, Unpack, documents


class Clue(NamedTuple):
    """A clue. In `Kind.switches`, every solution has one of its options `agree` or one of `disagree`."""

    name: str  # for people: "the 3 at row 1, column 2"
    cell: tuple[int, int]
    agree: Sequence[int] = ()  # options that obey the clue; forbidding them demands that it be broken
    disagree: Sequence[int] = ()  # options that break it; forbidding them switches it on


@dataclass(slots=True)
class Encoding:
    """One problem, whose solutions under the assumptions stand one to one for answers."""

    problem: Problem | Solver  # a Solver may serve many puzzles, but only in the thread that made it
    decode: Callable[[Sequence[int]], Any]  # a solution's answer, as plain JSON data
    chosen: Sequence[int] = ()
    forbidden: Sequence[int] = ()
    engine: str = "auto"  # used unless the caller names one
    max_nodes: int | None = None  # the budget of one of `Kind.attempts`
    ranked: bool = False  # the options are in order of promise, so a seed must not shuffle them
    decisive: bool = False  # of an attempt: it has an answer if the puzzle has any
    describe: Callable[[Hashable], str | None] | None = None  # for `explain`: an item in words; None if it is no clue
    keep: Callable[[Sequence[int]], bool] | None = None  # where several solutions stand for an answer, true for one
    cell_of: Callable[[Hashable], tuple[int, int] | None] | None = None  # of a whole board: where an item is drawn
    # Of an attempt: takes one of its answers to another of the puzzle, or to None. If the attempt is decisive and
    # none of its answers has a neighbour, then they must be all that the puzzle has.
    neighbour: Callable[[Any], Any | None] | None = None

    def solver(self) -> Solver:
        """A solver for many questions about the problem."""
        return self.problem if isinstance(self.problem, Solver) else Solver(self.problem)

    @documents(AnswerKeywords)
    def answers(self, limit: int | None = None, **keywords: Unpack[AnswerKeywords]) -> Iterator[Any]:
        """Lazily, every answer or at most `limit`, under the assumptions. The default engine is its own."""
        keywords.setdefault("engine", self.engine)
        solutions = self.problem.solutions(chosen=self.chosen, forbidden=self.forbidden, **keywords)
        if self.keep is None:
            return map(self.decode, islice(solutions, limit))
        return map(self.decode, islice(filter(self.keep, solutions), limit))

    def standalone(self) -> Encoding:
        """The same as a plain `Problem` without assumptions, which can be written to a file. It has no `keep`."""
        base = self.problem.problem if isinstance(self.problem, Solver) else self.problem
        if not len(self.chosen) and not len(self.forbidden):
            return Encoding(base, self.decode, engine=self.engine, describe=self.describe, cell_of=self.cell_of)
        size = len(base.options)
        forbidden = set(existing_options(self.forbidden, size))
        kept = [option for option in range(size) if option not in forbidden]
        # Each chosen option gets a primary item that no other option covers, so every solution must use it.
        chosen = dict.fromkeys(existing_options(self.chosen, size))
        givens = dict(zip(chosen, _unused_names(base)))
        options = [
            [*base.options[option], givens[option]] if option in givens else base.options[option] for option in kept
        ]
        problem = Problem(
            options,
            primary=[*givens.values(), *base.primary],
            secondary=base.secondary,
            bounds=base.bounds,
            costs=None if base.costs is None else [base.costs[option] for option in kept],
            constraints=base.constraints,
        )
        return Encoding(
            problem,
            lambda solution: self.decode([kept[k] for k in solution]),
            engine=self.engine,
            describe=self.describe,
            cell_of=self.cell_of,
        )


def _unused_names(problem: Problem) -> Iterator[str]:
    """The names given1, given2 and so on, without those that the problem's items have."""
    taken = {*problem.primary, *problem.secondary}
    for number in count(1):
        name = f"given{number}"
        if name not in taken:
            yield name


class Parts(Iterator[Encoding]):
    """The parts of a puzzle that may be several problems. Like an `Encoding` it has a `problem`, that of the first."""

    def __init__(self, parts: Iterator[Encoding], first: Callable[[], tuple[Encoding, bool]]) -> None:
        self._parts = parts
        self._first = first

    def __next__(self) -> Encoding:
        return next(self._parts)

    @property
    def problem(self) -> Problem | Solver:
        """What `dlx encode` writes, with a warning if that is not exactly the puzzle."""
        encoding, whole = self._first()
        if not whole:
            cause = "this is the puzzle's first problem, whose solutions do not stand one to one for all its answers"
            warnings.warn(f"{cause}; go through Kind.parts for those", ProblemWarning, stacklevel=2)
        return encoding.problem
