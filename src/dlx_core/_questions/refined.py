"""Refined counts: the solutions by cost or by size, and the sum of their weights.

Each gives every option a monomial, and asks for the sum over all solutions of the product of their options' monomials.
The race is that of a plain count, with engines that keep a ledger.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from dlx_core._engines.residual import Residual
from dlx_core._engines.tally.ledger import Tally, TooLarge, Weights
from dlx_core._errors import GaveUp
from dlx_core._questions import enumeration
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run
from dlx_core._transform.costs import with_costs

if TYPE_CHECKING:
    from dlx_core._engines.parts.search import Parts
    from dlx_core._engines.tree.search import Tree

Monomial = tuple[int, int]  # a coefficient and an exponent

ONE = (1, 0)
TALLIES_IN_THE_CAP = 32  # a tally may take this part of the memory cap. As a dict it takes several times as much.
SMALL_TALLY = 250_000  # bytes that a tally may take however low the cap is


def count_by(run: Run, by: str) -> dict[int, int]:
    """The number of solutions of each total "cost", or of each "size". Like `polynomial`, it enters the run itself."""
    return polynomial(run, ((1, value) for value in values_of(run, by)), f"count by {by}")


def values_of(run: Run, by: str) -> Sequence[int]:
    """What each option adds to a solution's "cost" or "size". It is empty for the costs of a problem without any."""
    if by not in ("cost", "size"):
        raise ValueError(f'by= must be "cost" or "size", not {by!r}')
    model = run.cache.model
    return [1] * model.n_options if by == "size" else model.costs() or ()


def polynomial(run: Run, monomials: Iterable[Monomial], name: str) -> dict[int, int]:
    """The coefficients of the sum, by ascending exponent. `name` says in a message what was asked for.

    Do not enter the run: it gives the problem, the arguments and the budget to a run that has engines of its own.
    """
    run.arguments.refuse_cluster_or_checkpoint(f"a {name}")
    numbers, costs, weightless = {ONE: 0}, [], []
    for option, monomial in enumerate(monomials):
        costs.append(numbers.setdefault(monomial, len(numbers)) if monomial[0] else 0)
        if not monomial[0]:
            weightless.append(option)
    cache, budget = run.cache, run.budget
    most_bytes = max(cache.settings.cache_bytes() // TALLIES_IN_THE_CAP, SMALL_TALLY)
    weights, model = Weights(list(numbers), most_bytes), with_costs(cache.model, costs)
    try:
        with budget.watching():
            arguments = run.arguments.forbidding(weightless)
            tally = _tally(Run(EngineCache(model, cache.rules, cache.settings, weights), arguments, budget))
    except TooLarge as error:
        reason = f"the {name} has outgrown the {most_bytes / 1e6:,.2f} MB that it may take: raise DLX_CACHE_MB"
        raise GaveUp(reason, budget.publish()) from error
    return tally.coefficients()


def _tally(run: Run) -> Tally:
    weights = run.cache.weights
    assert weights is not None
    with run:
        winner = enumeration.race_to_count(run, "count")
        if winner.name == "parts":
            tally = _tally_of_parts(run, cast("Parts", winner), weights)
        elif not winner.count:
            tally = weights.constant(0)
        elif winner.name == "tree":
            tree = cast("Tree", winner)
            tally = tree.tally * weights.tally(run.cache.model, [tree.residual.taken])
        else:
            assert winner.ledger is not None
            tally = winner.ledger.take()
        run.stats.count = tally.count
        run.finish()
    return tally


def _tally_of_parts(run: Run, found: Parts, weights: Weights) -> Tally:
    from dlx_core._questions.parts import ask_once_if_equal

    def tally_part(part: Run) -> Tally:
        cache = EngineCache(part.cache.model, part.cache.rules, part.cache.settings, weights)
        return _tally(Run(cache, part.arguments, part.budget))

    if not enumeration.parts_are_solvable(run, found):
        return weights.constant(0)
    costs = run.cache.model.costs() or ()
    product = weights.tally(run.cache.model, [found.whole.taken])
    for tally in ask_once_if_equal(run, [_weighted(part, costs) for part in found.parts], tally_part):
        product *= tally
        run.stats.count = product.count
        run.budget.check()
    return product


def _weighted(part: Residual, costs: Sequence[int]) -> Residual:
    """A part comes without costs. With them, it is equal to another only if their weights are equal too."""
    return part._replace(model=with_costs(part.model, [costs[option] for option in part.options]))
