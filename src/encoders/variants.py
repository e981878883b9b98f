"""Further rules for a sudoku: those of f-puzzles, and `Rule` for one's own. `with_rules` adds them to a puzzle."""

from __future__ import annotations

from dlx_core import InputError

from ._kinds.digits.puzzle import Sudoku
from ._kinds.digits.sudoku import KIND
from ._kinds.digits.variants.lines import (
    Arrow,
    BetweenLine,
    DoubleArrow,
    EntropicLine,
    Lockout,
    ModularLine,
    Nabner,
    Palindrome,
    RegionSumLine,
    Renban,
    SlowThermometer,
    Thermometer,
    Whispers,
    ZipperLine,
)
from ._kinds.digits.variants.marks import (
    XV,
    BoxIndexer,
    Cage,
    Clone,
    ColumnIndexer,
    Difference,
    Even,
    ExtraRegion,
    Maximum,
    Minimum,
    Odd,
    PencilMarks,
    Quadruple,
    Ratio,
    RowIndexer,
)
from ._kinds.digits.variants.outside import LittleKiller, Sandwich, Skyscraper, XSum
from ._kinds.digits.variants.puzzle import Rule, Variant, boxes, givens_by_cell
from ._kinds.digits.variants.whole_grid import (
    AntiKing,
    AntiKnight,
    Diagonal,
    DisjointGroups,
    NegativeRatio,
    NegativeXV,
    NonConsecutive,
)

__all__ = [
    "XV",
    "AntiKing",
    "AntiKnight",
    "Arrow",
    "BetweenLine",
    "BoxIndexer",
    "Cage",
    "Clone",
    "ColumnIndexer",
    "Diagonal",
    "Difference",
    "DisjointGroups",
    "DoubleArrow",
    "EntropicLine",
    "Even",
    "ExtraRegion",
    "LittleKiller",
    "Lockout",
    "Maximum",
    "Minimum",
    "ModularLine",
    "Nabner",
    "NegativeRatio",
    "NegativeXV",
    "NonConsecutive",
    "Odd",
    "Palindrome",
    "PencilMarks",
    "Quadruple",
    "Ratio",
    "RegionSumLine",
    "Renban",
    "RowIndexer",
    "Rule",
    "Sandwich",
    "Skyscraper",
    "SlowThermometer",
    "Thermometer",
    "Variant",
    "Whispers",
    "XSum",
    "ZipperLine",
    "with_rules",
]


def with_rules(sudoku: str | Sudoku | Variant, *rules: Rule) -> Variant:
    """A sudoku, given as text or parsed, with these further rules. The kind `sudoku` takes the result."""
    puzzle = sudoku if isinstance(sudoku, Sudoku | Variant) else KIND.parse(sudoku)
    if isinstance(puzzle, Variant):
        return puzzle.adding(rules)
    side = puzzle.side
    if puzzle.holes:
        raise InputError("a sudoku with holes cannot have further rules")
    regions = tuple(tuple(divmod(cell, side) for cell in region.cells) for region in puzzle.regions)
    own: list[Rule] = [Cage([divmod(cell, side) for cell in cage.cells], cage.total) for cage in puzzle.cages]
    if puzzle.diagonals:
        own += [Diagonal(), Diagonal(rising=True)]
    usual = boxes(side, puzzle.box) if puzzle.box else ()
    return Variant(side, givens_by_cell(puzzle), usual + regions, (*own, *rules))
