"""Checks on the lines of an answer, for a kind's `verify`. Nothing here is shared with the rules layer."""

from __future__ import annotations

from collections.abc import Iterable

from ._answers import Cell, Edge, WrongAnswer, at


def joined_points(edges: Iterable[Edge]) -> dict[Cell, list[Cell]]:
    """For each point on an edge, the points that it is joined to. A branch is a wrong answer."""
    joined: dict[Cell, list[Cell]] = {}
    for a, b in sorted(edges):
        joined.setdefault(a, []).append(b)
        joined.setdefault(b, []).append(a)
    for point, others in joined.items():
        if len(others) > 2:
            raise WrongAnswer(f"the line branches at {list(point)}")
    return joined


def follow_line(joined: dict[Cell, list[Cell]], start: Cell) -> list[Cell]:
    """The points from `start` to the other end of its path, or once round its loop."""
    path, here = [start], joined[start][0]
    while here != start:
        path.append(here)
        onward = [point for point in joined[here] if point != path[-2]]
        if not onward:
            break
        here = onward[0]
    return path


def single_loop(edges: Iterable[Edge]) -> dict[Cell, list[Cell]]:
    """The `joined_points` of edges that must form one loop."""
    joined = joined_points(edges)
    if not joined:
        raise WrongAnswer("there is no loop")
    for point, others in joined.items():
        if len(others) == 1:
            raise WrongAnswer(f"the loop is not closed: it ends at {list(point)}")
    if len(follow_line(joined, min(joined))) < len(joined):
        raise WrongAnswer("there is more than one loop")
    return joined


def single_tour(rows: int, cols: int, edges: Iterable[Edge], avoided: Iterable[Cell], what: str) -> None:
    """Check that the edges are one loop through exactly the cells that are not `avoided`."""
    joined, avoided = single_loop(edges), set(avoided)
    for r in range(rows):
        for c in range(cols):
            if (r, c) in joined and (r, c) in avoided:
                raise WrongAnswer(f"the loop runs through the {what} at {at(r, c)}")
            if (r, c) not in joined and (r, c) not in avoided:
                raise WrongAnswer(f"the loop misses the cell at {at(r, c)}")
