"""Star Battle.

Rules: put K stars in each row, column and region. No two stars touch, even at a corner. A blocked cell has no star.

Items: each row, column and region is primary, to be covered K times. So are some leftovers: sets of cells that must
then have K stars too, which search alone is slow to see. Each 2x2 square is secondary.

Options: a star in a cell, which covers its row, column, region and leftovers, and the four squares round it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, InputError
from encoders import kit
from encoders.kit import EMPTY, Board, Clue, Encoding, Flag, Format, Picture, WrongAnswer, at, puzzlink, pzprv3

from .setters.starbattle import StarBattleSetter

BLOCKED = -1
SMALLEST_WITH_TWO_STARS = 8
SMALL = 10  # up to this side, plain backtracking is quicker than learning
WITH_LEFTOVERS = range(11, 41)  # on smaller grids they cost more than they save, and on larger ones too much memory

_REGIONS = kit.Rooms("region")

Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Puzzle:
    regions: list[list[int]]  # numbered from 0, or BLOCKED
    stars: int
    ignored: frozenset[int] = frozenset()  # regions that may hold any number, while a clash is being explained

    def first_cell(self, region: int) -> tuple[int, int]:
        return next((r, row.index(region)) for r, row in enumerate(self.regions) if region in row)

    def region_name(self, region: int) -> str:
        return f"the region at {at(*self.first_cell(region))}"


def _puzzle(regions: list[list[int]], written: int | None, stars: int | None, line: int | None = None) -> Puzzle:
    """`written` is the number of stars in the input, and `stars` that of the flag."""
    side = len(regions)
    count = max(map(max, regions)) + 1
    if len(regions[0]) != side:
        raise InputError(f"a Star Battle grid is square, not {side}x{len(regions[0])}", line=line)
    if count != side:
        raise InputError(f"a grid of {side} rows needs {side} regions, but this has {count}", line=line)
    if stars is None:
        stars = written
    elif written not in (None, stars):
        raise InputError(f"the puzzle says {written} stars, but --stars says {stars}", line=line)
    if stars is None and side >= SMALLEST_WITH_TWO_STARS:
        raise InputError("the number of stars is not given: start with 'ROWS COLS STARS', or use --stars", line=line)
    if stars is not None and not 1 <= stars <= side:
        raise InputError(f"the number of stars is from 1 to {side}, not {stars}", line=line)
    return Puzzle(regions, stars or 1)


def _read_grid(text: str, stars: int | None) -> Puzzle:
    grid = kit.read_grid(text, extra=1)
    labels: dict[str, int] = {}

    def region(token: str) -> int:
        if token in EMPTY:
            raise ValueError("expected the label of a region, or # for a blocked cell")
        if token in ("#", "@"):
            return BLOCKED
        return labels.setdefault(token.removesuffix(".0"), len(labels))

    return _puzzle(grid.cells(region), grid.extra[0] if grid.extra else None, stars, grid.lines[0])


def _read_link(text: str, stars: int | None) -> Puzzle:
    link = puzzlink.read(text, "starbattle")
    if not (written := re.match("([0-9]{1,9})/?", link.body)):
        raise InputError("this URL has no number of stars: expected starbattle/COLS/ROWS/STARS/BODY")
    link.take(written.end())
    regions = link.regions()
    link.end(blanks="0")
    return _puzzle(regions, int(written[1]), stars)


def _board(puzzle: Puzzle) -> Board[Any]:
    labels = [[None if region == BLOCKED else region for region in row] for row in puzzle.regions]
    return Board(len(labels), len(labels), rooms=kit.rooms_of(labels))


def _write_grid(puzzle: Puzzle) -> str:
    labels = [["#" if region == BLOCKED else region + 1 for region in row] for row in puzzle.regions]
    return kit.write_grid(labels, extra=[puzzle.stars])


def _write_link(puzzle: Puzzle) -> str:
    side = len(puzzle.regions)
    return puzzlink.write("starbattle", side, side, f"{puzzle.stars}/{_REGIONS.write_link(_board(puzzle))}")


def _read_saved(text: str, stars: int | None) -> Puzzle:
    """After the size come the numbers of stars and of regions."""
    grid = pzprv3.read(text, "starbattle", numbers=4)
    labels: dict[int, int] = {}
    regions = grid.cells(lambda token: labels.setdefault(kit.number(token, 0, grid.rows * grid.cols), len(labels)))
    return _puzzle(regions, grid.extra[0], stars, grid.lines[0])


def _write_saved(puzzle: Puzzle) -> str:
    side = len(puzzle.regions)
    if any(BLOCKED in row for row in puzzle.regions):
        raise InputError("a saved file cannot hold a blocked cell")
    return pzprv3.write("starbattle", [side, side, puzzle.stars, side], puzzle.regions)


def _leftovers(side: int, r: Ints, c: Ints, region: Ints) -> tuple[Bools, Bools]:
    """Which of these cells can have no star, and [leftover, cell] for the leftovers that hold exactly K stars.

    A band is a run of n neighbouring rows or columns, so it holds n * K stars. If m regions lie wholly inside it, the
    rest of the band holds (n - m) * K stars. If m regions meet it, their cells outside it hold (m - n) * K stars.

        A A B B C    The top two rows are a band, and A and B lie inside it. So its three cells of C have no star.
        A B B C C    A, B and C meet the band. So the two cells of C below it hold K stars.
        D D D C C
    """
    lines = np.array([r, c])  # [axis, cell] -> its row or its column
    meets = np.zeros((2, side + 1, side), int)  # [axis, line + 1, region]
    meets[0, r + 1, region] = 1
    meets[1, c + 1, region] = 1
    lines_before = meets.cumsum(axis=1)  # [axis, k, region] -> how many of the first k lines meet the region
    start, end = _bands(side)
    lines_in_band = lines_before[:, end] - lines_before[:, start]  # [axis, band, region]
    inside = lines_in_band == lines_before[:, -1:]
    meeting = lines_in_band > 0

    # A band is compared with two groups of regions: those inside it, and those that meet it.
    in_group = np.array([inside, meeting])  # [group, axis, band, region]
    group_size = in_group.sum(axis=3)
    band_size = end - start
    multiple_of_k = np.array([band_size - group_size[0], group_size[1] - band_size])  # the stars in each leftover
    group, axis, band = np.nonzero((multiple_of_k <= 1) & (group_size > 0) & (group_size < side))

    cells_of_band = (start[band, None] <= lines[axis]) & (lines[axis] < end[band, None])
    cells_of_group = in_group[group, axis, band][:, region]
    leftovers = cells_of_band != cells_of_group
    has_stars = multiple_of_k[group, axis, band] == 1
    starless = leftovers[~has_stars].any(axis=0)
    different = {cells.tobytes(): cells for cells in leftovers[has_stars]}
    return starless, np.array(list(different.values()), bool).reshape(-1, len(r))


@cache
def _bands(side: int) -> tuple[Ints, ...]:
    """Each band's first line, and the line after its last."""
    return np.triu_indices(side + 1, 1)


