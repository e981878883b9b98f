"""A constraint on the vertices of a graph: those that are on form one connected part."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from dlx_core._formula import Formula
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._components import Components
from dlx_core.constraints._vertices import VertexConstraint
from dlx_core.constraints.hook import Propagator

if TYPE_CHECKING:
    from dlx_core.constraints._clauses import Encoding

C = TypeVar("C", bound="Connected")

_MAY_BE_EMPTY = "or-empty"  # in a directive


class Connected(VertexConstraint):
    """The vertices whose facts are true form exactly one connected part or, with `may_be_empty`, at most one."""

    name: ClassVar[str] = "connected"

    def __init__(
        self,
        edges: Iterable[Any],
        colour: Hashable = 1,
        *,
        vertices: Iterable[Hashable] = (),
        may_be_empty: bool = False,
    ) -> None:
        """Each vertex is a secondary item, and is on when that item has `colour`.

        `edges` is pairs of vertices, a networkx graph or its `edges`. `vertices` adds those that are on no edge; a
        networkx graph lists them itself. `may_be_empty` also accepts a solution in which no vertex is on.
        """
        self._take_edges(edges, colour, vertices)
        self.may_be_empty = may_be_empty

    @classmethod
    def from_arrays(
        cls: type[C], facts: Sequence[tuple[Hashable, Hashable]], ends: Any, *, may_be_empty: bool = False
    ) -> C:
        """The bulk form: vertex k is on when `facts[k]` is true, and `ends[n, 2]` holds the vertices of each edge."""
        self = cls.__new__(cls)
        self._take_arrays(facts, ends)
        self.may_be_empty = may_be_empty
        return self

    def holds(self, true: Set[int]) -> bool:
        return len(self._parts(true)) == 1 if true else self.may_be_empty

    def symmetry_pattern(self) -> list[tuple[Hashable, Iterable[int]]]:
        return self._edge_sets()

    def _parameters(self) -> Hashable:
        return self.may_be_empty

    def propagator(self) -> Propagator:
        return Components(self._ends, len(self.facts), self.may_be_empty)

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        if not self.may_be_empty:
            formula.add(*literals)
        self._encoding().write(formula, literals)

    def _expected_clauses(self) -> int:
        return self._encoding().expected()

    def _encoding(self) -> Encoding:
        from dlx_core.constraints._clauses import regions

        return regions(len(self.facts), self._ends, 1, len(self.facts), single=True, root=None)

    def _settings(self) -> list[str]:
        return [_MAY_BE_EMPTY] if self.may_be_empty else []

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        if rows[0] not in ([], [_MAY_BE_EMPTY]):
            raise ValueError(f"expected '| dlx: {cls.name}' or '| dlx: {cls.name} {_MAY_BE_EMPTY}', and then vertices")
        self = cls.__new__(cls)
        self._take_rows(rows, problem)
        self.may_be_empty = bool(rows[0])
        return self
