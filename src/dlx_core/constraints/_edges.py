"""Reads the edges of a graph, in the forms in which the constraints on graphs take them."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

Edge = tuple[Hashable, Hashable]


def items_and_ends(edges: Any) -> Iterator[tuple[Hashable, Edge]]:
    """Each edge's item and its two vertices. Without a mapping from items, an edge is its own item."""
    graph = getattr(edges, "_graph", edges)  # networkx's view of the edges knows its graph
    if hasattr(graph, "is_directed") and graph.is_directed():
        raise TypeError("edges have no direction here, but this graph is directed: use graph.to_undirected()")
    edges = getattr(edges, "edges", edges)
    # The edges of a networkx graph are a mapping too, from each edge to a mapping of its attributes.
    if isinstance(edges, Mapping) and not any(isinstance(value, Mapping) for value in edges.values()):
        yield from edges.items()
        return
    for edge in sorted(edges, key=repr) if isinstance(edges, set | frozenset) else edges:
        ends = sorted(edge, key=repr) if isinstance(edge, frozenset) else edge
        in_a_multigraph = isinstance(edges, Mapping) and len(edge) == 3  # the third member tells parallel edges apart
        if not isinstance(edge, tuple | frozenset | str) or not (len(edge) == 2 or in_a_multigraph):
            raise TypeError(f"an edge is a tuple of two vertices, not {edge!r}")
        yield edge, (ends[0], ends[1])


def checked_ends(ends: Any) -> tuple[array[int], int]:
    """An array `ends[n, 2]` of vertex numbers as a flat one, and how many vertices it needs."""
    import numpy as np

    ends = np.asarray(ends)
    if ends.size and ends.ndim > 1 and ends.shape[-1] != 2:
        raise ValueError(f"ends needs a row of two vertices for each edge, but its shape is {ends.shape}")
    ends = ends.reshape(-1, 2)
    n_vertices = int(ends.max()) + 1 if len(ends) else 0
    if len(ends) and (ends.dtype.kind not in "iu" or ends.min() < 0 or n_vertices >= 2**29):
        raise ValueError("vertex numbers must be integers from 0 up")
    if (ends[:, 0] == ends[:, 1]).any():
        raise ValueError("an edge joins a vertex to itself")
    return array("i", ends.astype(np.intc).tobytes()), n_vertices
