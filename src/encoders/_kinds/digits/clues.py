"""The clues of the digit puzzles: givens, regions and cages with sums."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from encoders import kit
from encoders.kit import Board, Cell, ClueError, DigitBoard

from .puzzle import Cells, Group, Symbols, name_at

MAX_SIDE_WITH_SUMS = 16


class _Sums(kit.Numbers):
    name = "sum"

    def parse(self, token: str) -> int | None:
        try:
            return kit.number(token, 0, self.high) or None
        except ValueError:
            raise ValueError("expected the sum of a cage, or -") from None


GIVENS = kit.Digits()
REGIONS = kit.Rooms("region")
CAGES = kit.Cages("cage", _Sums(1, sum(range(MAX_SIDE_WITH_SUMS + 1))))


def with_givens(rows: int, cols: int, givens: Cells, groups: Sequence[Group] = (), symbols: Symbols = ()) -> DigitBoard:
    """A board with these digits, 0 being none, and these groups as its rooms."""
    clues = {divmod(cell, cols): digit for cell, digit in enumerate(givens) if digit}
    rooms = tuple(tuple(divmod(cell, cols) for cell in group.cells) for group in groups)
    totals = {room[0]: group.total for room, group in zip(rooms, groups) if group.total is not None}
    return DigitBoard(rows, cols, clues, rooms, totals, symbols=symbols)


def givens_of(board: Board[int]) -> Cells:
    """Each cell's digit, or 0."""
    givens = [0] * (board.rows * board.cols)
    for (r, c), digit in board.clues.items():
        givens[r * board.cols + c] = digit
    return tuple(givens)


def groups_of(board: Board[int], rooms: kit.Rooms) -> tuple[Group, ...]:
    """The board's rooms, with their sums if they have any."""
    cols, words, totals = board.cols, f"the {rooms.name} at", board.room_clues
    cells = [tuple([r * cols + c for r, c in room]) for room in board.rooms]
    return tuple(
        Group(name_at(words, some[0], cols), some, totals.get(room[0])) for some, room in zip(cells, board.rooms)
    )


def jigsaw_regions(board: Board[int]) -> tuple[Group, ...]:
    """The regions, each of which must have one cell for each digit."""
    for room in board.rooms:
        if len(room) != board.rows:
            cause = f"{REGIONS.called(room)} has {kit.counted(len(room), 'cell')}, not {board.rows}"
            raise ClueError(cause, room[0], in_rooms=True)
    return groups_of(board, REGIONS)


def summed_cages(board: Board[int]) -> tuple[Group, ...]:
    """The cages, each of which must have a sum that it can make."""
    cages = groups_of(board, CAGES)
    for cage, room in zip(cages, board.rooms):
        if cage.total is None:
            raise ClueError(f"{cage.name} has no sum", room[0])
        check_total(cage, board.rows, room[0])
    return cages


def check_total(group: Group, top: int, cell: Cell) -> None:
    """Refuse a group, whose sum is written in this cell, if no set of different digits up to `top` can fill it."""
    size = len(group.cells)
    if not size:
        raise ClueError(f"{group.name} has the sum {group.total}, but no cells", cell)
    if size > top:
        raise ClueError(f"{group.name} has {size} cells, but there are only {top} digits", cell)
    low = size * (size + 1) // 2
    high = low + size * (top - size)
    if group.total is not None and not low <= group.total <= high:
        cells = kit.counted(size, "cell")
        raise ClueError(f"{group.name} has {cells}, so its sum is from {low} to {high}, not {group.total}", cell)


def sum_clues(groups: Sequence[Group], places: Iterable[int], cols: int) -> list[kit.Clue | None]:
    """A clue for each group that has a sum. `places` has the cell where each of those is written."""
    cells = (divmod(place, cols) for place in places)
    return [
        kit.Clue(f"the sum {group.total} of {group.name}", next(cells)) if group.total else None for group in groups
    ]
