"""Groups of variables, which may differ in size."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._rule_error import RuleError
from . import indexing
from .block import Block
from .rule import Flags, Ints


class Seating(NamedTuple):
    """Groups as arrays with a row for each variable of their block, which are padded with -1."""

    groups: Ints  # [place, layer]: the groups that the variable is in
    seats: Ints  # [place, layer]: its position in each, counting only the variables that exist
    sizes: Ints  # how many of each group's variables exist


class Groups:
    """What `Variables.groups` and `Variables.labelled` return, for a rule that holds in each group."""

    def __init__(self, block: Block, places: Ints, starts: Ints, layers: Ints | None = None) -> None:
        self._block, self._places, self._starts = block, places, starts  # group k is places[starts[k] : starts[k + 1]]
        self._layers = layers  # like `Seating.groups`, if the groups were given in that form

    def __len__(self) -> int:
        return len(self._starts) - 1

    @cached_property
    def _members(self) -> list[list[int]]:
        places = self._places.tolist()
        return [places[start:end] for start, end in pairwise(self._starts.tolist())]

    def _only(self, kept: Flags) -> Groups:
        sizes = np.diff(self._starts)
        return Groups(self._block, self._places[kept.repeat(sizes)], np.append(0, sizes[kept].cumsum()))

    def _in_words(self, words: str, number: int) -> str:
        """A rule, and the first variable of one of its groups."""
        inside = [place for place in self._members[number] if place >= 0]
        return f"{words}, from {self._block.place_in_words(inside[0])}" if inside else words

    def _need_in_words(self, words: str, number: int) -> str:
        """The same for a hint, which names the whole group if it can."""
        span = self._block.span_in_words(self._members[number])
        return self._in_words(words, number) if span is None else f"{words}, {span}"


def joined(several: Sequence[Groups]) -> Groups:
    """All these groups of one block, in order."""
    if len(several) == 1:
        return several[0]
    starts, offset = [several[0]._starts[:1]], 0
    for groups in several:
        starts.append(groups._starts[1:] + offset)
        offset += len(groups._places)
    return Groups(several[0]._block, np.concatenate([groups._places for groups in several]), np.concatenate(starts))


def seating(groups: Groups, words: Sequence[str]) -> Seating:
    """`words` has the rule of each group, for the error if one names a variable twice."""
    try:
        return Seating(*indexing.seat(groups._places, groups._starts, groups._block.exists.view(np.uint8)))
    except ValueError as error:
        raise RuleError.of(words[error.args[0]], "it names one variable twice in the same group") from None
