"""Sums of products of rational weights. The engines know only integers, so the denominators are taken out first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from math import lcm
from numbers import Integral, Rational

from dlx_core._model import Model
from dlx_core._questions.refined import polynomial
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run
from dlx_core._transform.slack import with_slack


def weighted_count(run: Run, given: Iterable[int | Fraction]) -> int | Fraction:
    """It is an int if all weights are. Do not enter the run.

    A weight that is still a fraction after `_scale_by_items` becomes c * x, where 1 / x is a common denominator.
    """
    weights = _checked(given, run.cache.model.n_options)
    if all(isinstance(weight, int) for weight in weights):
        return polynomial(run, ((int(weight), 0) for weight in weights), "weighted count").get(0, 0)
    cache, optional = run.cache, _items_for_slack(run.cache.model, weights)
    if optional:
        run = Run(
            EngineCache(with_slack(cache.model, optional), cache.rules, cache.settings), run.arguments, run.budget
        )
        weights += [1] * len(optional)
    scale = _scale_by_items(run.cache.model, weights)
    common = lcm(*{weight.denominator for weight in weights})
    monomials = ((int(weight), 0) if weight.denominator == 1 else (int(weight * common), 1) for weight in weights)
    coefficients = polynomial(run, monomials, "weighted count")
    numerator, degree = 0, max(coefficients, default=0)
    for exponent in range(degree + 1):
        numerator = numerator * common + coefficients.get(exponent, 0)
    return Fraction(numerator, scale * common**degree)


def _checked(given: Iterable[int | Fraction], n_options: int) -> list[int | Fraction]:
    if isinstance(given, Mapping | Set | str | bytes) or not isinstance(given, Iterable):
        raise TypeError(f"the weights must be a list with a number for each option, not a {type(given).__name__}")
    weights: list[int | Fraction] = []
    for option, weight in enumerate(given):
        if option == n_options:
            raise ValueError(f"there are more weights than the {n_options} options")
        if not isinstance(weight, Rational):
            raise TypeError(
                f"option {option} has the weight {weight!r}: the sum is exact, so give an int or a Fraction"
            )
        numerator = int(weight.numerator)  # NumPy's integers would overflow
        weights.append(numerator if isinstance(weight, Integral) else Fraction(numerator, int(weight.denominator)))
    if len(weights) < n_options:
        raise ValueError(f"there are {n_options} options, but only {len(weights)} weights")
    return weights


def _items_for_slack(model: Model, weights: list[int | Fraction]) -> list[int]:
    """The items with the bounds 0 to 1 that `_scale_by_items` needs, and can use once they are covered exactly once."""
    bounds = model.bounds()
    exact = [item for item in range(model.n_primary) if item not in bounds or bounds[item][0] == bounds[item][1]]
    left = {option for option, weight in enumerate(weights) if weight.denominator > 1}
    left.difference_update(*map(model.options_of, exact))
    return [item for item, pair in bounds.items() if pair == (0, 1) and not left.isdisjoint(model.options_of(item))]


def _scale_by_items(model: Model, weights: list[int | Fraction]) -> int:
    """Makes weights whole where it can, and returns the number by which that multiplies every solution's weight.

    If every solution has k options of an item, then multiplying all their weights by d multiplies its weight by d**k.
    """
    scale, bounds = 1, model.bounds()
    for item in range(model.n_primary):
        lower, upper = bounds.get(item, (1, 1))
        options = model.options_of(item)
        if lower == upper <= len(options) and (common := lcm(*{weights[o].denominator for o in options})) > 1:
            scale *= common**lower
            for option in options:
                weights[option] *= common
    return scale
