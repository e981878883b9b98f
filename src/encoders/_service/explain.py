"""Names the clues that clash in a puzzle without an answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from dlx_core._questions.conflict import minimal_conflict, places_using

from .._result import Result
from ..kit import Clue, Encoding, Kind
from .parts import answers
from .search import Search


def _clashing_clues(encoding: Encoding, clues: Sequence[Clue], search: Search) -> list[Clue]:
    solver = encoding.solver()

    def conflict_among(some: Sequence[Clue]) -> list[int] | None:
        with search.asking(encoding) as keywords:
            keywords["forbidden"] = [*encoding.forbidden, *(option for clue in some for option in clue.disagree)]
            failed = solver._failed_assumptions(keywords)
        return None if failed is None else places_using(failed, [clue.disagree for clue in some])

    return minimal_conflict(_whole_clues(clues), conflict_among)


def _whole_clues(parts: Sequence[Clue]) -> list[Clue]:
    """Join the parts of each clue, which share its name and its cell, so that they are switched on together."""
    breaking: dict[tuple[str, tuple[int, int]], list[int]] = {}
    for part in parts:
        breaking.setdefault((part.name, part.cell), []).extend(part.disagree)
    return [Clue(name, cell, disagree=options) for (name, cell), options in breaking.items()]


def _clashing_items(result: Result, encoding: Encoding, search: Search) -> list[str]:
    """Also give the result a colouring, if the encoding knows where its items are and there is one."""
    encoding = encoding.standalone()
    problem: Any = encoding.problem
    describe = encoding.describe or (lambda item: f"the item {item}")
    among = [item for item in problem.primary if describe(item) is not None]
    if encoding.cell_of is None:
        with search.asking(encoding) as keywords:
            items = problem.explain(among=among, **keywords) or ()
    else:
        from dlx_core._questions.reasons import why_unsolvable

        from .colouring import colouring

        reason = why_unsolvable(problem, search.budget, among)
        assert reason is not None
        items = reason.items
        if reason.refutation is not None:
            result.colouring, result.argument = colouring(reason.refutation, encoding.cell_of, describe)
    return [words for words in map(describe, items) if words is not None]


def _by_numbers(name: str) -> str:
    """A sort key that puts row 2 before row 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


def explain(result: Result, kind: Kind[Any], puzzle: Any, search: Search) -> None:
    """Give the result clues that cannot all hold. If there are none, the rules allow no answer on this grid.

    For a puzzle that is one problem, the set is minimal. For several, it is the union of their minimal sets.
    A board that has no clues to switch off may also get a colouring.
    """
    switches = kind.switches(puzzle)
    if switches is not None:
        clues = _clashing_clues(*switches, search)
    elif (given := kind.clues(puzzle)) is not None:

        def conflict_among(some: Sequence[Clue]) -> range | None:
            solvable = list(answers(kind, kind.keep(puzzle, [clue.cell for clue in some]), 1, search))
            return None if solvable else range(len(some))

        clues = minimal_conflict(given, conflict_among)
    else:
        names = (name for part in kind.parts(puzzle) for name in _clashing_items(result, part, search))
        result.clash, result.clash_cells = sorted(dict.fromkeys(names), key=_by_numbers), []
        return
    result.clash, result.clash_cells = [clue.name for clue in clues], [clue.cell for clue in clues]
