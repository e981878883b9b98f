"""The worksheet of a compiled model."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .._encoding import Clue, Encoding
from .._rule_error import RuleError
from .._worksheet import Layer, Worksheet
from .compiler import Compiled
from .rule import Ints
from .variables import Variables


def worksheet(
    compiled: Compiled, encoding: Encoding, answer: Variables | Mapping[str, Variables], clues: Sequence[Clue]
) -> Worksheet:
    parts = answer.items() if isinstance(answer, Mapping) else [(None, answer)]
    layers = [_layer(compiled, key, variables) for key, variables in parts]

    def statement(number: int) -> str | None:
        rule, item = compiled.owners[number]
        if number < compiled.n_primary:
            return rule.describe(item) if rule.is_stated else None
        return rule.rule_of(item)

    def need(number: int) -> str | None:
        rule, item = compiled.owners[number]
        return rule.describe_need(item)

    def rule_of(number: int) -> str | None:
        rule, item = compiled.owners[number]
        return rule.rule_of(item)

    def clues_of(number: int) -> Iterable[Clue]:
        rule, item = compiled.owners[number]
        return rule.clues_of(item)

    words = compiled.constraint_words
    return Worksheet(encoding, layers, clues, statement, need, rule_of, words, clues_of_item=clues_of)


def _layer(compiled: Compiled, key: str | None, variables: Variables) -> Layer:
    marked, notation = variables.marked()
    block, places = marked._block, marked._places.ravel()
    spots = np.argwhere(np.ones(marked.shape, bool)).tolist() if notation.spots is None else notation.spots
    if len(spots) != len(places) or len(notation.words) != len(block.values):
        cause = f"their notation needs {len(places)} spots, and words for {len(block.values)} values"
        raise RuleError(f"{block.words}: {cause}")
    present = block.exists[places]
    atoms = _atoms(compiled, marked, places[present])
    literals = np.where(atoms < 0, -1, 2 * atoms).tolist()
    return Layer(key, notation, [spot for spot, exists in zip(spots, present.tolist()) if exists], literals)


def _atoms(compiled: Compiled, variables: Variables, places: Ints) -> Ints:
    """By variable and value: the option that chooses it or, if the variable has no such options, its fact."""
    block, model = variables._block, compiled.problem._model
    options = block.options[places]
    if not block.coloured:
        return options
    items, colours = np.broadcast_arrays(compiled.numbers[block.items[places], None], np.array(block.values))
    columns = np.array(model.columns(*(array("i", each.ravel().tolist()) for each in (items, colours))), int)
    facts = np.where(columns < 0, -1, model.n_options + columns).reshape(options.shape)
    return np.where((options >= 0).any(axis=1, keepdims=True), options, facts)
