"""Checks a solution against the definition of one. It shares no logic with any search."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from dlx_core._definition import Definition
from dlx_core._option_sets import option_numbers


def fault(problem: Definition, solution: Iterable[int]) -> str | None:
    model, names = problem._model, problem._names
    options = option_numbers(solution, model.n_options)
    uses: defaultdict[int, list[int]] = defaultdict(list)  # by item: the colour of each use, or -1
    for option, times in Counter(options).items():
        if not 0 <= option < model.n_options:
            return f"there is no option {option}"
        if times > 1:
            return f"option {option} is chosen {times} times"
        entries = model.entries(option)
        if all(item >= model.n_primary for item, _ in entries):
            return f"option {option} has no primary item"
        for item, colour in entries:
            uses[item].append(colour)
    bounds = model.bounds()
    for item in range(model.n_primary):
        lower, upper = bounds.get(item, (1, 1))
        if not lower <= len(uses[item]) <= upper:
            wanted = f"{lower}" if lower == upper else f"{lower} to {upper}"
            return f"the item {names[item]!r} is covered {len(uses[item])} times, not {wanted}"
    for item, colours in uses.items():
        if item >= model.n_primary and len(colours) > 1 and (-1 in colours or len(set(colours)) > 1):
            return f"the secondary item {names[item]!r} is used {len(colours)} times, and not in one colour"
    for constraint, true in problem._true_facts(options):
        if not constraint.holds(true):
            return f"the constraint {type(constraint).__name__} does not hold"
    return None
