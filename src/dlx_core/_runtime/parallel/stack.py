"""Work that is left, as plain data: the one form in which a search is split, sent and saved.

A *step* (column, option) means: choose that option, and none of the column's earlier ones (see Links.frontier).
In a search by cases, the first step names a case instead.
A path of steps is a *subproblem*. A stack stands for the subproblem at the end of its path and, at each level, for
the subproblems that take one of the level's `rest` instead of its option. The stack without levels is the whole search.
So its size is the depth plus the number of subproblems, and never their product.
"""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from itertools import count

Level = tuple[int, int, int, list[int]]  # column, option, how many branches it has in all, rest (the next one last)
Stack = list[Level]
Frontier = list[tuple[int, int | None, int, list[int]]]


def path(stack: Stack) -> list[tuple[int, int]]:
    return [level[:2] for level in stack]


def copy(stack: Stack) -> Stack:
    return [(column, option, width, rest.copy()) for column, option, width, rest in stack]


def move_on(stack: Stack) -> Stack | None:
    """Drops the subproblem at the end of the path for the deepest one left. Returns the stack, or None if none is."""
    while stack and not stack[-1][3]:
        stack.pop()
    if not stack:
        return None
    column, _, width, rest = stack[-1]
    stack[-1] = column, rest.pop(), width, rest
    return stack


def unfold(stack: Stack, frontier: Frontier) -> Stack | None:
    """Replaces the subproblem at the end of the path by what an engine has left of it."""
    for column, option, tried, rest in frontier:
        width = tried + len(rest)
        if option is None:  # the engine is between two branches; `move_on` replaces the -1 at once
            stack.append((column, -1, max(width, 1), rest[::-1]))
        else:
            stack.append((column, option, width + 1, rest[::-1]))
    return move_on(stack)


def split(stack: Stack) -> Stack | None:
    """Takes every other option from the shallowest level that has any to spare, and returns those as a new stack."""
    for depth, (column, _, width, rest) in enumerate(stack):
        if rest:
            every_other = slice((len(rest) - 1) % 2, None, 2)  # it includes the last, which would have come next
            given = rest[every_other]
            del rest[every_other]
            above: Stack = [(*level[:3], []) for level in stack[:depth]]
            return [*above, (column, given.pop(), width, given)]
    return None


def subproblems(stack: Stack) -> list[Stack]:
    """A stack for each of its subproblems. They have no `rest`, and share their levels, so copy one to change it."""
    bare: Stack = [(*level[:3], []) for level in stack]
    levels = enumerate(stack)
    return [bare, *([*bare[:k], (column, o, width, [])] for k, (column, _, width, rest) in levels for o in rest)]


def spread(stacks: Iterable[Stack], wanted: int) -> list[Stack]:
    """Splits the largest until there are that many, or none can be split. The largest comes last."""
    serial = count()
    whole: list[tuple[float, int, Stack]] = []
    heap = [(-share(stack), next(serial), stack) for stack in stacks]
    heapify(heap)
    while heap and len(heap) + len(whole) < wanted:
        entry = heappop(heap)
        if (given := split(entry[2])) is None:
            whole.append(entry)
        else:
            for stack in entry[2], given:
                heappush(heap, (-share(stack), next(serial), stack))
    return [stack for _, _, stack in sorted(heap + whole, reverse=True)]


def share(stack: Stack, done: float = 0.0) -> float:
    """Its part of the whole tree, if a node's branches are of equal size and the current one is this far `done`."""
    total, each = 0.0, 1.0
    for _, _, width, rest in stack:
        each /= width
        total += each * len(rest)
        if each < 1e-30:
            break
    return total + each * (1 - done)
