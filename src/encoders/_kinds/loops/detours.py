"""Finds a second answer to a numberlink, in which one path of the first takes another way and the others stay."""

from __future__ import annotations

from collections.abc import Container
from itertools import pairwise
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell


def rerouted(puzzle: Board[Any], answer: Any) -> Any | None:
    """The answer with one path changed, or None if no path has another way through its own cells and unused ones."""
    edges = {(tuple(a), tuple(b)) for a, b in answer}
    joined = kit.joined_points(edges)
    unused = {(r, c) for r in range(puzzle.rows) for c in range(puzzle.cols)} - joined.keys()
    for start in {label: cell for cell, label in puzzle.clues.items()}.values():
        kit.poll()
        path = kit.follow_line(joined, start)
        if other := _other_way(path, unused):
            return [[list(a), list(b)] for a, b in sorted(edges - _edges(path) | _edges(other))]
    return None


def _edges(path: list[Cell]) -> set[tuple[Cell, Cell]]:
    return {(min(ends), max(ends)) for ends in pairwise(path)}


def _other_way(path: list[Cell], unused: Container[Cell]) -> list[Cell] | None:
    """A path with the same ends, which leaves this one once and comes back to it further on.

    A breadth-first search spreads over the unused cells from each cell of the path in turn. It need not enter a cell
    that an earlier search reached, because that search would have come back to the path wherever this one could.
    """
    place = {cell: k for k, cell in enumerate(path)}
    came_from: dict[Cell, Cell] = {}
    for k, exit_cell in enumerate(path):
        queue = [exit_cell]
        for cell in queue:
            r, c = cell
            for step in (r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c):
                if place.get(step, -1) > (k + 1 if cell == exit_cell else k):
                    detour = [cell]
                    while detour[-1] != exit_cell:
                        detour.append(came_from[detour[-1]])
                    return path[:k] + detour[::-1] + path[place[step] :]
                if step in unused and step not in came_from:
                    came_from[step] = cell
                    queue.append(step)
    return None
