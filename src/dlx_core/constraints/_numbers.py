"""Sums of vertices in a formula. A number is a list of literals, in unary or in binary."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from dlx_core._formula import FALSE, TRUE, Formula

Number = list[int]


class Unary:
    """Literal j says that the number is more than j. It counts no further than `top`, and propagates fully."""

    def __init__(self, top: int) -> None:
        self.top = top

    def expected(self, terms: int, of_one_literal: bool) -> int:
        """Roughly how many clauses it takes to add up so many numbers."""
        return terms * self.top * (3 if of_one_literal else 3 + self.top)

    def total(self, formula: Formula, numbers: Sequence[Number]) -> Number:
        """A totalizer, which adds neighbours in pairs, with clauses in both directions."""
        if len(numbers) <= 1:
            return numbers[0][: self.top] if numbers else []
        half = len(numbers) // 2
        a, b = ([TRUE, *self.total(formula, part), FALSE] for part in (numbers[:half], numbers[half:]))
        result = [formula._fresh() for _ in range(min(len(a) + len(b) - 4, self.top))]
        for i, j in product(range(len(a) - 1), range(len(b) - 1)):
            if 0 < i + j <= len(result):
                formula.add(-a[i], -b[j], result[i + j - 1])
            if i + j < len(result):
                formula.add(a[i + 1], b[j + 1], -result[i + j])
        return result

    def at_least(self, formula: Formula, number: Number, least: int) -> int:
        return TRUE if least <= 0 else number[least - 1] if least <= len(number) else FALSE

    def shortened(self, number: Number, most: int) -> Number:
        """The same number, if it is known to be at most `most`."""
        return number[:most]


class Binary:
    """Literal j is the bit that counts for 2**j. It has the methods of `Unary`."""

    def __init__(self, top: int) -> None:
        self.top = top

    def expected(self, terms: int, of_one_literal: bool) -> int:
        return terms * 19 * (1 if of_one_literal else self.top.bit_length())

    def total(self, formula: Formula, numbers: Sequence[Number]) -> Number:
        width = max(map(len, numbers), default=0)
        return formula._binary([[number[j] for number in numbers if j < len(number)] for j in range(width)])

    def at_least(self, formula: Formula, number: Number, least: int) -> int:
        if least <= 0 or least >> len(number):
            return TRUE if least <= 0 else FALSE
        enough = TRUE  # whether the bits so far reach those of `least`
        for j, bit in enumerate(number):
            enough = formula.all([bit, enough]) if least >> j & 1 else formula.any([bit, enough])
        return enough

    def shortened(self, number: Number, most: int) -> Number:
        return number[: most.bit_length()]
