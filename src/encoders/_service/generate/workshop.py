"""The steps that take a kind's draft to a puzzle with one answer and few clues."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter
from typing import Any

from dlx_core.polling import poll

from ...kit import Doubt, Draft, Plan, Setter
from ..grading import Grade, grade
from ..search import Search
from .clues import BY_THINNING, Clued, Group

# After so many drafts and changes, or so many for each cell, the size and symmetry are taken to allow no puzzle.
_TRIES, _TRIES_FOR_A_CELL = 2000, 30
_DRAFTS, _DRAFTS_FOR_A_CELL = 30, 10  # the same for fresh drafts alone
_STALLS_FOR_A_CELL = 2  # a draft is dropped after so many changes that did not bring it nearer to one answer
_TOLERANCE = 2.0  # the doubt that a change may add, on average, so that the search can leave a dead end
_TRIES_TO_VARY = 30


class Workshop:
    """The work on one puzzle. `timeout` limits it, and `progress` is often told what is being done."""

    def __init__(
        self, kind: Setter[Any], plan: Plan, timeout: float | None, progress: Callable[[str], object] | None
    ) -> None:
        self.kind, self.plan = kind, plan
        self.stage, self.doing = "", "drafting"
        keywords: dict[str, Any] = {} if timeout is None else {"timeout": timeout}
        if progress is not None:
            keywords["progress"] = lambda stats: progress(self.stage + self.doing)
        self.search = Search(keywords, perf_counter())
        self.gradings = 0  # so far
        self._area = plan.rows * plan.cols
        self._tries_left = 0

    def unique(self) -> Clued | None:
        """A fresh draft that has one answer, unless the tries run out."""
        self._tries_left = max(_TRIES, _TRIES_FOR_A_CELL * self._area)
        is_cheap = type(self.kind).draft is Setter.draft  # a draft from `fully_clued` takes no search
        for _ in range(_TRIES if is_cheap else _DRAFTS + _DRAFTS_FOR_A_CELL * self._area):
            if not self._spend_a_try():
                break
            self.doing = "drafting"
            draft = self.kind.draft(self.plan)
            if draft is not None and (clued := self._mended(draft)):
                return clued
        return None

    def varied(self, clued: Clued) -> Clued | None:
        """A draft with one answer that differs a little from this one, if one is soon found."""
        self._tries_left = _TRIES_TO_VARY
        answers = clued.answers(clued.groups, 1)
        changed = clued.draft.mend(Doubt(self.plan.cells(), answers[0])) if answers and clued.draft.mend else None
        return None if changed is None or changed.puzzle == clued.draft.puzzle else self._mended(changed)

    def _spend_a_try(self) -> bool:
        poll()
        self._tries_left -= 1
        return self._tries_left >= 0

    def _clued(self, draft: Draft[Any]) -> Clued:
        return BY_THINNING[draft.thinning](self.kind, draft, self.plan, self.search)

    def _mended(self, draft: Draft[Any]) -> Clued | None:
        """Change the draft where its answers differ until it has one. A change that adds much doubt is undone."""
        clued = self._clued(draft)
        survey = clued.survey(inf)
        least, stalls = inf, 0
        while survey is not None and survey.doubt:
            draft, self.doing = clued.draft, "changing a draft that has several answers"
            least, stalls = min(least, survey.doubt), 0 if survey.doubt < least else stalls + 1
            if draft.mend is None or (draft.climbs and stalls > _STALLS_FOR_A_CELL * self._area):
                return None
            changed = draft.mend(self._doubt(draft.puzzle, *survey.answers))
            if changed is None or not self._spend_a_try():
                return None
            candidate = self._clued(changed)
            most = survey.doubt + self.plan.random.expovariate(1 / _TOLERANCE) if draft.climbs else inf
            if found := candidate.survey(most):
                clued, survey = candidate, found
        return None if survey is None else clued

    def _doubt(self, puzzle: Any, answer: Any, other: Any) -> Doubt:
        picture = self.kind.render(puzzle, answer, other)
        return Doubt(sorted(picture.marked_cells.union(*picture.marked_lines)) or self.plan.cells(), answer)

    def graded(self, puzzle: Any) -> Grade:
        self.doing, self.gradings = "grading", self.gradings + 1
        graded = grade(self.kind, puzzle, self.search)
        assert graded is not None  # which takes an `at_most`
        return graded

    def is_at_most(self, puzzle: Any, level: str) -> bool:
        self.gradings += 1
        return grade(self.kind, puzzle, self.search, at_most=level) is not None

    def shuffled(self, clued: Clued) -> list[Group]:
        """The groups of clues, in the order in which they are to be tried."""
        groups = self.plan.random.sample(clued.groups, len(clued.groups))[::-1]
        return sorted(groups, key=lambda group: group[0] in clued.draft.last)

    def thinned(
        self,
        clued: Clued,
        groups: Sequence[Group],
        kept: Sequence[Group] = (),
        allows: Callable[[list[Group]], bool] = lambda groups: True,
    ) -> list[Group]:
        """The clues that are left, with `kept`, when each group in turn goes if it can and `allows` the rest."""
        waiting, kept = list(reversed(groups)), list(kept)
        while waiting:
            self.doing = f"removing clues, {len(waiting)} left to try"
            group = waiting.pop()
            if not (clued.can_lose(group, kept + waiting) and allows(kept + waiting)):
                kept.append(group)
        return kept
