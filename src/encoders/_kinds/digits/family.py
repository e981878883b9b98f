"""What sudoku, jigsaw sudoku and killer sudoku share: their rules, their check and their picture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell, Encoding

from .checks import verify_digits
from .clues import GIVENS, sum_clues, with_givens
from .puzzle import Group, Sudoku

BOX = kit.Flag(
    "box", str, "The shape of the boxes. The default is the squarest that fits, lying flat.", metavar="ROWSxCOLS"
)
DIAGONALS = kit.Flag("diagonals", bool, "No digit repeats on either long diagonal.", False)


def _state_sudoku(puzzle: Sudoku, model: kit.Model) -> kit.Variables:
    side = puzzle.side
    has_digit = ~kit.mask(side, side, [divmod(hole, side) for hole in puzzle.holes]) if puzzle.holes else None
    digits = model.digits((side, side), side, where=has_digit, symbols=puzzle.symbols)
    if any(puzzle.givens) or model.switching:
        givens = GIVENS.on(with_givens(side, side, puzzle.givens, symbols=puzzle.symbols))
        model.given(digits[givens.cells], givens.values, clues=givens)
    model.all_different(digits.rows(), rule="no digit repeats in a row")
    model.all_different(digits.columns(), rule="no digit repeats in a column")
    if puzzle.box is not None:
        model.all_different(digits.boxes(*puzzle.box), rule="no digit repeats in a box")
    if puzzle.diagonals:
        model.all_different(digits.diagonals(), rule="no digit repeats on a long diagonal")
    if puzzle.regions:
        regions = digits.groups(region.cells for region in puzzle.regions)
        model.all_different(regions, rule="no digit repeats in a region")
    return digits


def state_cages(cages: Sequence[Group], digits: kit.Variables, model: kit.Model) -> None:
    """The digits of each cage are different, and add up to its sum."""
    model.different_sum(
        digits.groups(cage.cells for cage in cages),
        [cage.total for cage in cages],
        rule="the digits of a cage are different, and add up to its sum",
        clues=sum_clues(cages, [cage.cells[0] for cage in cages], len(digits)) if model.switching else None,
    )


@lru_cache(8)
def without_givens(shape: Sudoku) -> tuple[Encoding, Any]:
    """The problem that all grids of one shape share, and its option for each cell and digit."""
    model = kit.Model()
    digits = _state_sudoku(shape, model)
    return model.encoding(digits), digits.options().reshape(-1)


class SudokuFamily(kit.GridKind[Sudoku]):
    def board(self, puzzle: Sudoku) -> Board[int]:
        return with_givens(puzzle.side, puzzle.side, puzzle.givens, puzzle.cages or puzzle.regions, puzzle.symbols)

    def state_rules(self, puzzle: Sudoku, model: kit.Model) -> kit.Variables:
        return _state_sudoku(puzzle, model)

    def keep(self, puzzle: Sudoku, cells: Iterable[Cell]) -> Sudoku:
        kept = {r * puzzle.side + c for r, c in cells}
        givens = tuple(given if cell in kept else 0 for cell, given in enumerate(puzzle.givens))
        cages = tuple(cage if cage.cells[0] in kept else cage._replace(total=None) for cage in puzzle.cages)
        return replace(puzzle, givens=givens, cages=cages)

    def verify(self, puzzle: Sudoku, answer: Any) -> None:
        verify_digits(answer, puzzle.side, puzzle.givens, puzzle.side, puzzle.groups(), puzzle.holes)

    def rules_of(self, puzzle: Sudoku) -> list[str]:
        digits = f"{puzzle.symbols[0]} to {puzzle.symbols[-1]}" if puzzle.symbols else f"1 to {puzzle.side}"
        further = [DIAGONALS.help] if puzzle.diagonals else []
        return [(self.full_rules or self.rules).replace("1 to N", digits), *further]

    def level_allowance(self, puzzle: Sudoku) -> float:
        return puzzle.side - 9  # each further digit is one more to exclude before a cell has one left

    def essence(self, puzzle: Sudoku) -> Any:
        return {
            "its givens": puzzle.givens,
            "its boxes": {group.cells for group in puzzle.rooms()},
            "its diagonals": puzzle.diagonals,
            "its cages": {(cage.cells, cage.total) for cage in puzzle.cages},
            "its holes": puzzle.holes,
            "its digits, which start at 0": bool(puzzle.symbols),
        }

    def extras(self, puzzle: Sudoku, answer: Any) -> dict[str, Any]:
        return {"symbols": list(puzzle.symbols)} if puzzle.symbols else {}

    def draw(self, puzzle: Sudoku, answer: Any | None) -> kit.Picture:
        side, picture = puzzle.side, super().draw(puzzle, None)
        for cell, given in enumerate(puzzle.givens):
            r, c = divmod(cell, side)
            if digit := given if answer is None else answer[r][c]:
                picture.write(r, c, puzzle.symbols[digit - 1] if puzzle.symbols else digit, given=bool(given))
        picture.diagonals = puzzle.diagonals
        if puzzle.regions:  # which may overlap, so a border is drawn wherever one of them ends
            regions = [set(region.cells) for region in puzzle.regions]
            labels = [tuple(cell in region for region in regions) for cell in range(side * side)]
            picture.regions([labels[r * side : (r + 1) * side] for r in range(side)])
        elif puzzle.box is not None and 1 not in puzzle.box:
            picture.regions([[(r // puzzle.box[0], c // puzzle.box[1]) for c in range(side)] for r in range(side)])
        for hole in puzzle.holes:
            picture.fill(*divmod(hole, side), "hole")
        return picture


@dataclass(slots=True)
class _WithGivens(Encoding):
    """Its problem holds the givens, and `chosen` names them too, for callers that pass them on as assumptions."""

    givens: Sequence[int] = ()

    def standalone(self) -> Encoding:
        further = [option for option in self.chosen if option not in self.givens]
        return Encoding.standalone(replace(self, chosen=further))


class SharedProblem(SudokuFamily):
    """A sudoku without sums. Its givens are assumptions about a problem that all grids of its shape share."""

    def parts(self, puzzle: Sudoku) -> list[Encoding]:
        blank, options = without_givens(replace(puzzle, givens=()))
        chosen = [cell * puzzle.side + digit - 1 for cell, digit in enumerate(puzzle.givens) if digit]
        return [Encoding(blank.problem, blank.decode, chosen=options.take(chosen).tolist())]

    def encode(self, puzzle: Sudoku) -> Encoding:
        """A problem of the puzzle's own, which holds the givens."""
        (shared,) = self.parts(puzzle)
        own = shared.standalone()
        return _WithGivens(own.problem, own.decode, chosen=shared.chosen, givens=shared.chosen)
