"""Takes a kind's drafts to finished puzzles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from random import Random
from time import perf_counter
from typing import Any

from dlx_core import GaveUp, InputError
from dlx_core.polling import poll

from ..._registry import kind_named, kinds
from ...kit import Doubt, Draft, Kind, Plan, Setter, check_size
from ...kit._plan import SYMMETRIES
from ..search import Search
from .clues import BY_THINNING, Clued, Group

_SQUARE_ONLY = ("diagonal", "quarter")
_MAX_SIDE = 100
# After so many drafts and changes, or so many for each cell, the size and symmetry are taken to allow no puzzle.
_TRIES, _TRIES_FOR_A_CELL = 2000, 30
_DRAFTS, _DRAFTS_FOR_A_CELL = 30, 10  # the same for fresh drafts alone
_STALLS_FOR_A_CELL = 2  # a draft is dropped after so many changes that did not bring it nearer to one answer
_TOLERANCE = 2.0  # the doubt that a change may add, on average, so that the search can leave a dead end
_REPEATS = 50  # after so many puzzles in a row that were made before, there are taken to be no others


class Generator:
    """A source of different puzzles of one kind, size and symmetry. The seed fixes them all.

    `timeout` is for each puzzle. `progress` is often told, in a few words, what is being done; it may raise an error.
    """

    def __init__(
        self,
        kind: Kind[Any],
        rows: int | None,
        cols: int | None,
        seed: int | None,
        symmetry: str,
        flags: Mapping[str, Any],
        timeout: float | None = None,
        progress: Callable[[str], object] | None = None,
    ) -> None:
        if not isinstance(kind, Setter):
            setters = [name for name in kinds() if isinstance(kind_named(name), Setter)]
            raise InputError(f"{kind.name} puzzles cannot be generated; these can: {', '.join(setters)}")
        rows = kind.usual_side if rows is None else rows
        cols = rows if cols is None else cols
        check_size(rows, cols, limit=_MAX_SIDE)
        if symmetry not in SYMMETRIES:
            raise InputError(f"unknown symmetry {symmetry!r}; choose from {', '.join(SYMMETRIES)}")
        if symmetry not in kind.symmetries:
            raise InputError(f"{kind.name} cannot have the symmetry {symmetry!r}; it has {', '.join(kind.symmetries)}")
        if symmetry in _SQUARE_ONLY and rows != cols:
            raise InputError(f"the symmetry {symmetry!r} needs a square grid")
        self.kind, self.timeout, self.progress = kind, timeout, progress
        self.plan = Plan(rows, cols, Random(seed), symmetry, kind.settings(flags))
        self._name = f"{rows}x{cols} {kind.name}"
        self._doing = "drafting"
        self._tries_left = 0

    def puzzles(self, count: int) -> Iterator[Any]:
        """Lazily, so many different puzzles."""
        if count < 1:
            raise InputError("ask for at least one puzzle")
        made: list[Any] = []  # a puzzle need not be hashable
        for _ in range(count):
            made.append(self._another(made))
            yield made[-1]

    def _another(self, made: Sequence[Any]) -> Any:
        keywords: dict[str, Any] = {} if self.timeout is None else {"timeout": self.timeout}
        if progress := self.progress:
            keywords["progress"] = lambda stats: progress(self._doing)
        search = Search(keywords, perf_counter())
        self._tries_left = max(_TRIES, _TRIES_FOR_A_CELL * self.plan.rows * self.plan.cols)
        try:
            with search.budget.watching():
                for _ in range(_REPEATS):
                    clued = self._unique(search)
                    if clued is None:
                        break
                    puzzle = clued.puzzle(self._thinned(clued))
                    if puzzle not in made:
                        return puzzle
        except GaveUp as error:
            if self.timeout is None:
                raise
            raise GaveUp(f"no puzzle was finished in {self.timeout:g} s", error.stats) from None
        if made:
            raise InputError(f"found only {len(made)} different {self._name} puzzles; try a larger size")
        raise InputError(f"found no {self._name} with one answer; try another size or less symmetry")

    def _spend_a_try(self) -> bool:
        poll()
        self._tries_left -= 1
        return self._tries_left >= 0

    def _unique(self, search: Search) -> Clued | None:
        """A draft that has one answer, unless the tries run out."""
        is_cheap = type(self.kind).draft is Setter.draft  # a draft from `fully_clued` takes no search
        for _ in range(_TRIES if is_cheap else _DRAFTS + _DRAFTS_FOR_A_CELL * self.plan.rows * self.plan.cols):
            if not self._spend_a_try():
                break
            self._doing = "drafting"
            draft = self.kind.draft(self.plan)
            if draft is not None and (clued := self._mended(draft, search)):
                return clued
        return None

    def _clued(self, draft: Draft[Any], search: Search) -> Clued:
        return BY_THINNING[draft.thinning](self.kind, draft, self.plan, search)

    def _mended(self, draft: Draft[Any], search: Search) -> Clued | None:
        """Change the draft where its answers differ until it has one. A change that adds much doubt is undone."""
        clued = self._clued(draft, search)
        survey = clued.survey(inf)
        least, stalls = inf, 0
        while survey is not None and survey.doubt:
            draft, self._doing = clued.draft, "changing a draft that has several answers"
            least, stalls = min(least, survey.doubt), 0 if survey.doubt < least else stalls + 1
            if draft.mend is None or (draft.climbs and stalls > _STALLS_FOR_A_CELL * self.plan.rows * self.plan.cols):
                return None
            changed = draft.mend(self._doubt(draft.puzzle, *survey.answers))
            if changed is None or not self._spend_a_try():
                return None
            candidate = self._clued(changed, search)
            most = survey.doubt + self.plan.random.expovariate(1 / _TOLERANCE) if draft.climbs else inf
            if found := candidate.survey(most):
                clued, survey = candidate, found
        return None if survey is None else clued

    def _doubt(self, puzzle: Any, answer: Any, other: Any) -> Doubt:
        picture = self.kind.render(puzzle, answer, other)
        return Doubt(sorted(picture.marked_cells.union(*picture.marked_lines)) or self.plan.cells(), answer)

    def _thinned(self, clued: Clued) -> list[Group]:
        """The clues that are left when each group in turn goes if it can."""
        waiting = self.plan.random.sample(clued.groups, len(clued.groups))
        waiting.sort(key=lambda group: group[0] not in clued.draft.last)
        kept: list[Group] = []
        while waiting:
            self._doing = f"removing clues, {len(clued.groups) - len(waiting)} of {len(clued.groups)} tried"
            group = waiting.pop()
            if not clued.can_lose(group, kept + waiting):
                kept.append(group)
        return kept
