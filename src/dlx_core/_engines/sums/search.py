"""The scout that looks for weights which refute a problem. It tries the cheapest ways first."""

from __future__ import annotations

from collections import Counter
from math import gcd
from typing import NamedTuple

from dlx_core._engines.highs import MOST_ENTRIES
from dlx_core._engines.scout import Scout, Steps
from dlx_core._engines.sums.linear import linear_weights
from dlx_core._engines.sums.modular import Elimination
from dlx_core._engines.sums.scaling import Scaling
from dlx_core._engines.sums.weights import common_divisor, refutes, uses
from dlx_core._model import Model

# By prime. Weights that work modulo a lower power also work modulo this one, if they are multiplied up.
MODULI = {2: 128, 3: 81, 5: 125, 7: 49, 11: 121, 13: 13}
FIRST_SWEEPS, MOST_SWEEPS = 24, 480  # of the scaling: before the other eliminations, and before the linear program


class Weights(NamedTuple):
    by_item: list[int]
    modulus: int  # 0 if they are compared as integers


class Sums(Scout):
    name = "sums"

    def __init__(self, model: Model) -> None:
        self.model = model
        self.found: Weights | None = None
        self._counters: Counter[str] = Counter()
        super().__init__()

    def counters(self) -> dict[str, int]:
        return self._counters

    def steps(self) -> Steps[bool]:
        self.found = yield from self._search()
        if self.found is None:
            return False
        if not refutes(self.model, *self.found):
            raise AssertionError("the weights that were found do not refute the problem")
        self._counters["refutations by sums"] += 1
        return True

    def _search(self) -> Steps[Weights | None]:
        model = self.model
        yield 3 * model.n_entries + 200 * model.n_items
        if found := self._by_area():
            return found
        if found := (yield from self._modulo(2)):
            return found
        scaling = Scaling(model)
        self.hopeful = linear_first = yield from scaling.looks_infeasible(FIRST_SWEEPS)
        if linear_first and (found := (yield from self._linear())):
            return found
        self.hopeful = False
        for prime in list(MODULI)[1:]:
            if found := (yield from self._modulo(prime)):
                return found
        if linear_first or model.n_entries > MOST_ENTRIES:
            return None
        self.hopeful = yield from scaling.looks_infeasible(MOST_SWEEPS)
        return (yield from self._linear())

    def _by_area(self) -> Weights | None:
        """Weighs all items alike, which finds that tiles cannot fill a board of the wrong area, whatever their size."""
        ones = [int(lower == upper) for lower, upper in uses(self.model)]
        modulus = common_divisor(self.model, ones)
        return Weights(ones, modulus) if modulus > 1 and refutes(self.model, ones, modulus) else None

    def _modulo(self, prime: int) -> Steps[Weights | None]:
        self._counters["eliminations"] += 1
        generators = yield from Elimination(self.model, prime, MODULI[prime]).run()
        return Weights(generators[0], MODULI[prime]) if generators else None

    def _linear(self) -> Steps[Weights | None]:
        weights = yield from linear_weights(self.model)
        self._counters["linear programs"] += 1
        return None if weights is None else Weights(weights, 0)


def simplified(model: Model, found: Weights) -> Steps[Weights]:
    """Weights that are easier for a person to check: with no modulus or a low one, and with few values."""
    prime = next((prime for prime, modulus in MODULI.items() if modulus == found.modulus), None)
    if prime is None:
        return found
    modulus = 1
    generators: list[list[int]] = []
    while not generators and modulus < found.modulus:
        modulus *= prime
        generators = yield from Elimination(model, prime, modulus).run()
    if not generators:
        return found
    yield 1000 * len(generators) * model.n_items
    forms = [_small_remainders(weights, modulus) for weights in generators]
    for weights in forms:
        for signed in weights, [-weight for weight in weights]:
            if refutes(model, signed):
                return Weights(signed, 0)
    return Weights(min(forms, key=lambda weights: (len(set(weights)), -weights.count(0))), modulus)


def _small_remainders(weights: list[int], modulus: int) -> list[int]:
    """The multiple of the weights that is nearest to 0 and is as good as they are. Some may be negative."""
    tally = Counter(weights)

    def nearest(value: int) -> int:
        return value % modulus if value % modulus <= modulus // 2 else value % modulus - modulus

    factors = (factor for factor in range(1, modulus) if gcd(factor, modulus) == 1)
    best = min(factors, key=lambda factor: sum(n * abs(nearest(factor * weight)) for weight, n in tally.items()))
    return [nearest(best * weight) for weight in weights]
