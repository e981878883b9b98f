"""A *state* says how some options use some items. It is a number of 64 bits, in which each item has a *field*.

The field of a primary item counts its uses. That of a secondary item is 0 if the item is unused, 1 if it is used
without a colour, and otherwise says which colour it has.
"""

from __future__ import annotations

from typing import NamedTuple

from dlx_core._engines.scout import Steps
from dlx_core._model import Model


class Field(NamedTuple):
    top: int  # its highest value
    least: int  # the lowest that it may have once its item is eliminated
    coloured: bool
    shift: int = 0

    @property
    def bits(self) -> int:
        return (1 << self.top.bit_length()) - 1 << self.shift


def unplaced_fields(model: Model) -> list[Field]:
    bounds = model.bounds()
    primary = [Field(*bounds.get(item, (1, 1))[::-1], False) for item in range(model.n_primary)]
    colours = (len(model.colours_of(item)) for item in range(model.n_primary, model.n_items))
    return primary + [Field(1 + n, 0, n > 0) for n in colours]


def option_states(model: Model, fields: dict[int, Field]) -> Steps[list[int]]:
    """By option: the state in which it alone is taken."""
    yield 500 * model.n_options + 250 * model.n_entries
    values = {item: {-1: 1} for item in fields}
    for item in range(model.n_primary, model.n_items):
        values[item].update((colour, value) for value, colour in enumerate(model.colours_of(item), 2))
    return [
        sum(values[item][colour] << fields[item].shift for item, colour in model.entries(option))
        for option in range(model.n_options)
    ]
