"""Game IDs of Simon Tatham's Solo: `PARAMS:GIVENS`, then `,REGIONS` for a jigsaw and `,CAGES,SUMS` for a killer."""

from __future__ import annotations

import re

from dlx_core import InputError
from encoders.kit import at, tatham

from ..clues import CAGES, REGIONS, jigsaw_regions, summed_cages, with_givens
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
    regions = jigsaw_regions(tatham.rooms(sections[1], side, REGIONS.name)) if jigsaw else ()
    cages: tuple[Group, ...] = ()
    if killer:
        sums = {divmod(cell, side): n for cell, n in enumerate(_numbers(sections[-1], side, side * side)) if n}
        cages = summed_cages(CAGES.with_clues(tatham.rooms(sections[-2], side, CAGES.name), sums))
    if jigsaw and box is not None:
        raise InputError("this puzzle has regions in place of boxes")
    shape = None if jigsaw else box_shape(side, box, (height, width))
    return Sudoku(side, givens, shape, diagonals or "x" in variants, regions, cages)


def write_solo(puzzle: Sudoku) -> str:
    """What `read_solo` reads, as a line."""
    side, box = puzzle.side, puzzle.box
    if puzzle.holes or bool(puzzle.regions) == (box is not None) or (box is not None and 1 in box):
        raise InputError("a game ID cannot hold a sudoku with holes, without boxes, or with regions besides its boxes")
    sections = [tatham.write_cells((given or None for given in puzzle.givens), "_")]
    if puzzle.regions:
        sections.append(tatham.write_rooms(with_givens(side, side, (), puzzle.regions), REGIONS.name))
    if puzzle.cages:
        board = with_givens(side, side, (), puzzle.cages)
        sums = (board.room_clues.get(divmod(cell, side)) for cell in range(side * side))
        sections += [tatham.write_rooms(board, CAGES.name), tatham.write_cells(sums, "_")]
    size = f"{side}j" if box is None else f"{box[0]}x{box[1]}"
    return f"{size}{'x' * puzzle.diagonals}{'k' * bool(puzzle.cages)}:{','.join(sections)}\n"


def _numbers(section: str, side: int, top: int) -> list[int | None]:
    values = [None if token is None else int(token) for token in tatham.cells(section, side * side, "[0-9]{1,9}")]
    for cell, value in enumerate(values):
        if value is not None and not 1 <= value <= top:
            raise InputError(f"{at(*divmod(cell, side))}: expected a number from 1 to {top}, not {value}")
    return values
