"""What a constraint is, and how a directive finds its class."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import Any, ClassVar

from dlx_core._formula import Formula
from dlx_core.constraints.hook import Propagator

_NAMED: dict[str, type[Constraint]] = {}


class Constraint:
    """A rule about facts of the form "some chosen option gives this item this colour".

    A subclass sets `facts`, a sequence of (item, colour), and defines `holds`. All else is optional.
    A constraint never changes: what changes during a search belongs to its propagator.
    """

    name: ClassVar[str | None] = None  # the name of its directive in a DLX file
    only_adds: ClassVar[bool] = False  # a subclass promises that its `holds` accepts nothing that its parent's rejects
    facts: Sequence[tuple[Hashable, Hashable]]

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.name = cls.__dict__.get("name")  # a subclass may change the rule, so it does not inherit the directive
        if "holds" in cls.__dict__:  # a promise that was made about another rule is not inherited either
            cls.only_adds = cls.__dict__.get("only_adds", False)
        if isinstance(cls.name, str):
            _NAMED[cls.name] = cls

    def holds(self, true: Set[int]) -> bool:
        """Whether the rule is met when the facts with these numbers are true and the others false."""
        raise NotImplementedError(f"{type(self).__name__} must define holds()")

    def propagator(self) -> Propagator:
        """A new propagator for one search. The default prunes nothing."""
        return Propagator()

    def symmetry_pattern(self) -> Iterable[tuple[Hashable, Iterable[int]]] | None:
        """Describes the rule's symmetries by some sets of fact numbers, each with a label.

        It promises that `holds` is unchanged by any permutation of the facts that takes these sets to these sets and
        keeps their labels. No sets at all mean that the facts are interchangeable. None means that no symmetry may move
        a fact, and so it is for a class that only inherits this method.
        """
        return None

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        """Adds clauses that can be satisfied just when `holds` is true. `literals[k]` says that fact k is true.

        Export to CNF and `certify` need it. A subclass that changes `holds` must define this again too.
        """
        raise NotImplementedError(f"{type(self).__name__} does not define write_clauses()")

    def _expected_clauses(self) -> int:
        """Roughly how many clauses `write_clauses` adds, so that far too many are refused before any is written."""
        return 0

    def _parameters(self) -> Hashable:
        """All that the rule depends on besides its pattern. Instances that agree in it may change places."""
        raise NotImplementedError

    def _places(self) -> tuple[array[int], array[int]]:
        """A hint for memo's order of items: some facts, and for each a numbered place, such as an end of its edge.

        A fact may be listed several times. Facts that share a place bear on each other.
        """
        return array("i"), array("i")

    def describe(self, true: Set[int]) -> dict[str, Any]:
        """Further keys for a solution's JSON."""
        return {}

    def directive(self, spell: Callable[[Hashable, Hashable], str], problem: Any) -> list[list[str]] | None:
        """The words that follow the name in a file, a list a line. `spell(item, colour)` gives `item:colour`.

        `problem` is the `Problem` that is being written. None means that a file cannot hold this constraint.
        """
        return None

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        """Makes the constraint from those words. `problem` is the `Problem` that is being read.

        For bad words it raises ValueError, or InputError with the index of the faulty row as its line.
        """
        raise ValueError(f"{cls.__name__} cannot be read from a file")


def constraint_named(name: str) -> type[Constraint] | None:
    """A class that is already imported, or one from the entry point group `dlx.constraints`."""
    if name not in _NAMED:
        from importlib.metadata import entry_points

        for entry in entry_points(group="dlx.constraints", name=name):
            entry.load()
    return _NAMED.get(name)


# A constraint of a problem, and the column of its model for each of the constraint's facts.
AttachedConstraint = tuple[Constraint, "array[int]"]
