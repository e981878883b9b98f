"""Game IDs of Simon Tatham's Solo: `PARAMS:GIVENS`, then `,REGIONS` for a jigsaw and `,CAGES,SUMS` for a killer."""

from __future__ import annotations

import re

from dlx_core import InputError
from encoders.kit import Board, at, rooms_of, tatham

from ..clues import CAGES, REGIONS, jigsaw_regions, summed_cages
from ..puzzle import MAX_SIDE, Group, Sudoku, box_shape, square_side

# After the size: variants, and the symmetry and difficulty that it was generated with.
_PARAMETERS = re.compile(r"([0-9]{1,4})(?:x([0-9]{1,4}))?((?:[jkx]|(?:r|md?|a)[0-9]*|d[a-z])*)")


def kind_of(parameters: str) -> str:
    """The name of the kind that a game ID with these parameters is of."""
    variants = re.sub("md|d.", "", parameters)
    return "killer-sudoku" if "k" in variants else "jigsaw-sudoku" if "j" in variants else "sudoku"


def read_solo(text: str, kind: str, box: str | None, diagonals: bool, limit: int = MAX_SIDE) -> Sudoku:
    """The puzzle, if it is of this kind."""
    parameters, description = tatham.split(text, "solo")
    match = _PARAMETERS.fullmatch(parameters)
    if not match:
        raise InputError(f"{parameters!r} are not the parameters of a sudoku (Solo) game ID")
    variants = re.sub("md|d.", "", match[3])
    jigsaw, killer = "j" in variants, "k" in variants
    found = kind_of(parameters)
    if found != kind:
        raise InputError(f"this game ID is of the kind {found}, not {kind}")
    height = int(match[1])
    width = int(match[2] or (1 if jigsaw else height))
    side = square_side(height * width, height * width, limit)
    sections = description.split(",")
    if len(sections) != 1 + jigsaw + 2 * killer:
        raise InputError(f"this game ID has {len(sections)} comma-separated parts, not {1 + jigsaw + 2 * killer}")
    givens = tuple(given or 0 for given in _numbers(sections[0], side, side))
    regions = jigsaw_regions(_rooms(sections[1], side, REGIONS.name)) if jigsaw else ()
    cages: tuple[Group, ...] = ()
    if killer:
        sums = {divmod(cell, side): n for cell, n in enumerate(_numbers(sections[-1], side, side * side)) if n}
        cages = summed_cages(CAGES.with_clues(_rooms(sections[-2], side, CAGES.name), sums))
    if jigsaw and box is not None:
        raise InputError("this puzzle has regions in place of boxes")
    shape = None if jigsaw else box_shape(side, box, (height, width))
    return Sudoku(side, givens, shape, diagonals or "x" in variants, regions, cages)


def _numbers(section: str, side: int, top: int) -> list[int | None]:
    values = [None if token is None else int(token) for token in tatham.cells(section, side * side, "[0-9]{1,9}")]
    for cell, value in enumerate(values):
        if value is not None and not 1 <= value <= top:
            raise InputError(f"{at(*divmod(cell, side))}: expected a number from 1 to {top}, not {value}")
    return values


def _rooms(section: str, side: int, noun: str) -> Board[int]:
    """Each letter counts open edges before the next wall: first those inside each row, then inside each column."""
    edges = [(r * side + c, r * side + c + 1) for r in range(side) for c in range(side - 1)]
    edges += [(r * side + c, (r + 1) * side + c) for c in range(side) for r in range(side - 1)]
    if not re.fullmatch(f"[_a-z]{{1,{len(edges) + 1}}}", section):
        raise InputError(f"the game ID's {noun}s do not fit its grid")
    walls = "".join(
        "." * 25 if mark == "z" else "." * "_abcdefghijklmnopqrstuvwxy".index(mark) + "|" for mark in section
    )
    if len(walls) != len(edges) + 1:
        raise InputError(f"the game ID's {noun}s do not fit its grid")
    parent = list(range(side * side))

    def root(cell: int) -> int:
        while parent[cell] != cell:
            cell = parent[cell]
        return cell

    for (a, b), wall in zip(edges, walls):
        if wall == ".":
            parent[root(b)] = root(a)
    return Board(side, side, rooms=rooms_of([[root(r * side + c) for c in range(side)] for r in range(side)]))