def _add_sets(builder: Builder, puzzle: Puzzle, leftovers: int) -> NDArray[np.int32]:
    """Add the items that need K stars: the rows, then the columns, the regions and the leftovers."""
    side = len(puzzle.regions)

    def name(k: int) -> str:
        if k >= 3 * side:
            return f"leftover{k - 3 * side}"
        group, number = divmod(k, side)
        return f"{('row', 'col', 'region')[group]}{number}"

    obeyed = None
    if puzzle.ignored:
        obeyed = [True] * (2 * side) + [region not in puzzle.ignored for region in range(side)]
    return builder.primary("set", 3 * side + leftovers, bounds=(puzzle.stars, puzzle.stars), name=name, where=obeyed)


def _add_squares(builder: Builder, side: int, r: Ints, c: Ints) -> NDArray[np.int32]:
    """Add an item for each 2x2 square. Return [corner, cell] -> the square round that corner, or -1 on the rim."""
    squares = np.full((side + 1, side + 1), -1, np.int32)  # by the lattice point in the middle
    squares[1:-1, 1:-1] = builder.secondary("square", (side - 1, side - 1))
    return np.array([squares[:-1, :-1], squares[:-1, 1:], squares[1:, :-1], squares[1:, 1:]])[:, r, c]


def _mark(picture: Picture, cell: Any, has_star: int) -> None:
    if has_star:
        picture.write(cell[0], cell[1], "★")
    else:
        picture.dot(*cell)


_NOTATION = kit.Notation({0: "has no star", 1: "has a star"}, _mark)


