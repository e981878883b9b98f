"""Clauses that are being written. A new variable is always the output of a gate, so its inputs determine it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product

from dlx_core._errors import InputError
from dlx_core.polling import poll

TRUE = 1 << 62  # the two constants are literals too, but no clause that is written has them
FALSE = -TRUE

PAIRWISE = 6  # for up to this many literals, "at most one" is a clause for each pair
UNARY = 8  # counting up to here is unary, which propagates fully; beyond, it is binary, which stays linear in size
MOST_CLAUSES = 20_000_000  # for all the constraints of a problem together


def too_large(name: str) -> InputError:
    return InputError(f"with {name}, the constraints need more than the limit of {MOST_CLAUSES:,} clauses")


class Formula:
    """What `Constraint.write_clauses` writes to. A literal is an integer, and its negative is its negation."""

    def __init__(self, variables: int, write: Callable[[bytes], object]) -> None:
        self._variables, self._clauses, self._write = variables, 0, write

    def add(self, *literals: int) -> None:
        """Requires that at least one of these is true."""
        if TRUE in literals:
            return
        if FALSE in literals:
            literals = tuple(literal for literal in literals if literal != FALSE)
        for literal in literals:
            if not 0 < abs(literal) <= self._variables:
                raise ValueError(f"{literal} is no literal: use those given to write_clauses, or made by the formula")
        if not literals:  # some readers refuse the empty clause, so a variable is made both true and false instead
            literals = (-self._fresh(),)
            self.add(self._variables)
        self._clauses += 1
        self._write(b"%d " * len(literals) % literals + b"0\n")
        if not self._clauses & 0xFFF:
            poll()

    def any(self, literals: Iterable[int]) -> int:
        """A literal that is true just when at least one of these is."""
        inputs = [literal for literal in literals if literal != FALSE]
        if TRUE in inputs:
            return TRUE
        if len(inputs) <= 1:
            return inputs[0] if inputs else FALSE
        result = self._fresh()
        self.add(-result, *inputs)
        for literal in inputs:
            self.add(result, -literal)
        return result

    def all(self, literals: Iterable[int]) -> int:
        """A literal that is true just when all of these are."""
        return -self.any([-literal for literal in literals])

    def between(self, literals: Iterable[int], lower: int, upper: int) -> None:
        """Requires that at least `lower` and at most `upper` of these are true."""
        literals, lower = list(literals), max(lower, 0)
        n = len(literals)
        if lower > min(n, upper):
            self.add()
            self._mention(literals)
        elif lower == 0 and upper >= n:
            self._mention(literals)
        elif lower <= 1 and (upper == 1 or upper >= n):
            if lower:
                self.add(*literals)
            if upper == 1:
                self._at_most_one(literals)
        elif (highest := upper + 1 if upper < n else lower) <= UNARY:
            at_least = self._unary(literals, highest)
            if lower:
                self.add(at_least[lower - 1])
            if upper < n:
                self.add(-at_least[upper])
        else:
            bits = self._binary([literals])
            self._at_most(bits, upper)
            self._at_most([-bit for bit in bits], 2 ** len(bits) - 1 - lower)

    def _fresh(self) -> int:
        self._variables += 1
        return self._variables

    def _at_most_one(self, literals: Sequence[int]) -> None:
        """Groups of three are replaced by whether any of them is true, until few are left."""
        left = deque(literals)
        while len(left) > PAIRWISE:
            group = [left.popleft() for _ in range(3)]
            self._at_most_one(group)
            left.append(self.any(group))
        for a, b in combinations(left, 2):
            self.add(-a, -b)

    def _mention(self, literals: Sequence[int]) -> None:
        """Adds clauses that are always true, since a solver may leave out of its models a variable that none names."""
        for literal in literals:
            self.add(literal, -literal)

    def _unary(self, literals: Sequence[int], highest: int) -> list[int]:
        """Literal j says that more than j of these are true (Sinz's counter, defined in both directions)."""
        counts: list[int] = []
        for literal in literals:
            # Carry j says that this literal is true, and so are j or more of the earlier ones.
            carries = [literal, *(self.all([literal, count]) for count in counts[: highest - 1])]
            counts = [self.any([carry, *counts[j : j + 1]]) for j, carry in enumerate(carries)]
        return counts

    def _binary(self, columns: Sequence[Sequence[int]]) -> list[int]:
        """The bits of a sum, lowest first, from a network of adders. A true literal in column k counts for 2**k."""
        bits: list[int] = []
        level: deque[int] = deque()
        while level or len(bits) < len(columns):
            level.extend(columns[len(bits)] if len(bits) < len(columns) else ())
            carries: deque[int] = deque()
            while len(level) > 1:
                inputs = [level.popleft() for _ in range(min(3, len(level)))]
                total, carry = self._fresh(), self._fresh()
                for values in product((0, 1), repeat=len(inputs)):
                    unless = [-literal if value else literal for literal, value in zip(inputs, values)]
                    self.add(*unless, total if sum(values) % 2 else -total)
                    self.add(*unless, carry if sum(values) > 1 else -carry)
                level.append(total)
                carries.append(carry)
            bits.append(level[0] if level else FALSE)
            level = carries
        return bits

    def _at_most(self, bits: Sequence[int], most: int) -> None:
        """Says that the number with these bits, lowest first, is at most `most`."""
        if most >= 2 ** len(bits):
            return
        for k, bit in enumerate(bits):
            if not most >> k & 1:  # this bit must be 0, unless a higher bit has made the number smaller already
                self.add(-bit, *(-bits[j] for j in range(k + 1, len(bits)) if most >> j & 1))
