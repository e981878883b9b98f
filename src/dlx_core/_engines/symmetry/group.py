"""The symmetries of a problem, from BLISS as the library igraph has it."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Generator, Hashable, Iterable, Sequence
from functools import cache, cached_property
from math import isqrt
from typing import Any, TypeVar

from dlx_core._engines.scout import Steps
from dlx_core._engines.symmetry.graph import Graph
from dlx_core._model import Draft, Model
from dlx_core.constraints._base import AttachedConstraint, Constraint

T = TypeVar("T")
Generators = list[list[int]]  # symmetries that make up all others; each lists the image of every option, and then more

IMPORT_WORK = 12_000_000  # for igraph
MOST_PROBES = 12  # if no two of them end alike, the symmetries are too few to be worth BLISS's search
SMALL = 1000  # BLISS is quick on any graph with up to this many vertices
LARGEST = 4_000_000  # for depth times vertices and edges; BLISS has been seen to take up to 300 ns for each
SLOWEST = 1_000_000_000  # for vertices times the square of the depth, which is about the work of making the generators
SPLITTING = "flm"  # BLISS's choice of a class to split: the first largest among the most connected


class Group:
    """The symmetries of one problem. Call `likely`, and then `generators` if it says so."""

    def __init__(self, model: Model, rules: Sequence[AttachedConstraint]) -> None:
        self._model = model
        self._graph = Graph(
            model, [(_sort(rule, k), columns, _pattern(rule)) for k, (rule, columns) in enumerate(rules)]
        )
        self._charged = 0  # of the graph's work
        self._bliss_work = 20_000 + 350 * self._graph.n_edges + 400 * self._graph.n_vertices

    def likely(self, probe_if_small: bool) -> Steps[bool]:
        """Whether BLISS is likely to find a symmetry, and soon."""
        graph = self._graph
        yield from self._charging(graph.refine())
        if not graph.has_like_options():
            return False
        if graph.n_vertices <= SMALL and not probe_if_small:
            return True
        ends = set()
        most_depth = min(LARGEST // (graph.n_vertices + graph.n_edges), isqrt(SLOWEST // graph.n_vertices))
        for _ in range(MOST_PROBES):
            end, depth = yield from self._charging(graph.probe(most_depth))
            if end is None:
                return False
            if end in ends:
                self._bliss_work += depth * (depth * graph.n_vertices // 3 + 30 * graph.n_edges)
                return True
            ends.add(end)
        return False

    def generators(self) -> Steps[Generators]:
        yield self._bliss_work
        generators = self._generators()
        yield 30 * len(generators) * self._graph.n_vertices
        return generators

    def order(self) -> int | None:
        """The number of ways in which the symmetries permute the options. It includes leaving them as they are."""
        try:
            return self._automorphisms(self._graph.vertex_labels()) // self._idle_automorphisms
        except ValueError:  # igraph makes the number from a string, and Python limits its digits
            return None

    def _automorphisms(self, labels: list[int], arcs: list[tuple[int, int]] | None = None) -> int:
        return int(bliss(self._igraph(arcs).count_automorphisms, color=labels))

    @cached_property
    def _idle_automorphisms(self) -> int:
        """The number of those that move no option."""
        return self._automorphisms(self._labels_with(range(self._model.n_options)))

    def _generators(self) -> Generators:
        return bliss(self._igraph().automorphism_group, color=self._graph.vertex_labels())

    def _labels_with(self, numbers: Iterable[int]) -> list[int]:
        """The labels of the vertices, but each option has a new one that stands for its entry in `numbers`."""
        labels = self._graph.vertex_labels()
        unused = max(labels, default=0) + 1
        return [*(unused + number for number in numbers), *labels[self._model.n_options :]]

    def _igraph(self, arcs: list[tuple[int, int]] | None = None) -> Any:
        """The graph as igraph has it. With further `arcs`, it is directed."""
        edges = self._graph.edges() + (arcs or [])
        return _compiled_igraph().GraphBase(self._graph.n_vertices, edges, arcs is not None)

    def _charging(self, job: Generator[None, None, T]) -> Steps[T]:
        """Runs a job of the graph, and yields the work that the graph records."""
        while True:
            try:
                next(job)
            except StopIteration as stop:
                yield self._new_work()
                return stop.value
            yield self._new_work()

    def _new_work(self) -> int:
        before, self._charged = self._charged, self._graph.work
        return self._charged - before


def bliss(method: Callable[..., Any], **arguments: Any) -> Any:
    """Calls one of the methods of igraph's graph that run BLISS."""
    try:
        return method(**{"sh1" if "other" in arguments else "sh": SPLITTING}, **arguments)
    except SystemError as error:  # igraph runs signal handlers, and wraps what they raise, such as Ctrl-C
        raise error.__cause__ or error from None


def pattern_symmetries(constraint: Constraint) -> Generators:
    """The permutations of its facts that a constraint's pattern allows, whatever the options are."""
    if _pattern(constraint) is None:
        return []
    alone = Group(Draft().finish(0, 0, {}), [(constraint, array("i", [-1]) * len(constraint.facts))])
    return alone._generators()


def _sort(constraint: Constraint, number: int) -> Hashable:
    """Constraints of one sort state the same rule about their patterns. That is known only of the built-in ones."""
    if "_parameters" not in vars(type(constraint)) or "holds" in vars(constraint):
        return number
    return id(type(constraint)), constraint._parameters()


def _pattern(constraint: Constraint) -> list[tuple[Any, Sequence[int]]] | None:
    """A pattern is not inherited, since a subclass may add a rule that is less symmetric."""
    if "symmetry_pattern" not in vars(type(constraint)) or "holds" in vars(constraint):
        return None
    pattern = constraint.symmetry_pattern()
    if pattern is None:
        return None
    sets = [(label, sorted(set(facts))) for label, facts in pattern]
    if any(facts and not 0 <= facts[0] <= facts[-1] < len(constraint.facts) for _, facts in sets):
        raise ValueError(f"{type(constraint).__name__}.symmetry_pattern() names a fact that it does not have")
    return list(sets)


@cache
def _compiled_igraph() -> Any:
    """The compiled part of igraph alone. The whole package also imports Matplotlib, which takes half a second."""
    from importlib.machinery import PathFinder
    from importlib.util import find_spec, module_from_spec

    if "igraph._igraph" in sys.modules:
        return sys.modules["igraph._igraph"]
    package = find_spec("igraph")
    spec = package and PathFinder.find_spec("igraph._igraph", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ImportError("dlx needs the package igraph: pip install igraph")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
