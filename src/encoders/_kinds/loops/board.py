"""A grid with clues in some cells: what a loop or path puzzle is, and the rules that their answers share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dlx_core import InputError
from encoders.kit import Picture, WrongAnswer, at, check_size, tatham, write_grid

T = TypeVar("T")
Cell = tuple[int, int]
Edge = tuple[Cell, Cell]


@dataclass(frozen=True)
class Board(Generic[T]):
    """A size in cells, and the clues by (row, column)."""

    rows: int
    cols: int
    clues: dict[Cell, T]

    @classmethod
    def of(cls, table: Sequence[Sequence[T | None]]) -> Board[T]:
        """From rows of cells, with None for no clue."""
        clues = {(r, c): clue for r, row in enumerate(table) for c, clue in enumerate(row) if clue is not None}
        return cls(len(table), len(table[0]), clues)

    def cells(self) -> list[T | None]:
        """Every cell in reading order."""
        return [self.clues.get((r, c)) for r in range(self.rows) for c in range(self.cols)]

    def only(self, cells: Iterable[Cell]) -> Board[T]:
        """The board with just the clues in these cells."""
        return Board(self.rows, self.cols, {cell: self.clues[cell] for cell in sorted(cells)})

    def grid_text(self, spell: Callable[[T], object] = str) -> str:
        """The board in the `grid` format."""
        cells = [None if clue is None else spell(clue) for clue in self.cells()]
        return write_grid([cells[r * self.cols : (r + 1) * self.cols] for r in range(self.rows)])


def read_game_id(text: str, game: str, suffix: str, clues: dict[str, T]) -> Board[T]:
    """One of Tatham's game IDs that starts `WxH`, followed by what the expression `suffix` matches."""
    parameters, description = tatham.split(text, game.lower())
    match = re.fullmatch(f"([0-9]{{1,9}})(?:x([0-9]{{1,9}}))?{suffix}", parameters)
    if not match:
        raise InputError(f"{parameters[:40]!r} are not the parameters of {game} on a square grid")
    if "_" in description:
        raise InputError(f"this is the ID of another game: those of {game} have no _")
    cols, rows = int(match[1]), int(match[2] or match[1])
    check_size(rows, cols)
    cells = tatham.cells(description, rows * cols, "|".join(clues))
    return Board(rows, cols, {divmod(k, cols): clues[mark] for k, mark in enumerate(cells) if mark})


def neighbours(edges: Iterable[Edge]) -> dict[Cell, list[Cell]]:
    """For each point on an edge, the points that it is joined to. A branch is a wrong answer."""
    joined: dict[Cell, list[Cell]] = {}
    for a, b in sorted(edges):
        joined.setdefault(a, []).append(b)
        joined.setdefault(b, []).append(a)
    for point, others in joined.items():
        if len(others) > 2:
            raise WrongAnswer(f"the line branches at {list(point)}")
    return joined


def follow(joined: dict[Cell, list[Cell]], start: Cell) -> list[Cell]:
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
    """The `neighbours` of edges that must form one loop."""
    joined = neighbours(edges)
    if not joined:
        raise WrongAnswer("there is no loop")
    for point, others in joined.items():
        if len(others) == 1:
            raise WrongAnswer(f"the loop is not closed: it ends at {list(point)}")
    if len(follow(joined, min(joined))) < len(joined):
        raise WrongAnswer("there is more than one loop")
    return joined


def tour(board: Board[Any], edges: Iterable[Edge], avoided: Iterable[Cell], what: str) -> None:
    """Check that the edges are one loop through exactly the cells that are not `avoided`."""
    joined, avoided = single_loop(edges), set(avoided)
    for r in range(board.rows):
        for c in range(board.cols):
            if (r, c) in joined and (r, c) in avoided:
                raise WrongAnswer(f"the loop runs through the {what} at {at(r, c)}")
            if (r, c) not in joined and (r, c) not in avoided:
                raise WrongAnswer(f"the loop misses the cell at {at(r, c)}")


def with_lines(picture: Picture, edges: Iterable[Sequence[Sequence[int]]] | None) -> Picture:
    """The picture, with an answer's edges drawn in."""
    for a, b in edges or ():
        picture.line(a, b)
    return picture
