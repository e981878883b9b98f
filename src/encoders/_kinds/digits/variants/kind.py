"""The rules, the check and the picture of a variant sudoku. The kind `sudoku` hands such puzzles over to this one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from encoders import kit
from encoders.kit import Board, Cell

from ..checks import verify_digits
from ..clues import GIVENS
from ..puzzle import Group
from .combined import state_combined
from .demands import BuiltIn, Demand
from .lines import Whispers
from .marks import Dot, Maximum
from .puzzle import Rule, Variant


def _group(name: str, cells: Iterable[Cell], cols: int, total: int | None = None) -> Group:
    return Group(name, tuple(r * cols + c for r, c in cells), total)


def _words(rule: Rule, puzzle: Variant) -> str:
    """A solver on paper must be told the gap of a whispers line."""
    if isinstance(rule, Whispers):
        return rule.words.replace(
            "its gap", "its small number" if rule.gap is not None else str((puzzle.side + 1) // 2)
        )
    return rule.words


class VariantKind(kit.GridKind[Variant]):
    name = "sudoku"
    clue_types = (GIVENS,)
    engine = "learn"

    def board(self, puzzle: Variant) -> Board[int]:
        return Board(*puzzle.shape, dict(puzzle.givens))

    def revise(self, puzzle: Variant, board: Board[int], **flags: Any) -> Variant:
        for cell, digit in board.clues.items():
            if cell not in puzzle.cells:
                raise kit.ClueError.at(cell, "this cell is in none of the grids")
            if digit > puzzle.side:
                raise kit.ClueError.at(cell, f"expected a number from 1 to {puzzle.side}, not {digit}")
        return replace(puzzle, givens=board.clues)

    def state_rules(self, puzzle: Variant, model: kit.Model) -> kit.Variables:
        has_digit = kit.mask(*puzzle.shape, list(puzzle.cells)) if len(puzzle.corners) > 1 else None
        digits = model.digits(puzzle.shape, puzzle.side, where=has_digit)
        if puzzle.givens or model.switching:
            givens = GIVENS.on(self.board(puzzle))
            model.given(digits[givens.cells], givens.values, clues=givens)
        model.all_different(digits.groups(puzzle.lines), rule="no digit repeats in a row or a column")
        if not puzzle.is_boxless:
            model.all_different(digits.groups(puzzle.regions), rule="no digit repeats in a region")
        demands, are_all = list[Demand](), True
        for rule in puzzle.rules:
            if isinstance(rule, BuiltIn) and type(rule).state is BuiltIn.state and not model.switching:
                demands += rule.demands(puzzle)
            else:
                rule.state(model, digits, puzzle)
                are_all = False
        if demands:
            state_combined(demands, model, digits, puzzle, are_all)
        return digits

    def encode(self, puzzle: Variant) -> kit.Encoding:
        """Learning pays for sums and tables. Without further rules, the usual choice of search is quicker."""
        encoding = super().encode(puzzle)
        return encoding if puzzle.rules else replace(encoding, engine="auto")

    def keep(self, puzzle: Variant, cells: Iterable[Cell]) -> Variant:
        """Dots, maxima and minima always stay, since each can exempt cells from another rule."""
        kept = set(cells)
        givens = {cell: digit for cell, digit in puzzle.givens.items() if cell in kept}
        rules = tuple(rule for rule in puzzle.rules if rule.clue.cell in kept or isinstance(rule, Dot | Maximum))
        return replace(puzzle, givens=givens, rules=rules)

    def verify(self, puzzle: Variant, answer: Any) -> None:
        rows, cols = puzzle.shape
        every_cell = [divmod(k, cols) for k in range(rows * cols)]
        houses = [("row" if line[0][0] == line[-1][0] else "column", line) for line in puzzle.lines]
        houses += [("region", region) for region in puzzle.regions]
        groups = [_group(f"the {sort} from {kit.at(*cells[0])}", cells, cols) for sort, cells in houses]
        gaps = {k for k, cell in enumerate(every_cell) if cell not in puzzle.cells}
        givens = [puzzle.givens.get(cell, 0) for cell in every_cell]
        digits = verify_digits(answer, cols, givens, puzzle.side, groups, gaps)
        by_cell = {cell: digit for cell, digit in zip(every_cell, digits) if digit}
        for rule in puzzle.rules:
            if not rule.holds(by_cell, puzzle):
                raise kit.WrongAnswer(f"{rule.clue.name} is broken: {rule.words}")

    def rules_of(self, puzzle: Variant) -> list[str]:
        grid = "each of the overlapping grids" if len(puzzle.corners) > 1 else "the grid"
        houses = "a row or a column" if puzzle.is_boxless else "a row, a column or a box"
        further = (f"{rule.name[:1].upper()}{rule.name[1:]}: {_words(rule, puzzle)}." for rule in puzzle.rules)
        return [f"Fill {grid} with 1 to {puzzle.side}, so that no digit repeats in {houses}.", *dict.fromkeys(further)]

    def essence(self, puzzle: Variant) -> Any:
        return {
            "its grids": (puzzle.side, puzzle.corners),
            "its givens": dict(puzzle.givens),
            "its boxes": set(puzzle.regions),
            "its further rules": set(map(repr, puzzle.rules)),
        }

    def draw(self, puzzle: Variant, answer: Any | None) -> kit.Picture:
        (rows, cols), picture = puzzle.shape, super().draw(puzzle, None)
        if not puzzle.is_boxless:
            picture.regions([[puzzle.region_of.get((r, c)) for c in range(cols)] for r in range(rows)])
        for rule in puzzle.rules:
            rule.draw(picture)
        for cell in kit.all_cells(rows, cols):
            if cell not in puzzle.cells:
                picture.fill(*cell, "hole")
            elif answer is not None and cell not in puzzle.givens:
                picture.write(*cell, answer[cell[0]][cell[1]])
        picture.caption = "; ".join(dict.fromkeys(rule.legend for rule in puzzle.rules if rule.legend))
        return picture


VARIANTS = VariantKind()
