"""Names the clues that clash in a puzzle without an answer."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

from dlx_core._questions.conflict import minimal_conflict, places_using

from .._result import Result
from ..kit import BoardKind, Clue, Encoding, Kind, Worksheet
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


def _description(encoding: Encoding) -> tuple[Callable[[Hashable], str | None], list[Hashable]]:
    """What puts an item of a standalone encoding in words, and the primary items for which it has any."""
    problem: Any = encoding.problem
    describe = encoding.describe or (lambda item: f"the item {item}")
    return describe, [item for item in problem.primary if describe(item) is not None]


def _described_conflict(encoding: Encoding, search: Search) -> list[str]:
    problem: Any = encoding.problem
    describe, among = _description(encoding)
    with search.asking(encoding) as keywords:
        return list(filter(None, map(describe, problem.explain(among=among, **keywords) or ())))


def _clashing_items(result: Result, encoding: Encoding, search: Search) -> list[str]:
    """Also give the result a colouring, if the encoding knows where its items are and there is one."""
    encoding = encoding.standalone()
    if encoding.cell_of is None:
        return _described_conflict(encoding, search)
    from dlx_core._questions.reasons import why_unsolvable

    from .colouring import colouring

    problem: Any = encoding.problem
    describe, among = _description(encoding)
    reason = why_unsolvable(problem, search.budget, among)
    assert reason is not None
    if reason.refutation is not None:
        result.colouring, result.argument = colouring(reason.refutation, encoding.cell_of, describe)
    return [words for words in map(describe, reason.items) if words is not None]


def _clues_keep_their_places(kind: Kind[Any], puzzle: Any) -> bool:
    """Whether a clue that is switched off still marks its cell, as the number of an island does."""
    if not isinstance(kind, BoardKind) or all(clue_type.removed is None for clue_type in kind.clue_types):
        return False
    return bool(kind.board(puzzle).clues)


def _clashing_rules(sheet: Worksheet, search: Search) -> list[str]:
    """The rules, at single places and about the whole grid, that cannot all hold with every clue switched off."""
    whole = sheet.encoding.standalone()

    def with_only(rules: Sequence[str]) -> Encoding:
        problem: Any = copy.copy(whole.problem)
        problem._rules = tuple(each for each, words in zip(problem._rules, sheet.constraints) if words in rules)
        return replace(whole, problem=problem)

    def conflict_among(rules: Sequence[str]) -> range | None:
        encoding = with_only(rules)
        with search.asking(encoding) as keywords:
            return range(len(rules)) if encoding.problem.first(**keywords) is None else None

    rules = minimal_conflict(dict.fromkeys(sheet.constraints), conflict_among)
    return [*sorted(dict.fromkeys(_described_conflict(with_only(rules), search)), key=_by_numbers), *rules]


def _by_numbers(name: str) -> str:
    """A sort key that puts row 2 before row 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


def explain(result: Result, kind: Kind[Any], puzzle: Any, search: Search) -> None:
    """Give the result clues that cannot all hold. If there are none, the rules allow no answer on this grid.

    Where the places of the clues may be to blame, whatever they say, it gets the rules that clash there instead.
    For a puzzle that is one problem, the set is minimal. For several, it is the union of their minimal sets.
    A board that has no clues to switch off may also get a colouring.
    """
    switches = kind.switches(puzzle)
    if switches is not None:
        clues = _clashing_clues(*switches, search)
        if not clues and _clues_keep_their_places(kind, puzzle) and (sheet := kind.worksheet(puzzle, switching=True)):
            result.clash, result.clash_cells = _clashing_rules(sheet, search), []
            return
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
