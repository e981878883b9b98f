"""Checks a grid of digits. Nothing here is shared with the rules."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

from encoders.kit import WrongAnswer, answer_rows, at

from .puzzle import Group


def verify_digits(
    answer: Any, cols: int, givens: Sequence[int], top: int, groups: Iterable[Group], holes: Container[int] = ()
) -> list[int]:
    """The answer's cells, if they hold 1 to `top` (0 in holes), keep the givens and satisfy the groups."""
    digits = [digit for row in answer_rows(answer, len(givens) // cols, cols) for digit in row]
    for cell, (digit, given) in enumerate(zip(digits, givens)):
        if given in (0, digit) and (digit == 0 if cell in holes else 1 <= digit <= top):
            continue
        place = at(*divmod(cell, cols))
        if cell in holes and digit != 0:
            raise WrongAnswer(f"{place} takes no digit, so it must be 0, not {digit}")
        if cell not in holes and not 1 <= digit <= top:
            raise WrongAnswer(f"{place} must hold one of 1 to {top}, not {digit}")
        raise WrongAnswer(f"{place} is given as {given}, not {digit}")
    for group in groups:
        held = [digits[cell] for cell in group.cells]
        if len(set(held)) < len(held):
            raise WrongAnswer(f"{next(digit for digit in held if held.count(digit) > 1)} is repeated in {group.name}")
        if group.total not in (None, sum(held)):
            raise WrongAnswer(f"{group.name} adds up to {sum(held)}, not {group.total}")
    return digits
