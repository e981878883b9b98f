"""Reads a caller's set of options, which may be a list of their numbers or a mask."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from operator import index
from typing import Any

from dlx_core._errors import ProblemWarning


def is_flag(value: object) -> bool:
    """Whether this is True or False, of Python or of NumPy. Either would pass for the number 0 or 1."""
    return type(value).__name__ in ("bool", "bool_")


def option_numbers(options: Iterable[Any], n_options: int) -> list[int]:
    """The numbers as they were given, or the places at which a mask of True and False is true."""
    values = list(options)
    if set(map(type, values)) <= {int}:
        return values
    flags = sum(map(is_flag, values))
    if not flags:
        return [*map(index, values)]
    if flags < len(values):
        raise TypeError("give options by their numbers, or as a mask of True and False, but not as a mixture")
    if len(values) != n_options:
        raise ValueError(f"a mask needs True or False for each of the {n_options} options, but this has {len(values)}")
    return [option for option, wanted in enumerate(values) if wanted]


def existing_options(options: Iterable[Any], n_options: int) -> list[int]:
    """As `option_numbers`, and each must be an option of the problem."""
    numbers = option_numbers(options, n_options)
    if numbers:
        _check_range(min(numbers), max(numbers), n_options)
    return numbers


def assumed_options(options: Iterable[Any], n_options: int) -> list[int]:
    """The value of `chosen` or `forbidden`, as distinct numbers in order."""
    if type(options) is tuple and not options:
        return []
    numbers = option_numbers(options, n_options)
    distinct = sorted(set(numbers))
    if distinct:
        _check_range(distinct[0], distinct[-1], n_options)
    if len(numbers) == n_options > 2 and distinct[-1] <= 1:
        warnings.warn(
            "a list of 0 and 1 names the options 0 and 1; for a mask, use True and False", ProblemWarning, stacklevel=2
        )
    return distinct


def _check_range(lowest: int, highest: int, n_options: int) -> None:
    if lowest < 0 or highest >= n_options:
        wrong = lowest if lowest < 0 else highest
        raise IndexError(f"there is no option {wrong}: the problem has {n_options}")
