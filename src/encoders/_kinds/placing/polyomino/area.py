"""Whether the pieces' areas can add up to the board's."""

from __future__ import annotations

import warnings

from dlx_core import ProblemWarning
from encoders.kit import counted

from .shapes import Puzzle, Shape


def area(shape: Shape) -> int:
    """The number of cells that have no suffix."""
    return len([suffix for _, _, _, suffix in shape if not suffix])


def piece_areas(puzzle: Puzzle) -> list[int] | None:
    """The area of each piece, unless some piece has shapes of several."""
    areas = [{area(shape) for shape in piece.shapes} for piece in puzzle.pieces]
    return [min(found) for found in areas] if all(len(found) == 1 for found in areas) else None


def can_be_filled(puzzle: Puzzle) -> bool:
    """False if no choice of the pieces has the board's area."""
    sizes = piece_areas(puzzle)
    if sizes is None:
        return True
    spare = area(puzzle.board) - sum(piece.fewest * size for piece, size in zip(puzzle.pieces, sizes))
    if spare < 0:
        return False
    # This is a subset sum. Copies are added in batches of 1, 2, 4 and so on, which can make up any number of them.
    totals = 1  # bit t is set if further copies can cover t cells
    up_to_spare = (1 << (spare + 1)) - 1
    for piece, size in zip(puzzle.pieces, sizes):
        copies = spare // size
        if piece.most is not None:
            copies = min(copies, piece.most - piece.fewest)
        batch = 1
        while copies:
            totals |= (totals << (batch * size)) & up_to_spare
            copies -= batch
            batch = min(2 * batch, copies)
    return bool(totals >> spare)


def warn_of_wrong_area(puzzle: Puzzle, to_leave_cells: str, to_leave_pieces: str) -> None:
    """Say so if the areas rule out any answer. The advice is on how to leave cells empty, and pieces unused."""
    cells = area(puzzle.board)
    least = sum(piece.fewest * min(map(area, piece.shapes)) for piece in puzzle.pieces)
    most = sum((piece.most or cells) * max(map(area, piece.shapes)) for piece in puzzle.pieces)
    if least > cells:
        fault = f"the pieces have an area of {least} cells, but the board has only {cells}"
        advice = f"to leave pieces out, {to_leave_pieces}"
    elif most < cells:
        fault = f"the pieces have an area of only {counted(most, 'cell')}, but the board has {cells}"
        advice = f"to leave cells empty, {to_leave_cells}"
    elif not can_be_filled(puzzle):
        fault = f"no choice of the pieces has the board's area of {counted(cells, 'cell')}"
        advice = f"to leave cells empty, {to_leave_cells}"
    else:
        return
    warnings.warn(f"{fault}; {advice}", ProblemWarning, stacklevel=2)
