"""Tells a refutation by sums as a colouring of a board."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from dlx_core._questions.refutation import Refutation, argument

Cell = tuple[int, int]


def colouring(
    found: Refutation, cell_of: Callable[[Hashable], Cell | None], describe: Callable[[Hashable], str | None]
) -> tuple[dict[Cell, int], list[str]]:
    """Return the weight of each cell that has one, and the sentences of the argument."""
    weights, others = {}, []
    for item, weight in found.weights.items():
        if (cell := cell_of(item)) is not None:
            weights[cell] = weight
        else:
            others.append(f"Give {describe(item)} the weight {weight}.")
    items = "cells and pieces" if others else "cells"
    opening = "Give each cell the weight that is shown, or else 0."
    return weights, [opening, *others, *argument(found, "placed piece", items, "an answer")]
