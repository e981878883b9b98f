"""Canonical forms of sudokus: two are the same puzzle in disguise exactly if their forms are equal.

A sudoku is given as text in any format of the kind `sudoku`, or parsed. It is a complete grid or a puzzle with one
solution. Grids come back on one line, with boxes that are no taller than wide. Up to 25x25 a cell is a character, with
`.` for empty and `A` to `P` for 10 to 25. A larger grid, or a Latin square, is a game ID of Tatham's Solo.
"""

from ._forms import Canonical, NotUnique, canonical, distinct, equivalence, scramble
from ._transformation import Transformation

__all__ = ["Canonical", "NotUnique", "Transformation", "canonical", "distinct", "equivalence", "scramble"]
