"""What options are made of, and read-only sequences whose members are made on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import index
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Solution = tuple[int, ...]

MOST_BOUND = 2**31 - 1
MOST_COST = 2**63 - 1


class Coloured(NamedTuple):
    """An entry of an option that gives a secondary item a colour. It is also how a constraint names a fact."""

    item: Hashable
    colour: Hashable


class Lazy(Sequence[T]):
    """A sequence that calls `make(k)` for member k. It compares equal to a list or tuple of the same members."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._length, self._make = length, make

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, k: Any) -> Any:
        place = range(self._length)[k]
        return [*map(self._make, place)] if isinstance(place, range) else self._make(place)

    def __iter__(self) -> Iterator[T]:
        return map(self._make, range(self._length))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lazy | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


class NumberedFacts(Lazy[Coloured]):
    """Facts from a Builder. The problem that it builds takes their numbers as they are, and needs no names."""

    def __init__(self, source: object, items: Any, colours: Any, name: Callable[[int], Hashable]) -> None:
        super().__init__(len(items), lambda k: Coloured(name(int(items[k])), int(colours[k])))
        self.source, self.items, self.colours, self.name = source, items, colours, name


def joined_facts(
    first: Sequence[tuple[Hashable, Hashable]], second: Sequence[tuple[Hashable, Hashable]]
) -> Sequence[tuple[Hashable, Hashable]]:
    """Both sequences of facts. Those from one Builder stay numbers, since naming many items is slow."""
    if isinstance(first, NumberedFacts) and isinstance(second, NumberedFacts) and first.source is second.source:
        import numpy as np

        items, colours = np.append(first.items, second.items), np.append(first.colours, second.colours)
        return NumberedFacts(first.source, items, colours, first.name)
    return (*first, *second)


def checked_bounds(item: object, bounds: Any, n_options: int) -> tuple[int, int]:
    """Reads `n`, `(lower, upper)` or `(lower, None)`."""
    try:
        is_number = hasattr(bounds, "__index__") and not getattr(bounds, "ndim", 0)  # NumPy's arrays have __index__ too
        lower, upper = (bounds, bounds) if is_number else bounds
        lower = index(lower)
        upper = max(lower, n_options, 1) if upper is None else index(upper)
    except (TypeError, ValueError):
        raise TypeError(f"the bounds of {item!r} must be an integer or a pair of them, not {bounds!r}") from None
    if not 0 <= lower <= upper or not 1 <= upper <= MOST_BOUND:
        raise ValueError(f"the bounds of {item!r} are {bounds!r}; need 0 <= lower <= upper and 1 <= upper < 2**31")
    return lower, upper


def in_sequence(values: Iterable[T], name: str) -> Iterable[T]:
    """Values that go with the options by position. A mapping would give its keys, and a set any order."""
    if isinstance(values, Mapping | set | frozenset):
        raise TypeError(f"{name} must be a list in the order of the options, not a {type(values).__name__}")
    return values


def checked_costs(costs: Any, n_options: int) -> list[int]:
    costs = in_sequence(costs, "costs")
    try:
        values = [*map(index, costs)]
    except TypeError:
        raise TypeError("costs must be integers, one an option; scale fractions up to whole numbers") from None
    if len(values) != n_options:
        raise ValueError(f"there are {n_options} options but {len(values)} costs")
    if values and not -MOST_COST <= min(values) <= max(values) <= MOST_COST:
        raise ValueError("costs must lie between -(2**63 - 1) and 2**63 - 1")
    return values
