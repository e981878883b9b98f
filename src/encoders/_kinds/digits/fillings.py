"""KenKen as a plain exact cover: an option fills a whole cage, and covers its digits in their rows and columns."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder
from encoders import kit
from encoders.kit import Board, Cell

_MOST_CASES = 600_000  # ways to put any digits in one cage
_MOST_OPTIONS = 200_000


class Target(NamedTuple):
    number: int
    operator: str  # one of + - * /, or nothing for a single cell


@lru_cache(32)
def _cases(side: int, size: int, operator: str) -> tuple[NDArray[np.int8], NDArray[Any]]:
    """Every row of so many digits, each counted from 0, and what the operator makes of it."""
    rows = np.indices((side,) * size, np.int8).reshape(size, -1)
    digits = rows + 1
    if operator == "-":
        return rows.T, abs(digits[0] - digits[1])
    if operator == "/":
        return rows.T, digits.max(axis=0) / digits.min(axis=0)
    return rows.T, digits.prod(axis=0) if operator == "*" else digits.sum(axis=0)


@lru_cache(1024)
def _giving(side: int, size: int, target: Target | None) -> NDArray[np.int8]:
    """The rows that give the target."""
    rows, results = _cases(side, size, target.operator if target else "")
    return rows.take((results == target.number).nonzero()[0], axis=0) if target else rows


@lru_cache(4096)
def _fillings(side: int, size: int, apart: tuple[Cell, ...], target: Target | None) -> NDArray[np.int8]:
    """The rows that give the target, and that differ in each pair of places in `apart`."""
    rows = _giving(side, size, target)
    for first, second in apart:
        rows = rows.compress(rows[:, first] != rows[:, second], axis=0)
    return rows


def encode_fillings(puzzle: Board[Any]) -> kit.Encoding | None:
    """The encoding, or None if the cages can be filled in too many ways."""
    side, cages, widest = puzzle.rows, puzzle.rooms, max(map(len, puzzle.rooms))
    if side**widest > _MOST_CASES:
        return None
    fillings = []
    for cage in cages:
        apart = [(j, k) for k, (r, c) in enumerate(cage) for j in range(k) if cage[j][0] == r or cage[j][1] == c]
        fillings.append(_fillings(side, len(cage), tuple(apart), puzzle.room_clues.get(cage[0])))
    counts = list(map(len, fillings))
    if sum(counts) > _MOST_OPTIONS:
        return None

    # Short cages are padded with a cell past the last row and column, whose items are -1.
    owners = np.arange(len(cages)).repeat(counts)
    padded = chain.from_iterable(cage + ((side, side),) * (widest - len(cage)) for cage in cages)
    cells = np.fromiter(chain.from_iterable(padded), np.intp).reshape(-1, widest, 2).take(owners, axis=0)
    digits, start = np.zeros((len(owners), widest), np.intp), 0
    for some in fillings:
        digits[start : start + len(some), : some.shape[1]] = some
        start += len(some)
    builder, padding = Builder(), np.full((1, side), -1)
    columns = [builder.primary("cage", len(cages))[owners, None]]
    for axis, name in enumerate("rc"):
        columns.append(np.concatenate([builder.primary(name, (side, side)), padding])[cells[..., axis], digits])
    builder.add(np.concatenate(columns, axis=1))

    def decode(solution: Sequence[int]) -> Any:
        grid, options = np.zeros((side + 1, side + 1), int), list(solution)
        grid[cells[options, :, 0], cells[options, :, 1]] = digits[options] + 1
        return grid[:-1, :-1].tolist()

    return kit.Encoding(builder.build(), decode)
