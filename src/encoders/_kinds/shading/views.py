"""Checks of clues that count the cells in view, for the `verify` of several kinds."""

from __future__ import annotations

from collections.abc import Set

from encoders import kit
from encoders.kit import Board, Cell, puzzlink


def check_views(puzzle: Board[int], unshaded: Set[Cell]) -> None:
    """Each clue is unshaded, and a number counts the unshaded cells in line from it, itself included."""
    for (r, c), number in puzzle.clues.items():
        if (r, c) not in unshaded:
            raise kit.WrongAnswer(f"the clue at {kit.at(r, c)} is shaded")
        seen = 1
        for down, right in kit.beside((0, 0)):
            distance = 1
            while (r + distance * down, c + distance * right) in unshaded:
                distance += 1
            seen += distance - 1
        if number not in (puzzlink.UNKNOWN, seen):
            raise kit.WrongAnswer(f"the {number} at {kit.at(r, c)} sees {kit.counted(seen, 'cell')}")
