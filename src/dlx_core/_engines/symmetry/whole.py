"""All symmetries of a problem as it was given, for a question whose answer depends on having them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from dlx_core._engines.symmetry.chain import Permutation, TooLarge
from dlx_core._engines.symmetry.group import Group, bliss
from dlx_core._engines.symmetry.items import Item
from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint
from dlx_core.polling import poll

DEEPEST = 100  # options that must be fixed before all others are; BLISS's time grows with the square of this


class WholeGroup(Group):
    """The permutations of the usable options that come from automorphisms of the problem's graph.

    Automorphisms that move no option do not matter, but may be so many as to slow BLISS. So each vertex without edges
    gets a label of its own, and twin items are labelled by their rank among each other.
    """

    def __init__(
        self, model: Model, rules: Sequence[AttachedConstraint], items: Sequence[Item], marks: Iterable[Hashable] = ()
    ) -> None:
        """A symmetry must also keep the `marks`, which are for the options, and then perhaps the columns."""
        super().__init__(model, rules)
        graph, options = self._graph, range(model.n_options)
        given = dict(enumerate(marks))
        unwatched = {model.n_options + x: item.likeness(options) for x, item in enumerate(items) if not item.watched}
        rank = dict(zip(unwatched, ranks(unwatched.values())))
        linked = {vertex for edge in graph.edges() for vertex in edge}
        graph.mark((given.get(v), rank.get(v)) if v in linked else v for v in range(graph.n_vertices))

    @cached_property
    def size(self) -> int:
        """Ask for this first, since it refuses a group on which BLISS would take too long."""
        graph, depth = self._graph, 0
        for _ in graph.refine():
            poll()
        while graph.has_like_options():
            depth += 1
            if depth > DEEPEST:
                raise TooLarge(f"it still looks symmetric after {DEEPEST} of its options have been fixed")
            poll()
            for _ in graph.single_out_an_option():
                poll()
        size = self.order() if depth else 1
        if size is None:
            raise TooLarge("the number of its automorphisms has thousands of digits")
        return size

    def centraliser(self, member: Permutation) -> list[Permutation]:
        """Generators of the members that commute with this one. Those of the identity generate the whole group."""
        found = bliss(self._igraph(_arcs(member)).automorphism_group, color=self._graph.vertex_labels())
        return [np.array(images[: len(member)], dtype=np.int32) for images in found]

    def class_size(self, member: Permutation) -> int:
        """The number of members that are conjugate to this one."""
        return self.size * self._idle_automorphisms // self._automorphisms(self._graph.vertex_labels(), _arcs(member))

    def class_key(self, member: Permutation) -> int:
        """A hash that conjugate members share: that of the canonical form of the graph with the member's arcs."""
        graph = self._igraph(_arcs(member))
        canonical = graph.permute_vertices(bliss(graph.canonical_permutation, color=self._graph.vertex_labels()))
        return hash(frozenset(canonical.get_edgelist()))

    def allows(self, permutation: Permutation) -> bool:
        """Whether some automorphism permutes the options in this way."""
        graph, before = self._igraph(), self._labels_with(permutation.tolist())
        return bool(
            bliss(graph.isomorphic_bliss, other=graph, color1=before, color2=self._labels_with(range(len(permutation))))
        )


def ranks(things: Iterable[Hashable]) -> list[int]:
    """For each, the number of earlier ones that are equal to it."""
    met: Counter[Hashable] = Counter()
    result = []
    for thing in things:
        result.append(met[thing])
        met[thing] += 1
    return result


def _arcs(member: Permutation) -> list[tuple[int, int]]:
    """An automorphism keeps these arcs exactly if it commutes with the member."""
    return [(option, image) for option, image in enumerate(member.tolist()) if option != image]
