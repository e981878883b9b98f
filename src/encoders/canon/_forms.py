"""Canonical forms of grids and puzzles, and what follows from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from random import Random
from typing import Any, NamedTuple, TypeVar

from dlx_core import GaveUp, InputError
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.keywords import SearchKeywords, Unpack, documents
from dlx_core.polling import poll

from .._kinds.digits.formats.lines import spell
from .._kinds.digits.puzzle import Box, Cells, Sudoku
from .._kinds.digits.sudoku import KIND
from ._minlex import minlex
from ._transformation import Transformation, random_transformation

S = TypeVar("S", bound="str | Sudoku")

_LARGEST_LINE = 25  # the side of the largest grid that is written with a character a cell


class NotUnique(InputError):
    """The sudoku has no solution or several, and so no canonical form."""


class Canonical(NamedTuple):
    """A canonical form. For a complete grid, the `solution` fields repeat the first two."""

    grid: str
    automorphisms: int  # the symmetries that leave it as it is, the identity included
    solution: str
    solution_automorphisms: int
    transformation: Transformation  # takes the sudoku to `grid`
    box: Box

    @property
    def key(self) -> tuple[Box, str]:
        """Equal for equivalent sudokus and for no others, even among different shapes of box."""
        return self.box, self.grid

    def to(self, other: Canonical) -> Transformation | None:
        """A transformation from the sudoku with this form to the one with the other; None if the forms differ."""
        return self.transformation.then(other.transformation.inverse()) if self.key == other.key else None


@documents(SearchKeywords)
def canonical(sudoku: str | Sudoku, **search: Unpack[SearchKeywords]) -> Canonical:
    """The minlex form of a grid. For a puzzle, the least image of its clues among those with a minlex solution.

    The search keywords are for solving a puzzle, but `timeout` covers the search for the form too.
    """
    timeout = search.get("timeout")
    budget = Budget(None if timeout is None else max(timeout, 0))
    puzzle, box = _plain(sudoku)
    clues = puzzle.givens
    grid = _solution(puzzle, search) if 0 in clues else clues
    tall = box != puzzle.box  # `minlex` needs boxes that are no taller than wide, so tall ones are transposed first
    flat_grid = _transposed(grid, puzzle.side) if tall else grid
    flat_clues = _transposed(clues, puzzle.side) if tall else clues
    try:
        with budget.watching():
            symmetry, automorphisms, grid_automorphisms = minlex(bytes(flat_grid), bytes(flat_clues), *box, poll)
    except GaveUp as error:
        raise GaveUp(f"{error}, in the search for the canonical form", error.stats) from None
    except ValueError:
        rows = [grid[start : start + puzzle.side] for start in range(0, len(grid), puzzle.side)]
        raise NotUnique(f"this grid has no canonical form, as {KIND.check(puzzle, rows)}") from None
    transformation = Transformation(*symmetry)
    if tall:
        transformation = transformation._replace(transposed=not transformation.transposed)
    solution = _one_line(transformation.apply(grid), box)
    image = solution if grid is clues else _one_line(transformation.apply(clues), box)
    return Canonical(image, automorphisms, solution, grid_automorphisms, transformation, box)


@documents(SearchKeywords)
def equivalence(first: str | Sudoku, second: str | Sudoku, **search: Unpack[SearchKeywords]) -> Transformation | None:
    """A transformation that takes the first sudoku to the second, or None if they are not equivalent."""
    return canonical(first, **search).to(canonical(second, **search))


@documents(SearchKeywords)
def distinct(sudokus: Iterable[S], **search: Unpack[SearchKeywords]) -> Iterator[S]:
    """Lazily, each sudoku that is not equivalent to an earlier one."""
    seen = set()
    for sudoku in sudokus:
        key = canonical(sudoku, **search).key
        if key not in seen:
            seen.add(key)
            yield sudoku


def scramble(sudoku: str | Sudoku, seed: int | Random | None = None) -> tuple[str, Transformation]:
    """A uniformly random equivalent sudoku, and the way there. It need not have a unique solution."""
    puzzle, box = _plain(sudoku)
    transformation = random_transformation(*box, seed if isinstance(seed, Random) else Random(seed))
    if box != puzzle.box:
        transformation = transformation._replace(transposed=not transformation.transposed)
    return _one_line(transformation.apply(puzzle.givens), box), transformation


def _plain(sudoku: str | Sudoku) -> tuple[Sudoku, Box]:
    """The parsed sudoku, and the shape of its boxes when they lie flat."""
    puzzle = KIND.parse(sudoku) if isinstance(sudoku, str | bytes) else sudoku
    if not isinstance(puzzle, Sudoku):
        raise InputError("only a plain sudoku has these symmetries, and this is a variant")
    if puzzle.box is None or not puzzle.plain:
        raise InputError("only a plain sudoku has these symmetries: no diagonals, regions, cages or holes")
    return puzzle, (min(puzzle.box), max(puzzle.box))


def _one_line(cells: Cells, box: Box) -> str:
    """A character a cell or, for a large grid or a Latin square, a game ID: `a` to `z` are 1 to 26 empty cells."""
    height, width = box
    if height > 1 and height * width <= _LARGEST_LINE:
        return spell(cells)
    parts = []
    for given, run in groupby(cells, bool):
        if given:
            parts.append("_".join(map(str, run)))
        else:
            full_runs, rest = divmod(len(list(run)) - 1, 26)
            parts.append("z" * full_runs + chr(ord("a") + rest))
    return f"{height}x{width}:{''.join(parts)}"


def _transposed(cells: Cells, side: int) -> Cells:
    return tuple(digit for c in range(side) for digit in cells[c::side])


def _solution(puzzle: Sudoku, search: Mapping[str, Any]) -> Cells:
    (encoding,) = KIND.parts(puzzle)
    found = list(encoding.problem.solutions(2, chosen=encoding.chosen, **search))
    if len(found) != 1:
        reason = "several solutions" if found else "no solution"
        raise NotUnique(f"this puzzle has no canonical form, as it has {reason}")
    return tuple([digit for row in encoding.decode(found[0]) for digit in row])
