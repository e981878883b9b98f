"""A kind whose formats, picture and removal of clues follow from a declaration of its clues."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from dlx_core import InputError

from .. import puzzlink, pzprv3
from .._answers import Cell
from .._board import Board, ClueError
from .._grid import Grid
from .._kind import Format, Kind
from .._picture import Picture
from .._reading import read_grid, read_points, split_at_blank_lines, split_grids
from .base import ClueType
from .cells import CellClues

if TYPE_CHECKING:
    from .outside import Outside

P = TypeVar("P")

_ORDER_IN_A_LINK = ("room", "outside", "cell")


@contextmanager
def _lines_of(grid: Grid | None, outside: Mapping[Cell, int] = {}) -> Iterator[None]:
    """Gives a fault in the board the line on which its cell stands. The labels of the rooms are the last block.

    `outside` has the line of each place beside the grid.
    """
    try:
        yield
    except ClueError as error:
        if grid is None or error.cell in outside:
            raise InputError(error.cause, line=outside.get(error.cell)) from None
        row = min(max(error.cell[0], 0), grid.rows - 1)
        raise InputError(error.cause, line=grid.lines[row - grid.rows if error.in_rooms else row]) from None


def read_board(text: str, clue_types: Sequence[ClueType]) -> Board[Any]:
    """Read the `grid` format of these clues: the outside clues, and then a block of rows for each other type."""
    return _read(text, clue_types, partial(_grid_of, clue_types), lambda board: board)


def _grid_of(clue_types: Sequence[ClueType], text: str) -> Grid:
    if any(clue_type.at_points for clue_type in clue_types):
        return read_points(text)
    blocks = sum(clue_type.blocks for clue_type in clue_types)
    return read_grid(text, blocks=blocks, commas=not any(clue_type.has_commas for clue_type in clue_types))


def _read(
    text: str, clue_types: Sequence[ClueType], grid_of: Callable[[str], Grid], assemble: Callable[[Board[Any]], P]
) -> P:
    board: Board[Any] | None = None
    outside: dict[Cell, int] = {}
    for clue_type in clue_types:
        if clue_type.place == "outside":
            board, text, outside = cast("Outside", clue_type).read_lines(text)
    if board is not None and len(clue_types) == 1:
        _, rest = text.split(f"{board.rows} {board.cols}\n", 1)
        if rest.strip():
            line = text.count("\n", 0, len(text) - len(rest.lstrip())) + 1
            raise InputError(f"the clues of a {board.rows}x{board.cols} grid end before this line", line=line)
        with _lines_of(None, outside):
            return assemble(board)
    grid = grid_of(text)
    board, block = board or Board(grid.rows, grid.cols), 0
    with _lines_of(grid, outside):
        for clue_type in clue_types:
            board = clue_type.read(grid, block, board)
            block += clue_type.blocks
        return assemble(board)


class BoardKind(Kind[P]):
    """A kind of puzzle on a grid. Its puzzles are `Board`s, unless it overrides both `assemble` and `board`."""

    clue_types: Sequence[ClueType]  # at most one for each place, with the rooms last
    link_flags = ""  # those flags of a URL that do not change the rules
    more_formats: Sequence[Format] = ()
    style: Literal["cells", "dots", "plain"] = "cells"  # of the picture: ruled, with dots at the corners, or neither

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        types = getattr(cls, "clue_types", ())
        if not isinstance(types, tuple | list) or not all(isinstance(each, ClueType) for each in types):
            raise TypeError("clue_types is a tuple of types of clue; a tuple of one needs a comma, as in (NUMBERS,)")
        places = [each.place for each in types]
        if len(set(places)) < len(places):
            raise TypeError("clue_types has two types for the same place; for mixed clues in cells, subclass CellClues")
        if "room" in places and "cell" in places[places.index("room") :]:
            raise TypeError("clue_types must list the rooms after the clues in cells, as the text has them")

    def assemble(self, board: Board[Any], **flags: Any) -> P:
        """The puzzle for a board, whatever format it came from. Raise `ClueError` for clues that cannot be meant."""
        return cast(P, board)

    def board(self, puzzle: P) -> Board[Any]:
        """The puzzle's clues."""
        return cast(Board[Any], puzzle)

    def revise(self, puzzle: P, board: Board[Any], **flags: Any) -> P:
        """The puzzle with another board of its size, from an editor. It keeps whatever a board does not hold."""
        return self.assemble(board, **flags)

    @cached_property
    def formats(self) -> Sequence[Format]:  # type: ignore[override]
        formats = []
        only = self.clue_types[0] if len(self.clue_types) == 1 else None
        if self.genres and isinstance(only, CellClues) and only.is_saved_by_cell:
            formats.append(Format("pzprv3", self.read_saved, pzprv3.recognise, write=self.write_saved))
        if self.genres:
            formats.append(Format("puzzlink", self.read_link, puzzlink.recognise, one_line=True, write=self.write_link))
        formats += [known for known in self.more_formats if known.recognise is not None]
        formats.append(Format("grid", self.read_grid, write=self.write_grid, split=self._splitter()))
        return (*formats, *(known for known in self.more_formats if known.recognise is None))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "formats"}

    def _splitter(self) -> Callable[[str], Iterable[tuple[int, str]]]:
        for clue_type in self.clue_types:
            if clue_type.place == "outside":
                return cast("Outside", clue_type).split
        if any(clue_type.at_points for clue_type in self.clue_types):
            return split_at_blank_lines
        return partial(split_grids, blocks=sum(clue_type.blocks for clue_type in self.clue_types))

    def read_grid(self, text: str, **flags: Any) -> P:
        """Read the `grid` format."""
        return _read(text, self.clue_types, self.grid_of, partial(self.assemble, **flags))

    def grid_of(self, text: str) -> Grid:
        """The tokens of the `grid` format."""
        return _grid_of(self.clue_types, text)

    def write_grid(self, puzzle: P) -> str:
        """Write the `grid` format."""
        board = self.board(puzzle)
        in_order = sorted(self.clue_types, key=lambda clue_type: clue_type.place != "outside")
        rows: list[list[object]] = [
            [board.rows, board.cols],
            *(row for clue_type in in_order for row in clue_type.write(board)),
        ]
        return "".join(" ".join("-" if cell is None else str(cell) for cell in row) + "\n" for row in rows)

    def read_saved(self, text: str, **flags: Any) -> P:
        """Read a file that puzz.link saved."""
        cells = cast(CellClues[Any], self.clue_types[0])
        grid = pzprv3.read(text, *self.genres, numbers=cells.saved_sizes, margin=cells.margin)
        with _lines_of(grid):
            return self.assemble(cells.read_saved(grid), **flags)

    def write_saved(self, puzzle: P) -> str:
        """Write a file that puzz.link can open."""
        cells, board = cast(CellClues[Any], self.clue_types[0]), self.board(puzzle)
        sizes = (board.rows - cells.margin, board.cols - cells.margin)[: cells.saved_sizes]
        return pzprv3.write(self.genres[0], sizes, cells.write_saved(board))

    def _in_link_order(self) -> list[ClueType]:
        return sorted(self.clue_types, key=lambda clue_type: _ORDER_IN_A_LINK.index(clue_type.place))

    def _may_be_left_out(self, clue_type: ClueType) -> bool:
        """After outside clues, the site writes the cells only if one of them has a clue."""
        return clue_type.place == "cell" and any(other.place == "outside" for other in self.clue_types)

    def read_link(self, text: str, **flags: Any) -> P:
        """Read a puzz.link URL."""
        link = puzzlink.read(text, *self.genres, flags=self.link_flags)
        margin = max(clue_type.margin for clue_type in self.clue_types)
        board: Board[Any] = Board(link.rows + margin, link.cols + margin)
        for clue_type in self._in_link_order():
            if link.more() or not self._may_be_left_out(clue_type):
                board = clue_type.read_link(link, board)
        link.end(link.blanks)
        return self.assemble(board, **flags)

    def write_link(self, puzzle: P) -> str:
        """Write a puzz.link URL."""
        board, margin = self.board(puzzle), max(clue_type.margin for clue_type in self.clue_types)
        written = [each for each in self._in_link_order() if board.clues or not self._may_be_left_out(each)]
        body = "".join(clue_type.write_link(board) for clue_type in written)
        return puzzlink.write(self.genres[0], board.rows - margin, board.cols - margin, body)

    def keep(self, puzzle: P, cells: Iterable[Cell]) -> P:
        board, kept = self.board(puzzle), set(cells)
        for clue_type in self.clue_types:
            board = clue_type.keep(board, kept)
        return cast(P, board) if isinstance(puzzle, Board) else self.assemble(board, **self.settings({}))

    def draw(self, puzzle: P, answer: Any | None) -> Picture:
        """The clues. A subclass adds the answer."""
        board = self.board(puzzle)
        return self._with_clues(Picture(board.rows, board.cols, self.style), board)

    def _with_clues(self, picture: Picture, board: Board[Any]) -> Picture:
        for clue_type in self.clue_types:
            clue_type.draw(picture, board)
        return picture
