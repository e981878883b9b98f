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
        if cell in holes:
            fault = digit != 0 and "takes no digit, so it must be 0"
        elif not 1 <= digit <= top:
            fault = f"must hold one of 1 to {top}"
        else:
            fault = given not in (0, digit) and f"is given as {given}"
        if fault:
            raise WrongAnswer(f"{at(*divmod(cell, cols))} {fault}, not {digit}")
    for group in groups:
        held = [digits[cell] for cell in group.cells]
        for digit in held:
            if held.count(digit) > 1:
                raise WrongAnswer(f"{digit} is repeated in {group.name}")
        if group.total not in (None, sum(held)):
            raise WrongAnswer(f"{group.name} adds up to {sum(held)}, not {group.total}")
    return digits
