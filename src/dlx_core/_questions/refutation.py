"""Looks for weights on the items that show that there is no solution, and puts that argument into words."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from dlx_core._engines.scout import Steps
from dlx_core._engines.sums.search import Sums, Weights, simplified
from dlx_core._engines.sums.weights import least_total, most_total, refutes
from dlx_core._model import Model
from dlx_core._runtime.run import Run

WORK_OF_A_NODE = 1000  # there is no search tree, so this is how `max_nodes` limits the question


class Refutation(NamedTuple):
    """A proof that a problem has no solution, which a person can check.

    An option weighs the sum of its items, without those to which it gives a colour. So a solution's weight can be added
    up by options or by items, and the two totals cannot agree.
    """

    weights: dict[Hashable, int]  # the items that are left out weigh 0
    modulus: int  # every option weighs a multiple of this, and `least` is no such multiple; 0 if `most` < `least`
    least: int  # the least that the items can weigh if each is used within its bounds
    most: int  # without a modulus: the total of the options that weigh more than 0


def refutation(run: Run, names: Sequence[Hashable]) -> Refutation | None:
    """Call it inside `with run`."""
    model = run.cache.model
    run.stats.engine = Sums.name
    found = run.complete(_simplest_weights(run, model))
    if found is None:
        return None
    assert refutes(model, *found)
    run.finish()
    weights = {names[item]: weight for item, weight in enumerate(found.by_item) if weight}
    return Refutation(weights, found.modulus, least_total(model, found.by_item), most_total(model, *found))


def _simplest_weights(run: Run, model: Model) -> Steps[Weights | None]:
    sums = Sums(model)
    run.team.scouts.append(sums)
    while not sums.over:
        before = sums.work
        sums.advance(run.cache.settings.slice, 0, 0, False)
        run.stats.nodes += (sums.work - before) // WORK_OF_A_NODE
        yield sums.work - before
    return None if sums.found is None else (yield from simplified(model, sums.found))


def argument(
    found: Refutation, option: str = "option", items: str = "items", solution: str = "a solution"
) -> list[str]:
    """The sentences that follow a list of the weights."""
    if found.modulus:
        return [
            f"Every {option} then weighs a multiple of {found.modulus}, and so would {solution}.",
            f"But the {items} that it must cover weigh {found.least}, which is not a multiple of {found.modulus}.",
        ]
    if found.most:
        bound = f"The {option}s that then weigh more than 0 add up to {found.most}"
    else:
        bound = f"No {option} then weighs more than 0"
    return [
        f"{bound}, so {solution} would weigh at most {found.most}.",
        f"But the {items} that it covers would weigh at least {found.least}.",
    ]


def weights_in_words(found: Refutation | None) -> list[str]:
    """The weights of the items, and then the argument."""
    if found is None:
        return []
    by_weight: dict[int, list[Hashable]] = {}
    for item, weight in found.weights.items():
        by_weight.setdefault(weight, []).append(item)
    rows = [f"  {weight}: {' '.join(map(str, items))}" for weight, items in sorted(by_weight.items(), reverse=True)]
    return ["Give these items these weights, and any others 0:", *rows, *argument(found)]
