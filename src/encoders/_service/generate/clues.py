"""The questions that the generator asks about a draft, for each of the ways in which its clues can be removed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple, cast

from dlx_core.polling import poll

from ...kit import BoardKind, Cell, Clue, Draft, Encoding, Kind, Plan
from .. import parts
from ..search import Search

Group = tuple[Cell, ...]  # the places of clues that the symmetry takes to each other, which stay or go together

_NODES_FOR_A_CELL = 5


class Survey(NamedTuple):
    doubt: int  # how many options of one solution some other solution does without
    answers: list[Any]  # two answers, or the only one


class Clued:
    """A draft whose clues all stay."""

    def __init__(self, kind: Kind[Any], draft: Draft[Any], plan: Plan, search: Search) -> None:
        self.kind, self.draft, self.plan, self.search = kind, draft, plan, search
        self.groups: list[Group] = []  # the clues that may go
        # Even a search that never has to guess spends some nodes on each cell.
        self.max_nodes = draft.max_nodes and draft.max_nodes + _NODES_FOR_A_CELL * plan.rows * plan.cols

    def puzzle(self, groups: Sequence[Group]) -> Any:
        """The puzzle that has just these of the `groups`."""
        return self.draft.puzzle

    def answers(self, groups: Sequence[Group], limit: int) -> list[Any] | None:
        """That puzzle's answers, up to a limit; or None if the search takes too long."""
        poll()
        with self.search.budget.question(self.max_nodes) as limits:
            return list(parts.answers(self.kind, self.puzzle(groups), limit, Search(limits, perf_counter())))
        return None

    def survey(self, most: float) -> Survey | None:
        """How much of the draft's answer is in doubt; or None if it has no answer, or more doubt than `most`."""
        if not self.draft.climbs:
            answers = self.answers(self.groups, 2)
            return Survey(len(answers) - 1, answers) if answers else None
        encoding = self._encoding()
        encoding = replace(encoding, problem=encoding.solver(), engine="learn")
        found = self._search(encoding, 1)
        if not found:
            return None
        first, sure = found[0], set(found[0])
        for option in first:
            if option in sure:
                others = self._search(encoding, 1, [option])
                sure.intersection_update(*others or ())
                if others is None or len(first) - len(sure) > most:
                    return None
                found += others
        shown = self.plan.random.sample([first, self.plan.random.choice(found[1:])], 2) if found[1:] else [first]
        return Survey(len(first) - len(sure), list(map(encoding.decode, shown)))

    def _encoding(self) -> Encoding:
        """The problem of the draft with all its clues."""
        (encoding,) = self.kind.parts(self.puzzle(self.groups))
        return encoding

    def _search(self, encoding: Encoding, limit: int, without: Iterable[int] = ()) -> list[Any] | None:
        """Solutions that do without these options, up to a limit; or None if the search takes too long."""
        poll()  # a short search reports no progress of its own
        with self.search.asking(encoding, self.max_nodes) as keywords:
            keywords["forbidden"] = [*encoding.forbidden, *without]
            return list(encoding.problem.solutions(limit, **keywords))
        return None

    def can_lose(self, group: Group, others: Sequence[Group]) -> bool:
        """Whether the other groups are shown to leave one answer, given that they do together with this one."""
        return len(self.answers(others, 2) or ()) == 1

    def _complete_groups(self, places: Iterable[Cell]) -> list[Group]:
        """A clue is used only if all its images are clues too."""
        images = self.draft.images or self.plan.images
        orbits: dict[frozenset[Cell], list[Cell]] = {}
        for place in places:
            orbits.setdefault(images(place), []).append(place)
        return [tuple(group) for orbit, group in orbits.items() if set(group) == orbit]


class Erased(Clued):
    """A draft whose clues are removed from its board. Each question is a problem of its own."""

    def __init__(self, kind: Kind[Any], draft: Draft[Any], plan: Plan, search: Search) -> None:
        super().__init__(kind, draft, plan, search)
        self.board = cast(BoardKind[Any], kind).board(draft.puzzle)
        self.groups = self._complete_groups(self.board.clues)

    def puzzle(self, groups: Sequence[Group]) -> Any:
        kept = self.board.only(cell for group in groups for cell in group)
        return cast(BoardKind[Any], self.kind).assemble(replace(self.board, clues=kept.clues), **self.plan.flags)


class Switched(Clued):
    """A draft whose clues are assumptions. One solver is asked all the questions, and keeps what it learns."""

    def __init__(self, kind: Kind[Any], draft: Draft[Any], plan: Plan, search: Search) -> None:
        super().__init__(kind, draft, plan, search)
        switches = kind.switches(draft.puzzle)
        if switches is None:
            raise TypeError(f"{kind.name} is a Setter, so it must give its clues through switches()")
        encoding, clues = switches
        self.encoding = replace(encoding, problem=encoding.solver())
        self.groups = self._complete_groups(dict.fromkeys(clue.cell for clue in clues))
        group_of = {cell: group for group in self.groups for cell in group}
        self.clues: dict[Group, list[Clue]] = {group: [] for group in self.groups}
        for clue in clues:
            if clue.cell in group_of:
                self.clues[group_of[clue.cell]].append(clue)

    def puzzle(self, groups: Sequence[Group]) -> Any:
        return self.kind.keep(self.draft.puzzle, [cell for group in groups for cell in group])

    def answers(self, groups: Sequence[Group], limit: int) -> list[Any] | None:
        solutions = self._search(self.encoding, limit, self._breaking(groups))
        return None if solutions is None else list(map(self.encoding.decode, solutions))

    def can_lose(self, group: Group, others: Sequence[Group]) -> bool:
        # A second answer would have to break one of the clues that go, in at least one of its parts.
        breaking = self._breaking(others)
        return all(self._search(self.encoding, 1, [*breaking, *clue.agree]) == [] for clue in self.clues[group])

    def _encoding(self) -> Encoding:
        return replace(self.encoding, forbidden=[*self.encoding.forbidden, *self._breaking(self.groups)])

    def _breaking(self, groups: Sequence[Group]) -> list[int]:
        """The options that break these clues."""
        return [option for group in groups for clue in self.clues[group] for option in clue.disagree]


BY_THINNING: dict[str, type[Clued]] = {"none": Clued, "erase": Erased, "switch": Switched}
