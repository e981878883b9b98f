"""Writes a problem as DIMACS CNF. Each further variable is a function of the options, so a solution has one model."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Sequence
from itertools import combinations, product
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO

from dlx_core._definition import Definition
from dlx_core._errors import InputError, ProblemWarning
from dlx_core._model import Model
from dlx_core.files import File, open_output

PAIRWISE = 6  # for up to this many literals, "at most one" is a clause for each pair
UNARY = 8  # counting up to here is unary, which propagates fully; beyond, it is binary, which stays linear in size


def write(problem: Definition, file: File) -> None:
    if problem.constraints:
        name = type(problem.constraints[0]).__name__
        raise InputError(f"the constraint {name} cannot be exported as CNF, which holds items, colours and bounds only")
    model = problem._model
    comments = [f"variable k + 1 is option k, for the {model.n_options} options; one model a solution"]
    if problem.costs is not None:
        comments.append("costs are left out")
        warnings.warn(
            "CNF has no costs, so they are left out; the solutions are the same", ProblemWarning, stacklevel=3
        )
    with SpooledTemporaryFile(1 << 26) as body:  # the header comes first, and has the totals
        formula = _Formula(model.n_options, body)
        _encode(model, formula)
        header = "".join(f"c {line}\n" for line in comments) + f"p cnf {formula.variables} {formula.clauses}\n"
        body.seek(0)
        with open_output(file) as stream:
            stream.write(header.encode())
            copyfileobj(body, stream)


def _encode(model: Model, formula: _Formula) -> None:
    uses: list[dict[int, list[int]]] = [{} for _ in range(model.n_items)]  # by item and colour
    dropped, bounds = set(model.dropped()), model.bounds()
    for option in range(model.n_options):
        if option in dropped:
            formula.add(-option - 1)
            continue
        for item, colour in model.entries(option):
            uses[item].setdefault(colour, []).append(option + 1)
    for item, by_colour in enumerate(uses):
        plain = by_colour.pop(-1, [])
        if item < model.n_primary:
            formula.between(plain, *bounds.get(item, (1, 1)))
        elif len(plain) + len(by_colour) > 1:
            formula.at_most_one(plain + [formula.any(options) for options in by_colour.values()])


class _Formula:
    def __init__(self, variables: int, body: IO[bytes]) -> None:
        self.variables, self.clauses, self._write = variables, 0, body.write

    def add(self, *literals: int) -> None:
        self.clauses += 1
        template = b"%d " * len(literals) + b"0\n"
        self._write(template % literals)

    def fresh(self) -> int:
        self.variables += 1
        return self.variables

    def any(self, literals: Sequence[int]) -> int:
        """A literal that is true just when one of these is."""
        if len(literals) == 1:
            return literals[0]
        result = self.fresh()
        self.add(-result, *literals)
        for literal in literals:
            self.add(result, -literal)
        return result

    def both(self, a: int, b: int) -> int:
        """A literal that is true just when both of these are."""
        return -self.any([-a, -b])

    def at_most_one(self, literals: Sequence[int]) -> None:
        """Groups of three are replaced by whether any of them is true, until few are left."""
        left = deque(literals)
        while len(left) > PAIRWISE:
            group = [left.popleft() for _ in range(3)]
            self.at_most_one(group)
            left.append(self.any(group))
        for a, b in combinations(left, 2):
            self.add(-a, -b)

    def between(self, literals: Sequence[int], lower: int, upper: int) -> None:
        n = len(literals)
        if lower > n:  # some readers refuse the empty clause, so a variable is made both true and false instead
            contradiction = self.fresh()
            self.add(contradiction)
            self.add(-contradiction)
            self._mention(literals)
        elif lower == 0 and upper >= n:
            self._mention(literals)
        elif lower <= 1 and (upper == 1 or upper >= n):
            if lower:
                self.add(*literals)
            if upper == 1:
                self.at_most_one(literals)
        elif (highest := upper + 1 if upper < n else lower) <= UNARY:
            at_least = self._unary(literals, highest)
            if lower:
                self.add(at_least[lower - 1])
            if upper < n:
                self.add(-at_least[upper])
        else:
            bits = self._binary(literals)
            self._at_most(bits, upper)
            self._at_most([-bit for bit in bits], 2 ** len(bits) - 1 - lower)

    def _mention(self, literals: Sequence[int]) -> None:
        """Adds clauses that are always true, since a solver may leave out of its models a variable that none names."""
        for literal in literals:
            self.add(literal, -literal)

    def _unary(self, literals: Sequence[int], highest: int) -> list[int]:
        """Literal j says that more than j of these are true (Sinz's counter, defined in both directions)."""
        counts: list[int] = []
        for literal in literals:
            # Carry j says that this literal is true, and so are j or more of the earlier ones.
            carries = [literal, *(self.both(literal, count) for count in counts[: highest - 1])]
            counts = [self.any([carry, *counts[j : j + 1]]) for j, carry in enumerate(carries)]
        return counts

    def _binary(self, literals: Sequence[int]) -> list[int]:
        """The bits of the number that are true, lowest first, from a network of adders."""
        bits, level = [], deque(literals)
        while level:
            carries: deque[int] = deque()
            while len(level) > 1:
                inputs = [level.popleft() for _ in range(min(3, len(level)))]
                total, carry = self.fresh(), self.fresh()
                for values in product((0, 1), repeat=len(inputs)):
                    unless = [-literal if value else literal for literal, value in zip(inputs, values)]
                    self.add(*unless, total if sum(values) % 2 else -total)
                    self.add(*unless, carry if sum(values) > 1 else -carry)
                level.append(total)
                carries.append(carry)
            bits.append(level[0])
            level = carries
        return bits

    def _at_most(self, bits: Sequence[int], most: int) -> None:
        """Says that the number with these bits, lowest first, is at most `most`."""
        if most >= 2 ** len(bits):
            return
        for k, bit in enumerate(bits):
            if not most >> k & 1:  # this bit must be 0, unless a higher bit has made the number smaller already
                self.add(-bit, *(-bits[j] for j in range(k + 1, len(bits)) if most >> j & 1))
