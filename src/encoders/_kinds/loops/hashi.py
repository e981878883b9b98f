"""Hashi: join all the islands by single or double bridges along rows and columns, which do not cross."""

from __future__ import annotations

import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from encoders import kit
from encoders.kit import Board, Cell, puzzlink, tatham

from .setters.hashi import HashiSetter


class Islands(kit.Numbers):
    name = "island"

    def paint(self, picture: kit.Picture, cell: Cell, value: int) -> None:
        picture.circle(*cell)
        super().paint(picture, cell, value)


ISLANDS = Islands(1, 8, hidden="kept")

_total = kit.Relation(lambda *bridges: sum(bridges))
_is_any = kit.Relation(lambda bridges: min(bridges, 1))


_IN_A_GAME_ID = {str(number): number for number in range(1, 9)}


def _read_game_id(text: str) -> Board[int]:
    return tatham.board(text, "Bridges", "(?:i[0-9]+)?(?:e[0-9]+)?(?:m2)?(?:d[0-9]+)?", _IN_A_GAME_ID)


def _write_game_id(puzzle: Board[int]) -> str:
    return tatham.write_board(puzzle, "m2", _IN_A_GAME_ID)


def _gaps(puzzle: Board[int]) -> tuple[list[tuple[Cell, Cell]], NDArray[np.intp]]:
    """The pairs of islands that face each other, and for each cell the number of the gap that leaves it or passes it.

    The array's last axis has the gap to the right and the gap downwards, or -1.
    """
    by_column = sorted(puzzle.clues, key=lambda cell: cell[::-1])
    gaps = [(a, b) for a, b in pairwise(sorted(puzzle.clues)) if a[0] == b[0]]
    gaps = sorted(gaps + [(a, b) for a, b in pairwise(by_column) if a[1] == b[1]])
    onward = np.full((puzzle.rows, puzzle.cols, 2), -1)
    for number, ((r1, c1), (r2, c2)) in enumerate(gaps):
        if r1 == r2:
            onward[r1, c1:c2, 0] = number
        else:
            onward[r1:r2, c1, 1] = number
    return gaps, onward


def _reached(start: Cell, links: Iterable[tuple[Cell, Cell]]) -> set[Cell]:
    neighbours = defaultdict(list)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    reached, waiting = {start}, [start]
    while waiting:
        new = set(neighbours[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached


def _read_bridges(puzzle: Board[int], answer: Any) -> dict[tuple[Cell, Cell], int]:
    bridges = {}
    if not isinstance(answer, list | tuple):
        raise kit.WrongAnswer(f"expected a list of bridges, not {reprlib.repr(answer)}")
    for entry in answer:
        if not (isinstance(entry, list | tuple) and len(entry) == 3 and type(entry[2]) is int and entry[2] in (1, 2)):
            raise kit.WrongAnswer(f"expected two islands and then 1 or 2, not {reprlib.repr(entry)}")
        a, b = sorted(kit.answer_cells(entry[:2], puzzle.rows, puzzle.cols))
        if (a, b) in bridges:
            raise kit.WrongAnswer(f"the bridge from {kit.at(*a)} to {kit.at(*b)} is listed twice")
        bridges[a, b] = entry[2]
    return bridges


def _notation(gaps: Sequence[tuple[kit.Cell, kit.Cell]]) -> kit.Notation:
    def draw(picture: kit.Picture, gap: Any, n: int) -> None:
        if n:
            picture.bridge(gap[0], gap[1], double=n == 2)

    words = {0: "has no bridge", 1: "has one bridge", 2: "has two bridges"}
    return kit.Notation(words, draw, lambda built: (([a, b], n) for a, b, n in built), [[[*a], [*b]] for a, b in gaps])


class Hashi(HashiSetter):
    name = "hashi"
    rules = "Join all islands by straight single or double bridges that do not cross; a number counts its bridges."
    example = "https://puzz.link/p?hashi/7/7/g2j3h3g2k1g3n3g3h3n3i3g3"
    clue_types = (ISLANDS,)
    genres = ("hashi", "hashikake", "bridges")
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    style = "plain"
    engine = "learn"
    level_limits = (21, 26.2, 40.3)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Variables:
        (gaps, onward), numbers = _gaps(puzzle), ISLANDS.on(puzzle)
        exists = np.arange(len(gaps) + 1) < len(gaps)  # the last variable, which -1 picks, is missing

        def place(gap: int) -> str:
            return (
                "the way from {} to {}".format(*(kit.at(*island) for island in gaps[gap]))
                if exists[gap]
                else "the edge"
            )

        bridges = model.variables("bridges", len(exists), (0, 1, 2), where=exists, place=place)
        joined = model.variables("joined", len(exists), where=exists, place=place)
        model.define(joined[:-1], bridges[:-1].reshape(-1, 1), _is_any, rule="a bridge joins its islands")

        r, c = np.array(numbers.cells, np.intp).reshape(-1, 2).T  # no gap leaves the last row or column outwards
        spokes = np.column_stack([onward[r - 1, c, 1], onward[r, c], onward[r, c - 1, 0]])
        model.table(bridges[spokes], _total, equals=numbers.values, rule="a number counts its bridges", clues=numbers)
        is_crossing = (onward >= 0).all(axis=-1) & ~kit.mask(puzzle.rows, puzzle.cols, puzzle.clues)
        model.table(joined[onward[is_crossing]], kit.not_both, rule="bridges do not cross")
        island = {cell: number for number, cell in enumerate(puzzle.clues)}
        ends = [(island[a], island[b]) for a, b in gaps]
        model.spanning(joined[:-1], ends, len(island), rule="all islands are joined")
        notation = _notation(gaps) if model.marking else None
        return bridges.answering(
            lambda built: [[[*a], [*b], n] for (a, b), n in zip(gaps, built.tolist()) if n], notation, bridges[:-1]
        )

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        bridges, taken = _read_bridges(puzzle, answer), set(puzzle.clues)
        totals: Counter[Cell] = Counter()
        for (a, b), n in bridges.items():
            bridge = f"the bridge from {kit.at(*a)} to {kit.at(*b)}"
            if a not in puzzle.clues or b not in puzzle.clues or (a[0] != b[0] and a[1] != b[1]):
                raise kit.WrongAnswer(f"{bridge} does not join two islands of one row or column")
            between = {(r, c) for r in range(a[0], b[0] + 1) for c in range(a[1], b[1] + 1)} - {a, b}
            if between & taken:
                raise kit.WrongAnswer(f"{bridge} crosses an island or a bridge at {kit.at(*min(between & taken))}")
            taken |= between
            totals.update({a: n, b: n})
        for cell, number in puzzle.clues.items():
            if number not in (puzzlink.UNKNOWN, totals[cell]):
                raise kit.WrongAnswer(f"the island at {kit.at(*cell)} has {totals[cell]} bridges, not {number}")
        first = min(puzzle.clues, default=(0, 0))
        if apart := puzzle.clues.keys() - _reached(first, bridges):
            raise kit.WrongAnswer(f"the islands at {kit.at(*first)} and {kit.at(*min(apart))} are not joined")

    def draw(self, puzzle: Board[int], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, None)
        for a, b, n in answer or ():
            picture.bridge(a, b, double=n == 2)
        return picture


KIND = Hashi()
