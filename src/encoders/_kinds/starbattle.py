"""Star Battle.

Rules: put K stars in each row, column and region. No two stars touch, even at a corner. A blocked cell has no star.

Items: each row, column and region is primary, to be covered K times. Each 2x2 square is secondary.

Options: a star in a cell, which covers its row, column and region and the four squares round it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dlx_core import Builder, InputError

from ..kit import EMPTY, Encoding, Flag, Format, Kind, Picture, WrongAnswer, answer_cells, at, puzzlink, read_grid

BLOCKED = -1
SMALLEST_WITH_TWO_STARS = 8


@dataclass(frozen=True)
class Puzzle:
    regions: list[list[int]]  # numbered from 0, or BLOCKED
    stars: int

    def region_name(self, region: int) -> str:
        r = next(r for r, row in enumerate(self.regions) if region in row)
        return f"the region at {at(r, self.regions[r].index(region))}"


def _puzzle(regions: list[list[int]], written: int | None, stars: int | None, line: int | None = None) -> Puzzle:
    """`written` is the number of stars in the input, and `stars` that of the flag."""
    side, count = len(regions), max(map(max, regions)) + 1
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
    grid = read_grid(text, extra=1)
    labels: dict[str, int] = {}

    def region(token: str) -> int:
        if token in EMPTY:
            raise ValueError("expected the label of a region, or # for a blocked cell")
        return BLOCKED if token in ("#", "@") else labels.setdefault(token.removesuffix(".0"), len(labels))

    return _puzzle(grid.cells(region), grid.extra[0] if grid.extra else None, stars, grid.lines[0])


def _read_link(text: str, stars: int | None) -> Puzzle:
    link = puzzlink.read(text, "starbattle")
    if not (written := re.match("([0-9]{1,9})/?", link.body)):
        raise InputError("this URL has no number of stars: expected starbattle/COLS/ROWS/STARS/BODY")
    link.take(written.end())
    return _puzzle(link.regions(), int(written[1]), stars)


class StarBattle(Kind[Puzzle]):
    name = "starbattle"
    rules = "Put K stars in each row, column and region, so that none touch, even diagonally."
    example = "https://puzz.link/p?starbattle/6/6/1/cb84c02shve8"
    formats = (Format("puzzlink", _read_link, puzzlink.recognise, one_line=True), Format("grid", _read_grid))
    flags = (Flag("stars", int, "The stars in each row, column and region, if the grid does not say.", metavar="K"),)

    def encode(self, puzzle: Puzzle) -> Encoding:
        labels = np.array(puzzle.regions)
        side, b = len(labels), Builder()
        rows, cols, regions = (b.primary(name, side, bounds=(puzzle.stars,) * 2) for name in ("row", "col", "region"))
        squares = np.full((side + 1, side + 1), -1)
        squares[1:-1, 1:-1] = b.secondary("square", (side - 1, side - 1))
        r, c = np.nonzero(labels != BLOCKED)
        round_it = squares[r, c], squares[r, c + 1], squares[r + 1, c], squares[r + 1, c + 1]
        b.add(np.array([rows[r], cols[c], regions[labels[r, c]], *round_it]).T)

        def decode(solution: Sequence[int]) -> list[list[int]]:
            return np.array([r, c]).T[sorted(solution)].tolist()

        def describe(item: Hashable) -> str:
            what = str(item).rstrip("0123456789")
            k = int(str(item).removeprefix(what))
            return {"row": f"row {k + 1}", "col": f"column {k + 1}"}.get(what) or puzzle.region_name(k)

        return Encoding(b.build(), decode, describe=describe)

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        side = len(puzzle.regions)
        stars = answer_cells(answer, side, side)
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
        picture.regions(puzzle.regions)
        for r, row in enumerate(puzzle.regions):
            for c, region in enumerate(row):
                picture.fill(r, c, "black" if region == BLOCKED else region)
        for r, c in answer or ():
            picture.write(r, c, "★", given=True)
        return picture


KIND = StarBattle()
