"""Finds what all solutions share, by asking one learn engine for a counter-example to each guess.

Options and facts are both *atoms* here, with the numbers and literals that `_engines/deduction/trail.pxd` describes.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, cast

from dlx_core._engines.learn.search import Learn
from dlx_core._entries import Solution
from dlx_core._model import Model
from dlx_core._runtime.run import Run


class Forced(NamedTuple):
    """Each set has options, by their numbers, and colours, as `Coloured(item, colour)`."""

    always: frozenset[Hashable]  # in every solution
    never: frozenset[Hashable]  # in none


def solution_with(run: Run, literals: Iterable[int]) -> Solution | None:
    """A solution in which these literals hold, as well as the run's assumptions."""
    engine = learn_of(run)
    engine.start(run.arguments.chosen, run.arguments.forbidden)
    engine.assume_atoms(literals)
    while not run.step(engine, 1, keep_solutions=True) and not engine.count:
        run.check()
    found = engine.take()
    return found[0] if found else None


def learn_of(run: Run) -> Learn:
    return cast(Learn, run.team.engine("learn"))


def true_atoms(model: Model, solution: Solution) -> set[int]:
    return {*solution, *(model.n_options + column for column in model.given(solution))}


def forced_literals(run: Run, atoms: Sequence[int], proved: list[int]) -> bool:
    """Appends to `proved` each literal of these atoms that holds in every solution. Says if there is any solution."""
    model, first = run.cache.model, solution_with(run, ())
    if first is None:
        return False
    run.stats.count = 1
    true = true_atoms(model, first)
    # A true atom rules out many others, so those come first.
    guesses = dict.fromkeys(sorted((2 * atom + (atom not in true) for atom in atoms), key=lambda literal: literal & 1))
    for guess in list(guesses):
        if guess not in guesses:
            continue
        run.check()
        other = solution_with(run, [guess ^ 1])
        if other is None:
            proved.append(guess)
            continue
        now_true = true_atoms(model, other)
        for atom in true ^ now_true:
            guesses.pop(2 * atom + (atom not in true), None)
    return True