class StarBattle(StarBattleSetter[Puzzle]):
    name = "starbattle"
    rules = "Put K stars in each row, column and region, so that none touch, even diagonally."
    example = "https://puzz.link/p?starbattle/6/6/1/cb84c02shve8"
    clue_types = (_REGIONS,)
    clues_can_go = False
    formats = (  # they are its own, since each also holds the number of stars
        Format("pzprv3", _read_saved, pzprv3.recognise, write=_write_saved),
        Format("puzzlink", _read_link, puzzlink.recognise, one_line=True, write=_write_link),
        Format("grid", _read_grid, write=_write_grid),
    )
    flags = (Flag("stars", int, "The stars in each row, column and region, if the grid does not say.", metavar="K"),)
    level_limits = (73.5, 170.9, 231.1)

    def assemble(self, board: Board[Any], **flags: Any) -> Puzzle:
        """A cell that is in no region is blocked."""
        table = board.table(board.room_numbers())
        return _puzzle([[BLOCKED if k is None else k for k in row] for row in table], None, flags["stars"])

    def revise(self, puzzle: Puzzle, board: Board[Any], **flags: Any) -> Puzzle:
        return self.assemble(board, stars=puzzle.stars)

    def rules_of(self, puzzle: Puzzle) -> list[str]:
        return [self.rules.replace("K stars", "the stated number of stars")]

    def board(self, puzzle: Puzzle) -> Board[Any]:
        return _board(puzzle)

    def encode(self, puzzle: Puzzle) -> Encoding:
        labels = np.array(puzzle.regions)
        side = len(labels)
        r, c = np.nonzero(labels != BLOCKED)  # the cell of each option
        leftovers = np.zeros((0, len(r)), bool)
        if side in WITH_LEFTOVERS and not puzzle.ignored:
            starless, leftovers = _leftovers(side, r, c, labels[r, c])
            r, c = r[~starless], c[~starless]
            leftovers = leftovers[:, ~starless]

        builder = Builder()
        sets = _add_sets(builder, puzzle, len(leftovers))
        rows, cols, regions = sets[: 3 * side].reshape(3, side)
        squares = _add_squares(builder, side, r, c)
        implied = np.where(leftovers, sets[3 * side :, None], -1)
        builder.add(np.concatenate([[rows[r], cols[c], regions[labels[r, c]]], squares, implied]).T)

        def decode(solution: Sequence[int]) -> list[list[int]]:
            return np.array([r, c]).T[sorted(solution)].tolist()

        return Encoding(builder.build(), decode, engine="links" if side <= SMALL else "learn")

    def worksheet(self, puzzle: Puzzle, switching: bool) -> kit.Worksheet:
        """Only the rules themselves, without the deductions that `encode` makes to save time."""
        labels, model = np.array(puzzle.regions), kit.Model()
        stars, side = model.variables("star", labels.shape, where=labels != BLOCKED), len(labels)
        regions = [[(r, c) for r, c in np.argwhere(labels == k).tolist()] for k in range(side)]
        clues, has = self.clues(puzzle), f"has {kit.counted(puzzle.stars, 'star')}"
        model.count(stars.rows(), puzzle.stars, rule=f"a row {has}")
        model.count(stars.columns(), puzzle.stars, rule=f"a column {has}")
        needs = [kit.Need(f"{clue.name} {has}", [clue]) for clue in clues]
        model.count(stars.groups(regions), puzzle.stars, rule=f"a region {has}", needs=needs)
        model.count(stars.windows(2, 2), at_most=1, rule="stars do not touch")
        worksheet = model.worksheet(stars.answering(lambda values: np.argwhere(values).tolist(), _NOTATION))
        return worksheet._replace(extents={clue.name: cells for clue, cells in zip(clues, regions)})

    def clues(self, puzzle: Puzzle) -> list[Clue]:
        return [Clue(puzzle.region_name(k), puzzle.first_cell(k)) for k in range(len(puzzle.regions))]

    def keep(self, puzzle: Puzzle, cells: Iterable[tuple[int, int]]) -> Puzzle:
        kept = {puzzle.regions[r][c] for r, c in cells}
        return replace(puzzle, ignored=frozenset(range(len(puzzle.regions))) - kept)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        side = len(puzzle.regions)
        stars = kit.answer_cells(answer, side, side)
        for r, c in sorted(stars):
            if puzzle.regions[r][c] == BLOCKED:
                raise WrongAnswer(f"the star at {at(r, c)} is on a blocked cell")
            for other in ((r, c + 1), (r + 1, c - 1), (r + 1, c), (r + 1, c + 1)):
                if other in stars:
                    raise WrongAnswer(f"the stars at {at(r, c)} and {at(*other)} touch")
        for name, found in (
            (lambda k: f"row {k + 1}", Counter(r for r, _ in stars)),
            (lambda k: f"column {k + 1}", Counter(c for _, c in stars)),
            (puzzle.region_name, Counter(puzzle.regions[r][c] for r, c in stars)),
        ):
            for k in range(side):
                if found[k] != puzzle.stars:
                    raise WrongAnswer(f"{name(k)} has {found[k]} stars, not {puzzle.stars}")

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        picture = Picture(len(puzzle.regions), len(puzzle.regions))
        if answer is None:
            picture.caption = f"{puzzle.stars} star{'s' * (puzzle.stars > 1)} in each row, column and region"
        picture.regions(puzzle.regions)
        for r, row in enumerate(puzzle.regions):
            for c, region in enumerate(row):
                if region == BLOCKED:
                    picture.fill(r, c, "black")
        for r, c in answer or ():
            picture.write(r, c, "★", given=True)
        return picture


KIND = StarBattle()
