"""Turns the statements of a model into a problem."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

from dlx_core import Builder
from dlx_core.polling import poll

from .rule import Ints, Rule


class _SharedBuilder(Builder):
    """A builder that several rules use. It keeps their stems apart, and lists the primary items."""

    def __init__(self) -> None:
        super().__init__()
        self.declared: list[Ints] = []  # the primary items of each declaration
        self._uses: dict[str, int] = {}

    def _unused(self, stem: str, name: object) -> str:
        if name is not None:
            return stem
        self._uses[stem] = self._uses.get(stem, 0) + 1
        return stem if self._uses[stem] == 1 else f"{stem}{self._uses[stem]}_"

    def primary(self, stem: str, shape: Any = (), bounds: Any = (1, 1), name: Any = None, where: Any = None) -> Any:
        items = super().primary(self._unused(stem, name), shape, bounds, name, where)
        self.declared.append(items)
        return items

    def secondary(
        self, stem: str, shape: Any = (), name: Callable[..., Hashable] | None = None, where: Any = None
    ) -> Any:
        return super().secondary(self._unused(stem, name), shape, name, where)


class Compiled:
    """The problem of some rules, and words for its primary items."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        builder = _SharedBuilder()
        self._declared: list[tuple[Rule, Ints]] = []
        for rule in rules:
            rule.prepare()
        for rule in rules:
            rule.declare(builder)
            while builder.declared:
                self._declared.append((rule, builder.declared.pop(0)))
        for rule in rules:
            poll()
            rule.add_options(builder)
        self.problem = builder.build([constraint for rule in rules for constraint in rule.constraints(builder)])

    @cached_property
    def _owners(self) -> dict[Hashable, tuple[Rule, int]]:
        """A problem lists its primary items in the order in which they were declared."""
        owners = [(rule, item) for rule, items in self._declared for item in items[items >= 0].tolist()]
        return dict(zip(self.problem.primary, owners))

    def describe(self, name: Hashable) -> str | None:
        rule, item = self._owners[name]
        return rule.describe(item)
