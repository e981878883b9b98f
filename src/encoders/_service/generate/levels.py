"""Steers the generator to a level of difficulty."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from typing import Any

from dlx_core import InputError

from ..grading import LEVELS, Grade
from .clues import Clued, Group
from .workshop import Workshop

# After so many gradings, and at least so many fresh drafts, the level is taken to be out of reach.
_GRADINGS, _DRAFTS = 400, 8
_GRADINGS_FAR_OFF = 150  # in place of those gradings, as long as no puzzle has come within one level
_STALLS = 12  # a draft is dropped after so many changes that did not bring it nearer to the level
_FIRST_BOLDNESS = dict(zip(LEVELS, (0.125, 0.375, 0.625, 0.75)))
_STEP = 0.125  # of the plan's boldness, after a draft that missed the level


class Steering:
    """The search for one puzzle of a level."""

    def __init__(self, workshop: Workshop, level: str) -> None:
        self.workshop, self.level = workshop, level
        self.seen: set[str] = set()  # the levels that finished puzzles had

    def puzzle(self) -> Any | None:
        """A puzzle of the level, or None if there is no draft with one answer."""
        workshop, boldness, drafts = self.workshop, _FIRST_BOLDNESS[self.level], 0
        earlier, gradings = workshop.gradings, _GRADINGS_FAR_OFF
        while drafts < _DRAFTS or workshop.gradings - earlier < gradings:
            workshop.plan, drafts = replace(workshop.plan, boldness=boldness), drafts + 1
            clued = workshop.unique()
            if clued is None:
                if boldness == 0.5:
                    break
                boldness = 0.5
                continue
            puzzle, graded = self._thinned(clued) if clued.groups else self._varied(clued)
            if not (miss := self._miss(graded)):
                return puzzle
            self.seen.add(graded.level)
            if abs(miss) == 1:
                gradings = _GRADINGS
            workshop.stage = f"draft {drafts} was {graded.level}; "
            boldness = min(max(boldness + (_STEP if miss < 0 else -_STEP), 0), 1)
        if not self.seen:
            return None
        plan, seen = workshop.plan, " or ".join(level for level in LEVELS if level in self.seen)
        raise InputError(
            f"found no {self.level} {plan.rows}x{plan.cols} {workshop.kind.name}: those that were tried were {seen}; "
            "try another size, level or seed"
        )

    def _miss(self, graded: Grade) -> int:
        """By how many levels a puzzle is too hard; below 0 if it is too easy."""
        return LEVELS.index(graded.level) - LEVELS.index(self.level)

    def _thinned(self, clued: Clued) -> tuple[Any, Grade]:
        """Remove clues while the puzzle is not too hard. Grading is slow, so bisection finds how far that is safe."""
        workshop = self.workshop

        def allows(groups: list[Group]) -> bool:
            return workshop.is_at_most(clued.puzzle(groups), self.level)

        order = workshop.shuffled(clued)
        kept = workshop.thinned(clued, order)
        if self.level != LEVELS[-1] and not allows(kept):
            gone = [group for group in order if group not in kept]
            first_too_hard = bisect_left(range(len(gone)), True, key=lambda k: not allows(kept + gone[k:]))
            if first_too_hard == 0:
                return self._varied(clued)
            tried = order.index(gone[first_too_hard - 1]) + 1
            needed = [group for group in order[: tried - 1] if group in kept]
            kept = workshop.thinned(clued, order[tried:], [*needed, order[tried - 1]], allows)
        return clued.puzzle(kept), self.workshop.graded(clued.puzzle(kept))

    def _varied(self, clued: Clued) -> tuple[Any, Grade]:
        """Make small changes to a draft with all its clues, and keep those that bring it nearer to the level."""
        graded, stalls = self.workshop.graded(clued.puzzle(clued.groups)), 0
        while self._miss(graded) and clued.draft.mend and stalls < _STALLS:
            stalls += 1
            if changed := self.workshop.varied(clued):
                new = self.workshop.graded(changed.puzzle(changed.groups))
                gain = (graded.difficulty - new.difficulty) * self._miss(graded)
                if gain > 0 and self._miss(new) * self._miss(graded) >= 0:
                    clued, graded, stalls = changed, new, 0
                elif gain == 0:
                    clued = changed
        return clued.puzzle(clued.groups), graded
