"""Random answers that obey some rules.

A search's own first answer is a dull one, such as a grid with no shade. So each variable gets a random *wish*, and the
wishes are granted in random order, each if the rules allow it together with those before.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from dlx_core import GaveUp
from dlx_core.polling import poll

from .._answers import Cell
from .._encoding import Clue, Encoding
from .._plan import Doubt, Draft, Plan
from .._rules import Model, Variables, side_by_side
from .._rules.model import Answer
from .._rules.rule import Ints

L = TypeVar("L")
P = TypeVar("P")

Shares = float | Mapping[str, float]

_WISH = "a wish"
_NODES_TO_START = 20_000
_NODES_FOR_A_WISH = 400
_WISHES_TO_CHANGE = 12  # where variables have no cells, so that a change cannot be local
_TRIES_TO_CHANGE = 20


class Sketch(NamedTuple):
    """A random answer."""

    answer: Any
    values: dict[str, Ints]  # of the variables, under their keys in the answer, or under "" if it has none


def random_answer(plan: Plan, encoding: Encoding, max_nodes: int = _NODES_TO_START) -> Any | None:
    """The first answer of a shuffled search, or None. This suits problems whose answers are all alike, as sudokus."""
    seed = plan.random.getrandbits(31)
    try:
        return next(encoding.answers(1, seed=seed, max_nodes=max_nodes, progress=lambda stats: poll()), None)
    except GaveUp:
        poll()
        return None


def state_symmetry(plan: Plan, model: Model, grid: Variables) -> None:
    """State the rule that a grid of variables has the plan's symmetry."""
    pairs = [(cell, min(plan.images(cell))) for cell in plan.cells() if cell != min(plan.images(cell))]
    if pairs:
        scope = side_by_side([grid[list(cells)] for cells in zip(*pairs)])
        model.table(scope, [(value, value) for value in grid.values], rule="the grid is symmetric")


class _Granter:
    """One solver, and its latest solution, which obeys every wish that was granted."""

    def __init__(self, encoding: Encoding, forbidden: list[int]) -> None:
        self.solver, self.forbidden = encoding.solver(), forbidden
        self.solution: set[int] = set()

    def _solve(self, breaking: list[int], max_nodes: int) -> bool:
        poll()
        try:
            found = self.solver.first(
                forbidden=self.forbidden + breaking, engine="learn", max_nodes=max_nodes, progress=lambda stats: poll()
            )
        except GaveUp:
            poll()  # raises again if it was the generator's time that ran out
            return False
        if found is not None:
            self.solution = set(found)
        return found is not None

    def start(self) -> bool:
        return self._solve([], _NODES_TO_START)

    def grant(self, wishes: Sequence[Clue]) -> None:
        """Grant them all at once if possible, and otherwise each half in turn."""
        breaking = [option for wish in wishes for option in wish.disagree]
        if self.solution.isdisjoint(breaking) or self._solve(breaking, _NODES_FOR_A_WISH + len(self.solution)):
            self.forbidden += breaking
        elif len(wishes) > 1:
            self.grant(wishes[: len(wishes) // 2])
            self.grant(wishes[len(wishes) // 2 :])


def _changing(plan: Plan, variables: Variables, near: Collection[Cell]) -> Any:
    """Which of the variables get new wishes in a change near some cells."""
    changing = np.zeros(variables.shape, bool)
    if variables.shape[:2] == (plan.rows, plan.cols):
        for cell in near:
            changing[cell] = True
    else:
        changing.put(plan.random.sample(range(changing.size), min(changing.size, _WISHES_TO_CHANGE)), True)
    return changing.ravel()


def sketch(
    plan: Plan,
    rules: Callable[[Model], Answer],
    share: Shares = 0.5,
    like: Sketch | None = None,
    near: Collection[Cell] = (),
) -> Sketch | None:
    """A random answer to the rules that the function states, or None if none is found soon.

    Of the variables with two values, `share` wish for the higher. If the answer is a mapping, its parts get their
    wishes in turn, and `share` may have a number for each part that is to have any. With `like`, an earlier sketch is
    kept as far as the rules allow, except in the cells `near`.
    """
    model, random = Model(switching=True), plan.random
    answer = rules(model)
    parts = dict(answer) if isinstance(answer, Mapping) else {"": answer}
    shares = share if isinstance(share, Mapping) else dict.fromkeys(parts, share)
    old: list[Cell] = []  # a wish is known by the number of its part and of its variable
    new: list[Cell] = []
    for number, (key, chance) in enumerate(shares.items()):
        variables, values = parts[key].reshape(-1), parts[key].values
        present = np.flatnonzero(variables.allowed().any(axis=1))
        if len(values) == 2:
            wished = np.array([values[random.random() < chance] for _ in present], int)
        else:
            wished = np.array([random.choice(values) for _ in present], int)
        is_new = np.ones(len(present), bool)
        if like is not None and like.values[key].shape == parts[key].shape:
            is_new = _changing(plan, parts[key], near)[present]
            wished = np.where(is_new, wished, like.values[key].take(present))
        model.given(variables[present], wished, clues=[Clue(_WISH, (number, k)) for k in range(len(present))])
        for k in random.sample(range(len(present)), len(present)):
            (new if is_new[k] else old).append((number, k))

    encoding, switches = model.encoding(answer), model.switches()
    wishes = {clue.cell: clue for clue in switches if clue.name == _WISH}
    granter = _Granter(encoding, [option for clue in switches if clue.name != _WISH for option in clue.disagree])
    if not granter.start():
        return None
    granter.grant([wishes[key] for key in old])
    for wish in new:
        granter.grant([wishes[wish]])
    solution = sorted(granter.solution)
    return Sketch(encoding.decode(solution), {key: part.read(solution) for key, part in parts.items()})


def draft_from_rules(
    plan: Plan,
    layout: L,
    rules: Callable[[L, Model], Answer],
    clued: Callable[[L, Any], Draft[P] | None],
    share: Shares = 0.5,
    changed: Callable[[L, Cell], L] = lambda layout, cell: layout,
) -> Draft[P] | None:
    """A draft whose clues are read off a sketch. It is mended by sketching again around a cell that is in doubt.

    `layout` is whatever comes before the answer, such as walls or rooms, and `changed` may alter it near a cell.
    `clued` takes a layout and an answer to a draft, or to None if the answer is too dull.
    """

    def drafted(layout: L, like: Sketch | None, near: Collection[Cell]) -> Draft[P] | None:
        found = sketch(plan, lambda model: rules(layout, model), share, like, near)
        draft = None if found is None else clued(layout, found.answer)
        if draft is None:
            return None

        def mend(doubt: Doubt) -> Draft[P] | None:
            for _ in range(_TRIES_TO_CHANGE):
                cell = plan.random.choice(doubt.cells)
                near = plan.around(plan.images(cell), plan.random.choice((1, 1, 2)))
                mended = drafted(changed(layout, cell), found, near)
                if mended is not None and mended.puzzle != draft.puzzle:
                    return mended
            return None

        return replace(draft, mend=mend)

    return drafted(layout, None, ())
