"""A constraint on the vertices of a graph: those that are on form regions of a given size."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence, Set
from operator import index
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from dlx_core._formula import Formula
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._extents import Extents
from dlx_core.constraints._vertices import VertexConstraint
from dlx_core.constraints.hook import Propagator

if TYPE_CHECKING:
    from dlx_core.constraints._clauses import Encoding

R = TypeVar("R", bound="Regions")
Size = int | tuple[int, int | None]

_SINGLE = "single"  # in a directive


class Regions(VertexConstraint):
    """Each connected part of the vertices whose facts are true, called a region, has a given number of vertices."""

    name: ClassVar[str] = "regions"

    def __init__(
        self,
        edges: Iterable[Any],
        size: Size,
        colour: Hashable = 1,
        *,
        vertices: Iterable[Hashable] = (),
        single: bool = False,
        root: Hashable = None,
    ) -> None:
        """`size` is a number, or the least and the most, where None is no limit. The graph is as for `Connected`.

        With `single`, there is at most one region. So it is with a vertex as `root`, which every region must hold.
        """
        self._take_edges(edges, colour, vertices)
        items = [item for item, _ in self.facts]
        if root is not None and root not in items:
            raise ValueError(f"the root {root!r} is not a vertex")
        self._take_settings(size, single, None if root is None else items.index(root))

    @classmethod
    def from_arrays(
        cls: type[R],
        facts: Sequence[tuple[Hashable, Hashable]],
        ends: Any,
        size: Size,
        *,
        single: bool = False,
        root: int | None = None,
    ) -> R:
        """The bulk form: vertex k is on when `facts[k]` is true, and `ends[n, 2]` holds the vertices of each edge."""
        self = cls.__new__(cls)
        self._take_arrays(facts, ends)
        self._take_settings(size, single, root)
        return self

    def _take_settings(self, size: Size, single: bool, root: int | None) -> None:
        least, most = size if isinstance(size, tuple | list) else (size, size)
        if index(least) < 1 or (most is not None and index(most) < least):
            raise ValueError(f"the size of a region is a number from 1 up, or the least and the most, not {size!r}")
        if root is not None and not 0 <= root < len(self.facts):
            raise ValueError(f"the root {root} is not a vertex")
        too_many = len(self.facts) + 1  # all larger sizes are alike
        self._least, self._most = min(int(least), too_many), too_many if most is None else min(int(most), too_many)
        self._single, self._root = single and root is None, root

    def holds(self, true: Set[int]) -> bool:
        regions = self._parts(true)
        if self._single and len(regions) > 1:
            return False
        if self._root is not None and any(self._root not in region for region in regions):
            return False
        return all(self._least <= len(region) <= self._most for region in regions)

    def symmetry_pattern(self) -> list[tuple[Hashable, Iterable[int]]]:
        return [*self._edge_sets(), ("root", [] if self._root is None else [self._root])]

    def _parameters(self) -> Hashable:
        return self._least, self._most, self._single

    def propagator(self) -> Propagator:
        root = -1 if self._root is None else self._root
        return Extents(self._ends, len(self.facts), self._least, self._most, root, self._single)

    def write_clauses(self, formula: Formula, literals: Sequence[int]) -> None:
        self._encoding().write(formula, literals)

    def _expected_clauses(self) -> int:
        return self._encoding().expected()

    def _encoding(self) -> Encoding:
        from dlx_core.constraints._clauses import regions

        return regions(len(self.facts), self._ends, self._least, self._most, self._single, self._root)

    def _settings(self) -> list[str]:
        last = [_SINGLE] if self._single else [] if self._root is None else [str(self._root)]
        return [str(self._least), str(self._most), *last]

    @classmethod
    def from_directive(cls, rows: list[list[str]], problem: Any) -> Constraint:
        words = re.fullmatch(f"([0-9]+) ([0-9]+)(?: ({_SINGLE})| ([0-9]+))?", " ".join(rows[0]))
        if not words:
            raise ValueError(f"expected '| dlx: {cls.name} LEAST MOST', perhaps with '{_SINGLE}' or a root's number")
        least, most, single, root = words.groups()
        self = cls.__new__(cls)
        self._take_rows(rows, problem)
        self._take_settings((int(least), int(most)), bool(single), int(root) if root else None)
        return self
