"""Turns the statements of a model into a problem."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from dlx_core import Builder
from dlx_core.polling import poll

from .rule import Ints, Rule


class _SharedBuilder(Builder):
    """A builder that several rules use. It keeps their stems apart, and lists the items."""

    def __init__(self) -> None:
        super().__init__()
        self.declared: list[tuple[bool, Ints]] = []  # for each declaration: whether it is primary, and its items
        self._uses: dict[str, int] = {}

    def _unused(self, stem: str, name: object) -> str:
        if name is not None:
            return stem
        self._uses[stem] = self._uses.get(stem, 0) + 1
        return stem if self._uses[stem] == 1 else f"{stem}{self._uses[stem]}_"

    def primary(self, stem: str, shape: Any = (), bounds: Any = (1, 1), name: Any = None, where: Any = None) -> Any:
        items = super().primary(self._unused(stem, name), shape, bounds, name, where)
        self.declared.append((True, items))
        return items

    def secondary(
        self, stem: str, shape: Any = (), name: Callable[..., Hashable] | None = None, where: Any = None
    ) -> Any:
        items = super().secondary(self._unused(stem, name), shape, name, where)
        self.declared.append((False, items))
        return items


class Compiled:
    """The problem of some rules, and the rule that each of its items and constraints comes from."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        builder = _SharedBuilder()
        self._declared: list[tuple[bool, Rule, Ints]] = []
        for rule in rules:
            rule.prepare()
        for rule in rules:
            rule.declare(builder)
            self._declared += [(is_primary, rule, items) for is_primary, items in builder.declared]
            builder.declared.clear()
        for rule in rules:
            poll()
            rule.add_options(builder)
        constraints = [(rule.words, constraint) for rule in rules for constraint in rule.constraints(builder)]
        self.constraint_words = [words for words, _ in constraints]
        self.problem = builder.build([constraint for _, constraint in constraints])
        self.n_primary = self.problem._model.n_primary

    @cached_property
    def owners(self) -> list[tuple[Rule, int]]:
        """By the problem's number of an item: its rule, and the builder's number for it.

        A problem lists its primary items and then its secondary ones, each in the order in which they were declared.
        """
        in_order = sorted(self._declared, key=lambda declared: not declared[0])
        return [(rule, item) for _, rule, items in in_order for item in items[items >= 0].tolist()]

    @cached_property
    def numbers(self) -> Ints:
        """By the builder's number of an item: the problem's."""
        items = np.array([item for _, item in self.owners], int)
        numbers = np.full(items.max(initial=0) + 1, -1)
        numbers[items] = np.arange(len(items))
        return numbers

    def describe(self, name: Hashable) -> str | None:
        rule, item = self.owners[self.problem._item_numbers()[name]]
        return rule.describe(item)
